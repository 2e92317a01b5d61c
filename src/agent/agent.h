/* The agent: the part of a mover that owns its order, its route and its avoidance. It reads the
 * controller, and acts on it only through a MoveRequest. Nothing outside this folder changes an
 * order. */
#ifndef LOPE_AGENT_AGENT_H
#define LOPE_AGENT_AGENT_H

#include "agent/order.h"
#include "agent/sequence.h"
#include "avoid/crowd.h"
#include "nav/query/route.h"

/* What lets a go_to that is given in every tick arrive once, and be refused only now and then. */
typedef struct LastGoTo {
    lope_point goal;
    lope_vec facing;
    double time;          /* the mover's age then */
    bool reached;         /* it got there, or as near as those that were there first let it */
    double refused_until; /* the age until which the same goal is not planned for again */
} LastGoTo;

/* A mover's first order allocates its agent, which it then keeps. */
typedef struct Agent {
    Dodge dodge;
    LastGoTo last_go_to;
    Order order;
    OpenGround open_ground;
    Bottleneck bottleneck;
    LayBy lay_by;
    Sequence sequence;
} Agent;

/* What a mover that has no agent reads in its place. */
extern const Agent lp_no_agent;

/* ---- Giving orders ---- */

typedef struct Goal {
    lope_point point;
    lope_mover mover; /* null for a fixed point; else: */
    double touching;  /* as in Course */
    lope_vec flow;    /* that carries it */
    bool falls;
} Goal;

/* False if that is the last order again, and the body is still where that one ended. */
bool lp_agent_go_to(Agent *agent, const Controller *controller, const Goal *goal,
                    const lope_order_def *def);

/* `points` is a hash of the list that the path was made from, or 0. */
void lp_agent_follow(Agent *agent, const Controller *controller, lope_path *path, size_t loop_piece,
                     uint64_t points, const lope_order_def *def);
void lp_agent_face(Agent *agent, lope_vec direction);
void lp_agent_face_mover(Agent *agent, const Controller *controller, const Goal *other);
void lp_agent_detour(Agent *agent, const Controller *controller, lope_path *path);

/* False if that is the order that it has. lp_agent_track_leader must follow otherwise. */
bool lp_agent_keep_with(Agent *agent, lope_mover leader, lope_vec offset, bool on_trail);

/* Holds the order to the gait of that name; or to none, if the settings lack it. */
void lp_agent_set_gait(Agent *agent, const Controller *controller, const char *name);

/* Drops the order and any sequence, with no event. */
void lp_agent_stop(Agent *agent);

/* Goes on with a copy of an order that was kept or saved; and from another place on its path. */
void lp_agent_resume(Agent *agent, const Order *order);
void lp_agent_rewind(Agent *agent, double progress, size_t piece);

/* Has it plan its route again, since the surface may not be the one that it knew. */
void lp_agent_forget_surface(Agent *agent);

/* The body has been put somewhere at once. */
void lp_agent_note_placing(Agent *agent);

/* Has the order wait on its link, and go on. Each says whether the aim has changed. */
bool lp_agent_hold_link(Agent *agent);
bool lp_agent_finish_link(Agent *agent);

/* ---- Its part in a tick, in order ---- */

/* Tells an order to go to a mover, or to face it, where that mover is; or that it has gone. */
void lp_agent_track_goal(Agent *agent, const Controller *controller, const Goal *goal);
Ending lp_agent_lose_goal(Agent *agent, const Controller *controller);

/* Tells a keep_with where its leader is. It reads only the leader's body and a path to a fixed
 * goal, which no tracking changes. */
void lp_agent_track_leader(Agent *agent, Trail *trail, const Couple *couple,
                           const Surroundings *around);

/* Finds which way is up at the goal. True if that has changed. */
bool lp_agent_find_goal_up(Agent *agent, const Controller *controller, const Gravity *gravity);

/* Where routes come from: the world's surfaces, or else its host. */
typedef struct Navigator {
    const SurfaceList *surfaces;
    Planner *planner;
    const CollisionWorld *collision;
    lope_route_fn *host;
    void *host_user;
    double time; /* the world's */
    const VolumeList *volumes;
    const OffMeshLinks *links;
    double most_steps;   /* as in a RouteRequest */
    bool walks_links;    /* likewise */
    PlanInHand *in_hand; /* NULL for a plan that is made at once or not at all */
} Navigator;

