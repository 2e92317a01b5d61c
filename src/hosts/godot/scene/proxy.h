/* A kinematic body in Godot's space that stands in for a mover, so that areas and rays find it. */
#ifndef LOPE_GODOT_PROXY_H
#define LOPE_GODOT_PROXY_H

#include "hosts/godot/scene/level.h"

#include <lope/mover.h>

typedef struct Proxy {
    lope_mover mover;
    Var rid, shape, space;
    Var spared;    /* an Array of the rigid bodies that it does not collide with */
    lope_vec size; /* the body's width, height and length */
    Affine pose;
    lope_bounds bounds;
    size_t index;
} Proxy;

Proxy *proxy_create(const Level *level, Var node);
void proxy_destroy(const Level *level, Proxy *proxy);

/* Takes the mover's size and pose. */
void proxy_follow(const Level *level, Proxy *proxy);

/* Godot takes a kinematic body's mass to be infinite. This lets the rigid bodies near the proxy
 * through, since Lope settles those contacts by the mover's real mass. */
void proxy_spare_bodies(const Level *level, Proxy *proxy);

#endif
