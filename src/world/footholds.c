#include "gravity/frame.h"
#include "path/path.h"
#include "world/world.h"

#include <string.h>

/* Metres above and below a place within which its ground is looked for. */
#define LONGEST_RAY 1e6
#define NO_GROUND (-LONGEST_RAY)

/* Metres that a mover is steered along the ground before it counts as having played on. */
#define STEERED_AWAY 2.0

/* ---- Places ---- */

static lope_pose pose_of(const lope_world *world, lope_solid handle) {
    const Solid *solid = lp_store_find(&world->collision.store, handle);
    return solid ? solid->pose : (lope_pose){.rotation.w = 1};
}

/* `convert` is pose_to_local or pose_to_world. */
static Stance converted(lope_point (*convert)(lope_pose, lope_point), lope_pose pose,
                        lope_point feet, lope_frame frame) {
    lope_pose turn = {.rotation = pose.rotation};
    frame.right = convert(turn, frame.right);
    frame.up = convert(turn, frame.up);
    frame.forward = convert(turn, frame.forward);
    return (Stance){.feet = convert(pose, feet), .frame = frame};
}

static Stance place_of(const lope_world *world, const Mishap *mishap) {
    return converted(pose_to_world, pose_of(world, mishap->solid), mishap->feet, mishap->frame);
}

static lope_vec wall_of(const lope_world *world, const Mishap *mishap) {
    return pose_to_world((lope_pose){.rotation = pose_of(world, mishap->solid).rotation},
                         mishap->wall);
}

static Stance raised(Stance stance, double height) {
    stance.feet = vec_add_scaled(stance.feet, stance.frame.up, height);
    return stance;
}

/* The height of a mover's feet over a place, with the curve of a planet taken out. A mover that has
 * fallen right through a planet counts as lower. */
static double height_over(const Mover *mover, Stance place) {
    lope_vec up = place.frame.up;
    if (vec_dot(up, mover_up(mover)) > 0) up = vec_unit(vec_add(up, mover_up(mover)));
    return vec_dot(vec_sub(mover_feet(mover), place.feet), up);
}

static double step_of(const Mover *mover) {
    return lp_max(mover->controller.body.step_height, mover->controller.size.radius);
}

/* ---- Trying the body at a place ---- */

/* Begins a trial move. The walker is valid until the next trial. */
static bool begin_trial(lope_world *world, const CollisionWorld *collision, Mover *mover,
                        Walker *walker, double reach) {
    ShapeCache *cache =
        collision == &world->collision ? &mover->controller.cache : &world->footholds.cache;
    world->footholds.cache.own.region.version = 0;
    walker->body = &mover->controller.body;
    bool fed = lp_walk_begin(walker, &world->memory, collision, cache, (Travel){.spare = reach});
    world->out_of_memory |= !fed;
    return fed;
}

/* Lowers the body from `above` a place to `below` it. Returns the height at which it is borne, or
 * NO_GROUND. A body that has rolled off an edge may be deep in the floor, and then starts higher.
 */
static double try_ground(lope_world *world, const CollisionWorld *collision, Mover *mover,
                         Stance place, double above, double below) {
    do {
        Walker walker = {.stance = raised(place, above)};
        if (!begin_trial(world, collision, mover, &walker, above + below)) break;
        lp_walk_sink(&walker, above + below);
        bool embedded = walker.began_inside && vec_equal(walker.stance.feet, walker.start);
        if (walker.ground.solid.id && !embedded)
            return vec_dot(vec_sub(walker.stance.feet, place.feet), place.frame.up);
        if (!walker.began_inside) break;
        above += step_of(mover);
    } while (above < mover->controller.size.height);
    return NO_GROUND;
}

/* Moves the body. Returns the direction into a wall that it meets, or zero. */
static lope_vec try_wall(lope_world *world, const CollisionWorld *collision, Mover *mover,
                         Stance from, lope_vec step) {
    Walker walker = {.stance = from};
    if (!begin_trial(world, collision, mover, &walker, vec_length(step))) return VEC_ZERO;
    lp_walk_glide(&walker, step);
    for (size_t i = 0; i < walker.hit_count; i++) {
        lope_vec normal = walker.hits[i].normal;
        if (fabs(vec_dot(normal, from.frame.up)) < mover->controller.body.ground_cos)
            return vec_negate(normal);
    }
    return VEC_ZERO;
}

