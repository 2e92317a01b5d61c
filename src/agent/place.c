/* Where a follower's station is, and whether there is room for it there. */
#include "agent/clear_way.h"
#include "agent/fold.h"
#include "agent/station.h"

#define LEAST_GAP 0.15 /* m between the two bodies */

/* Seconds over which the leader's turn is smoothed, since a stick's turns come in jerks. */
#define TURN_SMOOTHING 0.06

/* Likewise for the steps of a leader that the game places, perhaps not in every tick. */
#define PLACING_SMOOTHING 0.2

/* Seconds: between looks for walls, that a look reaches ahead, and that the way must have been
 * clear before the body leaves the file. */
#define LOOK_PAUSE 0.1
#define LOOK_AHEAD 1.0
#define FILE_TIME 0.35

/* Metres: within which a station may be in sight, and a body is on the trail; and that a body on
 * the trail looks along it. */
#define SIGHT 12.0
#define NEAR_TRAIL 1.5
#define TRAIL_SIGHT 1.0

/* A body that drops into file keeps this share of its leader's speed if it has room, and is in file
 * this many metres before its nose would meet the wall. */
#define EASING 0.5
#define WALL_GAP 0.3

/* Metres below a station at which the ground beyond an edge is looked for. */
#define UNDER_EDGE 0.05

static lope_vec flow_of(const Controller *controller) {
    return vec_add(controller->carried, controller->drift);
}

/* The axis that the follower's distances are measured across; zero for one that flies or swims. */
static lope_vec level_of(const Couple *couple) {
    return controller_floats(couple->follower) ? VEC_ZERO : couple->own.up;
}

static double gap_at(const Couple *couple, lope_vec offset) {
    Member there = couple->own;
    there.feet =
        vec_add(couple->its.feet, lope_frame_to_world(&couple->leader->stance.frame, offset));
    there.forward = couple->its.forward;
    there.up = couple->its.up;
    return couple->collide && lp_may_meet(&there, &couple->its) ? lp_pair(&there, &couple->its).gap
                                                                : INFINITY;
}

/* An offset that would put one body inside the other is lengthened. */
static lope_vec offset_of(const Station *station, const Couple *couple) {
    lope_vec offset = station->offset;
    if (vec_is_zero(offset)) return (lope_vec){0, 0, file_distance(couple)};
    if (gap_at(couple, offset) >= LEAST_GAP) return offset;
    lope_vec out = offset.x == 0 && offset.z == 0 ? (lope_vec){0, 0, 1}
                                                  : vec_unit((lope_vec){offset.x, 0, offset.z});
    double length = couple->own.half_length + couple->its.half_length;
    double width = couple->own.radius + couple->its.radius + LEAST_GAP;
    double across = fabs(out.x), along = fabs(out.z);
    double distance =
        across * length >= along * width
            ? width / across
            : along * length + sqrt(width * width - across * across * length * length);
    return (lope_vec){out.x * distance, offset.y, out.z * distance};
}

/* ---- Ground that bends ---- */

/* A vector at a place that has this `up`, as the follower would have it. */
static lope_vec to_follower(const Couple *couple, lope_vec v, lope_vec up) {
    return controller_floats(couple->follower) ? v : fold_carry(v, up, couple->own.up);
}

/* The way over the ground between two places, as the follower would have it. */
static lope_vec way_between(const Couple *couple, lope_point from, lope_vec from_up, lope_point to,
                            lope_vec to_up) {
    lope_vec way = vec_sub(to, from);
    if (controller_floats(couple->follower)) return way;
    return to_follower(couple, fold_level(way, to_up, from_up), from_up);
}

static lope_vec way_to(const Couple *couple, lope_point point, lope_vec up) {
    return way_between(couple, couple->own.feet, couple->own.up, point, up);
}

static lope_vec up_at(const Couple *couple, const Surroundings *around, lope_point point) {
    return lp_controller_up_at(couple->follower, around->gravity, point);
}

