/* What a mover has been told to do, until it arrives or is blocked. */
#ifndef LOPE_AGENT_ORDER_H
#define LOPE_AGENT_ORDER_H

#include "agent/crossing.h"
#include "agent/drift.h"
#include "agent/rendezvous.h"
#include "agent/routing.h"
#include "agent/station.h"
#include "agent/watch.h"
#include "base/record.h"
#include "nav/query/route.h"
#include "steer/gait.h"

#include <lope/mover.h>

typedef enum OrderKind {
    ORDER_NONE,
    ORDER_GO_TO,
    ORDER_FOLLOW,
    ORDER_FACE,
    ORDER_GO_ALONG
} OrderKind;

typedef struct GaitName {
    char text[sizeof((lope_gait *)0)->name];
} GaitName;

/* A name that is too long gives an empty one, which no gait has. */
static inline GaitName gait_name_of(Excerpt text) {
    GaitName name = {{0}};
    if (text.length > 0 && text.length < sizeof name.text)
        memcpy(name.text, text.bytes, text.length);
    return name;
}

typedef struct Order {
    OrderKind kind;
    bool direct;          /* it takes no route */
    bool partial;         /* with no way to the goal, it goes as near as it can */
    bool turning;         /* the body is at the goal, and only has `facing` left to meet */
    bool planned;         /* a curve onto `facing` has been laid, or is not wanted */
    bool missed;          /* the body has reached the goal too far off `facing` */
    bool keeps_station;   /* the body has arrived already, and a flow has moved it off */
    bool goal_falls;      /* the goal is a mover that is in the air */
    lope_mover tracked;   /* the goal, when that is a mover */
    lope_vec facing;      /* zero for any; of a go_along, its direction */
    lope_vec heading;     /* what a go_along steers by, which eases toward `facing` */
    lope_vec drift_ahead; /* that other winds than the present one will add, on the way there */
    lope_vec goal_flow;   /* that carries a goal that is a mover */
    Watch watch;
    Course course;
    Course detour; /* has a path while it is under way */
    Routing routing;
    Crossing crossing;
    lope_link failed_links[MOST_FAILED_LINKS]; /* on which it has been stopped, the latest first */
    Rendezvous rendezvous;
    Station station;   /* of a keep_with, whose leader is `tracked` */
    lope_point origin; /* of a go_to: where the mover was when it was given */
    uint64_t points;   /* a hash of the list that it follows; 0 for none */
    double faced_for;  /* s for which it has nearly faced the mover that it is to face */
    double turned;     /* degrees that it has turned after that mover */
    double
        gait_speed; /* of its gait when it was given, in case a reload removes that; 0 for none */
    GaitName gait;
} Order;

/* The speed of the order's gait; 0 if it has none. */
static inline double order_gait_speed(const Order *order, const Controller *controller) {
    if (order->gait_speed == 0) return 0;
    const lope_gait *gait = gait_named(controller_settings(controller), order->gait.text);
    return gait ? gait->speed : order->gait_speed;
}

/* state_machine.c shows how one leads to the next. */
typedef enum OrderState {
    STATE_IDLE,
    STATE_REFUSED, /* there is no route */
    STATE_DETOUR,
    STATE_WAITING, /* for a route, for finish_link, or for a clear landing */
    STATE_ON_ROUTE,
    STATE_CROSSING,
    STATE_APPROACH,   /* along the order's own path, or over the last stretch to its goal */
    STATE_ON_HEADING, /* of a go_along */
    STATE_TURNING,    /* to its facing */
    STATE_RENDEZVOUS  /* the last stretch to a facing, in a flow; see rendezvous.h */
} OrderState;

static inline OrderState order_state(const Order *order) {
    if (order->kind == ORDER_NONE) return STATE_IDLE;
    if (order->routing.refusal) return STATE_REFUSED;
    if (order->crossing.phase && !crossing_stands(&order->crossing)) return STATE_CROSSING;
    if (order->detour.path) return STATE_DETOUR;
    if (order->crossing.phase || routing_is_waiting(&order->routing) ||
        (order->routing.at_crossing && order->routing.waited > 0))
        return STATE_WAITING;
    if (order->routing.stage == ROUTE_FOLLOWING) return STATE_ON_ROUTE;
    if (order->rendezvous.active) return STATE_RENDEZVOUS;
    if (order->kind == ORDER_GO_ALONG) return STATE_ON_HEADING;
    return order->turning ? STATE_TURNING : STATE_APPROACH;
}