static bool has_wall(lope_world *world, Mover *mover, const Mishap *mishap) {
    lope_vec step = vec_scale(wall_of(world, mishap), mishap->reach);
    return !vec_is_zero(try_wall(world, &world->collision, mover, place_of(world, mishap), step));
}

/* The height of what a ray from the head meets, going up (1) or down (-1). The far side of a hollow
 * planet is no ground. */
static double cast_for_ground(const lope_world *world, const Mover *mover, Stance place, int way) {
    lope_point head = raised(place, mover->controller.size.height).feet;
    Ray ray = {.from = head, .direction = vec_scale(place.frame.up, way), .length = LONGEST_RAY};
    lp_collision_cast(&world->collision, mover->controller.body.collides_with, &ray);
    lope_point hit = vec_add_scaled(head, ray.direction, ray.length);
    if (!ray.solid.id ||
        vec_dot(lp_controller_up_at(&mover->controller, &world->gravity, hit), place.frame.up) <= 0)
        return NO_GROUND;
    return mover->controller.size.height + way * ray.length;
}

/* The height over a place of the ground there. If the body finds none, the floor may have come back
 * lower or higher. */
static double find_ground(lope_world *world, Mover *mover, Stance place) {
    double step = step_of(mover);
    double ground = try_ground(world, &world->collision, mover, place, step, step);
    if (ground == NO_GROUND) ground = cast_for_ground(world, mover, place, -1);
    return ground == NO_GROUND ? cast_for_ground(world, mover, place, 1) : ground;
}

static bool falls_for_ever(const lope_world *world, const Mover *mover) {
    return mover->controller.mode == MODE_FALL &&
           cast_for_ground(world, mover, mover->controller.stance, -1) == NO_GROUND;
}

/* ---- Noting mishaps ---- */

static bool is_wall(const Mishap *mishap) {
    return !vec_is_zero(mishap->wall);
}

/* Whether ground at this height over a place keeps the body from sinking there. */
static bool is_level(const Mover *mover, double ground) {
    return ground > -SAME_HEIGHT && ground <= step_of(mover);
}

static void remove_mishap(Foothold *hold, size_t index) {
    memmove(&hold->mishaps[index], &hold->mishaps[index + 1],
            (--hold->count - index) * sizeof(Mishap));
}

/* A full list drops a mishap that the mover has played on from, or else the latest. */
static void add_mishap(const Mover *mover, Mishap mishap) {
    Foothold *hold = mover->foothold;
    size_t spare = 0;
    while (spare + 1 < hold->count && !hold->mishaps[spare].played_on) spare++;
    if (hold->count == MOST_MISHAPS) remove_mishap(hold, spare);
    mishap.ahead = vec_dot(controller_own_velocity(&mover->controller),
                           mover->controller.stance.frame.forward);
    mishap.yaw_rate = mover->controller.steering.state.yaw_rate;
    mishap.progress = hold->order.course.progress;
    mishap.piece = hold->order.course.piece;
    hold->mishaps[hold->count++] = mishap;
    hold->steered = 0;
}

/* `above` is how far the mover has just fallen. */
static void note_missing_ground(lope_world *world, Mover *mover, const Missing *missing,
                                double above) {
    Foothold *hold = mover->foothold;
    Stance local = converted(pose_to_local, pose_of(world, missing->solid), mover_feet(mover),
                             mover->controller.stance.frame);
    double height = try_ground(world, &missing->collision, mover, local,
                               lp_max(above, step_of(mover)), 2 * SAME_HEIGHT);
    if (height == NO_GROUND) return;
    Mishap mishap = {
        .solid = missing->solid, .feet = raised(local, height).feet, .frame = local.frame};
    mishap.ground = find_ground(world, mover, place_of(world, &mishap));
    if (is_level(mover, mishap.ground)) return;
    for (const Mishap *known = hold->mishaps; known < hold->mishaps + hold->count; known++) {
        double apart = height_over(mover, place_of(world, known)) + height;
        bool pending = !is_wall(known) && !known->played_on && !is_level(mover, known->ground);
        if (pending && fabs(apart) <= step_of(mover)) return;
    }
    add_mishap(mover, mishap);
}

