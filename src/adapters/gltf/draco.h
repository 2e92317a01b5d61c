// A primitive under KHR_draco_mesh_compression. `extension` is that object.
#ifndef LOPE_ADAPTERS_GLTF_DRACO_H
#define LOPE_ADAPTERS_GLTF_DRACO_H

#include "adapters/gltf/accessor.h"

namespace draco {
class Mesh;
}

namespace lope::gltf {

// Reads the header alone, so that limits can be checked before anything is decoded.
size_t draco_triangle_count(Document &document, const Json &extension);

class DracoMesh {
  public:
    DracoMesh(Document &document, const Json &extension);
    ~DracoMesh();

    std::vector<uint32_t> corners() const;

    // `id` is a member of the extension's `attributes`. The elements live as long as the DracoMesh.
    Elements attribute(const Json &id, Shape shape);

  private:
    std::unique_ptr<draco::Mesh> mesh;
    std::map<size_t, std::string> attributes; // by id, with an element for each vertex
};

} // namespace lope::gltf

#endif
