/* File paths. Each function that returns a `char *` allocates it, and the caller frees it. */
#ifndef LOPE_SUPPORT_PATHS_H
#define LOPE_SUPPORT_PATHS_H

#include <stdbool.h>
#include <stdint.h>

/* These ignore case. A source is a script or a mesh. */
bool path_ends_in(const char *path, const char *ending);
bool path_is_source(const char *path);

/* These two read the file's first bytes, because a saved surface may have any name. */
bool path_is_surface(const char *path);
bool path_starts_with(const char *path, const char magic[static 8]);
bool path_is_mesh(const char *path);
bool path_is_buffer(const char *path); /* of a glTF file */

/* Whether Windows would contact a server or a device to look at it. */
bool path_is_remote(const char *path);

/* Changes when the file does, as for the script library's reload; 0 while it is missing. */
uint64_t path_version(const char *path);

/* Points into `file`, just after the last slash. */
const char *path_base_name(const char *file);

/* `name`, if it is absolute; else that name in the folder of `file`. */
char *path_beside(const char *file, const char *name);

/* The relative path to `file` from the folder of `from`; the absolute one if there is none. */
char *path_from(const char *from, const char *file);

/* The absolute path with every link resolved, even if the file does not exist yet. */
char *path_followed(const char *file);

#endif