/* The body takes several ticks to pass one wall, or to sink through one floor. */
static bool is_passing(const lope_world *world, const Mover *mover, const Mishap *mishap) {
    Stance place = place_of(world, mishap);
    if (mishap->played_on) return false;
    if (is_wall(mishap))
        return vec_distance(place.feet, mover_feet(mover)) <
               mover->controller.body.radius + mover->controller.body.half_length;
    return mover->controller.mode == MODE_FALL &&
           fabs(height_over(mover, place)) < mover->controller.size.height + step_of(mover);
}

static void note_missing_wall(lope_world *world, Mover *mover, const Missing *missing) {
    const Foothold *hold = mover->foothold;
    for (size_t i = 0; i < hold->count; i++) {
        if (is_passing(world, mover, &hold->mishaps[i])) return;
    }
    lope_pose pose = pose_of(world, missing->solid);
    lope_point feet = vec_add_scaled(mover->controller.earlier.feet, mover->controller.carried,
                                     mover->controller.dt);
    Stance from = converted(pose_to_local, pose, feet, mover->controller.earlier.frame);
    lope_vec step = vec_sub(pose_to_local(pose, mover_feet(mover)), from.feet);
    if (vec_is_zero(step)) return;
    from.pitch = mover->controller.earlier.pitch;
    Mishap mishap = {missing->solid, from.feet, from.frame,
                     try_wall(world, &missing->collision, mover, from, step),
                     .reach = vec_length(step) + mover->controller.size.radius / 2};
    if (is_wall(&mishap) && !has_wall(world, mover, &mishap)) add_mishap(mover, mishap);
}

/* With no earlier version to compare with, the first may itself be half written. So a mover that
 * falls out of the world gets a mishap just past where its fall began. */
static void note_takeoff(lope_world *world, Mover *mover) {
    if (mover->foothold->count > 0 || !falls_for_ever(world, mover)) return;
    lope_point from = mover->controller.placing.from;
    lope_vec onward = vec_flatten(vec_sub(mover_feet(mover), from), mover_up(mover));
    Mishap mishap = {.frame = mover->controller.stance.frame, .played_on = true};
    mishap.feet = vec_add(from, vec_at_most(onward, mover->controller.body.radius +
                                                        mover->controller.body.half_length));
    lp_frame_carry(&mishap.frame, lp_controller_up_at(&mover->controller, &world->gravity, from));
    mishap.ground = find_ground(world, mover, place_of(world, &mishap));
    add_mishap(mover, mishap);
}

/* ---- Following movers ---- */

static bool is_usable(const lope_world *world, const Missing *missing) {
    return missing_has_triangles(missing) && lp_store_find(&world->collision.store, missing->solid);
}

static bool is_any_missing(const lope_world *world) {
    for (size_t i = 0; i < world->footholds.missing.count; i++) {
        if (is_usable(world, &world->footholds.missing.items[i])) return true;
    }
    return false;
}

static void copy_order(Foothold *hold, const Order *order) {
    lp_order_clear(&hold->order);
    hold->order = *order;
    hold->cut_short = false;
    lp_order_retain(&hold->order);
}

/* Returns NULL for a mover that is removed, is only shown, or needs no foothold. A teleport by the
 * game clears the mover's mishaps. */
static Foothold *foothold_of(lope_world *world, Mover *mover, bool needed) {
    if (!mover->handle.id || mover->presence == PRESENCE_SHOWN) return NULL;
    if (needed && !mover->foothold) {
        mover->foothold = lp_alloc(&world->allocator, 1, sizeof(Foothold));
        world->out_of_memory |= !mover->foothold;
    }
    Foothold *hold = mover->foothold;
    if (hold && hold->placings != mover->controller.placings) hold->count = 0;
    if (hold) hold->placings = mover->controller.placings;
    return hold;
}

