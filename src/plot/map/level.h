/* A world's solids as they lie on the plan, sorted into what a map shows and what it leaves out. */
#ifndef LOPE_PLOT_MAP_LEVEL_H
#define LOPE_PLOT_MAP_LEVEL_H

#include "plot/map/map_view.h"
#include "plot/telemetry/telemetry.h"

typedef enum Slope { SLOPE_FLOOR, SLOPE_STEEP, SLOPE_WALL } Slope;

typedef enum Role {
    ROLE_PLAIN,
    ROLE_CEILING, /* left out */
    ROLE_ROOF,    /* a mover went under it: only outlined */
    ROLE_BRIDGE   /* movers went both under and over it: see-through */
} Role;

typedef struct MapFace MapFace;
struct MapFace {
    lope_point corners[3];
    lope_solid solid;
    Slope slope;
    Role role;
    bool faces_down; /* by its winding, which a mesh need not get right */
    bool of_box;
    bool walked;
    bool movable;
    MapFace *neighbours[3]; /* across the edge from each corner to the next */
};

/* A stretch of an upright face. Both ends are at the height of its top. */
typedef struct Wall {
    lope_point from, to;
    bool is_step;
    Role role;
} Wall;

/* A capsule or a sphere. */
typedef struct MapCapsule {
    lope_point from, to;
    double radius;
    Role role;
    bool movable;
    lope_solid solid;
} MapCapsule;

typedef struct MapLevel {
    LIST(MapFace) faces;
    LIST(Wall) walls;
    LIST(MapCapsule) capsules;
    LIST(lope_shape_plane) planes;
    lope_bounds bounds; /* of all but the planes */
    bool has_movable;   /* platforms and dynamic solids */
} MapLevel;

lope_bounds face_bounds(const MapFace *face);

static inline bool face_is_drawn(const MapFace *face) {
    return face->role == ROLE_PLAIN || face->role == ROLE_BRIDGE;
}

/* What is under a point. With nothing there, the distance is infinite. */
lope_hit look_down(const lope_world *world, lope_point from, lope_vec up);

MapLevel level_gather(const Telemetry *telemetry);
void level_free(MapLevel *level);

/* Drops the faces that are out of view, and adds the planes as faces. A plane too steep to be a
 * floor is cut at `height`. */
void level_crop(MapLevel *level, const MapView *view, double height);

/* Fills in the faces' neighbours. */
void level_link(MapLevel *level);

/* Gives each face and ball its role, from where the movers went. */
void level_open_roofs(MapLevel *level, const Telemetry *telemetry);

/* Fills `walls` with the stretches that a walker would meet. Call it once the roles are known. */
void level_find_walls(MapLevel *level, const MapView *view);

/* The heights that the floors' tints span. */
typedef struct Heights {
    double low, high;
} Heights;

/* `walked` is the range that matters; far from it, floors all get the first or the last tint. */
Heights level_heights(const MapLevel *level, Heights walked);
Colour floor_tint(double share);
#define MOVABLE_TINT "#e6b980"
void draw_level(FILE *file, const MapLevel *level, const MapView *view, Heights heights);

/* The outline of a capsule's axis, widened by `radius`. */
void draw_round(FILE *file, const MapView *view, const MapCapsule *capsule, double radius,
                const char *style, const char *fill);

/* The part of a line of the plan that the map shows, as a subpath. */
void put_line(FILE *file, const MapView *view, lope_point from, lope_point to);

/* Keeps the part of a convex polygon where dot(normal, point) >= offset. It gains one corner at
 * most, so a triangle has room to be cut on six sides, and a hexagon on four. */
typedef struct MapPolygon {
    lope_point corners[12];
    size_t count;
} MapPolygon;

MapPolygon polygon_clip(const MapPolygon *polygon, lope_vec normal, double offset);

/* The part of a polygon of the plan that the map shows, in pixels. */
MapPolygon polygon_on_page(const MapView *view, MapPolygon polygon);

#endif
