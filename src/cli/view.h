/* The part of the plan that the map shows, and where that lies on the page. */
#ifndef CLI_VIEW_H
#define CLI_VIEW_H

#include "svg.h"

typedef struct View {
    Rect page;
    lope_bounds plan;
    double scale; /* pixels in a metre */
    bool oblique; /* it does not look down, and "height" is nearness to the eye */
} View;

/* Keeps the height, in metres. */
static inline lope_point to_page(const View *view, lope_point point) {
    return (lope_point){view->page.x + (point.x - view->plan.min.x) * view->scale,
                        view->page.y + (point.y - view->plan.min.y) * view->scale, point.z};
}

#endif
