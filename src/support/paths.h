/* Paths that still hold when a project is moved or sent. Each path that is returned is new,
 * and is to be freed. */
#ifndef LOPE_SUPPORT_PATHS_H
#define LOPE_SUPPORT_PATHS_H

#include <stdbool.h>

/* In capitals or not. A source is a script or a mesh. */
bool path_ends_in(const char *path, const char *ending);
bool path_is_source(const char *path);

/* A saved surface may have any name, so this looks at the first bytes of the file. */
bool path_is_surface(const char *path);
bool path_starts_with(const char *path, const char magic[static 8]); /* likewise */
bool path_is_mesh(const char *path);
bool path_is_buffer(const char *path); /* of a glTF file */

/* The part after its last slash. This one is no copy. */
const char *path_base_name(const char *file);

/* `name`, if it is absolute; else that name in the folder of `file`. */
char *path_beside(const char *file, const char *name);

/* The way to `file` from the folder of `from`. */
char *path_from(const char *from, const char *file);

/* The path in full and with its links followed, also if no file is there yet. */
char *path_followed(const char *file);

#endif
