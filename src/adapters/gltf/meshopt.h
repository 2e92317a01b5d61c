// Buffer views under EXT_meshopt_compression or KHR_meshopt_compression. `packing` is the
// extension's object.
#ifndef LOPE_ADAPTERS_GLTF_MESHOPT_H
#define LOPE_ADAPTERS_GLTF_MESHOPT_H

#include "adapters/gltf/json.h"

#include <cstdint>
#include <optional>

namespace lope::gltf {

// Returns the view's decompressed size, in bytes.
uint64_t meshopt_size(const Json &packing);

// Gives nothing for a bitstream of a later version than the library knows.
std::optional<std::string> meshopt_decode(const Json &packing, std::string_view packed);

} // namespace lope::gltf

#endif
