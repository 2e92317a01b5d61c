#include "crowd/fan.h"

#include "crowd/flat.h"

/* Seconds that it looks ahead, for a body that can dodge at once, and at most. */
#define HORIZON 1.5
#define LONGEST_HORIZON 3.0

/* The room that it likes to leave, in its own radii, and in seconds of closing speed. */
#define MARGIN 0.25
#define MARGIN_TIME 0.015

/* Costs, beside 1 for standing still: of a collision that is about to happen, of a complete change
 * of mind, and of going round on the other side than the last time. */
#define COLLISION_COST 3.0
#define CHANGE_COST 0.15
#define OTHER_SIDE_COST 0.12
#define WRONG_LANE_COST 0.5

/* What a step aside is worth, beside one ahead. In a queue it is worth nothing. */
#define SIDEWAYS_GAIN 0.3
#define LANE_GAIN 0.5 /* to the right, against oncoming traffic */

/* The part of a collision's cost that even a graze has. */
#define GRAZE_SHARE 0.3

/* A graze has that in full from 1 over this share of the speed; and with one that goes first. */
#define TOUCHINESS 8.0
#define DEFERENCE 200.0

/* Seconds without headway after which it minds its neighbours half as much. */
#define IMPATIENCE 1.5

/* Directions that are probed for walls in one choice. */
enum { MOST_PROBES = 4 };

enum { TURNS = 17, PACES = 4 };
static const double turns[TURNS] = {0,   -6, 6,   -14, 14,   -25, 25,   -40, 40,
                                    -58, 58, -78, 78,  -100, 100, -130, 130}; /* degrees */
static const double paces[PACES] = {1, 0.55, 0.25, 0.08};

/* A neighbour, in the floor whose x is the wish. */
typedef struct Obstacle {
    Flat middle, half, velocity;
    double reach; /* the two radii and the margin */
    double bound; /* and the two half lengths */
    double weight;
    double touchiness; /* how soon a graze costs in full, as its force grows */
} Obstacle;

typedef struct Fan {
    const Mover *mover;
    const Settings *settings;
    const Wish *wish;
    Floor floor;
    Flat velocity, last;
    double heading; /* degrees from the wish; the tail's when it is to back */
    double horizon;
    size_t count;
    Obstacle obstacles[MOST_NEIGHBOURS];
} Fan;

/* A stretch of time with one velocity and one heading. */
typedef struct Leg {
    Flat from, velocity, half;
    double start, time;
} Leg;

/* ---- Collisions ---- */

typedef struct Impact {
    double time, speed; /* at which they close */
} Impact;

/* A point at `offset` from a disc's centre. One that is inside meets it at once, if it goes deeper.
 */
static void meet_disc(Flat offset, Flat velocity, double radius, Impact *first) {
    double closing = -flat_dot(offset, velocity);
    if (closing <= 0) return;
    double square = flat_dot(offset, offset), outside = square - radius * radius;
    double root = closing * closing - flat_dot(velocity, velocity) * outside;
    if (root <= 0) return;
    Impact impact = outside <= 0 ? (Impact){0, closing / sqrt(square)}
                                 : (Impact){outside / (closing + sqrt(root)), sqrt(root) / radius};
    if (impact.time < first->time || (impact.time == first->time && impact.speed > first->speed))
        *first = impact;
}

/* A long body is three discs. */
static Impact meet(const Leg *leg, const Obstacle *obstacle) {
    Flat offset =
        flat_sub(leg->from, flat_add_scaled(obstacle->middle, obstacle->velocity, leg->start));
    Flat velocity = flat_sub(leg->velocity, obstacle->velocity);
    Impact first = {leg->time, 0};
    meet_disc(offset, velocity, obstacle->bound, &first);
    if (obstacle->bound == obstacle->reach) return first;
    if (first.speed == 0 && flat_dot(offset, offset) > obstacle->bound * obstacle->bound)
        return first;
    int own = flat_dot(leg->half, leg->half) > 0,
        its = flat_dot(obstacle->half, obstacle->half) > 0;
    first = (Impact){leg->time, 0};
    for (int i = -own; i <= own; i++) {
        for (int j = -its; j <= its; j++) {
            Flat apart = flat_add_scaled(flat_add_scaled(offset, leg->half, i), obstacle->half, -j);
            meet_disc(apart, velocity, obstacle->reach, &first);
        }
    }
    return first;
}

static double impact_cost(const Fan *fan, double time, double speed, double touchiness) {
    double urgency = 1 - time / fan->horizon, force = lp_min(1, speed / fan->wish->speed);
    return COLLISION_COST * urgency * urgency *
           (GRAZE_SHARE * lp_min(1, touchiness * force) + (1 - GRAZE_SHARE) * force);
}

