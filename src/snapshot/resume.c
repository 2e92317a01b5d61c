/* Restores a mover from the durable part alone, when the exact part cannot be used. The solver's
 * state is worked out again, as after a teleport. */
#include "gravity/frame.h"
#include "snapshot/progress.h"
#include "snapshot/save.h"

/* The decoded progress of a SavedMover. It has the snapshot's ids, or this world's if it comes from
 * a blueprint. */
typedef struct Resumed {
    SavedBody body;
    SavedOrder order;
    Excerpt input, sequence;
    lope_path *path, *detour;
} Resumed;

static bool read_resumed(Loader *loader, const SavedMover *saved, Resumed *resumed) {
    resumed->input = saved->input;
    resumed->sequence = saved->sequence;
    return lp_saved_body_read(&loader->source, saved->body, &resumed->body) &&
           lp_saved_order_read(&loader->source, saved->order, &resumed->order) &&
           source_holds(&loader->source,
                        resumed->body.mode <= MODE_CUSTOM && resumed->order.kind <= ORDER_GO_ALONG,
                        "a mode or an order is of no known kind");
}

static bool read_start(Loader *loader, const MoverBlueprint *blueprint, Resumed *start) {
    SavedMover saved;
    *start = (Resumed){.path = blueprint->path, .detour = blueprint->detour};
    return lp_saved_mover_read(&loader->source, start_of(blueprint), &saved) &&
           read_resumed(loader, &saved, start);
}

/* ---- Staging ---- */

static bool take_mode_name(Loader *loader, Excerpt text, const char **name) {
    for (size_t mode = 0; mode < MODE_CUSTOM; mode++) {
        if (text_is(text, lope_mode_at(mode))) return *name = lope_mode_at(mode), true;
    }
    return lp_keep_read_mode(loader->world, &loader->source, text, name);
}

static bool take_rules(Loader *loader, Mover *mover, const SavedBody *body) {
    mover->controller.mode = (Mode)body->mode;
    mover->controller.constraint = body->constraint;
    if (!vec_is_zero(body->constraint)) mover->controller.constraint_point = body->constraint_point;
    mover->controller.has_own_gravity = body->has_own_gravity;
    mover->controller.own_gravity = body->own_gravity;
    if (mover->controller.mode == MODE_CUSTOM &&
        !lp_keep_read_mode(loader->world, &loader->source, body->custom_mode,
                           &mover->controller.custom_mode))
        return false;
    mover->reported.mode = lp_controller_mode_name(&mover->controller);
    return !body->reported_mode.bytes ||
           take_mode_name(loader, body->reported_mode, &mover->reported.mode);
}

static void take_steering(Mover *mover, const SavedBody *body) {
    mover->controller.steering.state = (SteerState){.ahead = body->ahead,
                                                    .aside = body->aside,
                                                    .rise = body->rise,
                                                    .yaw_rate = body->yaw_rate,
                                                    .surge = body->surge,
                                                    .gait_time = body->gait_time,
                                                    .backing = body->backing,
                                                    .gait = body->gait,
                                                    .pivoting = body->pivoting,
                                                    .pivot_rate = body->pivot_rate,
                                                    .pivot_within = body->pivot_within,
                                                    .pivot_counted = body->pivoting,
                                                    .arrived = body->arrived};
    mover->reported.pivoting = body->pivoting;
    mover->controller.pivot_look = body->pivot_look;
    mover->controller.wanted_velocity = vec_add_scaled(
        lp_steering_velocity(&mover->controller.steering, &mover->controller.stance.frame),
        mover_up(mover), body->rise);
}

