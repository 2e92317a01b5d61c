/* The narrow phase: the closest points between a body and one shape. */
#ifndef LOPE_COLLIDE_CONTACT_H
#define LOPE_COLLIDE_CONTACT_H

#include "base/vec.h"

#include <lope/shape.h>

/* Metres. Cores nearer than this overlap: floats can give no direction between them. */
#define CORES_OVERLAP 1e-4

/* The cosine above which a normal is a face's own. */
#define FACES_OWN (1 - 1e-9)

/* A rectangle inflated by a radius. With no length it is a capsule, and with no height either, a
 * sphere. The rectangle is called its core. */
typedef struct Hull {
    lope_point center;
    lope_vec right, up, forward;
    double half_height, half_length;
    double radius;
} Hull;

/* A separating plane: the whole shape lies behind the plane through `point`. So a hull that stays
 * in front of that plane cannot touch the shape, wherever it moves. */
typedef struct Contact {
    lope_point point; /* on the shape */
    lope_vec normal;  /* toward the hull */
    bool on_face;     /* not on an edge or a corner */
} Contact;

/* If the core penetrates the shape, the contact gives a short way out, for depenetration. */
Contact lp_contact(const Hull *hull, const lope_shape *shape);

/* A conservative separating plane, which is cheaper than lp_contact's but may be nearer the hull.
 * For a box or a convex hull it is the plane of a face. */
Contact lp_contact_bound(const Hull *hull, const lope_shape *shape);

/* How far the core reaches from its centre along a unit direction. */
static inline double hull_extent(const Hull *hull, lope_vec direction) {
    double extent = hull->half_height * fabs(vec_dot(direction, hull->up));
    if (hull->half_length == 0) return extent;
    return extent + hull->half_length * fabs(vec_dot(direction, hull->forward));
}

/* The distance from the hull to a contact's plane; negative when the hull penetrates it. */
static inline double hull_gap(const Hull *hull, const Contact *contact) {
    return vec_dot(vec_sub(hull->center, contact->point), contact->normal) -
           hull_extent(hull, contact->normal) - hull->radius;
}

lope_bounds lp_hull_bounds(const Hull *hull);

#endif
