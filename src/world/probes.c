/* A feeler for behaviours: how far a body could walk straight on. It follows the ground in strides,
 * and halves a stride that meets anything unexpected. */
#include "base/def.h"
#include "collide/material.h"
#include "world/world.h"

#define LONGEST_PROBE 1000.0 /* m */

enum { MOST_STRIDES = 256 };

/* In radii: the stride at which halving stops. */
#define SHORTEST_STRIDE 0.25

/* The share of the radius that is swept, so that a wall which the body touches is not in its way.
 */
#define SLIMMER 0.95

typedef struct Place {
    lope_point point;
    lope_vec up, way, normal;
    const char *material;
} Place;

typedef struct Feeler {
    const lope_world *world;
    const Controller *controller;
    const lope_probe_def *def;
    Place at;
    double gone;
} Feeler;

static const char *material_at(const Feeler *feeler, lope_solid solid, const Place *place) {
    const CollisionWorld *collision = &feeler->world->collision;
    const char *material = lp_volume_material_at(&feeler->world->volumes, place->point, place->up);
    if (material) return material;
    material = lp_collision_ray_material(collision, solid, place->point, place->normal);
    return lp_collision_flush_material(collision, controller_mask(feeler->controller), solid,
                                       material, place->point, place->up);
}

/* These two return what is in the way, or NULL. */
static const char *find_ground(const Feeler *feeler, double stride, Place *next) {
    const Controller *controller = feeler->controller;
    const Body *body = &controller->body;
    const Place *at = &feeler->at;
    lope_point expected =
        vec_add(at->point, vec_onto_slope(vec_scale(at->way, stride), at->normal, at->up));
    double above = lp_min(body->step_height + stride * body->climb, controller->size.height);
    double drop = lp_max(body->step_height, controller_tuned(controller)->drop_height);
    Ray ray = collision_raycast(&feeler->world->collision, controller_mask(feeler->controller),
                                vec_add_scaled(expected, at->up, above), vec_negate(at->up),
                                above + drop + body->radius * SHORTEST_STRIDE);
    double rise = above - ray.length;
    if (!ray.solid.id) return "ledge";
    next->point = vec_add_scaled(expected, at->up, rise);
    next->up = lp_controller_up_at(controller, &feeler->world->gravity, next->point);
    next->way = vec_unit(vec_flatten(at->way, next->up));
    next->normal = ray.normal;
    if (vec_dot(ray.normal, next->up) < body->ground_cos)
        return vec_dot(ray.normal, at->way) > 0 ? "ledge" : "wall";
    if (rise > body->step_height + body->radius * SHORTEST_STRIDE) return "wall";
    next->material = material_at(feeler, ray.solid, next);
    const Settings *settings = controller_tuned(controller);
    bool enters = isinf(lp_settings_cost(settings, next->material)) &&
                  !isinf(lp_settings_cost(settings, at->material));
    return enters ? "forbidden" : NULL;
}

/* Balls are swept side by side over the step's height, and one more under the top of the body. A
 * wall that they move away from is not in the way. */
static bool is_walled(const Feeler *feeler, const Place *next) {
    const Controller *controller = feeler->controller;
    const Place *at = &feeler->at;
    double radius = SLIMMER * controller->size.radius, top = controller->size.height - radius;
    double low = lp_min(controller->body.step_height + radius, top);
    double aside = feeler->def->margin;
    const lope_vec offsets[] = {{-aside, low, 0}, {aside, low, 0}, {0, top, 0}};
    lope_vec right = vec_onto_slope(vec_cross(at->way, at->up), at->normal, at->up);
    for (size_t i = aside == 0; i < LP_COUNT(offsets); i++) {
        lope_vec offset = vec_add_scaled(vec_scale(right, offsets[i].x), at->up, offsets[i].y);
        lope_sweep sweep;
        lope_world_sweep_layers(feeler->world, vec_add(at->point, offset),
                                vec_add(next->point, offset), radius, controller_mask(controller),
                                &sweep, NULL);
        if (sweep.hit.solid.id && vec_dot(sweep.hit.normal, at->way) < 0 &&
            vec_dot(sweep.hit.normal, at->up) < controller->body.ground_cos)
            return true;
    }
    return false;
}

