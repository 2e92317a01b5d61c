/* gltf.h in a build without Assimp. */
#include "adapters/gltf/gltf.h"

#include "base/error.h"

bool lp_gltf_read(const GltfSource *source, const lope_allocator *allocator, Triangles *out,
                  lope_error *error) {
    (void)allocator, (void)out;
    return lp_fail(error, LOPE_ERROR_FILE,
                   "%s:1: this build of Lope cannot read glTF; export the level as OBJ, or install "
                   "Assimp (Debian: libassimp-dev) and build with -Dassimp=enabled",
                   source->name);
}
