/* The folders whose files a script may name. */
#ifndef LOPE_SCRIPT_SANDBOX_ROOTS_H
#define LOPE_SCRIPT_SANDBOX_ROOTS_H

#include "base/memory.h"

typedef LP_ARRAY(char *) PathList;

typedef struct Roots {
    const lope_allocator *allocator;
    PathList paths;  /* absolute, and with no links in them */
    PathList shares; /* on Windows: a path on each network share that the host has named */
    bool by_name;    /* the host supplies the files, so only names are checked */
} Roots;

bool lp_roots_add_folder(Roots *roots, const char *folder, lope_error *error);

/* Adds a file that the host has named, and its folder, to the roots. Fails only without memory. */
bool lp_roots_add_beside(Roots *roots, const char *file, lope_error *error);

/* Whether the path is under a root, once its links are followed. NULL roots allow every path. */
bool lp_roots_check(const Roots *roots, const char *path, lope_error *error);

/* Whether the path may be looked at at all: it is on no network share but those of the roots. */
bool lp_roots_reach(const Roots *roots, const char *path);

void lp_roots_free(Roots *roots);

#endif