static bool is_on(const Feeler *feeler, const char *material) {
    return material && feeler->def->material && strcmp(material, feeler->def->material) == 0;
}

/* The share of the body's two sides, with the margin, that is over the wanted material. */
static double share_on_material(const Feeler *feeler) {
    const Place *at = &feeler->at;
    if (!is_on(feeler, at->material)) return 0;
    double aside = feeler->controller->size.radius + feeler->def->margin, share = 0.5;
    for (int side = -1; side <= 1; side += 2) {
        Feeler across = *feeler;
        Place beside;
        across.at.way = vec_scale(vec_cross(at->way, at->up), side);
        if (!find_ground(&across, aside, &beside) && is_on(feeler, beside.material)) share += 0.25;
    }
    return share;
}

static void feel(Feeler *feeler, lope_probe *probe) {
    const Controller *controller = feeler->controller;
    double wanted = feeler->def->distance, radius = controller->size.radius;
    double longest = lp_max(lp_max(2 * radius, controller->size.length / 2), wanted / MOST_STRIDES);
    double stride = longest;
    while (feeler->gone < wanted) {
        Place next;
        stride = lp_min(stride, wanted - feeler->gone);
        const char *obstacle = find_ground(feeler, stride, &next);
        if (obstacle) { /* the ground may be hidden in a wall */
            next.point = vec_add_scaled(feeler->at.point, feeler->at.way, stride);
        }
        if (is_walled(feeler, &next)) obstacle = "wall";
        if (obstacle && stride <= longest * SHORTEST_STRIDE / 2) {
            probe->obstacle = obstacle;
            break;
        }
        if (obstacle) {
            stride /= 2;
            continue;
        }
        feeler->at = next;
        feeler->gone += stride;
        double cost = lp_settings_cost(controller_tuned(controller), next.material);
        probe->cost += stride * lp_min(cost, 1e9);
        probe->share += stride * share_on_material(feeler);
        stride = lp_min(2 * stride, longest);
    }
    probe->distance = lp_min(feeler->gone, wanted);
    probe->cost = feeler->gone > 0 ? probe->cost / feeler->gone : 1;
    probe->share = feeler->gone > 0 ? probe->share / feeler->gone : 0;
}

void lope_probe_def_init(lope_probe_def *def, size_t size) {
    lp_def_give(def, size, &(lope_probe_def){.size = sizeof *def});
}

bool lope_mover_probe(const lope_world *world, lope_mover handle, const lope_probe_def *given,
                      lope_probe *probe, lope_error *error) {
    const Mover *mover = lp_world_check_mover(world, handle, error);
    lope_probe_def def = lope_probe_defaults();
    if (!mover || !lp_check_given(probe, "probe", error) ||
        !lp_def_take(&def, given, "lope_probe_def", error) ||
        !lp_check_vec(def.direction, "direction", error) ||
        !lp_check_range(def.distance, 0, LONGEST_PROBE, "distance", "m", error) ||
        !lp_check_range(def.margin, 0, LONGEST_PROBE, "margin", "m", error))
        return false;
    const Controller *controller = &mover->controller;
    lope_vec up = mover_up(mover), way = vec_unit(vec_flatten(def.direction, up));
    lope_vec normal = controller->ground.normal;
    Feeler feeler = {world, controller, &def,
                     .at = {mover_feet(mover), up,
                            vec_is_zero(way) ? controller->stance.frame.forward : way,
                            vec_dot(normal, up) >= controller->body.ground_cos ? normal : up,
                            lope_mover_material(world, handle)}};
    /* A long body may bridge a hollow, so that its feet are over the ground and not on it. */
    Ray under =
        collision_raycast(&world->collision, controller_mask(controller),
                          vec_add_scaled(feeler.at.point, up, controller->size.radius),
                          vec_negate(up), controller->size.radius + controller->size.height / 2);
    if (under.solid.id && vec_dot(under.normal, up) >= controller->body.ground_cos) {
        feeler.at.point = vec_add_scaled(under.from, under.direction, under.length);
        feeler.at.normal = under.normal;
    }
    *probe = (lope_probe){0};
    feel(&feeler, probe);
    return true;
}
