#include "base/bytes.h"
#include "fuzz.h"

#include <stdio.h>

enum { CHECKSUM = 4 }; /* bytes */

Buffer new_buffer(size_t size) {
    Buffer buffer = {malloc(size ? size : 1), size};
    PROMISE(buffer.at);
    return buffer;
}

Buffer read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return (Buffer){0};
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    PROMISE(size >= 0 && fseek(file, 0, SEEK_SET) == 0);
    Buffer buffer = new_buffer((size_t)size);
    PROMISE(fread(buffer.at, 1, buffer.size, file) == buffer.size && fclose(file) == 0);
    return buffer;
}

Buffer save_world(lope_world *world) {
    Buffer saved = new_buffer(lope_world_save(world, NULL, 0, &fault));
    PROMISE(saved.size > 0 && lope_world_save(world, saved.at, saved.size, &fault) == saved.size);
    return saved;
}

Buffer sealed(Input input) {
    Buffer buffer = new_buffer(input.size + CHECKSUM);
    Writer writer = {buffer.at, buffer.size, 0};
    write_bytes(&writer, input.at, input.size);
    lp_seal_end(&writer);
    return buffer;
}

void sow_unsealed(SeedFn *seed, Buffer bytes) {
    PROMISE(bytes.size > CHECKSUM);
    seed((Input){bytes.at, bytes.size - CHECKSUM});
    free(bytes.at);
}