/* Over the surface, or else by the host. It leaves the planner's `steps` and `out_of_memory` set.
 */
Plan lp_navigator_plan(const Navigator *navigator, const Surface *surface,
                       const lope_tuning *tuning, const RouteRequest *request);

/* Has a new order wait for a route, if it is one that takes a route. True if it does. */
bool lp_agent_await_route(Agent *agent, const Controller *controller, const Navigator *navigator);

/* Looks at whether the route still holds. True if the aim has changed. */
bool lp_agent_review_route(Agent *agent, const Controller *controller, const Navigator *navigator);

static inline bool agent_wants_route(const Agent *agent, const Controller *controller) {
    return agent->order.routing.wanted && controller->age >= agent->order.routing.not_before;
}

/* False if it had to wait for a surface or to stop, and so planned nothing. */
bool lp_agent_plan_route(Agent *agent, const Controller *controller, const Navigator *navigator);

/* Fills in where the order leads, for other movers to see. */
static inline void agent_describe_goal(const Agent *agent, Member *member) {
    const Order *order = &agent->order;
    member->goal = order_has_end(order) ? order->course.goal : agent->last_go_to.goal;
    member->has_goal = order->kind == ORDER_GO_TO || agent->last_go_to.reached;
    member->leader =
        order->station.phase && !order->station.yields ? order->tracked : (lope_mover){0};
}

static inline void agent_describe_queue(const Agent *agent, Member *member) {
    const Bottleneck *bottleneck = &agent->bottleneck;
    if (!member->waits) return;
    member->queue_moves = bottleneck->flows;
    member->to_go = bottleneck->to_go;
    member->queue_head =
        vec_add_scaled(bottleneck->entry.middle, bottleneck->entry.way, -bottleneck->apron);
}

/* Whether the mover has a bottleneck ahead that it wants a turn at. */
bool lp_agent_claims_bottleneck(Agent *agent, const Controller *controller);

/* Drops its place in any queue, and its lay-by. */
void lp_agent_leave_traffic(Agent *agent);

typedef struct RoadUser {
    Agent *agent;
    const Controller *controller;
    const Member *member;
} RoadUser;

/* Plans a way round the bodies on the mover's route; or with `passer`, a lay-by off that one's.
 * Returns the steps of the budget that it took. */
double lp_agent_plan_bypass(RoadUser self, const RoadUser *passer, Crowd *crowd,
                            const SurfaceList *surfaces, bool *out_of_memory);

/* `member` is NULL in an empty crowd. */
void lp_agent_avoid(Agent *agent, const Controller *controller, const Crowd *crowd,
                    const Member *member, const Surroundings *around);

/* Whether the order has crossings to look after. */
static inline bool agent_crosses(const Agent *agent) {
    const Order *order = &agent->order;
    return order->crossing.phase || order->routing.whole.path ||
           (order->course.path && order->course.path->crosses);
}

/* Begins the next crossing, takes it a step on, or ends it. `member` is NULL in an empty crowd. */
CrossingStep lp_agent_cross(Agent *agent, const Controller *controller, const Crowd *crowd,
                            const Member *member);

/* Plans the last stretch of an order. True if the aim has changed. */
bool lp_agent_plan_approach(Agent *agent, const Controller *controller,
                            const CollisionWorld *collision, const VolumeList *volumes,
                            bool *out_of_memory);

/* Fills in all of the request but its aim, which lp_order_aim gives. */
void lp_agent_request(const Agent *agent, const Controller *controller,
                      const CollisionWorld *collision, MoveRequest *request);

/* The tick that has just been made, as the watch on the order sees it. */
Attempt lp_agent_attempt(const Agent *agent, const Controller *controller,
                         const CollisionWorld *collision, const MoveResult *move);

/* Takes in the result of the move. An order that has ended is cleared. There must be an order. */
Ending lp_agent_update(Agent *agent, const Controller *controller, const CollisionWorld *collision,
                       MoveResult *move);

#endif
