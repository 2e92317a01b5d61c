#include "script/snapshot/tuning_info.h"

#include "script/bind/arguments.h"
#include "script/snapshot/codec.h"

SharedString lp_to_shared_string(lua_State *L, int index) {
    SharedString string;
    string.bytes = lua_tolstring(L, index, &string.size);
    string.digest = lp_digest_bytes(0, string.bytes, string.size);
    return string;
}

/* tuning_info(recipe, summary, template?, version, has_handles) */
static int new_tuning_info(lua_State *L) {
    TuningInfo tuning_info = {.recipe = lp_to_shared_string(L, TUNING_INFO_RECIPE),
                              .summary = lp_to_shared_string(L, TUNING_INFO_SUMMARY),
                              .version = (uint64_t)lua_tointeger(L, 4),
                              .has_handles = lua_toboolean(L, 5),
                              .has_functions = lua_toboolean(L, TUNING_INFO_TEMPLATE)};
    *(TuningInfo *)lua_newuserdatauv(L, sizeof tuning_info, TUNING_INFO_VALUES) = tuning_info;
    for (int value = 1; value <= TUNING_INFO_VALUES; value++) {
        lua_pushvalue(L, value);
        lua_setiuservalue(L, -2, value);
    }
    return 1;
}

/* encode(value, world): raises for what cannot be saved. The first pass measures. */
static int encode(lua_State *L) {
    enum { VALUE = 1, WORLD, NUMBERS, LONG_STRINGS };
    Encoder encoder = {L, lua_touserdata(L, WORLD), .long_strings = LONG_STRINGS,
                       .what = "a tuning", .root = "tuning"};
    for (int pass = 0; pass < 2; pass++) {
        lua_settop(L, NUMBERS);
        lua_pushnil(L);
        encoder.numbers = lp_numbering(L, NUMBERS, encoder.numbers.count);
        encoder.writer = (Writer){lp_push_array(L, encoder.writer.size, 1), encoder.writer.size, 0};
        encoder.count = 0;
        lp_encode_tree(&encoder, VALUE);
    }
    if (encoder.writer.size != encoder.writer.capacity) lp_raise(L, "the tuning changed meanwhile");
    lua_pushlstring(L, (const char *)encoder.writer.bytes, encoder.writer.size);
    return 1 + lp_push_boolean(L, encoder.met_handles);
}

/* decode(bytes, world) */
static int decode(lua_State *L) {
    World *world = lua_touserdata(L, 2);
    Decoder decoder = {L, world, .restoring = world->restoring, .seen = 3};
    decoder.reader.bytes = (const unsigned char *)lua_tolstring(L, 1, &decoder.reader.size);
    lua_newtable(L);
    lp_decode_tree(&decoder);
    decoder_expects(&decoder, true, "");
    return 1;
}

const luaL_Reg lp_tuning_info_natives[] = {
    {"tuning_info", new_tuning_info}, {"encode", encode}, {"decode", decode}, {NULL, NULL}};