static bool take_body(Loader *loader, Mover *mover, const SavedBody *body) {
    lope_frame frame = {
        .right = vec_cross(body->forward, body->up), .up = body->up, .forward = body->forward};
    if (!lp_frame_is_sound(&loader->source, &frame)) return false;
    lp_mover_start(mover, loader->dt, body->feet, &frame);
    mover->controller.stance.pitch = mover->controller.earlier.pitch = body->pitch;
    mover->controller.velocity = body->velocity;
    mover->controller.carried = body->carried;
    mover->controller.drift = body->drift;
    mover->controller.ground =
        (Ground){{body->ground}, body->feet, body->ground_normal, .movable = body->ground_moves};
    mover->random = body->random;
    mover->controller.age = body->age;
    mover->pose.phase = body->stride_phase;
    mover->controller.thrown = body->thrown;
    mover->controller.wants_crouch = body->wants_crouch;
    mover->controller.crouched = body->crouched;
    mover->controller.placed = body->placed;
    mover->controller.unseen = body->unseen;
    if (body->left_ground) controller_notes(&mover->controller)->left_ground = true;
    take_steering(mover, body);
    if (body->arrived && !lp_mover_need_agent(mover, loader->source.allocator))
        return loader_starves(loader);
    if (body->arrived)
        mover->agent->last_go_to =
            (LastGoTo){body->last_goal, body->last_facing, body->age, true, 0};
    return take_rules(loader, mover, body);
}

static Course course_from(const SavedCourse *saved, lope_path *path) {
    return (Course){.goal = saved->goal,
                    .any_level = saved->any_level,
                    .within = saved->within,
                    .stop = saved->stop,
                    .path = path,
                    .progress = saved->progress,
                    .piece = saved->piece,
                    .loop = saved->loop,
                    .loop_piece = saved->loop_piece,
                    .rejoining = saved->rejoining};
}

static Crossing crossing_from(const SavedCrossing *saved) {
    if (saved->phase <= CROSSING_RUN_UP || saved->phase > CROSSING_WALK) return (Crossing){0};
    return (Crossing){(CrossingPhase)saved->phase,
                      (lope_crossing_kind)saved->kind,
                      {saved->link},
                      saved->from,
                      saved->to,
                      saved->speed,
                      .was_held = saved->was_held,
                      .was_placed = saved->was_placed};
}

static const Course no_course;

/* The order borrows the paths. */
static Order order_from(const Resumed *resumed) {
    const SavedOrder *saved = &resumed->order;
    if (saved->kind == ORDER_NONE) return (Order){0};
    return (Order){
        .kind = (OrderKind)saved->kind,
        .course = course_from(&saved->course, saved->kind == ORDER_FOLLOW ? resumed->path : NULL),
        .detour = resumed->detour ? course_from(&saved->detour, resumed->detour) : no_course,
        .crossing = crossing_from(&saved->crossing),
        .origin = saved->origin,
        .direct = saved->direct,
        .partial = saved->partial,
        .tracked = {saved->tracked},
        .facing = saved->facing,
        .turning = saved->turning,
        .station = {.phase = saved->keeps_with ? STATION_TRAVELLING : STATION_NONE,
                    .offset = saved->offset,
                    .on_trail = saved->trail},
        .points = saved->points,
        .gait_speed = saved->gait_speed,
        .gait = gait_name_of(saved->gait)};
}

static bool take_order(Loader *loader, Mover *mover, const Resumed *resumed) {
    Order order = order_from(resumed);
    if (order.kind == ORDER_NONE) return true;
    if (!lp_order_is_sound(&loader->source, &order)) return false;
    if (!lp_mover_need_agent(mover, loader->source.allocator)) return loader_starves(loader);
    if (order.station.phase && !lp_mover_need_trail(mover, loader->source.allocator))
        return loader_starves(loader);
    lp_agent_resume(mover->agent, &order);
    return true;
}

/* The set is in the order of the world's volumes, which an edit may have changed. A volume that was
 * removed in play has yet to raise its `exit`, and goes last. */
