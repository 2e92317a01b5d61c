/* The public calls that give a mover orders. */
#include "base/def.h"
#include "gravity/frame.h"
#include "path/path.h"
#include "world/world.h"

#include <string.h>

void lope_order_def_init(lope_order_def *def, size_t size) {
    lp_def_give(def, size,
                &(lope_order_def){.size = sizeof *def, .stop = true, .within = LOPE_TUNED});
}

/* Finds the mover, and allocates its agent if it has none. */
static Mover *check_mover(lope_world *world, lope_mover handle, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover || lp_mover_need_agent(mover, &world->allocator)) return mover;
    return (void)lp_no_memory(error), NULL;
}

bool lp_check_order_def(const lope_order_def *given, lope_order_def *def, lope_error *error) {
    *def = lope_order_defaults();
    return lp_def_take(def, given, "lope_order_def", error) &&
           (def->within == LOPE_TUNED ||
            lp_check_range(def->within, 0, LOPE_MAX_COORDINATE, "within", "m", error));
}

Mover *lp_world_check_order(lope_world *world, lope_mover handle, const lope_order_def *given,
                            lope_order_def *def, lope_error *error) {
    Mover *mover = check_mover(world, handle, error);
    return mover && lp_check_order_def(given, def, error) ? mover : NULL;
}

/* An order that is given again may keep a gait that a reload has removed. */
static Mover *check_order(lope_world *world, lope_mover handle, const lope_order_def *given,
                          lope_order_def *def, lope_error *error) {
    Mover *mover = lp_world_check_order(world, handle, given, def, error);
    if (!mover || !def->gait) return mover;
    const Order *order = mover_order(mover);
    bool is_kept = order->gait_speed > 0 && strcmp(def->gait, order->gait.text) == 0;
    return is_kept || lp_check_gait(mover_settings(mover), def->gait, error) ? mover : NULL;
}

const Mover *lp_world_check_other(const lope_world *world, const Mover *mover, lope_mover other,
                                  lope_error *error) {
    const Mover *found = world_mover(world, other);
    if (!found) lp_set_error(error, LOPE_ERROR_STALE, "the goal is a mover that has been removed");
    if (found == mover) return (void)lp_refuse(error, "the goal is the mover itself"), NULL;
    return found;
}

void lp_world_note_order(lope_world *world, Mover *mover) {
    lp_footholds_note_order(world, mover);
    lp_mover_find_goal_up(mover, &world->gravity);
    mover->controller.steering.state.arrived = false;
    lp_mover_sense(mover);
}

/* An order from outside replaces any sequence. */
static bool ordered(lope_world *world, Mover *mover, const lope_order_def *def) {
    sequence_clear(&mover->agent->sequence);
    lp_agent_set_gait(mover->agent, &mover->controller, def->gait);
    lp_world_note_order(world, mover);
    return true;
}

/* A go_to that is given in every tick arrives once, and not again in each tick that it stays. */
static bool go_to(lope_world *world, Mover *mover, Goal goal, const lope_order_def *def,
                  lope_error *error) {
    lope_vec laid, up = lp_controller_up_at(&mover->controller, &world->gravity, goal.point);
    if (!vec_is_zero(def->facing) && !lp_check_facing(def->facing, up, "facing", &laid, error))
        return false;
    sequence_clear(&mover->agent->sequence);
    if (!lp_agent_go_to(mover->agent, &mover->controller, &goal, def)) return true;
    lp_world_await_route(world, mover);
    return ordered(world, mover, def);
}

bool lope_mover_go_to(lope_world *world, lope_mover handle, lope_point goal,
                      const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = check_order(world, handle, given, &def, error);
    if (!mover || !lp_check_vec(goal, "goal", error)) return false;
    return go_to(world, mover, (Goal){.point = goal}, &def, error);
}

bool lope_mover_go_to_mover(lope_world *world, lope_mover handle, lope_mover goal,
                            const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = check_order(world, handle, given, &def, error);
    const Mover *other = mover ? lp_world_check_other(world, mover, goal, error) : NULL;
    return other && go_to(world, mover, lp_mover_as_goal(other, mover), &def, error);
}

bool lope_mover_go_along(lope_world *world, lope_mover handle, lope_vec direction,
                         const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = check_order(world, handle, given, &def, error);
    if (!mover || !lp_check_vec(direction, "direction", error)) return false;
    if (vec_is_zero(vec_unit(direction))) return lp_refuse(error, "direction is zero");
    lp_order_go_along(&mover->agent->order, vec_unit(direction));
    return ordered(world, mover, &def);
}

bool lp_check_offset(lope_vec offset, lope_error *error) {
    return lp_check_vec(offset, "offset", error) &&
           lp_check_range(vec_length(offset), 0, FARTHEST_STATION, "the length of offset", "m",
                          error);
}

bool lp_world_keep_with(lope_world *world, Mover *mover, const Mover *leader,
                        const lope_order_def *def, lope_error *error) {
    if (!lp_mover_need_trail(mover, &world->allocator)) return lp_no_memory(error);
    if (!lp_agent_keep_with(mover->agent, leader->handle, def->offset, def->trail)) return true;
    Surroundings around = lp_world_surroundings(world);
    lp_mover_track_leader(mover, leader, &around);
    lp_world_await_route(world, mover);
    return true;
}

bool lope_mover_keep_with(lope_world *world, lope_mover handle, lope_mover leader,
                          const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = check_order(world, handle, given, &def, error);
    const Mover *other = mover ? lp_world_check_other(world, mover, leader, error) : NULL;
    return other && lp_check_offset(def.offset, error) &&
           lp_world_keep_with(world, mover, other, &def, error) && ordered(world, mover, &def);
}

