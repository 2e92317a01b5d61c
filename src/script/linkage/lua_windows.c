/* A DLL cannot have weak references to its host, so on Windows the host's Lua is looked up. */
#include "script/linkage/lua_copy.h"

#include <stdint.h>
#include <windows.h>

#include <psapi.h>

enum { MOST_MODULES = 2048 };

/* The module is pinned, since its addresses are kept. */
static HMODULE module_with(const char *name) {
    HMODULE modules[MOST_MODULES], pinned = NULL;
    DWORD bytes = 0;
    if (!K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes)) return NULL;
    for (size_t i = 0; !pinned && i < MOST_MODULES && i < bytes / sizeof *modules; i++) {
        if (!GetProcAddress(modules[i], name)) continue;
        GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                           (LPCSTR)modules[i], &pinned);
    }
    return pinned;
}

static void fill(LuaCopy *copy) {
    HMODULE module = module_with("lua_newuserdatauv");
    if (!module) module = module_with("lua_error"); /* an older Lua, to raise the refusal in */
    if (!module) return;
#define LOOK_UP(name)                                                                              \
    copy->name = (__typeof__(name) *)(void (*)(void))GetProcAddress(module, #name);
    LP_LUA_FUNCTIONS(LOOK_UP)
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Windows gives the address of data as a function's
    lp_lend_libraries(copy, (const char *)(uintptr_t)GetProcAddress(module, "lua_ident"));
}

/* A table that is complete may be in use on other threads, and is never written again. */
void lp_find_host_lua(lua_State *any) {
    (void)any;
    static SRWLOCK lock = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&lock);
    if (lp_lua_lacks(&lp_host_lua)) fill(&lp_host_lua);
    ReleaseSRWLockExclusive(&lock);
}
