#include <lope/base.h>

const char *lope_version(void) {
    return LOPE_VERSION;
}
