#include "base/vec.h"
#include "script/arguments.h"
#include "script/objects.h"
#include "script/runtime.h"
#include "script/save/codec.h"
#include "script/steady.h"

#include <limits.h>

/* Tables within tables could each claim all the bytes that are left, so only this much room is
 * made ahead. */
enum { MOST_AHEAD = 256, SPARE_SLOTS = 16 };

void lp_decode_damaged(const Decoder *decoder, const char *what) {
    lp_raise_plain(decoder->L, "the behaviours' state is damaged: %s",
                   decoder->reader.ran_out ? "it ends too soon" : what);
}

static void number_it(Decoder *decoder, lua_Integer number) {
    lua_pushvalue(decoder->L, -1);
    lua_rawseti(decoder->L, decoder->seen, number);
}

static const char *take_bytes(Decoder *decoder, size_t *size) {
    *size = read_count(&decoder->reader, 1);
    decoder_expects(decoder, true, "");
    return (const char *)read_bytes(&decoder->reader, *size);
}

static void take_string(Decoder *decoder) {
    size_t length;
    const char *text = take_bytes(decoder, &length);
    lua_pushlstring(decoder->L, text, length);
    number_it(decoder, ++decoder->count);
}

static void take_again(Decoder *decoder, bool tree) {
    uint64_t number = read_varint(&decoder->reader);
    decoder_expects(decoder, number >= 1 && number <= (uint64_t)decoder->count,
                    "a value is missing");
    int type = lua_rawgeti(decoder->L, decoder->seen, (lua_Integer)number);
    decoder_expects(decoder, type != LUA_TBOOLEAN && !(tree && type == LUA_TTABLE),
                    "a table is in two places that it cannot be in");
}

static lope_vec take_vec(Decoder *decoder) {
    lope_vec v = read_vec(&decoder->reader);
    decoder_expects(decoder, isfinite(v.x) && isfinite(v.y) && isfinite(v.z),
                    "a vec is not finite");
    return v;
}

static void take_frame(Decoder *decoder) {
    lope_frame frame, checked;
    frame.right = take_vec(decoder);
    frame.up = take_vec(decoder);
    frame.forward = take_vec(decoder);
    checked = frame;
    decoder_expects(decoder, lope_frame_turn(&checked, 0, NULL), "a frame is not square");
    lp_push_frame(decoder->L, frame);
    number_it(decoder, ++decoder->count);
}

static void take_path(Decoder *decoder) {
    size_t size;
    const char *bytes = take_bytes(decoder, &size);
    decoder_expects(decoder, lp_push_saved_path(decoder->L, bytes, size), "a path is wrong");
    number_it(decoder, ++decoder->count);
}

static void take_handle(Decoder *decoder, Tag tag) {
    static const Type types[] = {TYPE_MOVER, TYPE_SOLID,  TYPE_VOLUME,
                                 TYPE_FIELD, TYPE_CAMERA, TYPE_SURFACE};
    lp_push_any_handle(decoder->L, decoder->world, types[tag - TAG_MOVER],
                       read_varint(&decoder->reader));
}

static void take_value(Decoder *decoder, bool tree);

static int room_for(size_t count) {
    return count < MOST_AHEAD ? (int)count : MOST_AHEAD;
}

static bool is_a_key(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TSTRING) return true;
    return !lua_isnil(L, index) && !isnan(lua_tonumber(L, index)) &&
           lp_key_at(L, index).rank != RANK_OTHER;
}

/* Lua's hash of a number has no secret, so keys can be chosen to collide, and filling a table with
 * those takes time by the square. This counts how far Lua 5.4 will walk along its chains. */
typedef struct Chains {
    uint32_t *lengths; /* NULL for a small table */
    uint64_t modulus, steps_left;
} Chains;

/* Moves the list that is on top into a table that has room for all of its keys, and so never grows.
 * Leaves the counts under it. */
