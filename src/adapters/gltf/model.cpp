// The default scene of a glTF file, as one skinned mesh on one skeleton.
#include "adapters/gltf/material.h"
#include "adapters/gltf/primitive.h"
#include "adapters/gltf/skeleton.h"

#include <algorithm>
#include <cmath>

namespace lope::gltf {
namespace {

constexpr uint64_t MAX_ITEMS = 2'000'000; // vertices, and separately triangles
constexpr uint64_t MAX_PIECES = 10'000;
constexpr uint64_t MAX_IMAGE_MEGABYTES = 256;

void check_limit(uint64_t count, uint64_t most, const char *things) {
    if (count > most) throw Fault("it has more than " + std::to_string(most) + " " + things);
}

// ---- Weights ----

// The largest weights of a vertex, from the largest down.
struct Influences {
    struct Influence {
        size_t binding = 0;
        double weight = 0;
    };
    std::array<Influence, LOPE_JOINTS_PER_VERTEX> kept;

    void offer(size_t binding, double weight) {
        auto *place = std::find_if(&kept.front(), &kept.back(), [&](const Influence &each) {
            return each.binding == binding || each.weight == 0;
        });
        if (place->binding == binding) weight += place->weight;
        if (weight <= place->weight) return;
        *place = {binding, weight};
        for (; place != &kept.front() && place[-1].weight < weight; place--)
            std::swap(place[-1], *place);
    }

    // A vertex that has no weight follows the first joint.
    void normalize() {
        double total = 0;
        for (const Influence &each : kept) total += each.weight;
        if (total == 0) total = kept[0].weight = 1;
        for (Influence &each : kept) each.weight /= total;
    }
};

std::vector<Influences> influences_of(const Primitive &primitive, const Json &json, size_t joints) {
    std::vector<Influences> all(primitive.vertex_count());
    primitive.visit_influences(joints, [&](size_t vertex, size_t joint, double weight) {
        if (!std::isfinite(weight)) json.reject("has a weight that is not finite");
        if (weight > 0) all[vertex].offer(joint, weight);
    });
    return all;
}

// ---- Other attributes ----

// A number that only affects the look is no reason to refuse a model.
float tame(double number) {
    return std::fabs(number) <= LOPE_MAX_COORDINATE ? static_cast<float>(number) : 0;
}

template <size_t N> void store(const std::array<double, 3> &numbers, float (&out)[N]) {
    for (size_t i = 0; i < N; i++) out[i] = tame(numbers[i]);
}

Point position_of(const lope_skin_vertex &vertex) {
    return {vertex.position[0], vertex.position[1], vertex.position[2]};
}

template <Shape SHAPE>
void read_colours(const Primitive &primitive, std::vector<lope_skin_vertex> &vertices) {
    std::optional<Accessor> colours = primitive.find("COLOR_0", SHAPE);
    for (size_t i = 0; colours && i < vertices.size(); i++) {
        uint8_t *channel = vertices[i].colour;
        for (double part : colours->get<SHAPE>(primitive.element_of(i)))
            *channel++ = static_cast<uint8_t>(std::lround(255 * std::clamp(tame(part), 0.F, 1.F)));
    }
}

void read_coordinates(const Primitive &primitive, const BaseColour &colour,
                      std::vector<lope_skin_vertex> &vertices) {
    std::optional<Accessor> coordinates = primitive.find(colour.coordinates, VEC2);
    for (size_t i = 0; coordinates && i < vertices.size(); i++) {
        auto [u, v] = coordinates->get<VEC2>(primitive.element_of(i));
        store(colour.placing * Point{u, v, 0}, vertices[i].uv);
    }
}

// ---- The model ----

// One primitive of one node's mesh.
struct Piece {
    size_t node;
    Json mesh, primitive;
};

// The triangles of one material.
struct Part {
    BaseColour colour;
    size_t image = 0; // the same number for the same image
    std::vector<uint32_t> indices;
};

class ModelReader {
  public:
    explicit ModelReader(const GltfSource &source)
        : document(source), hierarchy(document), scene(hierarchy.scene_nodes()),
          skeleton(document, hierarchy, scene), materials(document) {
    }

