/* Walls and ledges, for a body that is about to leave its line. */
#include "avoid/fan.h"
#include "nav/trace.h"

/* Rays look for the ground this many times, each twice as far ahead as the last. */
enum { STRETCHES = 3 };

static double on_surface(const Controller *controller, Spot spot, lope_vec direction, double most) {
    Trace trace = trace_from(lp_spot_inside(spot), controller_settings(controller));
    return lp_trace_toward(&trace, vec_add_scaled(lp_spot_ball(spot), direction, most))
               ? INFINITY
               : trace.length;
}

/* A point is led over the ground, a little above a step. A slope lifts the point. */
static double by_rays(const Controller *controller, const CollisionWorld *collision,
                      lope_vec direction, double most) {
    const Body *body = &controller->body;
    lope_vec up = controller_up(controller), normal = controller->ground.normal;
    double lift = body->step_height + body->radius / 2, gone = 0;
    double reach = body->radius + body->half_length,
           shortest = (most + reach) / ((1 << STRETCHES) - 1);
    bool grounded = controller->mode == MODE_WALK;
    lope_point at = vec_add_scaled(controller->stance.feet, up, lift);
    for (int i = 0; i < STRETCHES; i++) {
        double stretch = shortest * (1 << i);
        lope_vec way = grounded ? vec_unit(vec_onto_slope(direction, normal, up)) : direction;
        Ray ahead = collision_raycast(collision, body->collides_with, at, way, stretch);
        if (ahead.solid.id && vec_dot(ahead.normal, up) < body->ground_cos)
            return lp_max(0, gone + ahead.length - reach);
        at = vec_add_scaled(at, way, ahead.solid.id ? ahead.length * 0.9 : stretch);
        Ray down = grounded ? collision_raycast(collision, body->collides_with, at, vec_negate(up),
                                                lift + body->step_height + stretch / 2)
                            : ahead;
        if (grounded && (!down.solid.id || vec_dot(down.normal, up) < body->ground_cos))
            return gone;
        if (grounded) at = vec_add_scaled(at, up, lift - down.length), normal = down.normal;
        gone += ahead.length;
    }
    return INFINITY;
}

double lp_free_distance(const Avoider *self, const Surroundings *around, lope_vec direction,
                        double most) {
    const Controller *controller = self->controller;
    const Surface *surface = lp_controller_surface(controller, around->surfaces);
    bool walks = controller_is_on_ground(controller);
    Spot spot = walks ? lp_controller_spot(controller, surface) : (Spot){0};
    return spot.slot ? on_surface(controller, spot, direction, most)
                     : by_rays(controller, around->collision, direction, most);
}
