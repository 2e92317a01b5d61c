#include "adapters/gltf/uri.h"

#include <cstdint>
#include <cstring>

namespace lope::gltf {
namespace {

std::string unescape(const std::string &uri) {
    std::string plain;
    for (size_t i = 0; i < uri.size(); i++) {
        bool escape = uri[i] == '%' && std::strspn(&uri[i + 1], "0123456789abcdefABCDEF") >= 2;
        plain += escape ? static_cast<char>(std::stoi(uri.substr(i + 1, 2), nullptr, 16)) : uri[i];
        if (escape) i += 2;
    }
    return plain;
}

int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

} // namespace

bool is_data_uri(const Json &uri) {
    return uri.text().compare(0, 5, "data:") == 0;
}

std::string data_of(const Json &uri) {
    constexpr std::string_view mark = ";base64,";
    size_t start = uri.text().find(mark);
    if (start == std::string::npos) uri.reject("has data that is not base64");
    std::string bytes;
    uint32_t bits = 0;
    int held = 0;
    for (char c : unescape(uri.text().substr(start + mark.size()))) {
        if (c == '=' || c == '\n' || c == '\r') continue;
        int digit = base64_digit(c);
        if (digit < 0) uri.reject("has data that is not base64");
        bits = bits << 6 | static_cast<uint32_t>(digit);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

std::string file_name_of(const Json &uri) {
    std::string name = unescape(uri.text());
    if (name.empty() || name.find('\0') != std::string::npos) uri.reject("is no file's name");
    if (name.find("://") != std::string::npos)
        throw Fault(uri.path() + " is the address " + name + ", but Lope reads only files");
    return name;
}

} // namespace lope::gltf