/* Marks as played on each mishap whose level is no nearer to the goal than the mover's own level.
 * Returns whether all are so marked. */
static bool play_on(const lope_world *world, const Mover *mover, lope_point goal) {
    Foothold *hold = mover->foothold;
    double own = fabs(vec_dot(vec_sub(goal, mover_feet(mover)), mover_up(mover)));
    bool all = true;
    for (Mishap *mishap = hold->mishaps; mishap < hold->mishaps + hold->count; mishap++) {
        double its = fabs(vec_dot(vec_sub(goal, place_of(world, mishap).feet), mover_up(mover)));
        mishap->played_on |= mover->controller.mode != MODE_FALL && own < its + step_of(mover);
        all &= mishap->played_on;
    }
    return all;
}

static bool is_for_lack_of_ground(Ending ending) {
    return ending == BLOCKED_UNREACHABLE || ending == BLOCKED_GOAL_OFF_SURFACE ||
           ending == BLOCKED_START_OFF_SURFACE || ending == BLOCKED_OTHER_LEVEL ||
           ending == BLOCKED_LEDGE || ending == BLOCKED_FELL;
}

static void track_order(const lope_world *world, const Mover *mover) {
    Foothold *hold = mover->foothold;
    if (mover_has_order(mover)) {
        copy_order(hold, mover_order(mover));
    } else if (mover->ending && hold->order.kind != ORDER_NONE) {
        /* Near the middle of a hollow planet, a mover arrives at every goal. */
        hold->cut_short = mover->ending == ENDING_ARRIVED
                              ? !play_on(world, mover, hold->order.course.goal)
                              : hold->count > 0 || is_for_lack_of_ground(mover->ending);
        if (!hold->cut_short) lp_order_clear(&hold->order);
    }
}

/* Back at the level of missing ground, a mover has made up for that mishap and all the later ones.
 * A fall past a missing wall is that wall's doing, whatever came between. */
static void track_level(const lope_world *world, const Mover *mover) {
    Foothold *hold = mover->foothold;
    bool falls = mover->controller.mode == MODE_FALL;
    if (!falls && mover->controller.last_stick.push != PUSH_NONE)
        hold->steered +=
            vec_length(controller_own_velocity(&mover->controller)) * mover->controller.dt;
    if (hold->steered > STEERED_AWAY) play_on(world, mover, mover_feet(mover));
    for (size_t i = 0; i < hold->count; i++) {
        Mishap *mishap = &hold->mishaps[i];
        double height = height_over(mover, place_of(world, mishap));
        bool lower = height < -step_of(mover);
        bool on_roof = mishap->ground > mover->controller.size.height &&
                       height > mover->controller.size.height;
        if (is_wall(mishap) && falls && lower) mishap->played_on = false, hold->steered = 0;
        if (!is_wall(mishap) && controller_is_on_ground(&mover->controller) && !lower && !on_roof)
            hold->count = i;
    }
}

static bool feels_ground(const Mover *mover) {
    return controller_changes_mode_itself(&mover->controller) ||
           controller_is_on_ground(&mover->controller);
}

static void track(lope_world *world, Mover *mover) {
    double drop = height_over(mover, mover->controller.earlier);
    for (size_t i = 0; feels_ground(mover) && i < world->footholds.missing.count; i++) {
        const Missing *missing = &world->footholds.missing.items[i];
        if (!is_usable(world, missing)) continue;
        if (mover->controller.mode == MODE_FALL && drop < 0)
            note_missing_ground(world, mover, missing, -drop);
        note_missing_wall(world, mover, missing);
    }
    track_level(world, mover);
    track_order(world, mover);
}

void lp_footholds_note_order(lope_world *world, Mover *mover) {
    Foothold *hold = foothold_of(world, mover, is_any_missing(world));
    if (!hold) return;
    const Order *order = mover_order(mover);
    bool repeated =
        order->kind == hold->order.kind && vec_equal(order->course.goal, hold->order.course.goal);
    if (order_has_end(order) && !repeated) play_on(world, mover, order->course.goal);
    for (size_t i = 0; !repeated && i < hold->count; i++) {
        hold->mishaps[i].progress = order->course.progress;
        hold->mishaps[i].piece = order->course.piece;
    }
    copy_order(hold, order);
}

