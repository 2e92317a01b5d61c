/* For sanitized builds alone. A graphics driver or a module must stay loaded until the leak checker
 * has looked, or all that its globals hold would count as leaked. */
#include <dlfcn.h>

int dlclose(void *handle) {
    (void)handle;
    return 0;
}