static double collision_cost(const Fan *fan, const Leg legs[2]) {
    double worst = 0;
    for (const Obstacle *obstacle = fan->obstacles; obstacle < fan->obstacles + fan->count;
         obstacle++) {
        const Leg *leg = legs;
        Impact impact = leg->time > 0 ? meet(leg, obstacle) : (Impact){0, 0};
        if (impact.speed == 0) impact = meet(++leg, obstacle);
        if (impact.speed == 0) continue;
        worst = lp_max(worst, obstacle->weight * impact_cost(fan, leg->start + impact.time,
                                                             impact.speed, obstacle->touchiness));
    }
    return worst;
}

/* ---- Courses ---- */

static Flat flat_toward(double degrees) {
    SinCos turn = lp_sincos_degrees(degrees);
    return (Flat){turn.cos, turn.sin};
}

static double turning_time(const Fan *fan, double degrees, double speed) {
    const Settings *settings = fan->settings;
    double rate = lp_steering_rate_at(&fan->mover->steering, speed);
    if (settings->min_turn_radius > 0)
        rate = lp_min(rate, speed * LP_DEGREES / settings->min_turn_radius);
    double time = degrees / lp_max(rate, VEC_TINY);
    if (settings->turn_acceleration == 0) return time;
    return lp_max(time + lp_min(time, rate / settings->turn_acceleration),
                  2 * sqrt(degrees / settings->turn_acceleration));
}

/* First it changes to the new velocity, and then it keeps that. */
static void lay_legs(const Fan *fan, double degrees, Flat direction, double speed, Leg legs[2]) {
    const Settings *settings = fan->settings;
    double half_length = fan->mover->body.half_length, now = flat_length(fan->velocity);
    Flat velocity = flat_scale(direction, speed), middle = direction;
    Flat mean = flat_scale(flat_add_scaled(fan->velocity, velocity, 1), 0.5);
    double grip = speed < now ? settings->braking : settings->acceleration;
    double time = flat_length(flat_sub(velocity, fan->velocity)) / grip;
    if (!steering_strafes(settings)) {
        double turn = lp_wrap_degrees(degrees - fan->heading), changing = fabs(speed - now) / grip;
        double turning = turning_time(fan, fabs(turn), (speed + now) / 2);
        time = lp_max(turning, changing);
        double share = lp_min(1, fan->horizon / lp_max(turning, VEC_TINY));
        middle =
            flat_toward(fan->heading + turn * share * (1 - turning / lp_max(time, VEC_TINY) / 2));
        mean = flat_scale(middle, speed + (now - speed) * changing / lp_max(time, VEC_TINY) / 2);
    }
    double end = lp_min(fan->horizon, fan->wish->distance / lp_max(speed, VEC_TINY));
    time = lp_min(time, end);
    legs[0] = (Leg){{0, 0}, mean, flat_scale(middle, half_length), 0, time};
    legs[1] = (Leg){flat_scale(mean, time), velocity, flat_scale(direction, half_length), time,
                    end - time};
}

static double danger_of(const Fan *fan, double degrees, Flat direction, double speed) {
    Leg legs[2];
    lay_legs(fan, degrees, direction, speed, legs);
    return collision_cost(fan, legs);
}

/* All but the danger. A turn costs a little more than the headway that it loses, so that a small
 * one is not free. */
static double loss_of(const Fan *fan, double degrees, Flat direction, double pace) {
    Flat change = flat_sub(flat_scale(direction, pace), fan->last);
    const Dodge *dodge = &fan->mover->dodge;
    double side = dodge->side != 0 ? dodge->side : -1;
    double other_side = dodge->opposed ? WRONG_LANE_COST : OTHER_SIDE_COST;
    double aside = dodge->opposed && degrees < 0 ? LANE_GAIN : dodge->place ? 0 : SIDEWAYS_GAIN;
    return 1 - pace * (aside + (1 - aside) * direction.x) + fabs(degrees) / 900 +
           CHANGE_COST * flat_length(change) +
           (degrees * side < 0 ? other_side * lp_min(1, 0.3 + fabs(degrees) / 60) : 0);
}

/* ---- Choosing ---- */

static void add_obstacle(Fan *fan, const Neighbour *neighbour) {
    const Mover *mover = fan->mover;
    const Member *other = neighbour->member;
    Flat velocity = flat_in(&fan->floor, vec_sub(other->velocity, mover->carried));
    double margin =
        MARGIN * mover->size.radius + MARGIN_TIME * flat_length(flat_sub(velocity, fan->velocity));
    double reach = mover->size.radius + other->radius + margin;
    fan->obstacles[fan->count++] =
        (Obstacle){.middle = flat_in(&fan->floor, vec_sub(other->feet, mover->stance.feet)),
                   .half = flat_scale(flat_in(&fan->floor, other->forward), other->half_length),
                   .velocity = velocity,
                   .reach = reach,
                   .bound = reach + mover->body.half_length + other->half_length,
                   .weight = !mover->dodge.place ? 1 / (1 + mover->dodge.stalled / IMPATIENCE) : 1,
                   .touchiness = neighbour->deferred_to ? DEFERENCE : TOUCHINESS};
}