/* ---- Putting them back ---- */

static void resume_order(lope_world *world, Mover *mover) {
    const Order *order = &mover->foothold->order;
    if (!mover->foothold->cut_short || mover_has_order(mover) ||
        !lp_mover_need_agent(mover, &world->allocator))
        return;
    Sequence *sequence = &mover->agent->sequence;
    if (sequence->phase == SEQUENCE_STOPPED) sequence->phase = SEQUENCE_DUE;
    if (sequence_runs(sequence)) {
        lp_mover_sense(mover);
        return;
    }
    GaitName gait = order->gait;
    lope_order_def def = lope_order_defaults();
    def.gait = gait_named(mover_settings(mover), gait.text) ? gait.text : NULL;
    def.within = order->course.within;
    def.stop = order->course.stop;
    def.facing = order->facing;
    def.direct = order->direct;
    def.partial = order->partial;
    if (order->kind == ORDER_FOLLOW) {
        lp_agent_resume(mover->agent, order);
        lp_mover_sense(mover);
    } else if (order->kind == ORDER_GO_TO && order->tracked.id) {
        lope_mover_go_to_mover(world, mover->handle, order->tracked, &def, NULL);
    } else if (order->kind == ORDER_GO_TO) {
        lope_mover_go_to(world, mover->handle, order->course.goal, &def, NULL);
    }
}

static void put_back(lope_world *world, Mover *mover, Mishap mishap, double height) {
    Stance place = raised(place_of(world, &mishap), height);
    if (!lope_mover_teleport(world, mover->handle, place.feet, &place.frame.forward, NULL))
        lope_mover_teleport(world, mover->handle, place.feet, NULL, NULL); /* gravity has turned */
    mover->foothold->placings = mover->controller.placings;
    resume_order(world, mover);
    if (mover->agent)
        lp_agent_rewind(mover->agent, mishap.progress, mishap.piece); /* undoes the fall */
    /* The mover gets its old speed back. From rest it would take another line, perhaps over a real
     * edge. */
    if (!mover_has_order(mover)) mishap.ahead = mishap.yaw_rate = 0;
    mover->controller.steering.state.yaw_rate = mishap.yaw_rate;
    lope_mover_set_velocity(world, mover->handle,
                            vec_scale(mover->controller.stance.frame.forward, mishap.ahead), NULL);
}

/* mend_wall and mend_ground return whether they have put the mover back. */
static bool mend_wall(lope_world *world, Mover *mover, Mishap *mishap) {
    Stance place = place_of(world, mishap);
    bool beyond = vec_dot(vec_sub(mover_feet(mover), place.feet), wall_of(world, mishap)) > 0;
    if (!(beyond || height_over(mover, place) < -step_of(mover)) || !has_wall(world, mover, mishap))
        return false;
    mover->foothold->count = (size_t)(mishap - mover->foothold->mishaps);
    put_back(world, mover, *mishap, 0);
    return true;
}

/* Ground at another height may be a roof that was written first, so then the mishap stays on the
 * list. */
static bool mend_ground(lope_world *world, Mover *mover, Mishap *mishap) {
    Stance place = place_of(world, mishap);
    double before = mishap->ground, ground = find_ground(world, mover, place);
    double height = height_over(mover, place), tall = mover->controller.size.height;
    bool on_roof = before > tall && height > tall;
    if ((mishap->played_on && fabs(ground) > step_of(mover)) || (on_roof && ground < -tall))
        return false;
    mishap->ground = ground;
    if (ground == NO_GROUND || fabs(ground - before) <= SAME_HEIGHT ||
        !(height < ground - SAME_HEIGHT || on_roof))
        return false;
    mover->foothold->count =
        (size_t)(mishap - mover->foothold->mishaps) + (fabs(ground) > step_of(mover));
    put_back(world, mover, *mishap, ground);
    return true;
}

