/* For the tests of lope_script: a game that works in a folder of its own. */
#ifndef LOPE_TESTS_HOST_H
#define LOPE_TESTS_HOST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dirent.h>
#include <lauxlib.h>
#include <lope/script.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TICK (1.0 / 60)

/* A game: it counts its memory, can run out of it, and keeps its log. */
typedef struct Host {
    char folder[32];
    size_t bytes, peak;
    lope_script_def def;
    long allowed; /* allocations before it refuses; negative for no end */
    bool only_once, refused;
    char log[8192];
    bool quit_on_log;
    lope_world *world;
    lope_script *script;
    lope_error error;
} Host;

static inline void *resize(void *user, void *memory, size_t old_size, size_t new_size) {
    Host *host = user;
    if (new_size > old_size && host->allowed == 0) {
        host->refused = true;
        if (host->only_once) host->allowed = -1;
        return NULL;
    }
    if (new_size > old_size && host->allowed > 0) host->allowed--;
    host->bytes += new_size - old_size;
    if (host->bytes > host->peak) host->peak = host->bytes;
    if (new_size > 0) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

static inline void quit(Host *host) {
    lope_script_destroy(host->script);
    lope_world_destroy(host->world);
    host->script = NULL;
    host->world = NULL;
}

static inline void take_log(void *user, lope_log_level level, const char *message) {
    Host *host = user;
    size_t used = strlen(host->log);
    (void)snprintf(host->log + used, sizeof host->log - used, "%d %s\n", (int)level, message);
    if (host->quit_on_log) quit(host);
}

static inline bool start(Host *host, lua_State *lua) {
    lope_world_def def = lope_world_defaults();
    def.allocator = &(lope_allocator){sizeof(lope_allocator), host, resize};
    def.log = take_log;
    def.log_user = host;
    lope_script_def script_def = host->def;
    script_def.lua = lua;
    host->world = lope_world_create(&def, &host->error);
    host->script = host->world ? lope_script_create(host->world, &script_def, &host->error) : NULL;
    return host->script != NULL;
}

/* Each test works in a folder of its own. */
static inline int set_up(void **state) {
    Host *host = *state = calloc(1, sizeof *host);
    *host = (Host){.folder = "/tmp/lope-test-XXXXXX", .allowed = -1, .def = lope_script_defaults()};
    return mkdtemp(host->folder) && chdir(host->folder) == 0 ? 0 : -1;
}

static inline int tear_down(void **state) {
    Host *host = *state;
    quit(host);
    size_t leaked = host->bytes;
    DIR *folder = opendir(".");
    for (struct dirent *entry; (entry = readdir(folder));) (void)unlink(entry->d_name);
    closedir(folder);
    bool removed = chdir("/") == 0 && rmdir(host->folder) == 0;
    free(host);
    return removed && leaked == 0 ? 0 : -1;
}

static inline const char *save(const char *name, const char *text) {
    (void)unlink(name); /* some file systems wait for the disk when a file is cut and rewritten */
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
    return name;
}

static inline bool play(Host *host, const char *scene) {
    return lope_script_run_scene(host->script, save("scene.lua", scene), &host->error);
}

static inline lope_mover add(Host *host, const char *tuning) {
    return lope_script_add_mover(host->script, tuning, NULL, &host->error);
}

static inline void step(Host *host, int ticks) {
    while (ticks-- > 0) assert_true(lope_world_step(host->world, TICK, NULL));
}

static inline void assert_says(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("'%s' is not in: %s", part, text);
}

static inline void assert_failed(const Host *host, bool ok, lope_error_code code,
                                 const char *part) {
    assert_false(ok);
    assert_says(host->error.message, part);
    assert_int_equal(host->error.code, code);
}

static inline void run_lua(lua_State *lua, const char *code) {
    if (luaL_dostring(lua, code)) fail_msg("%s", lua_tostring(lua, -1));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

#endif
