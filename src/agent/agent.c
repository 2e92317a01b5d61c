/* The calls that give an agent its orders, and tell it of its goal. */
#include "agent/agent.h"

#define ON_TOP 1e-3 /* m */

const Agent lp_no_agent = {.dodge.swerve.speed = INFINITY};

static bool is_still_there(const Controller *controller, const Goal *goal,
                           const lope_order_def *def) {
    Traveller traveller = controller_traveller(controller);
    double within =
        def->within == LOPE_TUNED ? controller_settings(controller)->arrive_radius : def->within;
    if (goal->touching > 0) within = lp_max(within, goal->touching + STOPS_INSIDE);
    return controller->steering.state.arrived && def->stop &&
           flat_distance(&traveller, goal->point) <= within &&
           vec_distance(goal->point, traveller.position) <= within + controller->size.height;
}

bool lp_agent_go_to(Agent *agent, const Controller *controller, const Goal *goal,
                    const lope_order_def *def) {
    LastGoTo *last = &agent->last_go_to;
    bool repeated = controller->age - last->time <= LONGEST_TICK &&
                    vec_equal(goal->point, last->goal) && vec_equal(def->facing, last->facing);
    double refused_until =
        vec_distance(goal->point, last->goal) <= controller->size.height ? last->refused_until : 0;
    *last = (LastGoTo){goal->point, def->facing, controller->age, last->reached && repeated,
                       refused_until};
    if (repeated && is_still_there(controller, goal, def)) return false;
    lp_order_go_to(&agent->order, controller->stance.feet, goal->point, goal->mover, def);
    lp_agent_track_goal(agent, controller, goal);
    if (!repeated) agent->order.keeps_station = false;
    if (repeated && controller->steering.state.arrived)
        agent->order.keeps_station = controller_traveller(controller).adrift;
    return true;
}

void lp_agent_follow(Agent *agent, const Controller *controller, lope_path *path, size_t loop_piece,
                     uint64_t points, const lope_order_def *def) {
    Traveller traveller = controller_traveller(controller);
    lp_order_follow(&agent->order, &traveller, path, loop_piece, def);
    if (points) agent->order.points = points;
}

void lp_agent_face(Agent *agent, lope_vec direction) {
    lp_order_face(&agent->order, direction);
}

void lp_agent_face_mover(Agent *agent, const Controller *controller, const Goal *other) {
    Order *order = &agent->order;
    if (order->kind != ORDER_FACE || order->tracked.id != other->mover.id) {
        lp_order_clear(order);
        lp_order_face(order, controller->stance.frame.forward);
        order->tracked = other->mover;
        order->course.goal = other->point;
    }
    lp_agent_track_goal(agent, controller, other);
}

void lp_agent_set_gait(Agent *agent, const Controller *controller, const char *name) {
    Order *order = &agent->order;
    if (name && order->gait_speed > 0 && strcmp(name, order->gait.text) == 0) return;
    const lope_gait *gait = name ? gait_named(controller_settings(controller), name) : NULL;
    order->gait = (GaitName){{0}};
    order->gait_speed = gait && order->kind != ORDER_NONE ? gait->speed : 0;
    if (order->gait_speed > 0) order->gait = gait_name_of(excerpt_of(name));
}

void lp_agent_detour(Agent *agent, const Controller *controller, lope_path *path) {
    Traveller traveller = controller_traveller(controller);

    lp_order_detour(&agent->order, &traveller, path);
}

void lp_agent_stop(Agent *agent) {
    sequence_clear(&agent->sequence);
    lp_order_clear(&agent->order);
}

void lp_agent_resume(Agent *agent, const Order *order) {
    lp_order_clear(&agent->order);
    agent->order = *order;
    agent->order.watch = (Watch){0};
    agent->order.station.begun = false;
    lp_order_retain(&agent->order);
}

void lp_agent_rewind(Agent *agent, double progress, size_t piece) {
    Course *course = &agent->order.course;
    if (agent->order.kind != ORDER_FOLLOW || piece >= course->path->count) return;
    course->progress = progress;
    course->piece = piece;
}

void lp_agent_forget_surface(Agent *agent) {
    agent->order.routing.surface.id = 0;
}

void lp_agent_note_placing(Agent *agent) {
    agent->order.crossing.was_placed = agent->order.crossing.phase != CROSSING_NONE;
    agent->dodge = lp_no_agent.dodge;
    lp_agent_leave_traffic(agent);
    agent->order.watch = (Watch){0};
    agent->order.station.look_at = 0;
    if (agent->order.kind == ORDER_GO_TO) lp_approach_restart(&agent->order);
}

/* A mover that is straight above or below leaves the facing as it was. */
static void face_goal(Order *order, const Controller *controller) {
    lope_vec way = vec_flatten(vec_sub(order->course.goal, controller->stance.feet),
                               controller_up(controller));
    if (vec_length(way) > ON_TOP) order->facing = vec_unit(way);
}

void lp_agent_track_goal(Agent *agent, const Controller *controller, const Goal *goal) {
    lp_course_move_goal(&agent->order.course, goal->point);
    if (agent->order.kind == ORDER_FACE) face_goal(&agent->order, controller);
    /* A long body that turns on the spot has not left its goal, though it no longer touches it. */
    Course *course = &agent->order.course;
    course->touching =
        agent->order.turning ? lp_max(course->touching, goal->touching) : goal->touching;
    agent->order.goal_flow = goal->flow;
    agent->order.goal_falls = goal->falls;
}

/* How much up changes in a metre's walk. */
static double curve_toward(const Controller *controller, const Gravity *gravity, lope_vec way) {
    return vec_distance(
        lp_controller_up_at(controller, gravity, vec_add(controller->stance.feet, way)),
        controller->true_up);
}

bool lp_agent_find_goal_up(Agent *agent, const Controller *controller, const Gravity *gravity) {
    if (agent->order.kind == ORDER_NONE || agent->order.kind == ORDER_GO_ALONG) return false;
    Course *course = &agent->order.course;
    bool curved = gravity_varies(gravity) && !controller->has_own_gravity;
    lope_vec up = curved ? lp_controller_up_at(controller, gravity, course->goal) : VEC_ZERO;
    bool across = curved && vec_length(vec_add(up, controller_up(controller))) < 2 * OPPOSITE_UPS;
    bool sideways =
        across &&
        curve_toward(controller, gravity, controller->stance.frame.right) >
            2 * curve_toward(controller, gravity, controller->stance.frame.forward) + VEC_TINY;
    if (vec_equal(up, course->goal_up) && sideways == course->round_sideways) return false;
    course->goal_up = up;
    course->round_sideways = sideways;
    return true;
}
