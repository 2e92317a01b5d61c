#include "snapshot/progress.h"

#include "snapshot/save.h"
#include "tuning/archive.h"

/* Metres along the floor that a body may settle by, and still be where the scene put it. */
#define SETTLES 0.02

#define SAME_FACING 0.99985 /* cos 1 degree */

void lp_overrides_write(Writer *writer, const Mover *mover) {
    if (!mover->overridden) return;
    Nest nest = nest_begin(writer, MOVER_TAG_OVERRIDES, ROOM_TINY);
    lp_settings_write(writer, mover_tuned(mover), mover->overridden);
    nest_end(writer, nest);
}

static void write_body(Writer *writer, const lope_world *world, const Mover *mover) {
    const SteerState *state = &mover->controller.steering.state;
    bool arrived = state->arrived &&
                   mover->controller.age - mover_agent(mover)->last_go_to.time <= LONGEST_TICK;
    bool is_reported = mover->reported.mode == lp_controller_mode_name(&mover->controller);
    SavedBody saved = {.feet = mover_feet(mover),
                       .up = mover->controller.stance.frame.up,
                       .forward = mover->controller.stance.frame.forward,
                       .velocity = mover->controller.velocity,
                       .mode = mover->controller.mode,
                       .gait = (uint32_t)state->gait,
                       .random = mover->random,
                       .ground = mover->controller.ground.solid.id,
                       .ground_normal = mover->controller.ground.normal,
                       .age = mover->controller.age,
                       .ahead = state->ahead,
                       .aside = state->aside,
                       .rise = state->rise,
                       .yaw_rate = state->yaw_rate,
                       .pitch = mover->controller.stance.pitch,
                       .stride_phase = mover->pose.phase,
                       .carried = mover->controller.carried,
                       .drift = mover->controller.drift,
                       .ground_moves = mover->controller.ground.movable,
                       .surge = state->surge,
                       .gait_time = state->gait_time,
                       .backing = state->backing,
                       .thrown = mover->controller.thrown,
                       .wants_crouch = mover->controller.wants_crouch,
                       .crouched = mover->controller.crouched,
                       .placed = mover->controller.placed,
                       .unseen = mover->controller.unseen,
                       .left_ground = mover->controller.pending.left_ground,
                       .custom_mode = excerpt_of(mover->controller.mode == MODE_CUSTOM
                                                     ? mover->controller.custom_mode
                                                     : NULL),
                       .reported_mode = excerpt_of(is_reported ? NULL : mover->reported.mode),
                       .volumes = {NULL, 0},
                       .constraint = mover->controller.constraint,
                       .constraint_point = vec_is_zero(mover->controller.constraint)
                                               ? VEC_ZERO
                                               : mover->controller.constraint_point,
                       .has_own_gravity = mover->controller.has_own_gravity,
                       .own_gravity = mover->controller.own_gravity,
                       .pivoting = state->pivoting,
                       .pivot_rate = state->pivoting ? state->pivot_rate : 0,
                       .pivot_within = state->pivoting ? state->pivot_within : 0,
                       .pivot_look = mover->controller.pivot_look,
                       .arrived = state->arrived,
                       .last_goal = arrived ? mover_agent(mover)->last_go_to.goal : VEC_ZERO,
                       .last_facing = arrived ? mover_agent(mover)->last_go_to.facing : VEC_ZERO};
    lp_ground_note(world, mover, &saved);
    Nest nest = nest_begin(writer, MOVER_TAG_BODY, ROOM_SMALL);
    lp_saved_body_write(writer, &saved);
    const Visits *visits = mover->controller.visits;
    if (visits && visits->reported.count > 0) {
        Nest volumes = nest_begin(writer, BODY_TAG_VOLUMES, ROOM_TINY);
        for (size_t i = 0; i < visits->reported.count; i++)
            write_varint(writer, visits->reported.items[i].id);
        nest_end(writer, volumes);
    }
    nest_end(writer, nest);
}

static SavedCourse course_of(const Course *course, bool on_path) {
    SavedCourse saved = {.goal = course->goal, .within = course->within, .stop = course->stop};
    if (!on_path) return saved;
    return (SavedCourse){course->goal,
                         course->within,
                         course->progress,
                         (uint32_t)course->piece,
                         (uint32_t)course->loop_piece,
                         course->stop,
                         course->loop,
                         course->rejoining,
                         course->any_level};
}

