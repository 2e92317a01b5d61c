/* For the tests of lope_script: a game's files, held in memory. */
#ifndef LOPE_TESTS_PACK_H
#define LOPE_TESTS_PACK_H

#include <lope/script.h>
#include <string.h>

typedef struct Packed {
    const char *path, *bytes;
    size_t size;
    uint64_t version;
} Packed;

typedef struct Pack {
    Packed files[16];
    size_t reads;
} Pack;

/* The file's entry, or else the first free one. */
static inline Packed *find_packed(Pack *pack, const char *path) {
    Packed *file = pack->files;
    while (file->path && strcmp(file->path, path) != 0) file++;
    return file;
}

static inline void pack_bytes(Pack *pack, const char *path, const void *bytes, size_t size) {
    Packed *file = find_packed(pack, path);
    *file = (Packed){path, bytes, size, file->version + 1};
}

static inline void pack_text(Pack *pack, const char *path, const char *text) {
    pack_bytes(pack, path, text, strlen(text));
}

/* In two pieces, as from a decompressor. */
static inline bool read_packed(void *pack, lope_file_request *request, lope_error *error) {
    const Packed *file = find_packed(pack, request->path);
    size_t half = file->size / 2;
    (void)error;
    ((Pack *)pack)->reads++;
    return file->path && request->add(request, file->bytes, half) &&
           request->add(request, file->bytes + half, file->size - half);
}

static inline uint64_t stamp_packed(void *pack, const char *path) {
    return find_packed(pack, path)->version;
}

static inline void use_pack(lope_script_def *def, Pack *pack) {
    def->read = read_packed;
    def->stamp = stamp_packed;
    def->files_user = pack;
}

#endif
