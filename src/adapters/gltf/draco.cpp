#include "adapters/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace lope::gltf {
namespace {

draco::DecoderBuffer open(Document &document, const Json &extension) {
    std::string_view bytes = document.view_bytes(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    return buffer;
}

bool skip_metadata(draco::DecoderBuffer &buffer, const draco::DracoHeader &header) {
    draco::GeometryMetadata metadata;
    return !(header.flags & METADATA_FLAG_MASK) ||
           draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
}

struct Counts {
    uint32_t vertices = 0, triangles = 0;
};

bool read_counts(draco::DecoderBuffer &buffer, const draco::DracoHeader &header, Counts &counts) {
    auto read = [&](uint32_t &count) { return draco::DecodeVarint(&count, &buffer); };
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return read(counts.triangles) && read(counts.vertices);
    uint8_t traversal;
    return buffer.Decode(&traversal) && read(counts.vertices) && read(counts.triangles);
}

Counts read_header(Document &document, const Json &extension) {
    draco::DecoderBuffer buffer = open(document, extension);
    draco::DracoHeader header;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH)
        extension.reject("has no Draco mesh");
    uint16_t version = DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
    if (version < DRACO_BITSTREAM_VERSION(2, 2))
        extension.reject("has a Draco bitstream that is older than version 2.2");
    buffer.set_bitstream_version(version);
    Counts counts;
    if (!skip_metadata(buffer, header) || !read_counts(buffer, header, counts))
        extension.reject("has damaged data");
    document.count_work(buffer.decoded_size());
    return counts;
}

ComponentType type_of(const draco::PointAttribute &attribute, const Json &id) {
    switch (attribute.data_type()) {
    case draco::DT_INT8: return BYTE;
    case draco::DT_UINT8: return UNSIGNED_BYTE;
    case draco::DT_INT16: return SHORT;
    case draco::DT_UINT16: return UNSIGNED_SHORT;
    case draco::DT_UINT32: return UNSIGNED_INT;
    case draco::DT_FLOAT32: return FLOAT;
    default: id.reject("names Draco data of a type that glTF does not have");
    }
}

} // namespace

size_t draco_triangle_count(Document &document, const Json &extension) {
    return read_header(document, extension).triangles;
}

DracoMesh::DracoMesh(Document &document, const Json &extension) {
    Counts counts = read_header(document, extension);
    document.count_decompressed(uint64_t{counts.vertices} * 3 * sizeof(float));
    draco::DecoderBuffer buffer = open(document, extension);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) extension.reject("has damaged data: " + result.status().error_msg_string());
    mesh = std::move(result).value();
    if (mesh->num_faces() != counts.triangles) extension.reject("has damaged data");
}

DracoMesh::~DracoMesh() = default;

std::vector<uint32_t> DracoMesh::corners() const {
    std::vector<uint32_t> corners;
    corners.reserve(size_t{3} * mesh->num_faces());
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->face(face)) corners.push_back(corner.value());
    }
    return corners;
}

Elements DracoMesh::attribute(const Json &id, Shape shape) {
    const draco::PointAttribute *found = mesh->GetAttributeByUniqueId(id.whole());
    if (!found || found->num_components() != shape)
        id.reject("names no Draco attribute with " + std::to_string(shape) + " components");
    ComponentType type = type_of(*found, id);
    size_t size = static_cast<size_t>(shape) * draco::DataTypeLength(found->data_type());
    std::string &bytes = attributes[id.whole()];
    for (draco::PointIndex point(bytes.size() / size); point < mesh->num_points(); ++point) {
        draco::AttributeValueIndex value = found->mapped_index(point);
        if (value.value() >= found->size()) id.reject("names damaged Draco data");
        bytes.append(reinterpret_cast<const char *>(found->GetAddress(value)), size);
    }
    return {bytes.data(), mesh->num_points(), size, type};
}

} // namespace lope::gltf
