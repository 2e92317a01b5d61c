#include "stage/sources.h"

#include "base/bytes.h"
#include "support/file_bytes.h"
#include "support/paths.h"

#include <lope/obj.h>
#include <stdlib.h>
#include <unistd.h>

#define LONGEST_NAME 255                  /* bytes between quotes */
#define LARGEST_SCRIPT ((size_t)16 << 20) /* bytes: Lope reads no larger one */

void sources_free(Sources *sources) {
    for (size_t i = 0; i < sources->count; i++) free(sources->at[i].name);
    free(sources->at);
    *sources = (Sources){0};
}

const SourceFile *source_named(const Sources *sources, const char *name) {
    for (size_t i = 0; i < sources->count; i++)
        if (strcmp(sources->at[i].name, name) == 0) return &sources->at[i];
    return NULL;
}

typedef struct SourceScan {
    const char *scene;
    Sources found;
} SourceScan;

static bool add_beside(SourceScan *scan, const char *file, const char *name) {
    char *path = path_beside(file, name);
    bool there = access(path, F_OK) == 0;
    char *own = there ? path_from(scan->scene, path) : NULL;
    if (own && scan->found.count < MAX_SOURCES && !source_named(&scan->found, own)) {
        LIST_ADD(scan->found, (SourceFile){.name = own});
    } else {
        free(own);
    }
    free(path);
    return there;
}

static bool add_surface_beside(SourceScan *scan, const char *file, const char *name) {
    char *path = path_beside(file, name);
    bool is_surface = path_is_surface(path);
    free(path);
    return is_surface && add_beside(scan, file, name);
}

/* Resolves a quoted name as scripts do: "ai.sight" is the module ai/sight.lua. Only the sandbox may
 * decide to look on another machine. */
static void add_named(SourceScan *scan, const char *file, const char *text, size_t size) {
    char name[LONGEST_NAME + sizeof ".lua"] = "";
    memcpy(name, text, size);
    if (path_is_remote(name)) return;
    if (add_surface_beside(scan, file, name) || add_surface_beside(scan, scan->scene, name) ||
        add_surface_beside(scan, "", name))
        return;
    bool whole = path_is_source(name) || path_is_buffer(name);
    if (!whole) {
        for (char *dot = strchr(name, '/') ? NULL : name; dot && (dot = strchr(dot, '.'));)
            *dot = '/';
        memcpy(name + size, ".lua", sizeof ".lua");
    }
    if (path_is_remote(name) || add_beside(scan, file, name) || add_beside(scan, scan->scene, name))
        return;
    if (whole) add_beside(scan, "", name); /* in the working directory */
}

static bool is_name(const char *text, size_t size) {
    return size > 0 && size <= LONGEST_NAME && text[size] == text[-1];
}

/* Every quote is tried as an opening quote, so an apostrophe in a comment cannot hide a name. */
static void follow_names(SourceScan *scan, const char *file, const char *text) {
    while ((text = strpbrk(text, "\"'"))) {
        const char stops[] = {*text++, '\n', '\0'};
        size_t size = strcspn(text, stops);
        if (is_name(text, size)) add_named(scan, file, text, size);
    }
}

static uint32_t checksum_of(ByteList *bytes) {
    size_t kept = 0;
    for (size_t i = 0; i < bytes->count; i++)
        if (bytes->at[i] != '\r') bytes->at[kept++] = bytes->at[i];
    return lp_crc32(bytes->at, kept);
}

static bool holds_geometry(const char *file) {
    return path_is_mesh(file) || path_is_buffer(file) || path_is_surface(file);
}

static bool read_source(const char *file, ByteList *bytes) {
    return !read_contents(file, holds_geometry(file) ? LOPE_MAX_OBJ_BYTES : LARGEST_SCRIPT, bytes);
}

Sources sources_find(const char *scene) {
    SourceScan scan = {.scene = scene};
    LIST_ADD(scan.found, (SourceFile){.name = path_from(scene, scene)});
    for (size_t i = 0; i < scan.found.count; i++) {
        char *file = path_beside(scene, scan.found.at[i].name);
        ByteList bytes = {0};
        if ((!holds_geometry(file) || path_ends_in(file, ".gltf")) && read_source(file, &bytes))
            follow_names(&scan, file, (const char *)bytes.at);
        free(bytes.at);
        free(file);
    }
    return scan.found;
}

void sources_read_checksums(Sources *sources, const char *scene) {
    for (size_t i = 0; i < sources->count; i++) {
        char *file = path_beside(scene, sources->at[i].name);
        ByteList bytes;
        if (read_source(file, &bytes)) sources->at[i].checksum = checksum_of(&bytes);
        free(bytes.at);
        free(file);
    }
}
