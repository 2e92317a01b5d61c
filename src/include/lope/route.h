/* A host's own source of routes, such as its navigation mesh. */
#ifndef LOPE_ROUTE_H
#define LOPE_ROUTE_H

#include <lope/tuning.h>

typedef enum lope_route_result {
    LOPE_ROUTE_FOUND,
    LOPE_ROUTE_NO_SURFACE,        /* none for this body: a mover heads straight for its goal */
    LOPE_ROUTE_START_OFF_SURFACE, /* likewise if it had no route, but never over a ledge */
    LOPE_ROUTE_GOAL_OFF_SURFACE,  /* a mover is `blocked` */
    LOPE_ROUTE_UNREACHABLE        /* likewise */
} lope_route_result;

/* Lope owns the request, which may grow at its end. */
typedef struct lope_route_request lope_route_request;
struct lope_route_request {
    size_t size;
    lope_point from, to;
    const lope_tuning *tuning; /* of the body that asks */
    /* Hands over the next point of the route, from its start to its end. A route with a point that
     * is not finite, or with none, counts as LOPE_ROUTE_UNREACHABLE. */
    void (*add)(lope_route_request *request, lope_point point);
    void *user; /* Lope's */
    /* The host sets this if parts of its route may close, as a door's polygon does. The callback is
     * then called with `checking` too, while a mover follows the route. */
    bool may_close;
    /* `from` and `to` are neighbouring points of such a route, and no points are wanted. Any result
     * but LOPE_ROUTE_FOUND says that the way between them has closed, and the mover asks again. */
    bool checking;
    /* The host sets this if `to` is on closed ground. The mover then stops at the route's end. */
    bool goal_closed;
    /* The offset from `from` to where the mover was last on an open part of such a route, or zero.
     * If `from` is on closed ground, the route should leave the closed ground on that side, and not
     * the far one. */
    lope_vec way_back;
};

/* The callback runs on the thread that steps the world, and must not change the world. */
typedef lope_route_result lope_route_fn(void *user, lope_route_request *request);

#endif
