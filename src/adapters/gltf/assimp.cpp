// gltf.h on Assimp. Its C++ API, because the C one keeps its errors in a global.
#include <lope/obj.h>

extern "C" {
#include "adapters/gltf/gltf.h"

#include "base/error.h"
}

#include <assimp/BaseImporter.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/importerdesc.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace {

// ---- Assimp's files ----

std::string unescape(const std::string &uri) {
    std::string name;
    for (size_t i = 0; i < uri.size(); i++) {
        bool escape = uri[i] == '%' && std::strspn(&uri[i + 1], "0123456789abcdefABCDEF") >= 2;
        name += escape ? static_cast<char>(std::stoi(uri.substr(i + 1, 2), nullptr, 16)) : uri[i];
        if (escape) i += 2;
    }
    return name;
}

// Assimp deletes some streams itself, and loses one when it throws. So each is on a list while it
// lives.
class Stream : public Assimp::MemoryIOStream {
  public:
    Stream(GltfBytes file, std::set<Stream *> &open)
        : MemoryIOStream(reinterpret_cast<const uint8_t *>(file.bytes), file.size), list(open) {
        list.insert(this);
    }
    ~Stream() override {
        list.erase(this);
    }

  private:
    std::set<Stream *> &list;
};

// All that Assimp can open: the file itself, and the parts that it names.
class Parts : public Assimp::IOSystem {
  public:
    Parts(const GltfSource &given, lope_error &first_fault) : source(given), fault(first_fault) {
    }
    ~Parts() override {
        for (Stream *stream : std::exchange(open, {})) delete stream;
    }

    // Assimp goes by the ending. No URI can be this name, which is not valid UTF-8.
    const char *own_name() const {
        bool binary = source.file.size >= 4 && std::memcmp(source.file.bytes, "glTF", 4) == 0;
        return binary ? "\xff.glb" : "\xff.gltf";
    }

    bool Exists(const char *name) const override {
        return std::strcmp(name, own_name()) == 0;
    }
    char getOsSeparator() const override {
        return '/';
    }
    void Close(Assimp::IOStream *stream) override {
        delete stream;
    }

    Assimp::IOStream *Open(const char *name, const char * /* mode */) override {
        if (Exists(name)) return new Stream(source.file, open);
        if (fault.code) return nullptr; // Assimp would go on to guess at other names
        if (!parts.count(name)) {
            GltfBytes part;
            if (!source.read_part(source.user, unescape(name).c_str(), &part, &fault))
                return nullptr;
            parts[name].assign(part.bytes, part.size);
        }
        return new Stream({parts[name].data(), parts[name].size()}, open);
    }

  private:
    const GltfSource &source;
    lope_error &fault;
    std::map<std::string, std::string> parts;
    std::set<Stream *> open;
};

// Or a file that is not glTF would be offered to fifty other parsers.
void keep_only_gltf(Assimp::Importer &importer) {
    for (size_t i = importer.GetImporterCount(); i-- > 0;) {
        Assimp::BaseImporter *reader = importer.GetImporter(i);
        if (std::strstr(reader->GetInfo()->mName, "glTF2")) continue;
        importer.UnregisterLoader(reader);
        delete reader;
    }
}

// Assimp passes over these in silence, and would give the wrong triangles.
const char *unknown_extension(GltfBytes file) {
    const char *end = file.bytes + file.size;
    for (const char *name : {"\"KHR_mesh_quantization\"", "\"EXT_meshopt_compression\"",
                             "\"KHR_meshopt_compression\"", "\"EXT_mesh_gpu_instancing\""}) {
        if (std::search(file.bytes, end, name, name + std::strlen(name)) != end) return name;
    }
    return nullptr;
}

// ---- From nodes to triangles ----

using Transform = aiMatrix4x4t<double>;

struct Instance {
    const aiMesh *mesh;
    Transform transform;
};