    // The definition lasts as long as the reader.
    lope_model_def read() {
        for (const Piece &piece : list_pieces()) add(piece);
        std::multimap<size_t, const Part *> by_image; // so that the model keeps each image once
        for (const auto &[material, part] : parts) by_image.emplace(part.image, &part);
        for (auto [image, part] : by_image) join(*part);
        lope_model_def def = {};
        def.size = sizeof def;
        def.joints = skeleton.joints().data();
        def.joint_count = skeleton.joints().size();
        def.skin = {vertices.data(), vertices.size(), indices.data(),
                    indices.size(),  runs.data(),     runs.size()};
        return def;
    }

  private:
    // The triangles are counted before any is decoded, so that too many are refused at once.
    std::vector<Piece> list_pieces() {
        std::vector<Piece> pieces;
        uint64_t seen = 0, triangles = 0;
        for (size_t index : scene) {
            Json node = document["nodes"].at(index);
            if (!node["mesh"]) continue;
            Json mesh = document.item("meshes", node["mesh"]), primitives = mesh["primitives"];
            uint64_t copies = Instances(document, node).count();
            check_limit(seen += copies * primitives.size(), MAX_PIECES, "primitives");
            for (size_t i = 0; copies > 0 && i < primitives.size(); i++) {
                uint64_t count = copies * count_triangles(document, primitives.at(i));
                check_limit(triangles += count, MAX_ITEMS, "triangles");
                if (count > 0) pieces.push_back({index, mesh, primitives.at(i)});
            }
        }
        return pieces;
    }

    Part &part_of(const Json &primitive) {
        Json reference = primitive["material"];
        size_t index = reference ? document.index("materials", reference) : SIZE_MAX;
        auto [entry, is_new] = parts.try_emplace(index);
        if (!is_new) return entry->second;
        entry->second.colour = materials.base_colour(document["materials"].at(index));
        std::string_view image = entry->second.colour.image;
        auto [numbered, is_first] = images.try_emplace(image.data(), images.size());
        entry->second.image = numbered->second;
        image_bytes += is_first ? image.size() : 0;
        check_limit((image_bytes + (1 << 20) - 1) >> 20, MAX_IMAGE_MEGABYTES, "MB of images");
        return entry->second;
    }

    // Vertices that have only their colour and their coordinates.
    std::vector<lope_skin_vertex> painted(const Primitive &primitive, const Json &json,
                                          const BaseColour &colour) const {
        std::vector<lope_skin_vertex> made(primitive.vertex_count(),
                                           {{}, {}, {}, {255, 255, 255, 255}, {}, {}});
        Json colours = json["attributes"]["COLOR_0"];
        bool opaque = colours && document.item("accessors", colours)["type"].text() == "VEC3";
        opaque ? read_colours<VEC3>(primitive, made) : read_colours<VEC4>(primitive, made);
        read_coordinates(primitive, colour, made);
        return made;
    }

    // Gives a vertex its joints. Returns the transform from its mesh's space to the model's, by
    // which it rests where the file has it, whatever its own skin's inverse bind matrices were.
    Transform attach(lope_skin_vertex &vertex, Influences influences,
                     const std::vector<Binding> &bindings) const {
        influences.normalize();
        Transform own = {{}}, shared = {{}};
        for (size_t k = 0; k < LOPE_JOINTS_PER_VERTEX; k++) {
            auto [binding, weight] = influences.kept[k];
            vertex.joints[k] = weight > 0 ? bindings[binding].joint : 0;
            vertex.weights[k] = static_cast<float>(weight);
            if (weight == 0) continue;
            own.add_scaled(bindings[binding].at_rest, weight);
            shared.add_scaled(skeleton.at_rest(vertex.joints[k]), weight);
        }
        if (own == shared) return {};
        std::optional<Transform> back = shared.inverse();
        return back ? *back * own : Transform();
    }

