#include "sources.h"

#include "base/bytes.h"
#include "contents.h"
#include "paths.h"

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

const Source *source_named(const Sources *sources, const char *name) {
    for (size_t i = 0; i < sources->count; i++)
        if (strcmp(sources->at[i].name, name) == 0) return &sources->at[i];
    return NULL;
}

typedef struct Search {
    const char *scene;
    Sources found;
} Search;

static bool add_beside(Search *search, const char *file, const char *name) {
    char *path = path_beside(file, name);
    bool there = access(path, F_OK) == 0;
    char *own = there ? path_from(search->scene, path) : NULL;
    if (own && search->found.count < MAX_SOURCES && !source_named(&search->found, own)) {
        LIST_ADD(search->found, (Source){.name = own});
    } else {
        free(own);
    }
    free(path);
    return there;
}

static bool add_surface_beside(Search *search, const char *file, const char *name) {
    char *path = path_beside(file, name);
    bool is_surface = path_is_surface(path);
    free(path);
    return is_surface && add_beside(search, file, name);
}

/* As scripts do: "ai.sight" is the module ai/sight.lua. */
static void add_named(Search *search, const char *file, const char *text, size_t size) {
    char name[LONGEST_NAME + sizeof ".lua"] = "";
    memcpy(name, text, size);
    if (add_surface_beside(search, file, name) || add_surface_beside(search, search->scene, name) ||
        add_surface_beside(search, "", name))
        return;
    bool whole = path_is_source(name) || path_is_buffer(name);
    if (!whole) {
        for (char *dot = strchr(name, '/') ? NULL : name; dot && (dot = strchr(dot, '.'));)
            *dot = '/';
        memcpy(name + size, ".lua", sizeof ".lua");
    }
    if (add_beside(search, file, name) || add_beside(search, search->scene, name)) return;
    if (whole) add_beside(search, "", name); /* in the working directory */
}

static bool is_name(const char *text, size_t size) {
    return size > 0 && size <= LONGEST_NAME && text[size] == text[-1];
}

/* Every quote is tried as an opening one, so an apostrophe in a comment hides nothing. */
static void follow_names(Search *search, const char *file, const char *text) {
    while ((text = strpbrk(text, "\"'"))) {
        const char stops[] = {*text++, '\n', '\0'};
        size_t size = strcspn(text, stops);
        if (is_name(text, size)) add_named(search, file, text, size);
    }
}

static uint32_t checksum_of(Bytes *bytes) {
    size_t kept = 0;
    for (size_t i = 0; i < bytes->count; i++)
        if (bytes->at[i] != '\r') bytes->at[kept++] = bytes->at[i];
    return lp_crc32(bytes->at, kept);
}

static bool holds_geometry(const char *file) {
    return path_is_mesh(file) || path_is_buffer(file) || path_is_surface(file);
}

static bool read_source(const char *file, Bytes *bytes) {
    return !read_contents(file, holds_geometry(file) ? LOPE_MAX_OBJ_BYTES : LARGEST_SCRIPT, bytes);
}

Sources sources_find(const char *scene) {
    Search search = {.scene = scene};
    LIST_ADD(search.found, (Source){.name = path_from(scene, scene)});
    for (size_t i = 0; i < search.found.count; i++) {
        char *file = path_beside(scene, search.found.at[i].name);
        Bytes bytes = {0};
        if ((!holds_geometry(file) || path_ends_in(file, ".gltf")) && read_source(file, &bytes))
            follow_names(&search, file, (const char *)bytes.at);
        free(bytes.at);
        free(file);
    }
    return search.found;
}

Sources sources_with_checksums(const char *scene) {
    Sources sources = sources_find(scene);
    for (size_t i = 0; i < sources.count; i++) {
        char *file = path_beside(scene, sources.at[i].name);
        Bytes bytes;
        if (read_source(file, &bytes)) sources.at[i].checksum = checksum_of(&bytes);
        free(bytes.at);
        free(file);
    }
    return sources;
}
