#include "stage/progress.h"

#include "support/print.h"
#include "support/system/process.h"

#include <math.h>
#include <string.h>

#define PERIOD 0.1 /* s between redraws */
#define BAR "################"
#define CLEAR_TO_END "\033[K"

static bool shown;

void progress_show(const char *label, double done, double total, const char *unit) {
    static double next = -INFINITY;
    if (next == INFINITY || clock_now() < next) return;
    shown = has_terminal();
    next = shown ? clock_now() + PERIOD : INFINITY;
    if (!shown) return;
    int width = (int)strlen(BAR);
    put(stderr, "\r%s ", label);
    if (total > 0) put(stderr, "[%-*.*s] ", width, (int)(width * done / total), BAR);
    put(stderr, "%.0f", floor(done));
    if (total > 0) put(stderr, " of %.0f", ceil(total));
    put(stderr, " %s" CLEAR_TO_END, unit);
}

void progress_wipe(void) {
    if (shown) put(stderr, "\r" CLEAR_TO_END);
    shown = false;
}