static bool take_volumes(Loader *loader, Mover *mover, Excerpt ids, bool are_saved) {
    const Roster *volumes = &loader->rosters[LOPE_OBJECT_VOLUME];
    const lope_allocator *allocator = loader->source.allocator;
    LP_ARRAY(Keyed) ranked = {0};
    Source source = source_within(&loader->source, ids);
    bool fed = true;
    while (fed && bytes_left(&source.reader) > 0 && !source.reader.ran_out) {
        uint64_t id = read_varint(&source.reader);
        if (are_saved) id = restored_id(loader, LOPE_OBJECT_VOLUME, id);
        const Listed *listed = listed_as(loader, LOPE_OBJECT_VOLUME, id);
        fed = lp_push(allocator, &ranked,
                      (Keyed){listed ? (uint64_t)(listed - volumes->items.items) : UINT64_MAX, id});
    }
    lp_sort(ranked.items, ranked.count);
    fed = fed && (ranked.count == 0 ||
                  lp_visits_reserve(&mover->controller.visits, ranked.count, allocator));
    for (size_t i = 0; fed && i < ranked.count; i++) {
        VolumeSet *reported = &mover->controller.visits->reported;
        reported->items[reported->count++].id = ranked.items[i].value;
    }
    lp_free_array(allocator, &ranked);
    return fed ? source_holds(&source, true, "") : loader_starves(loader);
}

static bool stage(Loader *loader, StagedMover *staged, const Resumed *resumed, bool is_saved) {
    Mover *mover = staged->state;
    staged->from_progress = true;
    return take_body(loader, mover, &resumed->body) && take_order(loader, mover, resumed) &&
           lp_sequence_read(loader, mover, resumed->sequence, is_saved) &&
           take_volumes(loader, mover, resumed->body.volumes, is_saved) &&
           (!resumed->input.bytes || (lp_input_read(loader, resumed->input, mover, false) &&
                                      lp_input_read(loader, resumed->input, mover, true)));
}

bool lp_progress_start(Loader *loader, StagedMover *staged, const MoverBlueprint *blueprint) {
    Resumed start;
    return read_start(loader, blueprint, &start) && stage(loader, staged, &start, false);
}

/* ---- The scene's edits ---- */

/* The MOVER_CHANGED flags of the values that the patch has edited and play has not changed. */
static uint64_t outdated_parts(const Mover *mover, const SavedMover *saved, const Listed *listed) {
    const Blueprint *blueprint = listed ? listed->blueprint : NULL;
    if (!blueprint || !blueprint->at_start) return 0;
    uint64_t parts = lp_progress_changes(mover, blueprint->mover) & ~(uint64_t)MOVER_CHANGED_PLACE;
    if (listed->edits & EDIT_MOVED) parts |= MOVER_CHANGED_PLACE;
    if (saved->changed & MOVER_CHANGED_PLACE) parts &= ~(uint64_t)MOVER_CHANGED_FACING;
    return parts & ~saved->changed;
}

bool lp_progress_is_outdated(const Mover *state, const SavedMover *saved, const Listed *listed) {
    return outdated_parts(state, saved, listed) != 0;
}

/* A mover that play has turned keeps its heading, carried over to the up at its new place. */
static void follow_place(Mover *mover, const SavedBody *start, uint64_t parts, uint64_t changed) {
    lope_frame frame = mover->controller.stance.frame;
    bool moves = parts & MOVER_CHANGED_PLACE;
    if (moves) lp_frame_carry(&frame, start->up);
    if (!(changed & MOVER_CHANGED_FACING))
        lope_frame_init(&frame, &frame.up, &start->forward, NULL);
    if (moves) {
        lp_mover_place(mover, start->feet, &frame);
    } else {
        mover->controller.stance.frame = mover->controller.earlier.frame = frame;
    }
}

/* Gives the mover the order that the scene now starts it with. `restarts` is for a mover that has
 * been put at its new start. */
static bool follow_order(Loader *loader, Mover *mover, Resumed start, bool restarts) {
    const Order *old = mover_order(mover);
    if (start.order.kind == ORDER_FOLLOW && !restarts) {
        if (followed_path(old) && old->course.progress > 0) {
            lp_course_keep_place(&start.order.course, start.path, &old->course);
        } else if (vec_distance(mover_feet(mover), start.body.feet) > mover_tuned(mover)->radius) {
            start.order.course.rejoining = true;
        }
    }
    mover_drop_order(mover);
    return take_order(loader, mover, &start) &&
           lp_sequence_read(loader, mover, start.sequence, false);
}

