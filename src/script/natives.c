/* What C does for the runtime. lua/runtime/native.lua describes each function. Only the runtime
 * calls them, so they trust the types of their arguments. */
#include "formats/text.h"
#include "script/assets/files.h"
#include "script/assets/meshes.h"
#include "script/assets/models.h"
#include "script/behaviour/behave.h"
#include "script/behaviour/owners.h"
#include "script/behaviour/pause.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/host/trees.h"
#include "script/runtime.h"
#include "script/sandbox/deterministic.h"
#include "script/sandbox/frozen.h"
#include "script/sandbox/guards.h"
#include "script/snapshot/digest.h"
#include "script/snapshot/tuning_info.h"

#define LARGEST_SCRIPT ((size_t)16 << 20) /* bytes */
#define LINE_COST 2000                    /* instructions, so that a loop cannot flood the log */

/* ---- Files ---- */

static int exists(lua_State *L) {
    return lp_push_boolean(L, lp_file_exists(&lp_module(L)->files, lp_to_text(L, 1, "file")));
}

static int stamp(lua_State *L) {
    Stamp stamp = lp_file_stamp(&lp_module(L)->files, lua_tostring(L, 1));
    stamp.unsure ? lua_pushnil(L) : lua_pushinteger(L, (lua_Integer)stamp.value);
    return 1 + lp_push_boolean(L, stamp.fresh);
}

static bool read_text(Text *text, const char *path, const Module *module, lope_error *error) {
    Bytes file;
    if (!lp_file_read(&module->files, path, LARGEST_SCRIPT, &file, error)) return false;
    bool ok = lp_text_decode(text, file.items, file.count, path, &module->allocator, error);
    lp_bytes_free(&module->files, &file);
    return ok;
}

static int push_text(lua_State *L, void *data) {
    const Text *text = data;
    lua_pushlstring(L, text->bytes, text->length);
    return 1;
}

static int read_file(lua_State *L) {
    const lope_allocator *allocator = &lp_module(L)->allocator;
    Text text;
    lope_error error;
    if (!read_text(&text, lp_to_text(L, 1, "file"), lp_module(L), &error)) {
        if (error.code == LOPE_ERROR_MEMORY) lp_raise_no_memory(L);
        lua_pushnil(L);
        return 1 + lp_push_text(L, error.message);
    }
    bool ok = lp_try(L, push_text, &text, 0);
    lp_text_free(&text, allocator);
    return ok ? 1 : lua_error(L);
}

static int caller(lua_State *L) {
    lua_Debug found;
    lp_push_where(L);
    bool from_file = lp_find_caller(L, &found) && found.source[0] == '@';
    return 1 + lp_push_text(L, from_file ? found.source + 1 : NULL);
}

/* ---- Values ---- */

static int class_of(lua_State *L) {
    return lp_push_text(L, lp_class_name(L, 1));
}

static int describe(lua_State *L) {
    return lp_push_text(L, lp_describe(L, 1).text);
}

