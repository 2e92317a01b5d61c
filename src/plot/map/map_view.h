/* The part of map space that the map shows, and where it lies on the page. */
#ifndef LOPE_PLOT_MAP_MAP_VIEW_H
#define LOPE_PLOT_MAP_MAP_VIEW_H

#include "plot/svg.h"

typedef struct MapView {
    Rect page;
    lope_bounds bounds;
    double scale; /* pixels in a metre */
    bool oblique; /* the view is not from above; z is nearness to the eye */
} MapView;

/* Converts x and y to pixels. z stays in metres. */
static inline lope_point to_page(const MapView *view, lope_point point) {
    return (lope_point){view->page.x + (point.x - view->bounds.min.x) * view->scale,
                        view->page.y + (point.y - view->bounds.min.y) * view->scale, point.z};
}

#endif