static bool follow_rules(Loader *loader, Mover *mover, const SavedBody *start) {
    const char *reported = mover->reported.mode;
    if (!take_rules(loader, mover, start)) return false;
    mover->reported.mode = reported;
    mover->controller.constraint_point = mover_feet(mover);
    lp_controller_set_mode(&mover->controller, controller_changes_mode_itself(&mover->controller)
                                                   ? MODE_FALL
                                                   : mover->controller.mode);
    mover->controller.placed = true;
    return true;
}

/* edits.c has already reported a start that was moved. */
static bool follow_scene(Loader *loader, StagedMover *staged, const SavedMover *saved,
                         const Listed *listed) {
    Mover *mover = staged->state;
    uint64_t parts = outdated_parts(mover, saved, listed);
    Resumed start;
    if (!parts) return true;
    if (!read_start(loader, listed->blueprint->mover, &start)) return false;
    if (parts & (MOVER_CHANGED_PLACE | MOVER_CHANGED_FACING))
        follow_place(mover, &start.body, parts, saved->changed);
    if (parts & MOVER_CHANGED_PLACE) staged->ground = (lope_solid){0};
    bool only_turned =
        (parts & (MOVER_CHANGED_PLACE | MOVER_CHANGED_FACING)) == MOVER_CHANGED_FACING;
    return (!only_turned || lp_mover_differs(loader, staged, "the scene turns it another way")) &&
           (!(parts & MOVER_CHANGED_ORDER) ||
            (follow_order(loader, mover, start, parts & MOVER_CHANGED_PLACE) &&
             lp_mover_differs(loader, staged, "the scene's order for it has changed"))) &&
           (!(parts & MOVER_CHANGED_RULES) ||
            (follow_rules(loader, mover, &start.body) &&
             lp_mover_differs(loader, staged,
                              "the scene gives it another mode, constraint or gravity")));
}

bool lp_progress_read(Loader *loader, StagedMover *staged, const SavedMover *saved,
                      const Listed *listed) {
    Resumed resumed;
    if (!read_resumed(loader, saved, &resumed) ||
        !lp_shared_path(loader, saved->path, &resumed.path) ||
        !lp_shared_path(loader, saved->detour, &resumed.detour))
        return false;
    if (!is_mover((lope_solid){resumed.body.ground}))
        resumed.body.ground = restored_id(loader, LOPE_OBJECT_SOLID, resumed.body.ground);
    resumed.order.tracked = restored_id(loader, LOPE_OBJECT_MOVER, resumed.order.tracked);
    resumed.order.crossing.link =
        restored_id(loader, LOPE_OBJECT_LINK, resumed.order.crossing.link);
    return stage(loader, staged, &resumed, true) && follow_scene(loader, staged, saved, listed);
}

/* ---- In the restored world ---- */

void lp_progress_settle(lope_world *world, Mover *mover) {
    const Settings *settings = mover_tuned(mover);
    double height = mover->controller.crouched ? lp_min(settings->crouch_height, settings->height)
                                               : settings->height;
    lope_point feet = mover_feet(mover);
    mover->controller.size = (Size){settings->radius, height, settings->length};
    mover->controller.body = lp_body(settings, mover->controller.size);
    lp_controller_feel_gravity(&mover->controller, &world->gravity);
    /* If this runs out of memory, the mover's next tick finds its volumes. */
    lp_medium_find(&mover->controller.medium, &mover->controller.visits, &world->allocator,
                   &world->volumes, feet, feet, vec_scale(mover_up(mover), height));
    lp_world_await_route(world, mover);
    lp_mover_find_goal_up(mover, &world->gravity);
    lp_mover_configure(mover);
}
