#include "support/blocked_reasons.h"

#include "support/list.h"

#include <string.h>

const char *reason_in_words(const char *reason) {
    static const char *const clauses[][2] = {
        {"unreachable", ", as no route leads to its goal"},
        {"goal_off_surface", ", as its goal is too far from the navigation surface"},
        {"ledge", ", as it would have gone over an edge"},
        {"occupied", ", as another mover stands on its goal"},
        {"crowd", ", as other movers stand in its way"},
        {"fell", ", as it has fallen past any way back"},
        {"swept_away", ", as a current, wind or platform is too strong for it"},
    };
    for (size_t i = 0; i < COUNT(clauses); i++)
        if (strcmp(reason, clauses[i][0]) == 0) return clauses[i][1];
    return "";
}