bool lp_check_path_to_follow(const lope_path *path, const lope_order_def *def, lope_error *error) {
    if (!lp_check_given(path, "path", error)) return false;
    if (def->loop && lope_path_length(path) == 0)
        return lp_refuse(error, "a loop must have a length");
    return !def->smooth || path->pieces[0].splined ||
           lp_refuse(error, "smooth needs a list of points, not a path of lines and arcs");
}

bool lope_mover_follow(lope_world *world, lope_mover handle, lope_path *path,
                       const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = check_order(world, handle, given, &def, error);
    if (!mover || !lp_check_path_to_follow(path, &def, error)) return false;
    lp_agent_follow(mover->agent, &mover->controller, path, 0, 0, &def);
    return ordered(world, mover, &def);
}

/* The way from the mover through the points, and back to the first of them for a loop. A mover
 * that is on the first point already needs no line to it. */
lope_path *lp_path_to_follow(const Controller *body, const lope_point *points, size_t count,
                             const lope_order_def *def, size_t *loop_piece, lope_error *error) {
    const lope_allocator *allocator = controller_allocator(body);
    if (count == 0) return (void)lp_refuse(error, "the list of points is empty"), NULL;
    if (!lp_check_given(points, "points", error)) return NULL;
    lope_point *all = count < SIZE_MAX - 2 ? lp_alloc(allocator, count + 2, sizeof *all) : NULL;
    if (!all) return (void)lp_no_memory(error), NULL;
    lope_vec to_first = vec_flatten(vec_sub(points[0], body->stance.feet), body->stance.frame.up);
    size_t lead = vec_length(to_first) > lp_max(controller_tuned(body)->arrive_radius, 1e-3) ||
                  vec_distance(points[0], body->stance.feet) > 2 * body->size.height;
    all[0] = body->stance.feet;
    memcpy(all + lead, points, count * sizeof *all);
    all[lead + count] = points[0];
    *loop_piece = def->loop ? lead : 0;
    SplineDef spline = {all, lead + count, *loop_piece, def->loop, controller_up(body)};
    lope_path *path = def->smooth
                          ? lp_path_spline(&spline, loop_piece, allocator, error)
                          : lope_path_through(all, lead + count + def->loop, allocator, error);
    lp_free(allocator, all, count + 2, sizeof *all);
    if (!path || !def->loop || path->count >= *loop_piece + 2) return path;
    lope_path_release(path);
    return (void)lp_refuse(error, "a loop needs two different points"), NULL;
}

/* FNV-1a. Saved games hold the result, so the function cannot change. */
static uint64_t hash_of(const lope_point *points, size_t count, const lope_order_def *def) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325) + def->loop + (def->smooth ? 2 : 0);
    for (size_t i = 0; points && i < count * sizeof *points; i++) {
        hash = (hash ^ ((const unsigned char *)points)[i]) * UINT64_C(0x100000001b3);
    }
    return hash | 1;
}

bool lope_mover_follow_points(lope_world *world, lope_mover handle, const lope_point *points,
                              size_t count, const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    size_t first = 0;
    Mover *mover = check_order(world, handle, given, &def, error);
    if (!mover) return false;
    const Order *order = mover_order(mover);
    uint64_t hash = hash_of(points, count, &def);
    if (order->points == hash) {
        def.smooth = false; /* the path is as it should be */
        return lope_mover_follow(world, handle, order->course.path, &def, error);
    }
    lope_path *path = lp_path_to_follow(&mover->controller, points, count, &def, &first, error);
    if (!path) return false;
    lp_agent_follow(mover->agent, &mover->controller, path, first, hash, &def);
    lope_path_release(path);
    return ordered(world, mover, &def);
}

bool lope_mover_face_with(lope_world *world, lope_mover handle, lope_vec direction,
                          const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = check_order(world, handle, given, &def, error);
    if (!mover || !lp_check_facing(direction, mover_up(mover), "direction", &direction, error))
        return false;
    lp_agent_face(mover->agent, direction);
    return ordered(world, mover, &def);
}

bool lope_mover_face(lope_world *world, lope_mover handle, lope_vec direction, lope_error *error) {
    return lope_mover_face_with(world, handle, direction, NULL, error);
}

bool lope_mover_face_mover(lope_world *world, lope_mover handle, lope_mover goal,
                           const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = check_order(world, handle, given, &def, error);
    const Mover *other = mover ? lp_world_check_other(world, mover, goal, error) : NULL;
    if (!other) return false;
    Goal seen = lp_mover_as_goal(other, mover);
    lp_agent_face_mover(mover->agent, &mover->controller, &seen);
    return ordered(world, mover, &def);
}

bool lope_mover_stop(lope_world *world, lope_mover handle, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover) return false;
    mover_drop_order(mover);
    lp_world_note_order(world, mover);
    return true;
}

bool lope_mover_detour(lope_world *world, lope_mover handle, lope_path *path, lope_error *error) {
    Mover *mover = check_mover(world, handle, error);
    if (!mover || !lp_check_given(path, "path", error)) return false;
    if (mover_has_order(mover)) {
        lp_agent_detour(mover->agent, &mover->controller, path);
    } else {
        lope_order_def def = lope_order_defaults();
        lp_agent_follow(mover->agent, &mover->controller, path, 0, 0, &def);
    }
    lp_world_note_order(world, mover);
    return true;
}

bool lope_mover_detour_points(lope_world *world, lope_mover handle, const lope_point *points,
                              size_t count, lope_error *error) {
    size_t first;
    const Mover *mover = lp_world_check_mover(world, handle, error);
    lope_path *path = mover ? lp_path_to_follow(&mover->controller, points, count,
                                                &(lope_order_def){0}, &first, error)
                            : NULL;
    bool good = path && lope_mover_detour(world, handle, path, error);
    lope_path_release(path);
    return good;
}