std::vector<Instance> find_instances(const aiScene &scene) {
    std::vector<Instance> instances;
    std::vector<std::pair<const aiNode *, Transform>> waiting;
    if (scene.mRootNode) waiting.emplace_back(scene.mRootNode, Transform());
    for (size_t next = 0; next < waiting.size(); next++) {
        const aiNode &node = *waiting[next].first;
        Transform transform = waiting[next].second * Transform(node.mTransformation);
        for (unsigned i = 0; i < node.mNumMeshes; i++) {
            const aiMesh *mesh = scene.mMeshes[node.mMeshes[i]];
            if (mesh->mVertices && mesh->HasFaces() && mesh->mFaces[0].mNumIndices == 3)
                instances.push_back({mesh, transform});
        }
        for (unsigned i = 0; i < node.mNumChildren; i++)
            waiting.emplace_back(node.mChildren[i], transform);
    }
    return instances;
}

struct Reader {
    const GltfSource &source;
    const lope_allocator *allocator;
    Triangles &out;
    lope_error *error;

    bool refuse(const std::string &cause) const {
        return lp_fail(error, LOPE_ERROR_FILE, "%s:1: %s", source.name, cause.c_str());
    }

    bool make_room(const std::vector<Instance> &instances) const {
        uint64_t vertices = 0, triangles = 0;
        for (const Instance &instance : instances) {
            vertices += instance.mesh->mNumVertices;
            triangles += instance.mesh->mNumFaces;
        }
        if (triangles == 0) return refuse("its scene has no triangles");
        if (std::max(vertices, triangles) > LOPE_MAX_OBJ_ITEMS) {
            return refuse("its scene has more than " + std::to_string(LOPE_MAX_OBJ_ITEMS) +
                          " vertices or triangles");
        }
        return (lp_reserve(allocator, &out.vertices, vertices) &&
                lp_reserve(allocator, &out.indices, 3 * triangles)) ||
               lp_no_memory(error);
    }

    bool add(const aiMesh &mesh, const Transform &transform) const {
        std::string name = std::string("the mesh '") + mesh.mName.C_Str() + "'";
        auto first = static_cast<uint32_t>(out.vertices.count);
        for (unsigned i = 0; i < mesh.mNumVertices; i++) {
            aiVector3t<double> v = transform * aiVector3t<double>(mesh.mVertices[i]);
            if (!lp_check_vec({v.x, v.y, v.z}, "", nullptr))
                return refuse(name + " has a vertex that is not finite, or is beyond 1e9");
            out.vertices.items[out.vertices.count++] = {v.x, v.y, v.z};
        }
        for (unsigned i = 0; i < 3 * mesh.mNumFaces; i++) {
            const aiFace &face = mesh.mFaces[i / 3];
            if (face.mNumIndices != 3 || face.mIndices[i % 3] >= mesh.mNumVertices)
                return refuse(name + " has a broken face");
            out.indices.items[out.indices.count++] = first + face.mIndices[i % 3];
        }
        return true;
    }

    bool explain(const lope_error &fault, std::string cause, const std::string &own_name) const {
        if (fault.code == LOPE_ERROR_MEMORY) return lp_no_memory(error);
        if (fault.code) return refuse(fault.message);
        size_t at = cause.find(own_name);
        if (at != std::string::npos) cause.replace(at, own_name.size(), source.name);
        if (cause.compare(0, 6, "GLTF: ") == 0) cause.erase(0, 6);
        return refuse("this is not valid glTF 2.0: " + cause);
    }

    bool read() const {
        if (const char *extension = unknown_extension(source.file))
            return refuse(std::string("Lope cannot read ") + extension + "; export without it");
        lope_error fault = {};
        Assimp::Importer importer;
        auto *parts = new Parts(source, fault);
        importer.SetIOHandler(parts); // which now owns it
        keep_only_gltf(importer);
        const aiScene *scene = importer.ReadFile(parts->own_name(), 0);
        if (!scene || fault.code)
            return explain(fault, importer.GetErrorString(), parts->own_name());
        std::vector<Instance> instances = find_instances(*scene);
        return make_room(instances) &&
               std::all_of(instances.begin(), instances.end(),
                           [this](const Instance &one) { return add(*one.mesh, one.transform); });
    }
};

} // namespace

bool lp_gltf_read(const GltfSource *source, const lope_allocator *allocator, Triangles *out,
                  lope_error *error) {
    try {
        return Reader{*source, allocator, *out, error}.read();
    } catch (const std::bad_alloc &) {
        return lp_no_memory(error);
    } catch (const std::exception &thrown) {
        return lp_fail(error, LOPE_ERROR_FILE, "%s:1: %s", source->name, thrown.what());
    }
}
