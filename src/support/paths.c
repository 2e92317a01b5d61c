#include "support/paths.h"

#include "support/list.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40 /* symbolic links in a chain, as on Linux; more is a loop */

bool path_ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

bool path_is_mesh(const char *path) {
    return path_ends_in(path, ".obj") || path_ends_in(path, ".gltf") || path_ends_in(path, ".glb");
}

bool path_is_buffer(const char *path) {
    return path_ends_in(path, ".bin");
}

bool path_is_source(const char *path) {
    return path_ends_in(path, ".lua") || path_is_mesh(path);
}

bool path_starts_with(const char *path, const char magic[static 8]) {
    char start[8];
    struct stat facts; /* reading a pipe may never end */
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    size_t size = fread(start, 1, sizeof start, file);
    (void)fclose(file);
    return size == sizeof start && memcmp(start, magic, size) == 0;
}

bool path_is_surface(const char *path) {
    return path_starts_with(path, "LOPESURF");
}

const char *path_base_name(const char *file) {
    const char *slash = strrchr(file, '/');
    return slash ? slash + 1 : file;
}

char *path_beside(const char *file, const char *name) {
    size_t folder = *name == '/' ? 0 : (size_t)(path_base_name(file) - file);
    return format_text("%.*s%s", (int)folder, file, name);
}

/* The absolute path, with the links in its folders resolved. The file need not exist. */
static char *path_in_full(const char *file) {
    char *folder = path_beside(file, "."), *real = realpath(folder, NULL);
    free(folder);
    if (!real) return copy_text(file);
    char *path = format_text("%s%s%s", real, real[1] ? "/" : "", path_base_name(file));
    free(real);
    return path;
}

char *path_from(const char *from, const char *file) {
    char *start = path_in_full(from), *end = path_in_full(file);
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == end[i]; i++)
        if (start[i] == '/') shared = i + 1;
    char *way = allocate(strlen("../") * strlen(start) + strlen(end) + 1, 1), *next = way;
    for (const char *at = start + shared; shared && *at; at++)
        if (*at == '/') next = stpcpy(next, "../");
    stpcpy(next, end + shared);
    free(start);
    free(end);
    return way;
}

char *path_followed(const char *file) {
    char *path = path_in_full(file), link[PATH_MAX];
    ssize_t size = 0;
    for (int i = 0; i < MOST_LINKS && (size = readlink(path, link, sizeof link - 1)) > 0; i++) {
        link[size] = '\0';
        char *next = path_beside(path, link);
        free(path);
        path = path_in_full(next);
        free(next);
    }
    return path;
}