/* A run-up is left out, since a new plan finds it again. */
static SavedCrossing crossing_of(const Crossing *own) {
    if (!crossing_is_committed(own)) return (SavedCrossing){0};
    return (SavedCrossing){own->phase, own->kind,  own->link.id,  own->from,
                           own->to,    own->speed, own->was_held, own->was_placed};
}

static void write_order(Writer *writer, const Order *order) {
    Nest nest = nest_begin(writer, MOVER_TAG_ORDER, ROOM_SMALL);
    lp_saved_order_write(
        writer, &(SavedOrder){order->kind, course_of(&order->course, order->kind == ORDER_FOLLOW),
                              course_of(&order->detour, true), order->origin, order->facing,
                              order->tracked.id, order->points, order->direct, order->turning,
                              order->partial, crossing_of(&order->crossing),
                              excerpt_of(order->gait_speed > 0 ? order->gait.text : NULL),
                              order->gait_speed, order->station.phase != STATION_NONE,
                              order->station.on_trail, order->station.offset});
    nest_end(writer, nest);
}

void lp_progress_write(Writer *writer, const lope_world *world, const Mover *mover) {
    write_body(writer, world, mover);
    if (mover_has_order(mover)) write_order(writer, mover_order(mover));
    if (input_is_empty(&mover->controller.input)) return;
    Nest nest = nest_begin(writer, MOVER_TAG_INPUT, ROOM_SMALL);
    lp_input_write(writer, world, mover, false);
    nest_end(writer, nest);
}

/* ---- What play has changed ---- */

/* A path through points begins wherever the mover was, so the digest is of the points and not of
 * the path. */
uint64_t lp_order_digest(const Mover *mover) {
    const Sequence *sequence = &mover_agent(mover)->sequence;
    const Order *order = mover_order(mover);
    if (sequence_runs(sequence))
        return lp_digest_bytes(sequence->loop, sequence->steps, sequence->size);
    if (order->kind == ORDER_NONE) return 0;
    if (order->kind == ORDER_GO_ALONG)
        return digest_vec(digest_whole(0, order->kind), order->facing);
    const Course *course = &order->course;
    uint64_t digest =
        digest_vec(order->kind | course->stop << 2 | course->loop << 3 |
                       (order->direct && !order->station.phase) << 4 | order->partial << 5,
                   order->kind == ORDER_FACE && order->tracked.id ? VEC_ZERO : order->facing);
    digest = digest_double(digest, course->within);
    if (order->gait_speed > 0)
        digest = lp_digest_bytes(digest, order->gait.text, strlen(order->gait.text));
    if (order->station.phase)
        digest = digest_vec(digest + order->station.on_trail, order->station.offset);
    if (order->kind == ORDER_FOLLOW)
        return digest_whole(digest, order->points ? order->points : course->path->digest);
    return order->tracked.id ? digest_whole(digest, order->tracked.id)
                             : digest_vec(digest, course->goal);
}

uint64_t lp_rules_digest(const Mover *mover) {
    uint64_t digest =
        controller_changes_mode_itself(&mover->controller) ? 0 : mover->controller.mode + 1;
    if (mover->controller.mode == MODE_CUSTOM)
        digest = lp_digest_bytes(digest, mover->controller.custom_mode,
                                 strlen(mover->controller.custom_mode));
    if (!vec_is_zero(mover->controller.constraint))
        digest = digest_vec(digest, mover->controller.constraint);
    return mover->controller.has_own_gravity ? digest_vec(~digest, mover->controller.own_gravity)
                                             : digest;
}

bool lp_faces_as(const Mover *mover, lope_vec forward) {
    return vec_dot(mover->controller.stance.frame.forward, forward) >= SAME_FACING;
}

/* The allowance downward is for a scene that drops a body onto its ground from a little above. */
static bool has_moved(const Mover *mover, const MoverBlueprint *blueprint) {
    lope_vec offset = vec_sub(mover_feet(mover), blueprint->feet);
    double rise = vec_dot(offset, mover_up(mover));
    return vec_dot(offset, offset) - rise * rise > SETTLES * SETTLES ||
           rise > mover->controller.body.step_height || rise < -2 * mover->controller.size.height;
}

uint64_t lp_progress_changes(const Mover *mover, const MoverBlueprint *blueprint) {
    return (has_moved(mover, blueprint) ? MOVER_CHANGED_PLACE : 0) |
           (lp_faces_as(mover, blueprint->forward) ? 0 : MOVER_CHANGED_FACING) |
           (lp_order_digest(mover) != blueprint->order ? MOVER_CHANGED_ORDER : 0) |
           (lp_rules_digest(mover) != blueprint->rules ? MOVER_CHANGED_RULES : 0);
}
