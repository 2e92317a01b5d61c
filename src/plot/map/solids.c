/* Draws a level obliquely, with lighting, by the painter's algorithm. */
#include "plot/map/oblique.h"

#include "support/geometry.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_EDGE 160.0 /* px: a longer face is split, or it could not be sorted by depth */
#define CREASE_COSINE 0.9  /* 26 degrees: faces that meet more sharply have an edge */
#define ON_EDGE 0.01       /* px */
#define CIRCLE_POINTS 49   /* in half a great circle */
#define LEAST_GLOBE 20.0   /* px of radius: a smaller ball gets no great circles */
#define SHEET_SIZE 0.4     /* of the map's width: half the square that stands for a plane */

/* A capsule, or else one triangle of a face, in pixels. */
typedef struct DrawItem {
    double depth;
    size_t order; /* breaks ties alike on every machine */
    const MapCapsule *capsule;
    const MapFace *face;
    lope_point corners[3];
    Colour colour;
} DrawItem;

typedef LIST(DrawItem) DrawItems;

static lope_vec normal_of(const MapFace *face) {
    const lope_point *c = face->corners;
    lope_vec normal = vec_unit(vec_cross(vec_sub(c[1], c[0]), vec_sub(c[2], c[0])));
    return normal.z < 0 ? vec_scale(normal, -1) : normal;
}

static bool has_edge(const MapFace *face, size_t side) {
    const MapFace *next = face->neighbours[side];
    return !next || fabs(vec_dot(normal_of(face), normal_of(next))) < CREASE_COSINE;
}

static Colour shade(lope_vec normal, bool movable) {
    static const uint32_t fixed[] = {0xa3bdb3, 0xd5e2cb, 0xfaf7ea}, moving[] = {0xb58548, 0xf5d5a8};
    double light = vec_dot(normal, vec_unit((lope_vec){-0.4, -0.6, 0.7}));
    return movable ? colour_between(moving, COUNT(moving), light)
                   : colour_between(fixed, COUNT(fixed), light);
}

/* ---- Faces ---- */

/* Rotates the corners until the longest edge is first, and returns that edge's length. */
static double longest_first(lope_point c[3]) {
    for (int turns = 0; turns < 2; turns++) {
        double first = flat_distance(c[0], c[1]);
        if (first >= flat_distance(c[1], c[2]) && first >= flat_distance(c[2], c[0])) break;
        lope_point turned[] = {c[1], c[2], c[0]};
        memcpy(c, turned, sizeof turned);
    }
    return flat_distance(c[0], c[1]);
}

/* Splits long triangles. An item's depth is that of its farthest corner, so a floor is drawn before
 * what stands on it. */
static void split_from(DrawItems *pieces, size_t first) {
    for (size_t i = first; i < pieces->count;) {
        lope_point *c = pieces->at[i].corners;
        if (longest_first(c) > LONGEST_EDGE) {
            DrawItem other = pieces->at[i];
            c[0] = other.corners[1] = vec_lerp(c[0], c[1], 0.5);
            LIST_ADD(*pieces, other);
        } else {
            pieces->at[i].order = i;
            pieces->at[i++].depth = fmin(fmin(c[0].z, c[1].z), c[2].z);
        }
    }
}

/* Every polygon gets the same winding, so that overlaps in one SVG path do not cancel. */
static MapPolygon face_on_page(const MapFace *face, const MapView *view) {
    const lope_point *c = face->corners;
    return polygon_on_page(
        view, (MapPolygon){{c[0], c[face->faces_down ? 2 : 1], c[face->faces_down ? 1 : 2]}, 3});
}

static void add_face(DrawItems *pieces, const MapFace *face, const MapView *view) {
    if (face->role == ROLE_ROOF || (face->of_box && face->faces_down)) return;
    MapPolygon seen = face_on_page(face, view);
    Colour colour = shade(normal_of(face), face->movable);
    size_t first = pieces->count;
    for (size_t i = 2; i < seen.count; i++)
        LIST_ADD(*pieces,
                 (DrawItem){.corners = {seen.corners[0], seen.corners[i - 1], seen.corners[i]},
                            .face = face,
                            .colour = colour});
    split_from(pieces, first);
}

static bool lies_on_edge(const MapFace *face, const MapView *view, const lope_point ends[2]) {
    for (size_t side = 0; side < 3; side++) {
        lope_point from = to_page(view, face->corners[side]);
        lope_point to = to_page(view, face->corners[(side + 1) % 3]);
        double off = fabs(flat_area(from, to, ends[0])) + fabs(flat_area(from, to, ends[1]));
        if (off < ON_EDGE * flat_distance(from, to) && has_edge(face, side)) return true;
    }
    return false;
}

/* Edges are drawn along with their triangles, so that nearer triangles cover them. */
static void draw_edges(FILE *file, const DrawItem *pieces, size_t count, const MapView *view) {
    bool open = false;
    for (size_t i = 0; i < 3 * count; i++) {
        const DrawItem *piece = &pieces[i / 3];
        const lope_point ends[] = {piece->corners[i % 3], piece->corners[(i + 1) % 3]};
        if (!lies_on_edge(piece->face, view, ends)) continue;
        if (!open) put(file, "<path class='edge' d='");
        open = true;
        svg_polyline(file, ends, COUNT(ends));
    }
    if (open) put(file, "'/>\n");
}

