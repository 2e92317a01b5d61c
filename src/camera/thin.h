/* Telling a pole or a beam from a wall. */
#ifndef LOPE_CAMERA_THIN_H
#define LOPE_CAMERA_THIN_H

#include "collide/collision_world.h"

/* A square of rays, whose sides run from a corner along two unit axes. */
typedef struct RayLoop {
    lope_point corner;
    lope_vec inward, across;
} RayLoop;

/* Whether the obstacle that has this point and unit normal on its surface is about `width` thick or
 * less in two directions, and stands clear of all else there. `loop` starts as zeros, and is left
 * round the obstacle, where it also serves for points on the far side. */
bool lp_is_thin(const CollisionWorld *collision, uint32_t collides_with, lope_point point,
                lope_vec normal, lope_vec up, double width, RayLoop *loop);

#endif
