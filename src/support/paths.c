#include "support/paths.h"

#include "script/assets/disk.h"
#include "support/list.h"
#include "support/system/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    FileStatus status; /* reading a pipe may never end */
    FILE *file = file_status(path, &status) && status.plain ? fopen(path, "rb") : NULL;
    if (!file) return false;
    size_t size = fread(start, 1, sizeof start, file);
    (void)fclose(file);
    return size == sizeof start && memcmp(start, magic, size) == 0;
}

bool path_is_surface(const char *path) {
    return path_starts_with(path, "LOPESURF");
}

bool path_is_remote(const char *path) {
    return lp_disk_share_length(path) > 0;
}

uint64_t path_version(const char *path) {
    FileFacts facts;
    return lp_disk_facts(path, &facts) ? facts.version : 0;
}

const char *path_base_name(const char *file) {
    const char *name = file + file_root_length(file);
    for (const char *at = name; *at; at++)
        if (lp_disk_divides(*at)) name = at + 1;
    return name;
}

char *path_beside(const char *file, const char *name) {
    size_t folder = file_root_length(name) ? 0 : (size_t)(path_base_name(file) - file);
    return format_text("%.*s%s", (int)folder, file, name);
}

/* The absolute path, with the links in its folders resolved. The file need not exist. */
static char *path_in_full(const char *file) {
    char *folder = path_beside(file, ".");
    Path real;
    bool found = lp_disk_real_path(folder, &real);
    free(folder);
    if (!found) return copy_text(file);
    bool has_slash = real.text[strlen(real.text) - 1] == '/';
    return format_text("%s%s%s", real.text, has_slash ? "" : "/", path_base_name(file));
}

char *path_from(const char *from, const char *file) {
    char *start = path_in_full(from), *end = path_in_full(file);
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == end[i]; i++)
        if (start[i] == '/') shared = i + 1;
    if (shared < file_root_length(end)) shared = 0; /* it is on another drive */
    char *way = copy_text(end + shared);
    for (const char *at = start + shared; shared && (at = strchr(at, '/')); at++) {
        char *longer = format_text("../%s", way);
        free(way);
        way = longer;
    }
    free(start);
    free(end);
    return way;
}

char *path_followed(const char *file) {
    char *path = path_in_full(file), *link = NULL;
    for (int i = 0; i < MOST_LINKS && (link = file_link_target(path)); i++) {
        char *next = path_beside(path, link);
        free(link);
        free(path);
        path = path_in_full(next);
        free(next);
    }
    return path;
}
