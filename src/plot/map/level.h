/* A world's solids in map space, classified by how the map draws them. */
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

/* A segment of a vertical face. Both ends are at the height of the face's top. */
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

/* Casts a ray down from a point. If it hits no solid, the distance is infinite. */
lope_hit look_down(const lope_world *world, lope_point from, lope_vec up);

MapLevel level_gather(const Telemetry *telemetry);
void level_free(MapLevel *level);

/* Drops the faces that are out of view, and adds the planes as faces. A plane too steep to be a
 * floor is cut at `height`. */
void level_crop(MapLevel *level, const MapView *view, double height);

/* Fills in the faces' neighbours. */
void level_link(MapLevel *level);

/* Gives each face and capsule its role, from where the movers went. */
void level_open_roofs(MapLevel *level, const Telemetry *telemetry);

/* Fills `walls` with the segments that would stop a walker. Call this after level_open_roofs. */
void level_find_walls(MapLevel *level, const MapView *view);

/* The heights that the floors' tints span. */
typedef struct Heights {
    double low, high;
} Heights;

/* The heights to tint, near the range `walked`. Floors far outside it get the first or last
 * tint. */
Heights level_heights(const MapLevel *level, Heights walked);
Colour floor_tint(double share);
#define MOVABLE_TINT "#e6b980"
void draw_level(FILE *file, const MapLevel *level, const MapView *view, Heights heights);

/* Draws a capsule's axis, widened by `radius`. */
void draw_round(FILE *file, const MapView *view, const MapCapsule *capsule, double radius,
                const char *style, const char *fill);

/* Clips a line in map space to the view, and writes it as a subpath. */
void put_line(FILE *file, const MapView *view, lope_point from, lope_point to);

/* Keeps the part of a convex polygon where dot(normal, point) >= offset. It gains one corner at
 * most, so a triangle has room to be cut on six sides, and a hexagon on four. */
typedef struct MapPolygon {
    lope_point corners[12];
    size_t count;
} MapPolygon;

MapPolygon polygon_clip(const MapPolygon *polygon, lope_vec normal, double offset);

/* Clips a polygon in map space to the view, and converts it to pixels. */
MapPolygon polygon_on_page(const MapView *view, MapPolygon polygon);

#endif
