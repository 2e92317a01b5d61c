#include "script/meshes.h"

#include "script/arguments.h"
#include "script/budget.h"
#include "script/files.h"
#include "script/objects.h"

#include <lope/obj.h>

/* ---- These hold C memory, and so do not touch Lua ---- */

static uint64_t hash_bytes(Bytes file) {
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t i = 0; i < file.size; i++)
        hash = (hash ^ (unsigned char)file.bytes[i]) * 0x100000001b3U;
    return hash;
}

/* Leaves `obj` NULL if the file still has that digest. */
static bool read_mesh(const Module *module, const char *path, uint64_t *digest, lope_obj **obj,
                      lope_error *error) {
    Bytes file;
    *obj = NULL;
    if (!lp_roots_check(module->roots, path, error) ||
        !lp_file_read(&file, path, LOPE_MAX_OBJ_BYTES, &module->allocator, error))
        return false;
    lp_charge_for_mesh(module->budget, file.size);
    uint64_t known = *digest;
    *digest = hash_bytes(file);
    if (*digest != known)
        *obj = lope_obj_read(file.bytes, file.size, path, &module->allocator, error);
    lp_bytes_free(&file, &module->allocator);
    return *obj || *digest == known;
}

lope_solid lp_add_mesh_file(const Module *module, lope_world *core, const char *path,
                            lope_mesh_def def, uint64_t *digest, lope_error *error) {
    lope_obj *obj;
    *digest = 0;
    if (!read_mesh(module, path, digest, &obj, error)) return (lope_solid){0};
    lope_obj_fill(obj, &def);
    lope_solid mesh = lope_world_add_mesh(core, &def, error);
    lope_obj_destroy(obj);
    return mesh;
}

static bool replace(lope_world *core, const lope_solid *solids, size_t count, const lope_obj *obj,
                    const char *path, lope_error *error) {
    lope_mesh_def def = lope_mesh_defaults();
    lope_error cause;
    lope_obj_fill(obj, &def);
    return lope_world_replace_meshes(core, solids, count, &def, &cause) ||
           lp_fail(error, cause.code, "%s:1: %s", path, cause.message);
}

/* ---- For the runtime ---- */

static int push_result(lua_State *L, bool ok, uint64_t digest, const lope_error *error) {
    if (!ok && error->code == LOPE_ERROR_MEMORY) lp_raise_no_memory(L);
    lua_pushinteger(L, (lua_Integer)digest);
    return 1 + lp_push_text(L, ok ? NULL : error->message);
}

/* reload_mesh(world, path, digest, solids) */
static int reload_mesh(lua_State *L) {
    size_t count = lua_rawlen(L, 4);
    lope_solid *solids = lp_push_array(L, count, sizeof *solids);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 4, (lua_Integer)i + 1);
        solids[i] = ((const Handle *)lua_touserdata(L, -1))->solid;
        lua_pop(L, 1);
    }
    lope_world *core = lp_core(L, lua_touserdata(L, 1));
    const char *path = lua_tostring(L, 2);
    uint64_t digest = (uint64_t)lua_tointeger(L, 3);
    lope_obj *obj;
    lope_error error;
    bool ok = read_mesh(lp_module(L), path, &digest, &obj, &error) &&
              (!obj || replace(core, solids, count, obj, path, &error));
    lope_obj_destroy(obj);
    return push_result(L, ok, digest, &error);
}

const luaL_Reg lp_mesh_natives[] = {{"reload_mesh", reload_mesh}, {NULL, NULL}};
