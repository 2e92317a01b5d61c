/* Versioned structs, which begin with their size and pass between older and newer builds. A new
 * member must start at or past the old sizeof, never in the old tail padding. */
#ifndef LOPE_BASE_DEF_H
#define LOPE_BASE_DEF_H

#include <lope/base.h>

/* Writes as much of `defaults` as the caller's struct of `size` bytes has room for. */
void lp_def_give(void *def, size_t size, const void *defaults);

/* Copies the caller's struct, which may be NULL, over the defaults in `out`. */
bool lp_def_take(void *out, const void *given, const char *type, lope_error *error);

#endif
