// meshoptimizer only asserts that counts and strides suit it, so they are checked here.
#include "adapters/gltf/meshopt.h"

#include <meshoptimizer.h>

namespace lope::gltf {
namespace {

constexpr int UNKNOWN_HEADER = -1; // from a decoder

struct Codec {
    int (*decode)(void *out, size_t count, size_t stride, const unsigned char *in, size_t size);
    int mark; // the high four bits of the first byte; the low four are the version
};

using Filter = void (*)(void *data, size_t count, size_t stride);

Codec codec_of(const Json &mode, size_t count, size_t stride) {
    bool index = stride == 2 || stride == 4;
    if (mode.text() == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0)
        return {meshopt_decodeVertexBuffer, 0xa0};
    if (mode.text() == "TRIANGLES" && index && count % 3 == 0)
        return {meshopt_decodeIndexBuffer, 0xe0};
    if (mode.text() == "INDICES" && index) return {meshopt_decodeIndexSequence, 0xd0};
    mode.reject("is unknown, or does not suit its count and byteStride");
}

// The filter COLOR is left out, since no colour is ever read.
Filter filter_of(const Json &filter, size_t stride) {
    if (!filter || filter.text() == "NONE") return nullptr;
    if (filter.text() == "OCTAHEDRAL" && (stride == 4 || stride == 8))
        return meshopt_decodeFilterOct;
    if (filter.text() == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
    if (filter.text() == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
    filter.reject("is no filter for geometry, or does not suit its byteStride");
}

} // namespace

uint64_t meshopt_size(const Json &packing) {
    return uint64_t{packing["count"].whole()} * packing["byteStride"].whole();
}

std::optional<std::string> meshopt_decode(const Json &packing, std::string_view packed) {
    size_t count = packing["count"].whole(), stride = packing["byteStride"].whole();
    Codec codec = codec_of(packing["mode"], count, stride);
    Filter filter = filter_of(packing["filter"], stride);
    const auto *in = reinterpret_cast<const unsigned char *>(packed.data());
    if (packed.empty() || (in[0] & 0xf0) != codec.mark) packing.reject("has damaged data");
    std::string bytes(count * stride, '\0');
    int status = codec.decode(bytes.data(), count, stride, in, packed.size());
    if (status == UNKNOWN_HEADER) return std::nullopt;
    if (status != 0) packing.reject("has damaged data");
    if (filter) filter(bytes.data(), count, stride);
    return bytes;
}

} // namespace lope::gltf