/* Draws the triangles from `first` on that are of one colour, and returns where they end. */
static size_t draw_facets(FILE *file, const DrawItems *pieces, size_t first, const MapView *view) {
    const char *colour = pieces->at[first].colour.text;
    size_t i = first;
    put(file, "<path class='facet' fill='%s' stroke='%s' d='", colour, colour);
    for (; i < pieces->count && strcmp(pieces->at[i].colour.text, colour) == 0; i++)
        svg_polygon(file, pieces->at[i].corners, 3);
    put(file, "'/>\n");
    draw_edges(file, &pieces->at[first], i - first, view);
    return i;
}

/* ---- Capsules and planes ---- */

/* The near half of the great circle round an axis. */
static void put_meridian(FILE *file, const MapView *view, const MapCapsule *capsule,
                         lope_vec axis) {
    lope_vec across = vec_unit(vec_cross(axis, (lope_vec){0, 0, 1})),
             near = vec_cross(across, axis);
    lope_point points[CIRCLE_POINTS];
    for (size_t i = 0; i < COUNT(points); i++) {
        double angle = M_PI * (double)i / (CIRCLE_POINTS - 1);
        lope_vec out = vec_add_scaled(vec_scale(across, cos(angle)), near, sin(angle));
        points[i] = to_page(view, vec_add_scaled(capsule->from, out, capsule->radius));
    }
    svg_polyline(file, points, COUNT(points));
}

static void draw_capsule(FILE *file, const MapCapsule *capsule, const MapView *view,
                         const Projection *projection) {
    static const lope_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    draw_round(file, view, capsule, capsule->radius, "globe",
               capsule->movable ? MOVABLE_TINT : "url(#lit)");
    if (vec_distance(capsule->from, capsule->to) > 0 || capsule->radius * view->scale < LEAST_GLOBE)
        return;
    put(file, "<path class='meridian' d='");
    for (size_t i = 0; i < COUNT(axes); i++)
        put_meridian(file, view, capsule, project_direction(projection, axes[i]));
    put(file, "'/>\n");
}

/* Draws a square of the plane, centred on its point nearest to the middle of the map. */
static void draw_plane(FILE *file, const lope_shape_plane *plane, const MapView *view,
                       const Projection *projection) {
    lope_vec normal = unproject_direction(projection, plane->normal);
    lope_frame frame = lope_frame_identity();
    lope_frame_init(&frame, &normal, NULL, NULL);
    lope_point middle = middle_of(view->bounds);
    middle = vec_add_scaled(middle, plane->normal,
                            vec_dot(plane->normal, vec_sub(plane->point, middle)));
    double half = SHEET_SIZE * (view->bounds.max.x - view->bounds.min.x);
    lope_point corners[4];
    for (size_t i = 0; i < COUNT(corners); i++) {
        lope_vec local = {i == 0 || i == 3 ? -half : half, 0, i < 2 ? -half : half};
        corners[i] = to_page(
            view,
            vec_add(middle, project_direction(projection, lope_frame_to_world(&frame, local))));
    }
    if (plane->normal.z > 0) {
        put(file, "<path class='facet' fill='%s' d='", shade(plane->normal, false).text);
    } else {
        put(file, "<path class='cut' d='");
    }
    svg_polygon(file, corners, COUNT(corners));
    put(file, "'/>\n");
}

/* ---- What is cut away ---- */

static void put_glass(FILE *file, const MapFace *face, const MapView *view) {
    MapPolygon seen = face_on_page(face, view);
    if (seen.count >= 3) svg_polygon(file, seen.corners, seen.count);
}

static void put_edges(FILE *file, const MapFace *face, const MapView *view) {
    for (size_t side = 0; side < 3; side++)
        if (has_edge(face, side))
            put_line(file, view, face->corners[side], face->corners[(side + 1) % 3]);
}

static void draw_cut(FILE *file, const MapLevel *level, const MapView *view, const char *style,
                     void (*put_face)(FILE *, const MapFace *, const MapView *)) {
    bool open = false;
    for (size_t i = 0; i < level->faces.count; i++) {
        if (level->faces.at[i].role != ROLE_ROOF) continue;
        if (!open) put(file, "<path class='%s' d='", style);
        open = true;
        put_face(file, &level->faces.at[i], view);
    }
    if (open) put(file, "'/>\n");
}

/* ---- All together ---- */

static int compare_depths(const void *first, const void *second) {
    const DrawItem *a = first, *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static DrawItems sorted_pieces(const MapLevel *level, const MapView *view) {
    DrawItems pieces = {0};
    for (size_t i = 0; i < level->faces.count; i++) add_face(&pieces, &level->faces.at[i], view);
    for (size_t i = 0; i < level->capsules.count; i++) {
        const MapCapsule *capsule = &level->capsules.at[i];
        DrawItem piece = {(capsule->from.z + capsule->to.z) / 2, pieces.count, .capsule = capsule};
        LIST_ADD(pieces, piece);
    }
    if (pieces.count) sort_items(pieces.at, pieces.count, sizeof *pieces.at, compare_depths);
    return pieces;
}

void draw_solids(FILE *file, const MapLevel *level, const MapView *view,
                 const Projection *projection) {
    for (size_t i = 0; i < level->planes.count; i++)
        draw_plane(file, &level->planes.at[i], view, projection);
    DrawItems pieces = sorted_pieces(level, view);
    for (size_t i = 0; i < pieces.count;) {
        if (pieces.at[i].capsule) {
            draw_capsule(file, pieces.at[i++].capsule, view, projection);
        } else {
            i = draw_facets(file, &pieces, i, view);
        }
    }
    free(pieces.at);
    draw_cut(file, level, view, "glass", put_glass);
    draw_cut(file, level, view, "cut", put_edges);
}
