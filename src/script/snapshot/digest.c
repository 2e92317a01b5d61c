#include "script/snapshot/digest.h"

#include "script/bind/objects.h"
#include "script/sandbox/frozen.h"
#include "script/snapshot/codec.h"

/* digest(text, digest?) */
static int digest_text(lua_State *L) {
    size_t size;
    const char *text = lua_tolstring(L, 1, &size);
    lua_pushinteger(L, (lua_Integer)lp_digest_bytes((uint64_t)lua_tointeger(L, 2), text, size));
    return 1;
}

/* ---- Values ---- */

/* A handle counts only as a handle, since an edit of the level may change its id. */
static uint64_t digest_of_object(lua_State *L, int index) {
    const lope_vec *v = lp_test(L, index, TYPE_VEC);
    if (v) return digest_vec(TAG_VEC, *v);
    const lope_frame *frame = lp_test_free_frame(L, index);
    if (frame) return digest_vec(digest_vec(TAG_FRAME, frame->up), frame->forward);
    const lope_path *path = lp_test_path(L, index);
    return path ? digest_double(TAG_PATH, lope_path_length(path)) : TAG_MOVER;
}

static uint64_t digest_of_value(lua_State *L, int index, int depth);

/* A sum, so that the order of the keys does not matter. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static uint64_t digest_of_table(lua_State *L, int index, int depth) {
    uint64_t sum = 0;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lp_push_contents(L, index);
    int table = lua_gettop(L);
    for (lua_pushnil(L); depth < DEEPEST_TABLE && lua_next(L, table); lua_pop(L, 1)) {
        uint64_t key = digest_whole(0, digest_of_value(L, table + 1, depth + 1));
        sum += digest_whole(key, digest_of_value(L, table + 2, depth + 1));
    }
    lua_settop(L, table - 1);
    return digest_whole(TAG_TABLE, sum);
}

// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t digest_of_value(lua_State *L, int index, int depth) {
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN: return lua_toboolean(L, index) ? TAG_TRUE : TAG_FALSE;
    case LUA_TNUMBER: return digest_double(TAG_FLOAT, lua_tonumber(L, index));
    case LUA_TSTRING:
        return lp_digest_bytes(TAG_STRING, lua_tostring(L, index), lua_rawlen(L, index));
    case LUA_TTABLE: return digest_of_table(L, index, depth);
    case LUA_TUSERDATA: return digest_of_object(L, index);
    default: return TAG_NIL;
    }
}

/* digest_value(value) */
static int digest_value(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)digest_of_value(L, 1, 0));
    return 1;
}

/* ---- Code ---- */

/* Reads text that Lua has compiled, so it takes the grammar on trust. The text ends with a zero. */
typedef struct Lexer {
    const char *at, *end;
    lua_Integer line;
} Lexer;

static bool is_word_byte(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* The end of the long bracket that opens at `at`; NULL if none does. */
static const char *long_bracket_end(const char *at, const char *end) {
    if (*at != '[') return NULL;
    size_t level = strspn(at + 1, "=");
    if (at[level + 1] != '[') return NULL;
    for (at += level + 2; at < end; at++) {
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    }
    return end;
}

static const char *comment_end(const char *at, const char *end) {
    const char *stop = long_bracket_end(at + 2, end);
    if (!stop) stop = memchr(at, '\n', (size_t)(end - at));
    return stop ? stop : end;
}

static const char *token_end(const char *at, const char *end) {
    const char *stop = long_bracket_end(at, end);
    if (stop) return stop;
    stop = at + 1;
    if (*at == '"' || *at == '\'') {
        while (stop < end && *stop != *at) stop += *stop == '\\' ? 2 : 1;
        return stop < end ? stop + 1 : end;
    }
    while (is_word_byte(*at) && is_word_byte(*stop)) stop++;
    return stop;
}

static void advance(Lexer *lexer, const char *to) {
    for (; lexer->at < to; lexer->at++) lexer->line += *lexer->at == '\n';
}

/* Passes spaces and comments, and returns the size of the token that follows; 0 at the end. */
static size_t find_token(Lexer *lexer) {
    for (;;) {
        advance(lexer, lexer->at + strspn(lexer->at, " \t\r\n\f\v"));
        if (lexer->at == lexer->end) return 0;
        if (strncmp(lexer->at, "--", 2) != 0)
            return (size_t)(token_end(lexer->at, lexer->end) - lexer->at);
        advance(lexer, comment_end(lexer->at, lexer->end));
    }
}

static uint64_t add_token(uint64_t digest, const char *token, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (token[i] != '\r') digest = digest_whole(digest, (unsigned char)token[i]);
    }
    return digest_whole(digest, UINT64_MAX);
}

static bool is_word(const Lexer *lexer, size_t size, const char *word) {
    return size == strlen(word) && memcmp(lexer->at, word, size) == 0;
}

/* A block that is open: all that `end` closes. */
typedef struct CodeBlock {
    lua_Integer line; /* of a function; else 0 */
    uint64_t digest;  /* of its tokens so far */
} CodeBlock;

/* Lua refuses code that nests more deeply. The first is the whole text. */
enum { DEEPEST_BLOCK = 256 };

/* Adds a function's digest to that of its line, in the table on top. */
static void note_function(lua_State *L, const CodeBlock *block) {
    lua_rawgeti(L, -1, block->line);
    lua_pushinteger(L, (lua_Integer)digest_whole((uint64_t)lua_tointeger(L, -1), block->digest));
    lua_rawseti(L, -3, block->line);
    lua_pop(L, 1);
}

/* digest_code(text) */
static int digest_code(lua_State *L) {
    size_t size;
    const char *text = lua_tolstring(L, 1, &size);
    Lexer lexer = {text, text + size, 1};
    CodeBlock blocks[DEEPEST_BLOCK] = {{0}}, *open = blocks;
    lua_newtable(L);
    if (*text == '#') advance(&lexer, text + strcspn(text, "\n"));
    for (; (size = find_token(&lexer)); advance(&lexer, lexer.at + size)) {
        bool is_function = is_word(&lexer, size, "function");
        bool opens = is_function || is_word(&lexer, size, "do") || is_word(&lexer, size, "if");
        if (opens && open < blocks + DEEPEST_BLOCK - 1)
            *++open = (CodeBlock){.line = is_function ? lexer.line : 0};
        open->digest = add_token(open->digest, lexer.at, size);
        if (open == blocks || !is_word(&lexer, size, "end")) continue;
        if (open->line) note_function(L, open);
        open--;
        open->digest = digest_whole(open->digest, open[1].digest);
    }
    lua_pushinteger(L, (lua_Integer)blocks[0].digest);
    lua_setfield(L, -2, "whole");
    return 1;
}

const luaL_Reg lp_digest_natives[] = {{"digest", digest_text},
                                      {"digest_value", digest_value},
                                      {"digest_code", digest_code},
                                      {NULL, NULL}};