/* Heights are kept, so that a leader on a bridge is still overhead. */
Couple lp_couple_unfolded(const Couple *couple) {
    Couple flat = *couple;
    if (controller_floats(couple->follower) || vec_equal(couple->own.up, couple->its.up))
        return flat;
    lope_vec between = vec_unit(vec_add(couple->own.up, couple->its.up));
    double rise = vec_dot(vec_sub(couple->its.feet, couple->own.feet), between) *
                  lp_max(0, vec_dot(couple->own.up, couple->its.up));
    flat.its.feet = vec_add(couple->own.feet, way_to(couple, couple->its.feet, couple->its.up));
    flat.its.feet = vec_add_scaled(flat.its.feet, couple->own.up, rise);
    flat.its.forward = to_follower(couple, couple->its.forward, couple->its.up);
    flat.its.up = couple->own.up;
    return flat;
}

/* A station in the leader's plane sticks out over ground that bends away, by at most
 * arm * sin(bend). It is folded down onto that ground. */
static void fold_onto_ground(StationPlace *place, const Couple *couple, const Surroundings *around,
                             lope_vec arm) {
    lope_vec from = place->up = couple->its.up;
    if (controller_floats(couple->follower) || !gravity_varies(around->gravity)) return;
    lope_point under = vec_add_scaled(place->point, from, -UNDER_EDGE);
    lope_vec up = lp_up_at_point(couple->follower, around, under, from);
    double most = vec_dot(vec_flatten(arm, from), up);
    if (most < VEC_TINY) return;
    Ray ray = {.from = under, .direction = vec_negate(up), .length = most + UNDER_EDGE};
    lp_collision_cast(around->collision, couple->follower->body.collides_with, &ray);
    if (!ray.solid.id) return;
    lope_point ground = vec_add_scaled(under, up, -ray.length);
    place->point = vec_add(ground, fold_level(vec_sub(place->point, ground), from, up));
    place->up = up;
}

/* ---- The trail ---- */

/* It starts straight behind the leader; or toward the follower, if there is a wall behind. */
static void lay_trail(Station *station, Trail *trail, const Couple *couple,
                      const Surroundings *around, double behind) {
    lope_vec back = vec_negate(couple->its.forward);
    lope_vec toward = vec_flatten(vec_sub(couple->own.feet, couple->its.feet), couple->its.up);
    ClearWay way = lp_clear_way(couple->follower, around, couple->its.feet,
                                to_follower(couple, vec_scale(back, behind), couple->its.up));
    if (way.length < behind && vec_length(toward) > VEC_TINY) back = vec_unit(toward);
    lp_trail_lay(trail, couple->its.feet, back);
    station->begun = true;
    station->placings = couple->leader->placings;
    station->look_at = station->yaw_rate = 0;
    station->seen_velocity = VEC_ZERO;
}

/* The trail lies on the follower's ground, so it rides a platform when the follower does. */
static void update_trail(Station *station, Trail *trail, const Couple *couple, double dt) {
    const Controller *follower = couple->follower;
    if (!vec_is_zero(follower->carried) || follower->carried_turn != 0)
        lp_trail_carry(trail, follower->earlier.feet, couple->own.up, follower->carried_turn * dt,
                       vec_scale(follower->carried, dt));
    lope_vec unexpected =
        vec_add_scaled(vec_sub(couple->its.feet, trail->head), station->seen_velocity, -dt);
    station->seen_velocity =
        vec_add_scaled(station->seen_velocity, unexpected, 1 / (PLACING_SMOOTHING + dt));
    /* Round an edge, the way that a leader has just come lies along its up. */
    bool clings = controller_settings(couple->leader)->cling && !couple->its.falling;
    lope_vec up = clings || controller_floats(couple->leader) ? VEC_ZERO : couple->its.up;
    station->behind +=
        lp_trail_extend(trail, couple->its.feet, up, couple->leader->steering.facts.speed < 0);
}

/* Toward the leader, over a spacing to either side. */
static lope_vec trail_chord(const Trail *trail, double behind) {
    return vec_sub(lp_trail_at(trail, behind - trail->spacing),
                   lp_trail_at(trail, behind + trail->spacing));
}

static lope_point beside_trail(const Trail *trail, double behind, lope_vec offset, lope_vec up) {
    lope_point point = vec_add_scaled(lp_trail_at(trail, behind), up, offset.y);
    if (offset.x == 0) return point;
    return vec_add_scaled(point, vec_unit(vec_cross(trail_chord(trail, behind), up)), offset.x);
}