/* A mover that has played on is left alone, unless it would be lost. */
static void mend(lope_world *world, Mover *mover) {
    Foothold *hold = mover->foothold;
    bool lost = hold->count > 0 && falls_for_ever(world, mover);
    for (size_t i = 0; feels_ground(mover) && i < hold->count; i++) {
        Mishap *mishap = &hold->mishaps[i];
        if ((mishap->played_on && !lost) ||
            (mishap->solid.id && !lp_store_find(&world->collision.store, mishap->solid)))
            continue;
        if ((is_wall(mishap) ? mend_wall : mend_ground)(world, mover, mishap)) return;
    }
}

/* Routes go by a surface, which may have the returned ground only many seconds later. */
static void retry_order(lope_world *world, Mover *mover) {
    Foothold *hold = mover->foothold;
    const Surface *surface = lp_controller_own_surface(&mover->controller, &world->surfaces);
    hold->awaits_surface = surface && surface->facts.repairing;
    if (!hold->awaits_surface) resume_order(world, mover);
}

/* ---- For the world ---- */

void lp_footholds_track(lope_world *world) {
    if (!world->footholds.active) return;
    bool missing = is_any_missing(world);
    world->footholds.active = missing;
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        Foothold *hold = foothold_of(world, mover, missing);
        if (!hold) continue;
        if (world_ticks_mover(world, mover)) {
            if (missing || hold->count > 0 || hold->awaits_surface) track(world, mover);
            if (hold->awaits_surface) retry_order(world, mover);
        }
        world->footholds.active |= hold->count > 0 || hold->awaits_surface;
    }
}

static Missing *missing_from(lope_world *world, lope_solid solid) {
    Footholds *all = &world->footholds;
    for (size_t i = 0; i < all->missing.count; i++) {
        if (all->missing.items[i].solid.id == solid.id) return &all->missing.items[i];
    }
    Missing none = {solid, .collision.store.allocator = &world->allocator};
    if (!lp_push(&world->allocator, &all->missing, none)) return NULL;
    return &all->missing.items[all->missing.count - 1];
}

bool lp_footholds_begin_reload(lope_world *world, const lope_solid *solids, Mesh *const *meshes,
                               size_t count) {
    bool was_whole = !is_any_missing(world);
    world->footholds.active = true;
    world->footholds.returned = false;
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        if (!mover->handle.id || mover->presence == PRESENCE_SHOWN) continue;
        Foothold *hold = foothold_of(world, mover, true);
        if (!hold) return false;
        if (mover_has_order(mover)) copy_order(hold, mover_order(mover));
        if (was_whole) note_takeoff(world, mover);
    }
    for (size_t i = 0; i < count; i++) {
        Missing *missing = missing_from(world, solids[i]);
        const Mesh *old = lp_store_find(&world->collision.store, solids[i])->mesh;
        if (!missing || !lp_missing_update(missing, old, meshes[i], &world->footholds.returned,
                                           &world->allocator))
            return false;
    }
    return true;
}

void lp_footholds_note_reload(lope_world *world) {
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        if (!foothold_of(world, mover, false) || !feels_ground(mover)) continue;
        for (size_t k = 0; k < world->footholds.missing.count; k++) {
            const Missing *missing = &world->footholds.missing.items[k];
            if (is_usable(world, missing)) note_missing_ground(world, mover, missing, 0);
        }
    }
}

void lp_footholds_end_reload(lope_world *world) {
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        Foothold *hold = mover->foothold;
        if (hold) hold->placings = mover->controller.placings; /* being put on top is no teleport */
        if (!hold || !foothold_of(world, mover, false)) continue;
        mend(world, mover);
        hold->awaits_surface |= world->footholds.returned;
    }
}

void lp_footholds_recover(lope_world *world) {
    for (size_t i = 0; i < world->movers.count; i++) {
        if (foothold_of(world, world->movers.items[i], false)) mend(world, world->movers.items[i]);
    }
}

void lp_footholds_free(lope_world *world) {
    Footholds *all = &world->footholds;
    for (size_t i = 0; i < all->missing.count; i++)
        lp_store_free(&all->missing.items[i].collision.store);
    lp_free_array(&world->allocator, &all->missing);
}
