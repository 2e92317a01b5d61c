#include "base/def.h"

#include "base/error.h"

#include <string.h>

enum { LARGEST_DEF = 4096 }; /* bytes; a larger `size` must be uninitialized */

static size_t size_of(const void *def) {
    size_t size;
    memcpy(&size, def, sizeof size);
    return size;
}

void lp_def_give(void *def, size_t size, const void *defaults) {
    if (!def || size < sizeof size) return;
    size_t ours = size_of(defaults);
    memset(def, 0, size);
    memcpy(def, defaults, size < ours ? size : ours);
    memcpy(def, &size, sizeof size);
}

bool lp_def_take(void *out, const void *given, const char *type, lope_error *error) {
    if (!given) return true;
    size_t ours = size_of(out), theirs = size_of(given);
    if (theirs < sizeof theirs || theirs > LARGEST_DEF) {
        return lp_refuse(error, "the size of this %s is not set; start from its defaults", type);
    }
    memcpy(out, given, theirs < ours ? theirs : ours);
    memcpy(out, &ours, sizeof ours);
    return true;
}
