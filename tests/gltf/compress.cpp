// Compresses geometry for the tests of glTF, with the encoders of meshoptimizer and Draco.
//
//   compress MODE WIDTH INPUT OUTPUT
//
// The modes ATTRIBUTES, TRIANGLES and INDICES are meshoptimizer's. For the first, WIDTH is the
// bytes of a vertex; the others read 32-bit indices. The mode DRACO reads floats, WIDTH for each
// corner of each triangle. Three are the position, and each four after that are another attribute.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace {

using Bytes = std::vector<unsigned char>;

template <typename T> std::vector<T> items_of(const Bytes &bytes) {
    std::vector<T> items(bytes.size() / sizeof(T));
    std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
    return items;
}

Bytes with_draco(const std::vector<float> &numbers, size_t width) {
    draco::TriangleSoupMeshBuilder builder;
    size_t faces = numbers.size() / width / 3;
    builder.Start(static_cast<int>(faces));
    for (size_t at = 0; at < width; at += at ? 4 : 3) {
        auto type = at ? draco::GeometryAttribute::GENERIC : draco::GeometryAttribute::POSITION;
        int attribute = builder.AddAttribute(type, at ? 4 : 3, draco::DT_FLOAT32);
        for (uint32_t face = 0; face < faces; face++) {
            const float *corner = &numbers[3 * width * face + at];
            builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(face), corner,
                                              corner + width, corner + 2 * width);
        }
    }
    draco::Encoder encoder;
    draco::EncoderBuffer out;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 20);
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &out).ok()) return {};
    return {out.data(), out.data() + out.size()};
}

Bytes compress(const std::string &mode, size_t width, const Bytes &in) {
    if (mode == "DRACO") return with_draco(items_of<float>(in), width);
    Bytes out(4 * in.size() + 20000);
    meshopt_encodeIndexVersion(1);
    meshopt_encodeVertexVersion(0);
    if (mode == "ATTRIBUTES") {
        out.resize(meshopt_encodeVertexBuffer(out.data(), out.size(), in.data(), in.size() / width,
                                              width));
        return out;
    }
    std::vector<unsigned> indices = items_of<unsigned>(in);
    if (mode == "TRIANGLES")
        out.resize(
            meshopt_encodeIndexBuffer(out.data(), out.size(), indices.data(), indices.size()));
    else
        out.resize(
            meshopt_encodeIndexSequence(out.data(), out.size(), indices.data(), indices.size()));
    return out;
}

} // namespace

int main(int count, char **arguments) {
    if (count != 5) return 2;
    std::ifstream in(arguments[3], std::ios::binary);
    Bytes out = compress(arguments[1], std::stoul(arguments[2]),
                         {std::istreambuf_iterator<char>(in), std::istreambuf_iterator<char>()});
    std::ofstream(arguments[4], std::ios::binary) << std::string(out.begin(), out.end());
    return out.empty();
}