/* The direction of a lane beside the trail, scaled by how much longer than the trail it is. */
static lope_vec lane_at(const Trail *trail, double behind, lope_vec offset, lope_vec up) {
    lope_vec chord = vec_sub(beside_trail(trail, behind - trail->spacing, offset, up),
                             beside_trail(trail, behind + trail->spacing, offset, up));
    return vec_scale(chord, 1 / lp_max(vec_length(trail_chord(trail, behind)), trail->spacing));
}

/* Slides the body's place along the trail, so that a trail that crosses itself is no short cut.
 * Returns the way from the body to its lane. */
static lope_vec find_on_trail(Station *station, const Trail *trail, const Couple *couple,
                              lope_vec offset) {
    lope_vec way = VEC_ZERO;
    for (int i = 0; i < 3; i++) {
        way =
            vec_sub(beside_trail(trail, station->behind, offset, couple->own.up), couple->own.feet);
        way = vec_flatten(way, level_of(couple));
        if (i == 2) break;
        station->behind =
            i == 0 && vec_length(way) > 2 * NEAR_TRAIL
                ? lp_trail_nearest(trail, couple->own.feet)
                : station->behind + vec_dot(way, vec_unit(trail_chord(trail, station->behind)));
        station->behind = lp_clamp(station->behind, 0, trail_length(trail));
    }
    return way;
}

/* ---- The two kinds of place ---- */

static void place_on_trail(StationPlace *place, Station *station, const Trail *trail,
                           const Couple *couple, const Surroundings *around, lope_vec offset) {
    lope_vec up = couple->own.up, to_lane = find_on_trail(station, trail, couple, offset);
    lope_vec drift = couple->follower->drift, moving = vec_add(place->leader_velocity, drift);
    double speed = vec_length(controller_floats(couple->leader) ? moving : vec_flatten(moving, up));
    if (couple->leader->steering.facts.speed < 0 &&
        vec_dot(moving, to_follower(couple, trail_chord(trail, 0), couple->its.up)) < 0)
        speed = -speed;
    place->up = up_at(couple, around, lp_trail_at(trail, offset.z));
    place->point = place->next = beside_trail(trail, offset.z, offset, place->up);
    place->way = way_to(couple, place->point, place->up);
    bool is_on = vec_length(to_lane) < NEAR_TRAIL && station->behind > 0;
    lope_vec lane =
        is_on ? lane_at(trail, station->behind, offset, up)
              : to_follower(couple, lane_at(trail, offset.z, offset, place->up), place->up);
    if (!controller_floats(couple->leader))
        lane = vec_scale(vec_unit(vec_flatten(lane, up)), vec_length(lane));
    place->pace = vec_sub(vec_scale(lane, speed), drift);
    if (!is_on) return;
    place->way = vec_add_scaled(to_lane, vec_unit(lane), station->behind - offset.z);
    place->next = beside_trail(trail, lp_max(offset.z, station->behind - TRAIL_SIGHT), offset, up);
}

/* The leader's turn swings the station, but a pivot would whip it round faster than is worth
 * following. */
static void place_in_frame(StationPlace *place, const Station *station, const Trail *trail,
                           const Couple *couple, const Surroundings *around, lope_vec offset) {
    lope_vec arm = lope_frame_to_world(&couple->leader->stance.frame, offset);
    lope_vec round = vec_scale(vec_cross(couple->its.up, arm), LP_RADIANS);
    double speed = lp_max(vec_length(controller_own_velocity(couple->leader)),
                          vec_length(place->leader_velocity));
    StationSwing swing = {.velocity = vec_at_most(vec_scale(round, station->yaw_rate), 2 * speed)};
    lp_station_swing(couple, trail, offset,
                     vec_flatten(controller_own_velocity(couple->leader), couple->its.up), &swing);
    swing.velocity = vec_add_scaled(swing.velocity, round,
                                    couple->leader->carried_turn - couple->follower->carried_turn);
    place->point = vec_add(couple->its.feet, arm);
    fold_onto_ground(place, couple, around, arm);
    place->next = place->point;
    place->way = vec_add(way_to(couple, place->point, place->up),
                         to_follower(couple, swing.shift, couple->its.up));
    place->pace =
        vec_add(place->leader_velocity, to_follower(couple, swing.velocity, couple->its.up));
}

