/* The stub of gltf.h for a build without the glTF libraries. */
#include "adapters/gltf/gltf.h"

#include "base/error.h"

bool lp_gltf_read(const GltfSource *source, Triangles *out, lope_error *error) {
    (void)out;
    return lp_fail(error, LOPE_ERROR_FILE,
                   "%s:1: this build of Lope cannot read glTF; export the level as OBJ, or build "
                   "with -Dgltf=enabled (Debian: nlohmann-json3-dev libdraco-dev "
                   "libmeshoptimizer-dev)",
                   source->name);
}
