#include "base/vec.h"
#include "script/arguments.h"
#include "script/objects.h"
#include "script/runtime.h"
#include "script/save/codec.h"
#include "script/steady.h"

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
    for (size_t left = read_count(&decoder->reader, 2); left > 0; left--) {
        take_value(decoder, tree);
        decoder_expects(decoder, is_a_key(L, lua_gettop(L)), "a key is wrong");
        take_value(decoder, tree);
        lua_rawset(L, -3);
    }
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
