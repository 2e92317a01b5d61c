/* Identifies which Lua made a state. No function of Lua's can be called for that, because the
 * question is which copy is safe to call, and lua_version differs between versions or is missing.
 * So this file reads the first fields of a lua_State, which are the same in all releases of a
 * version. */
#include "script/linkage/lua_copy.h"

#include <stdint.h>
#include <string.h>

/* LuaJIT's `gct` and `dummy_ffid`, which are the same in every thread. */
static const unsigned char LUAJIT_THREAD[] = {6, 1};

typedef struct Head51 {
    void *next;
    unsigned char type, marked, status;
    uintptr_t top, base, global, call, pc, stack_last, stack, calls_end, calls;
} Head51;

typedef struct Head52 {
    void *next;
    unsigned char type, marked, status;
    uintptr_t top, global, call, pc, stack_last, stack;
    int stack_size;
} Head52;

typedef struct Head53 {
    void *next;
    unsigned char type, marked;
    unsigned short call_count;
    unsigned char status;
    uintptr_t top, global, call, pc, stack_last, stack;
} Head53;

typedef struct Head54 {
    void *next;
    unsigned char type, marked, status, allow_hook;
    unsigned short call_count;
    uintptr_t top;
    const lua_Alloc *global; /* the allocator is its first field */
} Head54;

typedef union Head {
    Head51 v51;
    Head52 v52;
    Head53 v53;
    Head54 v54;
} Head;

static const lua_Alloc *global_of(lua_State *L) {
    const lua_Alloc *global;
    memcpy(&global, (const char *)L + offsetof(Head54, global), sizeof global);
    return global;
}

const LuaCopy *lp_lua_of(lua_State *L) {
    return *global_of(L) == lp_budget_allocate ? &lp_private_lua : &lp_host_lua;
}

bool lp_same_interpreter(lua_State *any, lua_State *known) {
    return global_of(any) == global_of(known);
}

static bool within(uintptr_t first, uintptr_t address, uintptr_t last) {
    return first && first <= address && address <= last;
}

/* LuaJIT's link to the next object has 32 or 64 bits, and one byte of GC marks follows it. */
static bool is_luajit(const unsigned char *state) {
    return memcmp(state + 5, LUAJIT_THREAD, 2) == 0 ||
           (state[offsetof(Head54, type)] != LUA_TTHREAD &&
            memcmp(state + 9, LUAJIT_THREAD, 2) == 0);
}

/* A layout matches if its stack top lies between its stack's two ends. */
static bool is_51(const Head51 *head) {
    return within(head->stack, head->base, head->top) && head->top <= head->stack_last &&
           within(head->calls, head->call, head->calls_end);
}

/* 5.3 has the same fields up to the size, which counts five spare slots of 8 to 16 bytes. */
static bool is_52(const Head52 *head) {
    if (!within(head->stack, head->top, head->stack_last) || head->stack_size <= 5) return false;
    uintptr_t bytes = head->stack_last - head->stack, slots = (uintptr_t)head->stack_size - 5;
    return bytes % slots == 0 && within(8, bytes / slots, 16);
}

/* 5.4.0 has the same pointers, but a flag of 1 where 5.3 has the high byte of a small count. */
static bool is_53(const Head *head) {
    return within(head->v53.stack, head->v53.top, head->v53.stack_last) &&
           head->v54.allow_hook != 1;
}

const char *lp_older_lua(lua_State *any) {
    if (is_luajit((const unsigned char *)any)) return "LuaJIT (Lua 5.1)";
    Head head; /* no other version's state is smaller */
    memcpy(&head, any, sizeof head);
    if (is_52(&head.v52)) return "Lua 5.2";
    if (is_53(&head)) return "Lua 5.3";
    return is_51(&head.v51) ? "Lua 5.1" : NULL;
}
