#include "script/sandbox/roots.h"

#include "base/error.h"
#include "script/assets/disk.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* ---- Paths ---- */

/* Adds one name to a path. Each step above the working directory adds a dot to its start. */
static bool descend(Path *path, const char *name, size_t length) {
    size_t used = strlen(path->text);
    if (length == 0 || (length == 1 && name[0] == '.')) return true;
    if (length == 2 && name[0] == '.' && name[1] == '.') {
        char *slash = strrchr(path->text, '/');
        if (slash) return *slash = '\0', true;
        if (used > 0) path->text[used] = '.', path->text[used + 1] = '\0';
        return used + 2 < sizeof path->text;
    }
    size_t room = sizeof path->text - used;
    return (size_t)snprintf(path->text + used, room, "/%.*s", (int)length, name) < room;
}

/* Normalizes a path without the file system: "./a/b" for a relative name, and "/a/b" for an
 * absolute one such as "/a/b", "C:\a" or "pack://a". */
static bool resolve_by_name(const char *path, Path *real) {
    size_t first = strcspn(path, "/\\");
    bool from_top = (first == 0 && *path) || memchr(path, ':', first);
    real->text[0] = from_top ? '\0' : '.', real->text[1] = '\0';
    while (*path) {
        size_t length = strcspn(path, "/\\");
        if (!descend(real, path, length)) return false;
        path += length + (path[length] != '\0');
    }
    if (!real->text[0]) memcpy(real->text, "/", sizeof "/");
    return true;
}

static bool resolve(const Roots *roots, const char *path, Path *real) {
    return roots->by_name ? resolve_by_name(path, real) : lp_disk_real_path(path, real);
}

static bool is_folder(const char *path) {
    FileFacts facts;
    return lp_disk_facts(path, &facts) && facts.folder;
}

static bool is_under(const char *path, const char *root) {
    size_t length = strlen(root);
    if (strncmp(path, root, length) != 0) return false;
    return path[length] == '\0' || path[length] == '/' || root[length - 1] == '/';
}

/* False if there is nothing left to drop. The top of a drive keeps its slash, because "C:" alone is
 * the working directory there. */
static bool drop_last_name(Path *path) {
    char *text = path->text, *slash = NULL;
    for (char *at = text; *at; at++) {
        if (lp_disk_divides(*at)) slash = at;
    }
    if (strcmp(text, ".") == 0) return false;
    if (!slash) return memcpy(text, ".", sizeof "."), true;
    bool is_top = slash == text || (lp_disk_divides('\\') && slash == text + 2 && text[1] == ':');
    if (is_top && !slash[1]) return false;
    slash[is_top] = '\0';
    return true;
}

static bool copy_path(Path *path, const char *text) {
    return (size_t)snprintf(path->text, sizeof path->text, "%s", text) < sizeof path->text;
}

/* ---- Roots ---- */

static bool is_inside(const Roots *roots, const Path *real) {
    for (size_t i = 0; i < roots->paths.count; i++) {
        if (is_under(real->text, roots->paths.items[i])) return true;
    }
    return false;
}

static bool is_on_share(const char *path, const char *share) {
    size_t length = lp_disk_share_length(path), i = 0;
    while (i < length && (tolower((unsigned char)path[i]) == tolower((unsigned char)share[i]) ||
                          (lp_disk_divides(path[i]) && lp_disk_divides(share[i]))))
        i++;
    return i == length && length == lp_disk_share_length(share);
}

bool lp_roots_reach(const Roots *roots, const char *path) {
    if (!roots || roots->by_name || !lp_disk_share_length(path)) return true;
    for (size_t i = 0; i < roots->shares.count; i++) {
        if (is_on_share(path, roots->shares.items[i])) return true;
    }
    return false;
}

static bool add_path(Roots *roots, PathList *list, const char *path, lope_error *error) {
    char *copy = lp_copy_text(roots->allocator, path);
    if (copy && lp_push(roots->allocator, list, copy)) return true;
    lp_free_text(roots->allocator, copy);
    return lp_no_memory(error);
}

static bool add_share(Roots *roots, const char *path, lope_error *error) {
    return lp_roots_reach(roots, path) || add_path(roots, &roots->shares, path, error);
}

static bool add(Roots *roots, const Path *real, lope_error *error) {
    return is_inside(roots, real) || (add_share(roots, real->text, error) &&
                                      add_path(roots, &roots->paths, real->text, error));
}

bool lp_roots_add_folder(Roots *roots, const char *folder, lope_error *error) {
    Path real;
    if (resolve(roots, folder, &real) && (roots->by_name || is_folder(folder)))
        return add_share(roots, folder, error) && add(roots, &real, error);
    return lp_fail(error, LOPE_ERROR_FILE, "cannot use '%s' as a root: it is not a folder", folder);
}

bool lp_roots_add_beside(Roots *roots, const char *file, lope_error *error) {
    Path folder, real;
    if (!add_share(roots, file, error)) return false;
    bool found = copy_path(&folder, file) && drop_last_name(&folder);
    if (found && resolve(roots, folder.text, &real) && !add(roots, &real, error)) return false;
    /* The file may be a link to somewhere else. */
    if (roots->by_name || is_folder(file)) return true;
    return !lp_disk_real_path(file, &real) || add(roots, &real, error);
}

static bool refuse(const Roots *roots, const char *path, lope_error *error) {
    char list[400] = "";
    for (size_t i = 0; i < roots->paths.count; i++) {
        size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "",
                       roots->paths.items[i]);
    }
    return lp_fail(error, LOPE_ERROR_FILE,
                   "cannot read '%.400s': it is outside the roots that scripts may read (%s); add "
                   "its folder with --root, or with lope_script_add_root",
                   path, list[0] ? list : "none");
}

/* A file that is not there is judged by the nearest folder that is. */
bool lp_roots_check(const Roots *roots, const char *path, lope_error *error) {
    if (!roots) return true;
    Path known, real;
    if (!copy_path(&known, path))
        return lp_fail(error, LOPE_ERROR_FILE, "cannot read '%.40s...': the name is too long",
                       path);
    if (!lp_roots_reach(roots, path)) return refuse(roots, path, error);
    while (!resolve(roots, known.text, &real)) {
        if (roots->by_name || !drop_last_name(&known)) return refuse(roots, path, error);
    }
    return is_inside(roots, &real) || refuse(roots, path, error);
}

static void free_paths(const lope_allocator *allocator, PathList *list) {
    for (size_t i = 0; i < list->count; i++) lp_free_text(allocator, list->items[i]);
    lp_free_array(allocator, list);
}

void lp_roots_free(Roots *roots) {
    free_paths(roots->allocator, &roots->paths);
    free_paths(roots->allocator, &roots->shares);
}