static lope_vec leader_velocity(const Station *station, const Couple *couple) {
    if (couple->leader->mode == MODE_EXTERNAL && vec_is_zero(couple->leader->velocity))
        return vec_flatten(to_follower(couple, station->seen_velocity, couple->its.up),
                           level_of(couple));
    lope_vec apart = vec_sub(couple->its.feet, couple->own.feet);
    lope_vec flow = vec_add_scaled(flow_of(couple->follower), vec_cross(couple->own.up, apart),
                                   couple->follower->carried_turn * LP_RADIANS);
    bool share_a_deck = couple->leader->ground.movable &&
                        couple->leader->ground.solid.id == couple->follower->ground.solid.id;
    lope_vec velocity = share_a_deck
                            ? vec_sub(vec_sub(couple->leader->velocity, couple->leader->carried),
                                      couple->follower->drift)
                            : vec_sub(couple->leader->velocity, flow);
    return vec_flatten(to_follower(couple, velocity, couple->its.up), level_of(couple));
}

static StationPlace place_at(Station *station, const Trail *trail, const Couple *couple,
                             const Surroundings *around, lope_vec offset, bool on_trail) {
    StationPlace place = {.leader_velocity = leader_velocity(station, couple),
                          .margin = lp_min(FILE_GAP, gap_at(couple, offset)) / 2};
    if (on_trail && offset.z > 0) {
        place_on_trail(&place, station, trail, couple, around, offset);
    } else {
        place_in_frame(&place, station, trail, couple, around, offset);
    }
    place.pace = vec_flatten(place.pace, level_of(couple));
    return place;
}

/* ---- Walls ---- */

/* A station has room if the leader could step across to it, and it can go on as far as the leader
 * can. So a wall that both are walking at is no reason to fall in, unless a long body goes ahead:
 * that would be caught there, and must get aside while it has room to steer. */
static bool has_room(const Couple *couple, const Surroundings *around, const StationPlace *place,
                     lope_point abreast) {
    const Controller *body = couple->follower;
    lope_point from = vec_add_scaled(
        abreast, couple->own.up,
        controller_floats(body) ? vec_dot(vec_sub(place->point, abreast), couple->own.up) : 0);
    lope_vec way = way_between(couple, from, up_at(couple, around, from), place->point, place->up);
    ClearWay across = lp_clear_way(body, around, from, way);
    if (isfinite(across.length)) return false;
    double speed = vec_length(place->leader_velocity);
    if (speed < LEADER_RESTS) return true;
    lope_vec direction = vec_unit(place->leader_velocity);
    double reach = couple->own.half_length + speed * LOOK_AHEAD +
                   stopping_room(controller_settings(body), speed) + file_distance(couple);
    bool leads = couple->own.half_length > 0 &&
                 vec_dot(way, direction) > member_reach(&couple->own) + member_reach(&couple->its);
    if (leads) reach += controller_settings(body)->min_turn_radius;
    double free = lp_clear_way(body, around, across.end, vec_scale(direction, reach)).length;
    if (isinf(free) || leads) return isinf(free);
    double beyond = free + vec_dot(way, direction) + 2 * couple->own.radius;
    return beyond > 0 &&
           isfinite(lp_clear_way(body, around, from, vec_scale(direction, beyond)).length);
}

static bool is_in_sight(const Couple *couple, const Surroundings *around,
                        const StationPlace *place) {
    lope_vec up = up_at(couple, around, place->next), way = way_to(couple, place->next, up);
    if (vec_length(way) > SIGHT + member_reach(&couple->own)) return false;
    ClearWay clear = lp_clear_way(couple->follower, around, couple->own.feet, way);
    if (isfinite(clear.length)) return false;
    /* The leader's frame is level, so a slope of up to 45 degrees may part a station from the
     * ground by as much as it is from the leader. */
    double rise = vec_dot(vec_sub(place->next, clear.end), up);
    return fabs(rise) < lp_max(couple->own.height, couple->its.height) ||
           fabs(rise) <
               vec_length(vec_flatten(vec_sub(place->next, couple->its.feet), couple->its.up)) *
                   vec_length(vec_flatten(couple->leader->ground.normal, couple->its.up)) * 1.5;
}

