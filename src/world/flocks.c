/* The public call that senses a flock. */
#include "agent/clear_way.h"
#include "base/def.h"
#include "world/world.h"

#define WIDEST_FLOCK 1000.0 /* m */
#define HEAVIEST_RULE 100.0

/* Metres beyond its nose that a way must be clear, at rest and at a run. */
#define FEELER 0.4
#define RUNNING_FEELER 1.5

/* A way along a wall keeps at least this share of an urge that leads straight at it. */
#define LEAST_SHARE 0.3

#define TURNING_URGE 0.15 /* of its running speed, at which a body turns round */

void lope_flock_def_init(lope_flock_def *def, size_t size) {
    lp_def_give(def, size,
                &(lope_flock_def){.size = sizeof *def,
                                  .range = 30,
                                  .spacing = 0.8,
                                  .separation = 0.6,
                                  .cohesion = 0.5,
                                  .alignment = 0.7,
                                  .fear = 8,
                                  .speed = 4});
}

static bool check_def(const lope_flock_def *def, lope_error *error) {
    return lp_check_range(def->speed, 1e-3, 1000, "speed", "m/s", error) &&
           lp_check_range(def->range, 0, WIDEST_FLOCK, "range", "m", error) &&
           lp_check_range(def->spacing, 0, WIDEST_FLOCK, "spacing", "m", error) &&
           lp_check_range(def->fear, 0, WIDEST_FLOCK, "fear", "m", error) &&
           lp_check_range(def->separation, 0, HEAVIEST_RULE, "separation", "", error) &&
           lp_check_range(def->cohesion, 0, HEAVIEST_RULE, "cohesion", "", error) &&
           lp_check_range(def->alignment, 0, HEAVIEST_RULE, "alignment", "", error) &&
           lp_check_range(def->amble, 0, HEAVIEST_RULE, "amble", "", error);
}

/* The clear way that is nearest to the urge, on the side that the nose is on. */
static lope_vec round_walls(const Controller *body, const Surroundings *around, lope_vec urge) {
    lope_vec up = controller_up(body), way = vec_unit(urge);
    double feeler = body->body.half_length + FEELER + RUNNING_FEELER * vec_length(urge);
    double side = vec_dot(vec_cross(way, body->stance.frame.forward), up) < 0 ? -1 : 1;
    static const double turns[] = {0, 25, -25, 50, -50, 75, -75, 100, -100};
    for (size_t i = 0; i < LP_COUNT(turns); i++) {
        lope_vec turned = lp_vec_rotate(way, up, side * turns[i]);
        if (isinf(lp_clear_way(body, around, body->stance.feet, vec_scale(turned, feeler)).length))
            return vec_scale(turned, lp_max(vec_dot(urge, turned), LEAST_SHARE * vec_length(urge)));
    }
    return VEC_ZERO;
}

/* A body goes on the way that it is going while it turns. So it slows for the turn, and for a wall
 * or a ledge that way. */
static double safe_speed(const Controller *body, const Surroundings *around, lope_vec urge,
                         double running) {
    const Settings *settings = controller_settings(body);
    double speed = running * vec_length(urge);
    if (speed == 0 || steering_strafes(settings) || body->mode == MODE_FALL) return speed;
    lope_vec nose = body->stance.frame.forward;
    double aligned = lp_max(vec_dot(vec_unit(urge), nose), 0);
    speed = lp_min(speed, running * (TURNING_URGE + aligned * aligned));
    double spare = body->body.half_length + FEELER / 2;
    double reach = spare + 2 * stopping_room(settings, lp_max(speed, body->steering.facts.speed));
    double clear = lp_clear_way(body, around, body->stance.feet, vec_scale(nose, reach)).length;
    return lp_min(speed, sqrt(planned_braking(settings) / 2 * lp_max(clear - spare, 0)));
}

static bool lay_grid(lope_world *world) {
    FlockGrid *grid = &world->flock_grid;
    size_t count = world->movers.count;
    if (grid->is_laid) return true;
    if (!lp_reserve(&world->allocator, &grid->answers, count) ||
        !lp_crowd_take_bodies(&grid->crowd, world->movers.items, count))
        return false;
    for (size_t i = 0; i < count; i++) grid->answers.items[i].flock = 0;
    grid->is_laid = grid->is_shared;
    return true;
}

bool lope_mover_sense_flock(lope_world *world, lope_mover handle, const lope_flock_def *given,
                            lope_flock_urge *urge, lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    lope_flock_def def = lope_flock_defaults();
    if (!mover || !lp_check_given(urge, "urge", error) ||
        !lp_def_take(&def, given, "lope_flock_def", error) || !check_def(&def, error))
        return false;
    if (!lay_grid(world)) return lp_no_memory(error);
    const Mover *threat = world_mover(world, def.threat);
    Member own, its;
    lp_mover_describe_body(&own, mover);
    if (threat) lp_mover_describe_body(&its, threat);
    FlockSum sum = lp_flock_sum(&world->flock_grid, &own, threat && threat != mover ? &its : NULL,
                                &def, controller_floats(&mover->controller));
    Surroundings around = lp_world_surroundings(world);
    lope_vec way = vec_at_most(sum.urge, 1);
    if (vec_length(way) > VEC_TINY && !own.falling)
        way = round_walls(&mover->controller, &around, way);
    double speed = safe_speed(&mover->controller, &around, way, def.speed);
    *urge = (lope_flock_urge){vec_length(way), speed, sum.alarm, vec_unit(way)};
    return true;
}
