#include "plot/map/borders.h"

#include "support/geometry.h"

#include <stdlib.h>

/* The distance along a direction that no level lines its walls up with. */
static double order_of(lope_point point) {
    return vec_dot(point, vec_unit((lope_vec){M_SQRT2, M_LN2, M_PI_4}));
}

void borders_add(Borders *borders, const lope_surface_region *region, double size) {
    for (size_t i = 0; i < region->corner_count; i++) {
        if (!region->borders[i]) continue;
        size_t first = borders->points.count;
        region_edge(region, i, size, &borders->points);
        LIST_ADD(borders->edges, (BorderEdge){first, borders->points.count - first, region->island,
                                              .order = order_of(region->corners[i])});
    }
}

static int compare_edges(const void *first, const void *second) {
    const BorderEdge *a = first, *b = second;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static size_t first_from(const Borders *borders, double order) {
    size_t low = 0, high = borders->edges.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (borders->edges.at[middle].order < order) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void find_next(const Borders *borders, BorderEdge *edge, double gap) {
    lope_point end = borders->points.at[edge->first + edge->count - 1];
    double order = order_of(end);
    for (size_t i = first_from(borders, order - gap);
         i < borders->edges.count && borders->edges.at[i].order <= order + gap; i++) {
        BorderEdge *other = &borders->edges.at[i];
        double distance = vec_distance(borders->points.at[other->first], end);
        if (other == edge || other->is_next || other->island != edge->island || distance >= gap)
            continue;
        edge->next = other;
        gap = distance;
    }
    if (edge->next) edge->next->is_next = true;
}

static void visit_line(const Borders *borders, BorderEdge *first, BorderFn *visit, void *user) {
    PointList line = {0};
    LIST_ADD(line, borders->points.at[first->first]);
    for (BorderEdge *edge = first; edge && !edge->visited; edge = edge->next) {
        edge->visited = true;
        for (size_t i = 1; i < edge->count; i++)
            LIST_ADD(line, borders->points.at[edge->first + i]);
        if (edge->next == first) LIST_LAST(line) = line.at[0];
    }
    visit(user, line.at, line.count, first->island);
    free(line.at);
}

/* Exact joins are made first, so that a near miss cannot take the edge that another meets. Lines
 * are visited from their starts, and what is then left is loops. */
void borders_join(Borders *borders, double gap, BorderFn *visit, void *user) {
    BorderEdge *edges = borders->edges.at;
    size_t count = borders->edges.count;
    if (count) sort_items(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) find_next(borders, &edges[i], gap / 1000);
    for (size_t i = 0; i < count; i++)
        if (!edges[i].next) find_next(borders, &edges[i], gap);
    for (size_t i = 0; i < count; i++)
        if (!edges[i].is_next) visit_line(borders, &edges[i], visit, user);
    for (size_t i = 0; i < count; i++)
        if (!edges[i].visited) visit_line(borders, &edges[i], visit, user);
}

void borders_free(Borders *borders) {
    free(borders->points.at);
    free(borders->edges.at);
}
