/* A mesh file of any format, as triangles. It holds C memory, and so does not touch Lua. */
#ifndef LOPE_SCRIPT_ASSETS_MESH_FILE_H
#define LOPE_SCRIPT_ASSETS_MESH_FILE_H

#include "adapters/gltf/gltf.h"
#include "script/assets/files.h"

#include <lope/obj.h>

/* Start from zeros, and free it whatever happens. */
typedef struct MeshFile {
    uint64_t digest; /* of its bytes and its parts' */
    size_t size;     /* of them all */
    Bytes parts;     /* the paths of the other files that it names, each ending in a zero */
    lope_obj *obj;
    Triangles gltf;
} MeshFile;

/* Whether the file and those parts of it still have that digest. It adds to `size` what it read. */
bool lp_mesh_file_is_same(const Files *files, const char *path, const char *parts,
                          size_t parts_size, uint64_t digest, size_t *size);

bool lp_mesh_file_read(const Files *files, const char *path, MeshFile *mesh, lope_error *error);

/* Points the definition's arrays at the file's. */
void lp_mesh_file_fill(const MeshFile *mesh, lope_mesh_def *def);

void lp_mesh_file_free(const Files *files, MeshFile *mesh);

#endif
