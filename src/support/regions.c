#include "support/regions.h"

#include "support/geometry.h"

#include <stdlib.h>
#include <string.h>

/* ---- Pieces ---- */

typedef struct Cutter {
    const lope_surface_region *region;
    double size;
    PieceFn *visit;
    void *user;
    PointList stack; /* the polygon that is being cut is at its end */
} Cutter;

/* Pushes the part of the top polygon where dot(normal, point) >= offset. */
static void push_half(PointList *stack, size_t first, lope_vec normal, double offset) {
    for (size_t end = stack->count, i = first; i < end; i++) {
        lope_point from = stack->at[i], to = stack->at[i + 1 < end ? i + 1 : first];
        double here = vec_dot(normal, from) - offset, next = vec_dot(normal, to) - offset;
        if (here >= 0) LIST_ADD(*stack, from);
        if (here * next < 0) LIST_ADD(*stack, vec_lerp(from, to, here / (here - next)));
    }
}

/* Halves the top polygon across its longest axis until it is small enough, and pops it. */
static void cut(Cutter *cutter, size_t first) {
    PointList *stack = &cutter->stack;
    size_t end = stack->count;
    lope_bounds bounds = no_bounds();
    for (size_t i = first; i < end; i++) enclose(&bounds, stack->at[i], 0);
    lope_vec size = vec_sub(bounds.max, bounds.min);
    double longest = fmax(size.x, fmax(size.y, size.z));
    if (longest > cutter->size) {
        lope_vec axis = size.x == longest   ? (lope_vec){1, 0, 0}
                        : size.y == longest ? (lope_vec){0, 1, 0}
                                            : (lope_vec){0, 0, 1};
        for (int side = -1; side <= 1; side += 2) {
            push_half(stack, first, vec_scale(axis, side), side * vec_dot(axis, middle_of(bounds)));
            cut(cutter, end);
        }
    } else if (end - first >= 3) {
        for (size_t i = first; i < end; i++)
            stack->at[i] = lope_surface_region_ground(cutter->region, stack->at[i]);
        cutter->visit(cutter->user, &stack->at[first], end - first);
    }
    stack->count = first;
}

void region_pieces(const lope_surface_region *region, double size, PieceFn *visit, void *user) {
    Cutter cutter = {region, size, visit, user, {0}};
    for (size_t i = 0; i < region->corner_count; i++) LIST_ADD(cutter.stack, region->corners[i]);
    cut(&cutter, 0);
    free(cutter.stack.at);
}

/* ---- Edges ---- */

static lope_point end_of(const lope_surface_region *region, size_t corner) {
    return region->corners[(corner + 1) % region->corner_count];
}

void region_edge(const lope_surface_region *region, size_t corner, double size, PointList *points) {
    lope_point from = region->corners[corner], to = end_of(region, corner);
    int steps = (int)ceil(vec_distance(from, to) / size);
    LIST_ADD(*points, from);
    for (int i = 1; i < steps; i++)
        LIST_ADD(*points,
                 lope_surface_region_ground(region, vec_lerp(from, to, (double)i / steps)));
    LIST_ADD(*points, to);
}

/* The two regions run opposite ways along it. Any direction that no edge is square to would do. */
bool region_owns_edge(const lope_surface_region *region, size_t corner) {
    lope_vec way = vec_sub(end_of(region, corner), region->corners[corner]);
    return vec_dot(way, (lope_vec){1, M_LN2 / 10, M_LN2}) > 0;
}

/* ---- Colours ---- */

uint32_t island_colour(size_t island) {
    static const uint32_t colours[ISLAND_COLOURS] = {0x1b8fd6, 0xe07b12, 0x9655d6,
                                                     0x1f9e55, 0xd9488f, 0x8f8a14};
    return colours[(island - 1) % ISLAND_COLOURS];
}

uint32_t material_colour(size_t material) {
    static const uint32_t colours[MATERIAL_COLOURS] = {0x8a5a2b, 0x3d4654, 0xb0245a, 0xb59a00,
                                                       0x5b3fb5, 0x0c7a6b, 0x8b8f96};
    return colours[(material < MATERIAL_COLOURS ? material : MATERIAL_COLOURS) - 1];
}

size_t materials_find(const SeenMaterials *materials, const char *name) {
    for (size_t i = 0; name && i < materials->count; i++)
        if (strcmp(materials->at[i].name, name) == 0) return i + 1;
    return 0;
}

void materials_add(SeenMaterials *materials, const lope_surface_region *region) {
    if (!region->material) return;
    if (!materials_find(materials, region->material))
        LIST_ADD(*materials, (SeenMaterial){copy_text(region->material), 0});
    SeenMaterial *material = &materials->at[materials_find(materials, region->material) - 1];
    const lope_point *c = region->corners;
    for (size_t i = 2; i < region->corner_count; i++)
        material->area += vec_length(vec_cross(vec_sub(c[i - 1], c[0]), vec_sub(c[i], c[0]))) / 2;
}

static int compare_materials(const void *first, const void *second) {
    const SeenMaterial *a = first, *b = second;
    return a->area != b->area ? (a->area < b->area) - (a->area > b->area)
                              : strcmp(a->name, b->name);
}

void materials_sort(SeenMaterials *materials) {
    if (materials->count)
        sort_items(materials->at, materials->count, sizeof *materials->at, compare_materials);
}

void materials_free(SeenMaterials *materials) {
    for (size_t i = 0; i < materials->count; i++) free(materials->at[i].name);
    free(materials->at);
}
