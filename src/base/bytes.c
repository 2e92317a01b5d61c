#include "base/bytes.h"

#include "base/error.h"

enum { HEAD = 12, TAIL = 4 }; /* bytes */

/* Half a byte at a time, so that the table is small enough to write out. */
uint32_t lp_crc32(const void *bytes, size_t size) {
    static const uint32_t table[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac,
                                       0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
                                       0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
                                       0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= ((const unsigned char *)bytes)[i];
        crc = table[crc & 15] ^ crc >> 4;
        crc = table[crc & 15] ^ crc >> 4;
    }
    return ~crc;
}

void lp_seal_begin(Writer *writer, const Format *format) {
    for (size_t i = 0; i < sizeof format->magic; i++)
        write_whole(writer, (unsigned char)format->magic[i], 1);
    write_whole(writer, format->version, 4);
}

void lp_seal_end(Writer *writer) {
    bool fits = writer->size + TAIL <= writer->capacity;
    write_whole(writer, fits ? lp_crc32(writer->bytes, writer->size) : 0, TAIL);
}

uint32_t lp_seal_open(Reader *reader, const void *bytes, size_t size, const Format *format,
                      lope_error *error) {
    if (!bytes || size < HEAD + TAIL || memcmp(bytes, format->magic, sizeof format->magic) != 0)
        return lp_fail(error, LOPE_ERROR_FILE, "these bytes are not a saved %s", format->name);
    Reader tail = {bytes, size, size - TAIL, false};
    if (read_whole(&tail, TAIL) != lp_crc32(bytes, size - TAIL)) {
        return lp_fail(error, LOPE_ERROR_FILE,
                       "the %s is cut short or damaged: its checksum is wrong", format->name);
    }
    *reader = (Reader){bytes, size - TAIL, sizeof format->magic, false};
    uint32_t version = (uint32_t)read_whole(reader, 4);
    if (version >= 1 && version <= format->version) return version;
    return lp_fail(error, LOPE_ERROR_FILE, "the %s has format %lu, but this Lope reads up to %lu",
                   format->name, (unsigned long)version, (unsigned long)format->version);
}
