#include "agent/clear_way.h"

#include "agent/fold.h"
#include "nav/trace.h"

/* The ball is this share of the body's radius, so that it passes a wall that the body touches. */
#define SLIMMER 0.9

/* The ground is looked for after each stretch of this many metres, or of the body's width. */
#define STRETCH 0.75
enum { MOST_STRETCHES = 32 };

lope_vec lp_up_at_point(const Controller *controller, const Surroundings *around, lope_point point,
                        lope_vec up) {
    if (controller->has_own_gravity || !gravity_varies(around->gravity)) return up;
    return lp_gravity_up_for(around->gravity, point, 0, up);
}

static ClearWay on_surface(const Controller *controller, Spot spot, lope_point from, lope_vec way) {
    Trace trace = trace_from(lp_spot_inside(spot), controller_settings(controller));
    lope_point start = lp_spot_ball(spot);
    bool is_clear = lp_trace_toward(&trace, vec_add(start, way));
    return (ClearWay){is_clear ? INFINITY : trace.length,
                      vec_add(from, vec_sub(lp_spot_ball(trace.spot), start))};
}

static Ray cast_ball(const CollisionWorld *collision, uint32_t collides_with, lope_point from,
                     lope_vec direction, double length, double radius) {
    Ball ball = {.radius = radius, .reach = length};
    Ray ray = {.from = from, .direction = direction, .length = length, .ball = &ball};
    lp_collision_cast(collision, collides_with, &ray);
    ray.ball = NULL;
    return ray;
}

static ClearWay through_space(const Controller *controller, const CollisionWorld *collision,
                              lope_point from, lope_vec way) {
    lope_point middle =
        vec_add_scaled(from, controller_up(controller), controller->size.height / 2);
    Ray ray = cast_ball(collision, controller->body.collides_with, middle, vec_unit(way),
                        vec_length(way), SLIMMER * controller->size.radius);
    return (ClearWay){ray.solid.id ? ray.length : INFINITY,
                      vec_add_scaled(from, ray.direction, ray.length)};
}

/* The ball is led over the ground, above the height of a step. Stairs raise it at each stretch, so
 * a stretch that ends at one is taken up again from where it ended. */
static ClearWay over_ground(const Controller *controller, const Surroundings *around,
                            lope_point feet, lope_vec up, lope_vec way) {
    const Body *body = &controller->body;
    double radius = SLIMMER * body->radius, lift = body->step_height + body->radius;
    double length = vec_length(way), stretch = lp_max(STRETCH, length / (MOST_STRETCHES / 2.0));
    lope_vec direction = vec_unit(way);
    double gone = 0;
    for (int i = 0; i < MOST_STRETCHES && gone < length - VEC_TINY; i++) {
        lope_point ball = vec_add_scaled(feet, up, lift);
        Ray ahead = cast_ball(around->collision, body->collides_with, ball, direction,
                              lp_min(stretch, length - gone), radius);
        ball = vec_add_scaled(ball, direction, ahead.length);
        lope_vec next_up = lp_up_at_point(controller, around, ball, up);
        direction = fold_carry(direction, up, next_up);
        up = next_up;
        Ray down = cast_ball(around->collision, body->collides_with, ball, vec_negate(up),
                             lift + body->step_height + stretch, radius / 2);
        if (!down.solid.id) return (ClearWay){gone, feet};
        double rise = lift - radius / 2 - down.length;
        feet = vec_add_scaled(ball, up, rise - lift);
        gone += ahead.length;
        if (ahead.solid.id && rise < body->step_height / 8 + VEC_TINY)
            return (ClearWay){gone, feet};
    }
    return (ClearWay){gone < length - VEC_TINY ? gone : INFINITY, feet};
}

ClearWay lp_clear_way(const Controller *controller, const Surroundings *around, lope_point from,
                      lope_vec way) {
    lope_vec own_up = controller_up(controller),
             up = vec_equal(from, controller->stance.feet)
                      ? own_up
                      : lp_controller_up_at(controller, around->gravity, from);
    if (!controller_floats(controller)) way = fold_carry(vec_flatten(way, own_up), own_up, up);
    if (vec_length(way) < VEC_TINY) return (ClearWay){INFINITY, from};
    if (controller_floats(controller))
        return through_space(controller, around->collision, from, way);
    const Surface *surface = lp_controller_surface(controller, around->surfaces);
    Spot spot = surface ? lp_surface_under(surface, from, up) : (Spot){0};
    return spot.slot ? on_surface(controller, spot, from, way)
                     : over_ground(controller, around, from, up, way);
}