static inline bool order_has_end(const Order *order) {
    return order->kind == ORDER_GO_TO || order->kind == ORDER_FOLLOW;
}

static inline lope_point order_goal(const Order *order, lope_point otherwise) {
    return order_has_end(order) ? order->course.goal : otherwise;
}

/* The body as the order measures from it. */
static inline Traveller order_traveller(const Order *order, const Controller *controller) {
    Traveller traveller = controller_traveller(controller);
    traveller.gait_speed = order_gait_speed(order, controller);
    traveller.speed_limit = held_to_gait(traveller.speed_limit, traveller.gait_speed);
    if (order->tracked.id) lp_drift_relative_to(&traveller, order->goal_flow);
    return traveller;
}

/* ---- order.c ---- */

void lp_order_clear(Order *order);

/* For a copy of an order, which must then be cleared too. */
void lp_order_retain(Order *order);
const char *lp_order_name(const Order *order);

void lp_order_go_to(Order *order, lope_point from, lope_point goal, lope_mover tracked,
                    const lope_order_def *def);
void lp_order_face(Order *order, lope_vec direction);

/* These take their own reference to the path. A lap starts again at `loop_piece`. */
void lp_order_follow(Order *order, const Traveller *traveller, lope_path *path, size_t loop_piece,
                     const lope_order_def *def);
void lp_order_detour(Order *order, const Traveller *traveller, lope_path *path);

/* A go_to with no route can only trust the line that it began on. This leads the body back there.
 * False without memory. */
bool lp_order_return(Order *order, const Traveller *traveller, const lope_allocator *allocator);

void lp_order_aim(const Order *order, const Traveller *traveller, Aim *aim);

/* ---- heading.c ---- */

void lp_order_go_along(Order *order, lope_vec direction);
void lp_heading_aim(const Order *order, const Traveller *traveller, Aim *aim);

void lp_heading_ease(Order *order, double dt);

/* Takes the heading round with the body's up, where the ground bends. */
void lp_heading_carry(Order *order, const Controller *controller);

/* ---- crossing.c ---- */

/* Lets go of the route and any crossing, and stands until there is a new plan. */
void lp_order_leave_route(Order *order, const Controller *controller);

/* Gives up a crossing that is not held, and has the next plan look for another. */
void lp_order_shun_crossing(Order *order);

/* Makes the link that the body is walking a last resort, for the rest of the order. */
void lp_order_fail_link(Order *order);

/* ---- approach.c ---- */

/* Lays the curve, or keeps the rendezvous, that arrives with the order's facing, once the goal is
 * near. True if the aim has changed. Sets `out_of_memory` if there was none for the curve. */
bool lp_approach_plan(Order *order, const Controller *controller, const CollisionWorld *collision,
                      const VolumeList *volumes, bool *out_of_memory);

/* Lets go of the curve; and also forgets the turn and the rendezvous, so that all are planned
 * again. */
void lp_approach_drop_curve(Order *order);
void lp_approach_restart(Order *order);

/* The limit on its speed, which is lower after a miss. */
double lp_approach_speed(const Order *order, const Traveller *traveller);

/* Whether the body faces near enough the way that was asked, to arrive. */
bool lp_approach_is_faced(const Order *order, const Traveller *traveller);

/* ---- station.c ---- */

/* These two are false while the body travels to its station as under any go_to. */
bool lp_station_aim(const Order *order, const Traveller *traveller, Aim *aim);
bool lp_station_step(Order *order, const Controller *controller, const MoveResult *move);

/* Holds that go_to to a speed from which the body can take up the station's. */
void lp_station_limit_speed(const Station *station, const Traveller *traveller, Aim *aim);

/* Takes the end of that go_to, which is not the end of the order. */
void lp_station_halt(Order *order, const Controller *controller, Ending ending);

/* ---- state_machine.c ---- */

/* Takes in a tick's move, and says whether the order is done. It judges no progress, so a
 * prediction can run it too. */
Ending lp_order_step(Order *order, const Traveller *traveller, const MoveResult *move,
                     bool airborne);

#endif
