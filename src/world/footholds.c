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

/* Of a mover's feet over a place, with the curve of a planet taken out. One that has fallen right
 * through a planet counts as lower. */
static double height_over(const Mover *mover, Stance place) {
    lope_vec up = place.frame.up;
    if (vec_dot(up, mover_up(mover)) > 0) up = vec_unit(vec_add(up, mover_up(mover)));
    return vec_dot(vec_sub(mover->stance.feet, place.feet), up);
}

static double step_of(const Mover *mover) {
    return lp_max(mover->body.step_height, mover->size.radius);
}

/* ---- Trying the body at a place ---- */

/* The walker is good until the next trial. */
static bool begin_trial(lope_world *world, const CollisionWorld *collision, Mover *mover,
                        Walker *walker, double reach) {
    ShapeCache *cache = collision == &world->collision ? &mover->cache : &world->footholds.cache;
    world->footholds.cache.own.region.version = 0;
    walker->body = &mover->body;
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
    } while (above < mover->size.height);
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
        if (fabs(vec_dot(normal, from.frame.up)) < mover->body.ground_cos)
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
    lope_point head = raised(place, mover->size.height).feet;
    Ray ray = {.from = head, .direction = vec_scale(place.frame.up, way), .length = LONGEST_RAY};
    lp_collision_cast(&world->collision, &ray);
    lope_point hit = vec_add_scaled(head, ray.direction, ray.length);
    if (!ray.solid.id || vec_dot(lp_mover_up_at(mover, &world->gravity, hit), place.frame.up) <= 0)
        return NO_GROUND;
    return mover->size.height + way * ray.length;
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
    return mover->mode == MODE_FALL &&
           cast_for_ground(world, mover, mover->stance, -1) == NO_GROUND;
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

/* A full list loses one that the mover has played on from, or else its latest. */
static void add_mishap(const Mover *mover, Mishap mishap) {
    Foothold *hold = mover->parts.foothold;
    size_t spare = 0;
    while (spare + 1 < hold->count && !hold->mishaps[spare].played_on) spare++;
    if (hold->count == MOST_MISHAPS) remove_mishap(hold, spare);
    mishap.ahead = vec_dot(mover_own_velocity(mover), mover->stance.frame.forward);
    mishap.yaw_rate = mover->steering.state.yaw_rate;
    mishap.progress = hold->order.course.progress;
    mishap.piece = hold->order.course.piece;
    hold->mishaps[hold->count++] = mishap;
    hold->steered = 0;
}

/* `above` is how far over its feet it has just been. */
static void note_missing_ground(lope_world *world, Mover *mover, const Missing *missing,
                                double above) {
    Foothold *hold = mover->parts.foothold;
    Stance local = converted(pose_to_local, pose_of(world, missing->solid), mover->stance.feet,
                             mover->stance.frame);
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
        return vec_distance(place.feet, mover->stance.feet) <
               mover->body.radius + mover->body.half_length;
    return mover->mode == MODE_FALL &&
           fabs(height_over(mover, place)) < mover->size.height + step_of(mover);
}

static void note_missing_wall(lope_world *world, Mover *mover, const Missing *missing) {
    const Foothold *hold = mover->parts.foothold;
    for (size_t i = 0; i < hold->count; i++) {
        if (is_passing(world, mover, &hold->mishaps[i])) return;
    }
    lope_pose pose = pose_of(world, missing->solid);
    lope_point feet = vec_add_scaled(mover->earlier.feet, mover->carried, mover->dt);
    Stance from = converted(pose_to_local, pose, feet, mover->earlier.frame);
    lope_vec step = vec_sub(pose_to_local(pose, mover->stance.feet), from.feet);
    if (vec_is_zero(step)) return;
    from.pitch = mover->earlier.pitch;
    Mishap mishap = {missing->solid, from.feet, from.frame,
                     try_wall(world, &missing->collision, mover, from, step),
                     .reach = vec_length(step) + mover->size.radius / 2};
    if (is_wall(&mishap) && !has_wall(world, mover, &mishap)) add_mishap(mover, mishap);
}

/* With no earlier version to compare with, the first may itself be half written. So a mover that
 * falls out of the world gets a mishap just past where its fall began. */
