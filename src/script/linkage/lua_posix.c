/* The weak references are bound as Lope is loaded. They miss a Lua that is loaded later or only for
 * a plug-in, and find the first of each name, which may be in an older Lua. */
#define _GNU_SOURCE
#include "script/linkage/lua_copy.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifdef __ELF__
#include <link.h>
#endif

#define ONLY_SINCE_5_4 "lua_newuserdatauv"

extern const char lua_ident[] __attribute__((weak)); /* NOLINT(readability-redundant-declaration) */

#ifdef __ELF__
typedef struct Nth {
    size_t to_skip;
    char path[4096];
} Nth;

/* The loader is locked during this callback, so it only copies the path, and the caller opens the
 * library. */
static int copy_path(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    Nth *nth = data;
    if (nth->to_skip-- > 0) return 0;
    (void)snprintf(nth->path, sizeof nth->path, "%s", library->dlpi_name);
    return 1;
}

/* The first library that has Lua 5.4, or NULL. It stays open, since its addresses are kept. */
static void *open_loaded_lua(void) {
    Nth nth;
    for (size_t i = 0; nth.to_skip = i, dl_iterate_phdr(copy_path, &nth); i++) {
        void *library = nth.path[0] ? dlopen(nth.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        void *function = library ? dlsym(library, ONLY_SINCE_5_4) : NULL;
        if (library) dlclose(library);
        Dl_info home; /* dlsym also finds the symbols of a library's dependencies */
        if (function && dladdr(function, &home))
            return dlopen(home.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }
    return NULL;
}
#else
static void *open_loaded_lua(void) {
    return dlsym(RTLD_DEFAULT, ONLY_SINCE_5_4) ? RTLD_DEFAULT : NULL;
}
#endif

static void fill(LuaCopy *copy) {
    const char *ident = lua_ident;
    bool is_bound = copy->lua_newuserdatauv && (!ident || strstr(ident, "Lua 5.4"));
    void *library = is_bound ? NULL : open_loaded_lua();
    if (library) {
#define LOOK_UP(name) *(void **)&copy->name = dlsym(library, #name);
        LP_LUA_FUNCTIONS(LOOK_UP)
        ident = dlsym(library, "lua_ident");
    }
    lp_lend_libraries(copy, ident);
}

/* A table that is complete may be in use on other threads, and is never written again. */
void lp_find_host_lua(lua_State *any) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool complete;
    if (lp_older_lua(any)) return; /* the refusal is raised with the functions that are bound */
    pthread_mutex_lock(&lock);
    if (!complete) fill(&lp_host_lua);
    complete = !lp_lua_lacks(&lp_host_lua);
    pthread_mutex_unlock(&lock);
}
