/* Meshes that come from files. lua/runtime/meshes.lua keeps them up to date. */
#ifndef LOPE_SCRIPT_MESHES_H
#define LOPE_SCRIPT_MESHES_H

#include "script/binding.h"

/* Adds a mesh with the triangles of a file. `digest` gets a hash of its bytes. */
lope_solid lp_add_mesh_file(const Module *module, lope_world *core, const char *path,
                            lope_mesh_def def, uint64_t *digest, lope_error *error);

/* The functions that meshes.c gives to the runtime. */
extern const luaL_Reg lp_mesh_natives[];

#endif