static void note_takeoff(lope_world *world, Mover *mover) {
    if (mover->parts.foothold->count > 0 || !falls_for_ever(world, mover)) return;
    lope_point from = mover->placing.from;
    lope_vec onward = vec_flatten(vec_sub(mover->stance.feet, from), mover_up(mover));
    Mishap mishap = {.frame = mover->stance.frame, .played_on = true};
    mishap.feet = vec_add(from, vec_at_most(onward, mover->body.radius + mover->body.half_length));
    lp_frame_carry(&mishap.frame, lp_mover_up_at(mover, &world->gravity, from));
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

/* NULL for a mover that is removed or only shown, or needs none. One that the game has teleported
 * has no way back. */
static Foothold *foothold_of(lope_world *world, Mover *mover, bool needed) {
    if (!mover->handle.id || mover->presence == PRESENCE_SHOWN) return NULL;
    if (needed && !mover->parts.foothold) {
        mover->parts.foothold = lp_alloc(&world->allocator, 1, sizeof(Foothold));
        world->out_of_memory |= !mover->parts.foothold;
    }
    Foothold *hold = mover->parts.foothold;
    if (hold && hold->placings != mover->placings) hold->count = 0;
    if (hold) hold->placings = mover->placings;
    return hold;
}

/* The mover plays on from each mishap whose level is no nearer to a goal than its own is. Returns
 * whether that is all of them. */
static bool play_on(const lope_world *world, const Mover *mover, lope_point goal) {
    Foothold *hold = mover->parts.foothold;
    double own = fabs(vec_dot(vec_sub(goal, mover->stance.feet), mover_up(mover)));
    bool all = true;
    for (Mishap *mishap = hold->mishaps; mishap < hold->mishaps + hold->count; mishap++) {
        double its = fabs(vec_dot(vec_sub(goal, place_of(world, mishap).feet), mover_up(mover)));
        mishap->played_on |= mover->mode != MODE_FALL && own < its + step_of(mover);
        all &= mishap->played_on;
    }
    return all;
}

static bool is_for_lack_of_ground(const char *blocked) {
    static const char *const reasons[] = {"unreachable", "goal_off_surface", "start_off_surface",
                                          "other_level", "ledge"};
    for (size_t i = 0; blocked && i < LP_COUNT(reasons); i++) {
        if (strcmp(blocked, reasons[i]) == 0) return true;
    }
    return false;
}

static void track_order(const lope_world *world, const Mover *mover) {
    Foothold *hold = mover->parts.foothold;
    Outcome outcome = mover->pending.outcome;
    bool ended = outcome.arrived || outcome.blocked;
    if (mover_has_order(mover)) {
        copy_order(hold, mover_order(mover));
    } else if (ended && hold->order.kind != ORDER_NONE) {
        /* Near the middle of a hollow planet, a mover arrives at every goal. */
        hold->cut_short = outcome.arrived
                              ? !play_on(world, mover, hold->order.course.goal)
                              : hold->count > 0 || is_for_lack_of_ground(outcome.blocked);
        if (!hold->cut_short) lp_order_clear(&hold->order);
    }
}

/* Back at the level of missing ground, a mover has made up for that mishap and all the later ones.
 * A fall past a missing wall is that wall's doing, whatever came between. */
static void track_level(const lope_world *world, const Mover *mover) {
    Foothold *hold = mover->parts.foothold;
    bool falls = mover->mode == MODE_FALL;
    if (!falls && mover->last_stick.push != PUSH_NONE)
        hold->steered += vec_length(mover_own_velocity(mover)) * mover->dt;
    if (hold->steered > STEERED_AWAY) play_on(world, mover, mover->stance.feet);
    for (size_t i = 0; i < hold->count; i++) {
        Mishap *mishap = &hold->mishaps[i];
        double height = height_over(mover, place_of(world, mishap));
        bool lower = height < -step_of(mover);
        bool on_roof = mishap->ground > mover->size.height && height > mover->size.height;
        if (is_wall(mishap) && falls && lower) mishap->played_on = false, hold->steered = 0;
        if (!is_wall(mishap) && mover_is_on_ground(mover) && !lower && !on_roof) hold->count = i;
    }
}

static bool feels_ground(const Mover *mover) {
    return mover_changes_mode_itself(mover) || mover_is_on_ground(mover);
}

static void track(lope_world *world, Mover *mover) {
    double drop = height_over(mover, mover->earlier);
    for (size_t i = 0; feels_ground(mover) && i < world->footholds.missing.count; i++) {
        const Missing *missing = &world->footholds.missing.items[i];
        if (!is_usable(world, missing)) continue;
        if (mover->mode == MODE_FALL && drop < 0) note_missing_ground(world, mover, missing, -drop);
        note_missing_wall(world, mover, missing);
    }
    track_level(world, mover);
    track_order(world, mover);
}

void lp_footholds_note_order(lope_world *world, Mover *mover) {
    Foothold *hold = foothold_of(world, mover, is_any_missing(world));
    if (!hold) return;
    const Order *order = mover_order(mover);
    bool travels = order->kind == ORDER_GO_TO || order->kind == ORDER_FOLLOW;
    bool repeated =
        order->kind == hold->order.kind && vec_equal(order->course.goal, hold->order.course.goal);
    if (travels && !repeated) play_on(world, mover, order->course.goal);
    for (size_t i = 0; !repeated && i < hold->count; i++) {
        hold->mishaps[i].progress = order->course.progress;
        hold->mishaps[i].piece = order->course.piece;
    }
    copy_order(hold, order);
}

/* ---- Putting them back ---- */

static void resume_order(lope_world *world, Mover *mover) {
    const Order *order = &mover->parts.foothold->order;
    if (!mover->parts.foothold->cut_short || mover_has_order(mover) ||
        !lp_parts_need_errand(&mover->parts, &world->allocator))
        return;
    lope_order_def def = lope_order_defaults();
    def.within = order->course.within;
    def.stop = order->course.stop;
    def.facing = order->facing;
    def.direct = order->direct;
    if (order->kind == ORDER_FOLLOW) {
        *own_order(mover) = *order;
        own_order(mover)->stall = (Stall){0};
        lp_order_retain(own_order(mover));
        lp_mover_sense(mover);
    } else if (order->tracked.id) {
        lope_mover_go_to_mover(world, mover->handle, order->tracked, &def, NULL);
    } else if (order->kind == ORDER_GO_TO) {
        lope_mover_go_to(world, mover->handle, order->course.goal, &def, NULL);
    }
}

static void put_back(lope_world *world, Mover *mover, Mishap mishap, double height) {
    Stance place = raised(place_of(world, &mishap), height);
    if (!lope_mover_teleport(world, mover->handle, place.feet, &place.frame.forward, NULL))
        lope_mover_teleport(world, mover->handle, place.feet, NULL, NULL); /* gravity has turned */
    mover->parts.foothold->placings = mover->placings;
    resume_order(world, mover);
    const Order *order = mover_order(mover);
    if (order->kind == ORDER_FOLLOW && mishap.piece < order->course.path->count) {
        own_order(mover)->course.progress = mishap.progress; /* it went on as it fell */
        own_order(mover)->course.piece = mishap.piece;
    }
    /* From rest it would take another line, perhaps over a real edge. */
    if (!mover_has_order(mover)) mishap.ahead = mishap.yaw_rate = 0;
    mover->steering.state.yaw_rate = mishap.yaw_rate;
    lope_mover_set_velocity(world, mover->handle,
                            vec_scale(mover->stance.frame.forward, mishap.ahead), NULL);
}

/* Each of these two returns whether it has put the mover back. */
static bool mend_wall(lope_world *world, Mover *mover, Mishap *mishap) {
    Stance place = place_of(world, mishap);
    bool beyond = vec_dot(vec_sub(mover->stance.feet, place.feet), wall_of(world, mishap)) > 0;
    if (!(beyond || height_over(mover, place) < -step_of(mover)) || !has_wall(world, mover, mishap))
        return false;
    mover->parts.foothold->count = (size_t)(mishap - mover->parts.foothold->mishaps);
    put_back(world, mover, *mishap, 0);
    return true;
}

/* Ground at another height may be a roof that was written first, so then the mishap stays on the
 * list. */
static bool mend_ground(lope_world *world, Mover *mover, Mishap *mishap) {
    Stance place = place_of(world, mishap);
    double before = mishap->ground, ground = find_ground(world, mover, place);
    double height = height_over(mover, place), tall = mover->size.height;
    bool on_roof = before > tall && height > tall;
    if ((mishap->played_on && fabs(ground) > step_of(mover)) || (on_roof && ground < -tall))
        return false;
    mishap->ground = ground;
    if (ground == NO_GROUND || fabs(ground - before) <= SAME_HEIGHT ||
        !(height < ground - SAME_HEIGHT || on_roof))
        return false;
    mover->parts.foothold->count =
        (size_t)(mishap - mover->parts.foothold->mishaps) + (fabs(ground) > step_of(mover));
    put_back(world, mover, *mishap, ground);
    return true;
}

/* A mover that has played on is left alone, unless it would be lost. */
static void mend(lope_world *world, Mover *mover) {
    Foothold *hold = mover->parts.foothold;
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
    Foothold *hold = mover->parts.foothold;
    const Surface *surface =
        lp_mover_own_surface(mover, &(Surroundings){.surfaces = &world->surfaces});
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
        Foothold *hold = mover->parts.foothold;
        if (hold) hold->placings = mover->placings; /* being put on top is no teleport */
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
