/* A body that tries the ground for a surface, by the same code that movers walk with. It is a
 * capsule; a long body's length is tried at each place that it stands. */
#ifndef LOPE_NAV_BUILD_SCOUT_H
#define LOPE_NAV_BUILD_SCOUT_H

#include "gravity/field.h"
#include "nav/surface.h"

/* What a surface lies on. */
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
    Stance home; /* where it last stood */
    Ground home_ground;
    double to_sites;     /* from a node that is home */
    double reach;        /* metres from home that it has looked round */
    double pace;         /* radii in a step */
    size_t shapes_tried; /* in all its strides and fittings: the measure of its work */
    bool out_of_memory;  /* the allocator refused something */
    ShapeCache cache;
    HostCache host_cache;
} Scout;

/* Its work since this was last asked, in steps of planning. */
size_t lp_scout_take_steps(Scout *scout);

void lp_scout_init(Scout *scout, const Surface *surface, const Terrain *terrain);

/* Each makes a node its home, if it can stand there. After the second it can only walk. */
bool lp_scout_stand(Scout *scout, const Node *node);
bool lp_scout_stand_again(Scout *scout, const Node *node);

/* The same, for ground up to `depth` under a point. It may move `aside` from a wall. */
bool lp_scout_land(Scout *scout, lope_point point, double depth, double aside);

/* Walks from home toward a point, sliding along walls. Returns how far short of it along the floor
 * it ends; infinite if it would fall, or could not come back. */
double lp_scout_walk(Scout *scout, lope_point target);

/* Whether it can walk from home to stand on a node. */
bool lp_scout_reaches(Scout *scout, const Node *node);

/* The same, both ways, in short steps and from beside the line. It is several times the work. */
bool lp_scout_is_sure_of(Scout *scout, const Node *node);

/* Whether the long body fits at home facing one way, or at most `aside` metres from there. */
bool lp_scout_fits(Scout *scout, lope_vec forward, double aside);

/* The headings at which the long body fits at home, or near it. */
unsigned lp_scout_headings(Scout *scout);

#endif
