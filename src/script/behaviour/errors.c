#include "script/behaviour/errors.h"

#include "base/bytes.h"
#include "script/sandbox/budget.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Places ---- */

enum { DEEPEST_BLAME = 8 }; /* levels of the stack that error(message, level) is followed to */
enum { TRACED_MESSAGE = 1, TRACED_FILE, TRACED_LINE };

SourceLocation lp_location_in(const char *message) {
    SourceLocation location = {0};
    const char *end = message + strcspn(message, "\n");
    for (const char *at = message; (at = strchr(at, ':')) && at < end; at++) {
        size_t digits = strspn(at + 1, "0123456789"), size = (size_t)(at - message);
        if (digits == 0 || digits > 9 || at[1 + digits] != ':') continue;
        if (size < 4 || size >= sizeof location.file || memcmp(at - 4, ".lua", 4) != 0) break;
        memcpy(location.file, message, size);
        location.line = (int)strtol(at + 1, NULL, 10);
        break;
    }
    return location;
}

/* Lua shortens a long path in a message, and the stack has it whole. */
static bool find_blamed(lua_State *L, const char *message, lua_Debug *frame) {
    for (int level = 1; level <= DEEPEST_BLAME && lua_getstack(L, level, frame); level++) {
        char start[sizeof frame->short_src + 16];
        lua_getinfo(L, "Sl", frame);
        int size = snprintf(start, sizeof start, "%s:%d:", frame->short_src, frame->currentline);
        if (strncmp(message, start, (size_t)size) == 0) return !lp_is_runtime(L, level);
    }
    return false;
}

int lp_trace_error(lua_State *L) {
    const char *message = luaL_tolstring(L, 1, NULL);
    SourceLocation named = lp_location_in(message);
    lua_Debug frame;
    bool on_stack = find_blamed(L, message, &frame) || (!named.line && lp_find_caller(L, &frame));
    lua_createtable(L, TRACED_LINE, 0);
    /* Only the first runaway gets a traceback, because tracing a deep stack is slow. */
    if (lp_budget_ran_away_again(lp_module(L)->budget, message)) {
        lua_pushstring(L, message);
    } else {
        luaL_traceback(L, L, message, 1);
    }
    lua_rawseti(L, -2, TRACED_MESSAGE);
    lua_pushstring(L, on_stack ? lp_file_of(&frame) : named.file);
    lua_rawseti(L, -2, TRACED_FILE);
    lua_pushinteger(L, on_stack ? frame.currentline : named.line);
    lua_rawseti(L, -2, TRACED_LINE);
    return 1;
}

SourceLocation lp_take_traced(lua_State *L) {
    SourceLocation location = {0};
    if (lua_rawgeti(L, -1, TRACED_FILE) == LUA_TSTRING)
        (void)snprintf(location.file, sizeof location.file, "%s", lua_tostring(L, -1));
    lua_rawgeti(L, -2, TRACED_LINE);
    location.line = (int)lua_tointeger(L, -1);
    lua_pop(L, 2);
    lua_rawgeti(L, -1, TRACED_MESSAGE);
    lua_remove(L, -2);
    return location;
}

/* ---- The log ---- */

/* Never 0. */
static uint64_t digest_text(uint64_t digest, const char *text) {
    return lp_digest_bytes(digest, text, strlen(text)) | 1;
}

static ErrorSite *site_of(ErrorLog *log, uint64_t key) {
    for (size_t i = 0; i < ERROR_SITES; i++)
        if (log->sites[i].key == key) return &log->sites[i];
    ErrorSite *site = &log->sites[log->added++ % ERROR_SITES];
    *site = (ErrorSite){.key = key};
    return site;
}

uint64_t lp_note_error(ErrorLog *log, const lope_fault *fault, const char *text, bool *repeated) {
    uint64_t line = text && fault->file ? digest_text((uint64_t)fault->line, fault->file) : 0;
    ErrorSite *site = site_of(log, digest_text(line, fault->behaviour));
    uint64_t message = digest_text(0, text ? text : "");
    size_t i = 0;
    while (i < MESSAGES_A_SITE && site->messages[i] && site->messages[i] != message) i++;
    *repeated = i == MESSAGES_A_SITE || site->messages[i] == message;
    if (!*repeated) site->messages[i] = message;
    return ++site->count;
}

void lp_log_error_count(lope_world *core, const lope_fault *fault, uint64_t count) {
    uint64_t round = 10;
    while (round < count) round *= 10;
    if (round != count) return;
    char line[sizeof(SourceLocation) + 256];
    (void)snprintf(line, sizeof line,
                   "The behaviour '%.128s' has now failed %" PRIu64
                   " times, last at line %d of %s.",
                   fault->behaviour, count, fault->line, fault->file ? fault->file : "its code");
    lope_world_log(core, LOPE_LOG_INFO, line);
}