static void open_fan(Fan *fan, const Mover *mover, const Neighbours *neighbours, const Wish *wish) {
    const Dodge *dodge = &mover->dodge;
    fan->mover = mover;
    fan->settings = mover_settings(mover);
    fan->wish = wish;
    fan->floor = floor_of(mover_up(mover), wish->direction);
    fan->velocity =
        flat_in(&fan->floor, lp_steering_velocity(&mover->steering, &mover->stance.frame));
    Flat forward =
        flat_scale(flat_in(&fan->floor, mover->stance.frame.forward), wish->backing ? -1 : 1);
    fan->heading = steering_strafes(fan->settings) ? 0 : lp_atan2_degrees(forward.y, forward.x);
    fan->last = flat_scale(dodge->steers ? flat_in(&fan->floor, dodge->direction) : (Flat){1, 0},
                           lp_min(1, dodge->speed / wish->speed));
    double slow = steering_strafes(fan->settings) ? 0 : turning_time(fan, 45, wish->speed);
    fan->horizon =
        lp_min(HORIZON + lp_max(slow, wish->speed / fan->settings->braking), LONGEST_HORIZON);
    fan->count = 0;
    for (size_t i = 0; i < neighbours->count; i++) add_obstacle(fan, &neighbours->items[i]);
}

typedef struct Option {
    double cost;
    int turn, pace;
} Option;

/* What is known of the ways that it has tried. */
typedef struct Scores {
    double leeways[TURNS];        /* negative until probed */
    double dangers[TURNS][PACES]; /* likewise */
} Scores;

static double wall_cost(const Fan *fan, double leeway, double speed) {
    if (leeway < 0 || leeway >= speed * fan->horizon) return 0;
    return impact_cost(fan, leeway / speed, speed, TOUCHINESS);
}

/* Danger is only worked out for an option that could be the best without it. */
static Option best_option(const Fan *fan, Scores *scores, Option best) {
    for (int turn = 0; turn < TURNS; turn++) {
        Flat direction = flat_toward(turns[turn]);
        for (int pace = 0; pace < PACES; pace++) {
            double speed = paces[pace] * fan->wish->speed, *danger = &scores->dangers[turn][pace];
            double loss = loss_of(fan, turns[turn], direction, paces[pace]);
            double wall = wall_cost(fan, scores->leeways[turn], speed);
            if (loss + wall >= best.cost) continue;
            if (*danger < 0) *danger = danger_of(fan, turns[turn], direction, speed);
            if (loss + lp_max(wall, *danger) < best.cost)
                best = (Option){loss + lp_max(wall, *danger), turn, pace};
        }
    }
    return best;
}

static Option choose(const Fan *fan, const Surroundings *around) {
    Scores scores;
    for (int turn = 0; turn < TURNS; turn++) {
        scores.leeways[turn] = turn == 0 && fan->wish->checked ? INFINITY : -1;
        for (int pace = 0; pace < PACES; pace++) scores.dangers[turn][pace] = -1;
    }
    Flat ahead = {1, 0};
    Option halt = {loss_of(fan, 0, ahead, 0), 0, PACES};
    if (!fan->mover->dodge.place)
        halt.cost += danger_of(fan, 0, ahead, 0) + fan->mover->dodge.stalled / IMPATIENCE / 2;
    for (int probes = 0;; probes++) {
        Option best = best_option(fan, &scores, halt);
        if (best.pace == PACES || scores.leeways[best.turn] >= 0) return best;
        scores.leeways[best.turn] =
            lp_leeway(fan->mover, around, flat_out(&fan->floor, flat_toward(turns[best.turn])),
                      lp_min(fan->wish->speed * fan->horizon / 2, fan->wish->distance));
        for (int turn = 0; probes + 1 == MOST_PROBES && turn < TURNS; turn++)
            scores.leeways[turn] = lp_max(scores.leeways[turn], 0); /* the rest are ruled out */
    }
}

Choice lp_fan_choose(const Mover *mover, const Surroundings *around, const Neighbours *neighbours,
                     const Wish *wish) {
    Fan fan;
    open_fan(&fan, mover, neighbours, wish);
    if (wish->checked && danger_of(&fan, 0, (Flat){1, 0}, wish->speed) == 0)
        return (Choice){false, wish->direction, INFINITY, 0};
    Option best = choose(&fan, around);
    double degrees = turns[best.turn];
    return (Choice){.steers = degrees != 0,
                    .direction = flat_out(&fan.floor, flat_toward(degrees)),
                    .speed = best.pace == 0       ? INFINITY
                             : best.pace == PACES ? 0
                                                  : paces[best.pace] * wish->speed,
                    .side = degrees == 0 ? 0 : copysign(1, degrees)};
}
