/* The scout is a test body that finds the walkable ground, using the same code as a walking mover.
 * It is a capsule; a long body's length is tested separately at each node. */
#ifndef LOPE_NAV_BUILD_SCOUT_H
#define LOPE_NAV_BUILD_SCOUT_H

#include "gravity/field.h"
#include "nav/surface.h"

/* The collision and gravity that a surface is built on. */
typedef struct Terrain {
    const CollisionWorld *collision;
    const Gravity *gravity;
    WalkMemory *memory;
} Terrain;

typedef struct Scout {
    const Terrain *terrain;
    double spacing, height;
    Body body;
    Body long_body; /* raised over steps; its half_length is 0 if the body has no length */
    Walker walker;
    Stance home; /* where the scout last stood, and where its walks start */
    Ground home_ground;
    double to_sites;     /* metres from the home node to the farthest of its six sites */
    double reach;        /* metres round home within which shapes have been gathered */
    double pace;         /* radii in a step */
    size_t shapes_tried; /* in all strides and fit tests: the measure of the scout's work */
    bool out_of_memory;  /* the allocator refused something */
    ShapeCache cache;
    HostCache host_cache;
} Scout;

/* Returns the scout's work since the last call, in budget steps. */
size_t lp_scout_take_steps(Scout *scout);

void lp_scout_init(Scout *scout, const Surface *surface, const Terrain *terrain);

/* Both make a node the scout's home, and return false if the scout cannot stand there.
 * lp_scout_stand_again gathers only enough shapes for walking, and not for the long body. */
bool lp_scout_stand(Scout *scout, const Node *node);
bool lp_scout_stand_again(Scout *scout, const Node *node);

/* Stands the scout on ground up to `depth` under a point. The scout may move up to `aside` metres
 * away from a wall. */
bool lp_scout_land(Scout *scout, lope_point point, double depth, double aside);

/* Walks from home toward a point, sliding along walls. Returns the distance left along the floor,
 * or infinity if the scout would fall or could not walk back. */
double lp_scout_walk(Scout *scout, lope_point target);

/* Whether the scout can walk from home and stand on a node. */
bool lp_scout_reaches(Scout *scout, const Node *node);

/* A stricter lp_scout_reaches, at several times the cost: the scout walks both ways, in short
 * steps, starting beside the line. */
bool lp_scout_is_sure_of(Scout *scout, const Node *node);

/* Whether the long body fits at home facing one way, or at most `aside` metres from there. */
bool lp_scout_fits(Scout *scout, lope_vec forward, double aside);

/* The headings at which the long body fits at home, or near it. */
unsigned lp_scout_headings(Scout *scout);

#endif