static bool has_room_beside(const Couple *couple, const Surroundings *around, lope_vec way) {
    lope_vec across = vec_scale(way, couple->own.radius + couple->its.radius + LEAST_GAP);
    return isinf(lp_clear_way(couple->follower, around, couple->its.feet, across).length);
}

static void look_for_way_past(Station *station, const Couple *couple, const Surroundings *around,
                              const StationPlace *place) {
    Couple flat = lp_couple_unfolded(couple);
    double side = lp_passing_side(&flat, place);
    station->side = 0;
    station->hemmed_in = false;
    if (side == 0 || vec_distance(couple->own.feet, couple->its.feet) > SIGHT) return;
    lope_vec beside = vec_scale(vec_unit(vec_cross(place->way, couple->own.up)), side);
    if (has_room_beside(couple, around, beside)) return;
    station->side = -side;
    station->hemmed_in = !has_room_beside(couple, around, vec_negate(beside));
}

/* With no way past, the body stays on its own side of the leader, and goes before it. */
static void place_before(StationPlace *place, const Couple *couple) {
    lope_vec away =
        vec_unit(vec_flatten(vec_sub(couple->own.feet, couple->its.feet), couple->its.up));
    place->point = place->next = vec_add_scaled(couple->its.feet, away, file_distance(couple));
    place->way = vec_sub(place->point, couple->own.feet);
    place->pace = place->leader_velocity;
}

/* To drop back by d metres while it goes f, a body goes at f / (f + d) of its leader's speed. */
static double easing_of(const Couple *couple, const Surroundings *around,
                        const StationPlace *place) {
    lope_vec line = vec_unit(place->pace);
    double drop = -vec_dot(place->way, line), aside = vec_length(vec_flatten(place->way, line));
    double nose = couple->own.half_length + aside + WALL_GAP;
    if (drop <= 0 || vec_dot(line, place->leader_velocity) <= 0) return 0;
    lope_vec way = vec_scale(line, nose + drop * EASING / (1 - EASING));
    double free = lp_clear_way(couple->follower, around, couple->own.feet, way).length - nose;
    return isinf(free) ? EASING : lp_max(free, 0) / (lp_max(free, 0) + drop);
}

/* Neither body's feet say where the ground is during a jump. */
static bool is_look_due(const Station *station, const Couple *couple) {
    return couple->follower->age >= station->look_at && !couple->own.falling &&
           (!couple->its.falling || couple->follower->mode == MODE_FLY);
}

StationPlace lp_station_place(Station *station, Trail *trail, const Couple *couple,
                              const Surroundings *around) {
    double age = couple->follower->age, dt = lp_clamp(age - station->age, 0, LONGEST_TICK);
    lope_vec offset = offset_of(station, couple);
    lope_vec file = {0, offset.y, lp_max(file_distance(couple), offset.z)};
    if (!station->begun || station->placings != couple->leader->placings) {
        lay_trail(station, trail, couple, around, file.z);
        station->behind = file.z;
    } else {
        update_trail(station, trail, couple, dt);
    }
    lp_trail_reach(trail, file.z);
    station->age = age;
    station->yaw_rate +=
        (couple->leader->steering.state.yaw_rate - station->yaw_rate) * dt / (TURN_SMOOTHING + dt);

    StationPlace place = place_at(station, trail, couple, around, offset, station->on_trail);
    bool looks = is_look_due(station, couple), trails = station->on_trail && offset.z > 0;
    lope_point abreast = trails ? lp_trail_at(trail, offset.z) : couple->its.feet;
    if (looks && !(trails && offset.x == 0) &&
        (!has_room(couple, around, &place, abreast) ||
         (age < station->file_until && station->in_sight && !is_in_sight(couple, around, &place))))
        station->file_until = age + FILE_TIME;
    if (age < station->file_until) place = place_at(station, trail, couple, around, file, true);
    if (looks) look_for_way_past(station, couple, around, &place);
    if (station->hemmed_in) place_before(&place, couple);
    if (looks) {
        bool files = age < station->file_until && !station->hemmed_in;
        station->easing = files ? easing_of(couple, around, &place) : 0;
        station->look_at = age + LOOK_PAUSE;
        station->in_sight = age >= station->lost_until && is_in_sight(couple, around, &place);
    }
    return place;
}