static Chains make_room(Decoder *decoder, size_t listed, size_t keys) {
    lua_State *L = decoder->L;
    decoder->promised += keys;
    decoder_expects(decoder,
                    decoder->promised <= decoder->reader.size / 2 && listed + keys < INT_MAX / 2,
                    "it has more keys than bytes for them");
    size_t size = 1;
    while (size < keys) size *= 2;
    Chains chains = {lp_push_array(L, size, sizeof(uint32_t)), size - 1,
                     (uint64_t)keys * MOST_AHEAD};
    memset(chains.lengths, 0, size * sizeof(uint32_t));
    lua_createtable(L, (int)listed, (int)keys);
    for (size_t i = 1; i <= listed; i++) {
        lua_rawgeti(L, -3, (lua_Integer)i);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    return chains;
}

static void note_key(const Decoder *decoder, Chains *chains) {
    lua_State *L = decoder->L;
    if (!chains->lengths || lua_type(L, -1) != LUA_TNUMBER) return;
    int whole, exponent;
    uint64_t hash = (uint64_t)lua_tointegerx(L, -1, &whole);
    double number = lua_tonumber(L, -1);
    if (!whole && isfinite(number)) {
        double top_bits = floor(frexp(number, &exponent) * 0x1p31);
        uint32_t bits = (uint32_t)(int64_t)top_bits + (uint32_t)exponent;
        hash = bits <= INT_MAX ? bits : ~bits;
    }
    uint32_t steps = chains->lengths[hash % chains->modulus]++;
    decoder_expects(decoder, steps <= chains->steps_left, "a table's keys were made to collide");
    chains->steps_left -= steps;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void take_contents(Decoder *decoder, bool tree) {
    lua_State *L = decoder->L;
    decoder_expects(decoder, decoder->depth++ < DEEPEST_TABLE, "its tables are too deep");
    luaL_checkstack(L, SPARE_SLOTS, NULL);
    size_t listed = read_count(&decoder->reader, 1);
    Reader ahead = decoder->reader;
    lua_createtable(L, room_for(listed), listed ? 0 : room_for(read_count(&ahead, 2)));
    for (size_t i = 1; i <= listed; i++) {
        take_value(decoder, tree);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    size_t keys = read_count(&decoder->reader, 2);
    Chains chains = keys > MOST_AHEAD ? make_room(decoder, listed, keys) : (Chains){0};
    for (; keys > 0; keys--) {
        take_value(decoder, tree);
        decoder_expects(decoder, is_a_key(L, lua_gettop(L)), "a key is wrong");
        note_key(decoder, &chains);
        take_value(decoder, tree);
        lua_rawset(L, -3);
    }
    if (chains.lengths) lua_replace(L, -3), lua_pop(L, 1);
    decoder->depth--;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void take_shared_table(Decoder *decoder, bool frozen) {
    lua_State *L = decoder->L;
    lua_Integer number = ++decoder->count;
    lua_pushboolean(L, false);
    lua_rawseti(L, decoder->seen, number);
    take_contents(decoder, frozen);
    if (frozen) {
        decoder->params ? lua_pushvalue(L, decoder->params) : lua_pushnil(L);
        lp_call_runtime(L, "freeze_again", 2, 1);
    }
    number_it(decoder, number);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void take_value(Decoder *decoder, bool tree) {
    lua_State *L = decoder->L;
    Reader *reader = &decoder->reader;
    uint64_t tag = read_whole(reader, 1);
    decoder_expects(decoder, tag <= TAG_SURFACE && !(tree && tag == TAG_FROZEN),
                    "a value is of no known kind");
    switch ((Tag)tag) {
    case TAG_NIL: lua_pushnil(L); break;
    case TAG_FALSE:
    case TAG_TRUE: lua_pushboolean(L, tag == TAG_TRUE); break;
    case TAG_INTEGER: lua_pushinteger(L, unzigzag(read_varint(reader))); break;
    case TAG_FLOAT: lua_pushnumber(L, read_double(reader)); break;
    case TAG_STRING: take_string(decoder); break;
    case TAG_AGAIN: take_again(decoder, tree); break;
    case TAG_TABLE: tree ? take_contents(decoder, true) : take_shared_table(decoder, false); break;
    case TAG_FROZEN: take_shared_table(decoder, true); break;
    case TAG_VEC: lp_push_vec(L, take_vec(decoder)); break;
    case TAG_FRAME: take_frame(decoder); break;
    case TAG_PATH: take_path(decoder); break;
    case TAG_WORLD: lp_push_world(L, decoder->world); break;
    case TAG_SELF: lp_push_any_handle(L, decoder->world, TYPE_MOVER, decoder->owner.id); break;
    default: take_handle(decoder, (Tag)tag);
    }
}

void lp_decode(Decoder *decoder) {
    take_value(decoder, false);
}

void lp_decode_tree(Decoder *decoder) {
    take_value(decoder, true);
}

const char *lp_decode_string(Decoder *decoder) {
    take_value(decoder, true);
    decoder_expects(decoder, lua_type(decoder->L, -1) == LUA_TSTRING, "a name is not a string");
    return lua_tostring(decoder->L, -1);
}