    void add(const Piece &piece) {
        Json node = document["nodes"].at(piece.node);
        Primitive primitive(document, piece.primitive);
        primitive.drop_unused_vertices();
        Part &part = part_of(piece.primitive);
        bool skinned = node["skin"] && primitive.has_joints();
        std::vector<Binding> bindings =
            skinned ? skeleton.of_skin(node["skin"]) : std::vector{skeleton.of_node(piece.node)};
        std::vector<Influences> influences =
            skinned ? influences_of(primitive, piece.primitive, bindings.size())
                    : std::vector<Influences>(primitive.vertex_count());
        std::vector<Point> points = primitive.morphed(default_weights(document, node, piece.mesh));
        std::vector<lope_skin_vertex> made = painted(primitive, piece.primitive, part.colour);
        std::optional<Accessor> normals = primitive.find("NORMAL", VEC3);
        Instances instances(document, node);
        for (size_t copy = 0; copy < instances.count(); copy++) {
            Transform instance = instances.transform(copy), moved;
            for (size_t i = 0; i < made.size(); i++) {
                moved = attach(made[i], influences[i], bindings) * instance;
                check_vertex(piece.mesh, moved * points[i]);
                store(moved * points[i], made[i].position);
                if (normals)
                    store(moved.turn_normal(normals->get<VEC3>(primitive.element_of(i))),
                          made[i].normal);
            }
            append(made, primitive.corners(), moved.determinant() < 0, !normals, part);
        }
    }

    // glTF gives a mesh with no normals flat faces, which share no vertices.
    void append(const std::vector<lope_skin_vertex> &made, std::vector<uint32_t> corners,
                bool mirrored, bool flat, Part &part) {
        size_t first = vertices.size();
        check_limit(first + (flat ? corners.size() : made.size()), MAX_ITEMS, "vertices");
        for (size_t i = 0; mirrored && i < corners.size(); i += 3)
            std::swap(corners[i + 1], corners[i + 2]);
        for (size_t i = 0; i < corners.size(); i++) {
            part.indices.push_back(static_cast<uint32_t>(first + (flat ? i : corners[i])));
            if (flat) vertices.push_back(made[corners[i]]);
        }
        if (!flat) vertices.insert(vertices.end(), made.begin(), made.end());
        for (size_t i = first; flat && i < vertices.size(); i += 3) {
            lope_skin_vertex *face = &vertices[i];
            Point normal =
                face_normal(position_of(face[0]), position_of(face[1]), position_of(face[2]));
            for (size_t k = 0; k < 3; k++) store(normal, face[k].normal);
        }
    }

    void join(const Part &part) {
        auto [red, green, blue, alpha] = part.colour.factor;
        std::string_view image = part.colour.image;
        runs.push_back({indices.size(),
                        part.indices.size(),
                        {red, green, blue, alpha},
                        image.data(),
                        image.size()});
        indices.insert(indices.end(), part.indices.begin(), part.indices.end());
    }

    Document document;
    Hierarchy hierarchy;
    std::vector<size_t> scene;
    Skeleton skeleton;
    Materials materials;
    std::map<size_t, Part> parts; // by material
    std::map<const char *, size_t> images;
    uint64_t image_bytes = 0;
    std::vector<lope_skin_vertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<lope_skin_part> runs;
};

} // namespace
} // namespace lope::gltf

bool lp_gltf_read_model(const GltfSource *source, GltfModelFn *take, void *user,
                        lope_error *error) {
    return lope::gltf::report_faults(*source, error, [&] {
        lope::gltf::ModelReader reader(*source);
        lope_model_def def = reader.read();
        return take(user, &def, error);
    });
}