static int hint(lua_State *L) {
    Speller speller = {.word = lua_tostring(L, 1)};
    for (int i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++) {
        lp_spell_offer(&speller, lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    return lp_push_text(L, lp_spell_hint(&speller).text);
}

static int is_frozen(lua_State *L) {
    return lp_push_boolean(L, lp_push_contents(L, 1));
}

static int is_foreign(lua_State *L) {
    return lp_push_boolean(L, lp_is_foreign(L, 1, lua_touserdata(L, 2)));
}

static int copy_frame(lua_State *L) {
    const lope_frame *frame = lp_test_free_frame(L, 1);
    return frame ? lp_push_frame(L, *frame) : lp_push_text(L, NULL);
}

static int parameters(lua_State *L) {
    const char *first = lua_getlocal(L, NULL, 1);
    lua_Debug function;
    lua_pushvalue(L, 1);
    lua_getinfo(L, ">u", &function);
    lua_pushinteger(L, function.nparams);
    lp_push_boolean(L, function.isvararg);
    return 2 + lp_push_text(L, first);
}

/* ---- The world ---- */

static int log_line(lua_State *L) {
    const World *world = lua_touserdata(L, 1);
    if (world->module->budget) lp_charge(L, LINE_COST);
    if (world->core) lope_world_log(world->core, LOPE_LOG_INFO, lua_tostring(L, 2));
    return 0;
}

static int report_error(lua_State *L) {
    lope_world *core = lp_core(L, lua_touserdata(L, 1));
    lope_error error;
    SourceLocation location = lp_location_in(lua_tostring(L, 2));
    lope_fault fault = {sizeof fault, .message = lua_tostring(L, 2),
                        .file = location.line ? location.file : NULL, .line = location.line};
    return lp_finish(L, lope_world_report_fault(core, &fault, &error), &error);
}

static int report_reload(lua_State *L) {
    World *world = lua_touserdata(L, 1);
    lua_settop(L, 4);
    lope_value changed = lp_to_tree(L, 3, world, "changed");
    lope_error error;
    const char *file = lua_tostring(L, 2), *summary = lua_tostring(L, 4);
    return lp_finish(
        L, lope_world_report_reload(lp_core(L, world), file, summary, &changed, &error), &error);
}

static int swap_journal(lua_State *L) {
    lua_settop(L, 2);
    lua_getiuservalue(L, 1, WORLD_JOURNAL);
    lua_insert(L, 2);
    lua_setiuservalue(L, 1, WORLD_JOURNAL);
    return 1;
}

/* ---- The scene ---- */

static int is_building(lua_State *L) {
    const World *world = lua_touserdata(L, 1);
    return lp_push_boolean(L, world->core && lp_is_building_scene(world));
}

static int live_movers(lua_State *L) {
    lua_getiuservalue(L, 1, WORLD_MOVERS);
    return 1;
}

static int is_removed(lua_State *L) {
    return lp_push_boolean(L, ((const LuaMover *)lua_touserdata(L, 1))->removed);
}

static int set_level(lua_State *L) {
    lope_world *core = lp_core(L, lua_touserdata(L, 1));
    lope_error error;
    return lp_finish(L, lope_world_set_level(core, lua_tostring(L, 2), &error), &error);
}

static int mark_scene(lua_State *L) {
    lope_error error;
    return lp_finish(L, lope_world_mark_scene(lp_core(L, lua_touserdata(L, 1)), &error), &error);
}

static int set_archetype(lua_State *L) {
    const LuaMover *mover = lua_touserdata(L, 1);
    lope_error error;
    bool ok = lope_world_set_archetype(lp_core_of(L, mover), LOPE_OBJECT_MOVER, mover->handle.id,
                                       lua_tostring(L, 2), &error);
    return lp_finish(L, ok, &error);
}

/* ---- The table ---- */

static void push_stock(lua_State *L) {
    lua_newtable(L);
    for (const Embedded *file = lp_stock_behaviours; file->name; file++) {
        lua_pushlstring(L, (const char *)file->text, file->size);
        lua_setfield(L, -2, file->name);
    }
}

static void push_names(lua_State *L, const char *(*name_at)(size_t)) {
    lua_newtable(L);
    for (size_t i = 0; name_at(i); i++) {
        lua_pushstring(L, name_at(i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void lp_push_natives(lua_State *L) {
    static const luaL_Reg natives[] = {
        {"exists", exists},
        {"stamp", stamp},
        {"read", read_file},
        {"caller", caller},
        {"class_of", class_of},
        {"describe", describe},
        {"hint", hint},
        {"freeze", lp_freeze},
        {"is_frozen", is_frozen},
        {"is_foreign", is_foreign},
        {"copy_frame", copy_frame},
        {"parameters", parameters},
        {"guard", lp_guard},
        {"guard_strings", lp_guard_strings},
        {"deterministic_math", lp_deterministic_math},
        {"run", lp_run_metered},
        {"log", log_line},
        {"report_error", report_error},
        {"report_reload", report_reload},
        {"swap_journal", swap_journal},
        {"is_building", is_building},
        {"live_movers", live_movers},
        {"is_removed", is_removed},
        {"set_level", set_level},
        {"mark_scene", mark_scene},
        {"set_archetype", set_archetype},
        {NULL, NULL},
    };
    lua_newtable(L);
    lp_set_functions(L, natives);
    lp_set_functions(L, lp_tuning_natives);
    lp_set_functions(L, lp_camera_natives);
    lp_set_functions(L, lp_run_natives);
    lp_set_functions(L, lp_owner_natives);
    lp_set_functions(L, lp_pause_natives);
    lp_set_functions(L, lp_mesh_natives);
    lp_set_functions(L, lp_model_natives);
    lp_set_functions(L, lp_tuning_info_natives);
    lp_set_functions(L, lp_digest_natives);
    lp_set_functions(L, lp_rollback_natives);
    push_stock(L);
    lua_setfield(L, -2, "stock");
    push_names(L, lope_event_name_at);
    lua_setfield(L, -2, "events");
    push_names(L, lope_mode_at);
    lua_setfield(L, -2, "modes");
    push_names(L, lp_number_fact_at);
    lua_setfield(L, -2, "number_facts");
    push_names(L, lp_flag_fact_at);
    lua_setfield(L, -2, "flag_facts");
    push_names(L, lope_preset_at);
    lua_setfield(L, -2, "presets");
    lp_push_kept(L, KEPT_LIBRARY);
    lua_setfield(L, -2, "lope");
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "host_globals");
}
