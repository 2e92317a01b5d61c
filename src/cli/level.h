/* A world's solids as they lie on the plan, sorted into what a map shows and what it leaves out. */
#ifndef CLI_LEVEL_H
#define CLI_LEVEL_H

#include "chronicle.h"
#include "view.h"

typedef enum Slope { SLOPE_FLOOR, SLOPE_STEEP, SLOPE_WALL } Slope;

typedef enum Role {
    ROLE_PLAIN,
    ROLE_CEILING, /* left out */
    ROLE_ROOF,    /* a mover went under it: only outlined */
    ROLE_BRIDGE   /* movers went both under and over it: see-through */
} Role;

typedef struct Face Face;
struct Face {
    lope_point corners[3];
    lope_solid solid;
    Slope slope;
    Role role;
    bool faces_down; /* by its winding, which a mesh need not get right */
    bool of_box;
    bool walked;
    bool movable;
    Face *neighbours[3]; /* across the edge from each corner to the next */
};

/* A stretch of an upright face. Both ends are at the height of its top. */
typedef struct Wall {
    lope_point from, to;
    bool is_step;
    Role role;
} Wall;

/* A capsule or a sphere. */
typedef struct Ball {
    lope_point from, to;
    double radius;
    Role role;
    bool movable;
    lope_solid solid;
} Ball;

typedef struct Level {
    LIST(Face) faces;
    LIST(Wall) walls;
    LIST(Ball) balls;
    LIST(lope_shape_plane) planes;
    lope_bounds bounds; /* of all but the planes */
    bool has_movable;   /* platforms and dynamic solids */
} Level;

lope_bounds face_bounds(const Face *face);

static inline bool face_is_drawn(const Face *face) {
    return face->role == ROLE_PLAIN || face->role == ROLE_BRIDGE;
}

/* What is under a point. With nothing there, the distance is infinite. */
lope_hit look_down(const lope_world *world, lope_point from, lope_vec up);

Level level_gather(const Chronicle *chronicle);
void level_free(Level *level);

/* Drops the faces that are out of view, and adds the planes as faces. A plane too steep to be a
 * floor is cut at `height`. */
void level_crop(Level *level, const View *view, double height);

/* Fills in the faces' neighbours. */
void level_link(Level *level);

/* Gives each face and ball its role, from where the movers went. */
void level_open_roofs(Level *level, const Chronicle *chronicle);

/* Fills `walls` with the stretches that a walker would meet. Call it once the roles are known. */
void level_find_walls(Level *level, const View *view);

/* The heights that the floors' tints span. */
typedef struct Heights {
    double low, high;
} Heights;

/* `walked` is the range that matters; far from it, floors all get the first or the last tint. */
Heights level_heights(const Level *level, Heights walked);
Colour floor_tint(double share);
#define MOVABLE_TINT "#e6b980"
void draw_level(FILE *file, const Level *level, const View *view, Heights heights);

/* The outline of a capsule's axis, widened by `radius`. */
void draw_round(FILE *file, const View *view, const Ball *ball, double radius, const char *style,
                const char *fill);

/* The part of a line of the plan that the map shows, as a subpath. */
void put_line(FILE *file, const View *view, lope_point from, lope_point to);

/* Keeps the part of a convex polygon where dot(normal, point) >= offset. It gains one corner at
 * most, so a triangle has room to be cut on six sides, and a hexagon on four. */
typedef struct Polygon {
    lope_point corners[12];
    size_t count;
} Polygon;

Polygon polygon_clip(const Polygon *polygon, lope_vec normal, double offset);

/* The part of a polygon of the plan that the map shows, in pixels. */
Polygon polygon_on_page(const View *view, Polygon polygon);

#endif
