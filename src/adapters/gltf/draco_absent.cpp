// In place of draco.cpp in WebAssembly, where the decoder would make every download 4% larger.
#include "adapters/gltf/draco.h"

namespace draco {
class Mesh {};
} // namespace draco

namespace lope::gltf {

size_t draco_triangle_count(Document & /*document*/, const Json &extension) {
    extension.reject("needs Draco, which Lope leaves out in the browser; export the file with no "
                     "compression, or with meshopt's, as by `gltfpack -cc`");
}

DracoMesh::DracoMesh(Document &document, const Json &extension) {
    draco_triangle_count(document, extension);
}

DracoMesh::~DracoMesh() = default;

// No DracoMesh is ever made, so these are never called.
// NOLINTBEGIN(readability-convert-member-functions-to-static)
std::vector<uint32_t> DracoMesh::corners() const {
    return {};
}

Elements DracoMesh::attribute(const Json & /*id*/, Shape /*shape*/) {
    return {};
}
// NOLINTEND(readability-convert-member-functions-to-static)

} // namespace lope::gltf
