/* Bytes that are the same on every machine: little-endian, with IEEE numbers. */
#ifndef LOPE_BASE_BYTES_H
#define LOPE_BASE_BYTES_H

#include <lope/base.h>

#include <string.h>

/* Counts all that it is given, and writes what there is room for. */
typedef struct Writer {
    unsigned char *bytes;
    size_t capacity, size;
} Writer;

/* Past the end it gives zeros, and remembers. */
typedef struct Reader {
    const unsigned char *bytes;
    size_t size, at;
    bool ran_out;
} Reader;

static inline void write_whole(Writer *writer, uint64_t value, size_t size) {
    for (size_t i = 0; i < size && writer->size + size <= writer->capacity; i++)
        writer->bytes[writer->size + i] = (unsigned char)(value >> 8 * i);
    writer->size += size;
}

static inline uint64_t read_whole(Reader *reader, size_t size) {
    uint64_t value = 0;
    if (reader->size - reader->at < size) return reader->ran_out = true, 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)reader->bytes[reader->at++] << 8 * i;
    return value;
}

static inline void write_double(Writer *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_whole(writer, bits, sizeof bits);
}

static inline double read_double(Reader *reader) {
    uint64_t bits = read_whole(reader, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void write_float(Writer *writer, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_whole(writer, bits, sizeof bits);
}

static inline float read_float(Reader *reader) {
    uint32_t bits = (uint32_t)read_whole(reader, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void write_vec(Writer *writer, lope_vec v) {
    write_double(writer, v.x);
    write_double(writer, v.y);
    write_double(writer, v.z);
}

static inline lope_vec read_vec(Reader *reader) {
    lope_vec v;
    v.x = read_double(reader);
    v.y = read_double(reader);
    v.z = read_double(reader);
    return v;
}

/* The CRC-32 of zlib and PNG. */
uint32_t lp_crc32(const void *bytes, size_t size);

/* A sealed file is 8 bytes that name its kind, a version in 4, its contents, and a CRC-32 of all
 * that in 4. */
typedef struct Format {
    char magic[8];
    uint32_t version; /* the newest; all from 1 are read */
    const char *name; /* for messages, such as "surface" */
} Format;

void lp_seal_begin(Writer *writer, const Format *format);
void lp_seal_end(Writer *writer);

/* Checks the seal, and leaves the reader on the contents. Returns the version; 0 is failure. */
uint32_t lp_seal_open(Reader *reader, const void *bytes, size_t size, const Format *format,
                      lope_error *error);

#endif
