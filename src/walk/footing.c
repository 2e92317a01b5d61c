/* What can bear the body. A gentle slope can. So can a steep contact, if it is with a step: ground
 * on the body's side of it, and ground on the far side that is at most step_height higher. The test
 * reads only the shapes, so it holds at any speed and tick rate, up stairs and down. */
#include "collide/slice.h"
#include "walk/walker.h"

/* Metres by which a step may be taller than step_height, so that one of exactly that is taken. */
#define STEP_SLACK 2e-3

/* Metres. A ledge narrower than this, or than a quarter of the radius, is no floor to step from. */
#define LEAST_TREAD 0.1

/* Metres past a contact at which its top is first looked for. */
#define JUST_PAST 5e-3

/* A contact whose normal points down by more than this sine is overhead, and no step. */
#define OVERHEAD 0.7

/* Radii past an edge within which a body is still over it. */
#define OVER_EDGE 0.1

/* Past an edge, ground is looked for on rings, each twice as wide as the last. */
enum { RINGS = 4, RING_WAYS = 6 };

/* `slice` is NULL for a ray on its own. */
static bool probe(const Walker *walker, const Slice *slice, Ray *ray) {
    lp_nearby_cast(walker->nearby, slice, ray);
    return ray->solid.id != 0;
}

static bool ground_below(const Walker *walker, const Slice *slice, lope_point from, double depth,
                         Ray *ray) {
    *ray = (Ray){.from = from, .direction = vec_negate(walker_up(walker)), .length = depth};
    return probe(walker, slice, ray) && is_gentle(walker, ray->normal);
}

static double tread_of(const Body *body) {
    return lp_min(LEAST_TREAD, body->radius / 4);
}

/* How far the floor on the body's side is below the contact, carried on to the contact along its
 * own slope. Infinite when there is none within a step. */
static double floor_depth(const Walker *walker, const Slice *slice, lope_point point,
                          lope_vec outward) {
    const Body *body = walker->body;
    lope_vec up = walker_up(walker);
    double tread = tread_of(body);
    const double distances[] = {tread,
                                lp_min(2.5 * tread, body->radius)}; /* the second, past a bevel */
    for (size_t i = 0; i < LP_COUNT(distances); i++) {
        double above = lp_min(distances[i] * body->climb, body->radius / 2) + STEP_SLACK;
        lope_point from = vec_add_scaled(vec_add_scaled(point, outward, distances[i]), up, above);
        Ray ray;
        if (!ground_below(walker, slice, from, 2 * above + body->step_height, &ray)) continue;
        double lean = vec_dot(ray.normal, outward) / vec_dot(ray.normal, up);
        double depth = ray.length - above - distances[i] * lean;
        return depth <= body->step_height + STEP_SLACK ? depth : INFINITY;
    }
    return INFINITY;
}

/* Finds ground past a point on a wall, under a clear way at `rise` above that point and at most
 * `depth` below that way. */
static bool find_top(const Walker *walker, const Slice *slice, lope_point point, lope_vec outward,
                     double rise, double depth, Ray *top) {
    const Body *body = walker->body;
    double tread = tread_of(body), far = body->radius / 2;
    lope_point over = vec_add_scaled(point, walker_up(walker), rise);
    Ray way = {.from = vec_add_scaled(over, outward, tread),
               .direction = vec_negate(outward),
               .length = tread + far};
    probe(walker, slice, &way);
    /* A mound is gentlest where the way ends. */
    double last = 0.99 * (way.length - tread);
    const double distances[] = {lp_min(JUST_PAST, tread), far / 3, far};
    for (size_t i = 0; i < LP_COUNT(distances) && last >= distances[0]; i++) {
        double past = lp_min(distances[i], last);
        if (ground_below(walker, slice, vec_add_scaled(over, outward, -past),
                         depth + past * body->climb, top))
            return true;
        if (past == last) break;
    }
    return false;
}

double lp_walk_ledge(const Walker *walker, const Hit *wall, double most) {
    lope_vec outward = vec_unit(vec_flatten(wall->normal, walker_up(walker)));
    double rise = most + STEP_SLACK + height_above(walker, wall->point);
    Ray top;
    return find_top(walker, NULL, wall->point, outward, rise, most, &top)
               ? lp_max(0, most + STEP_SLACK - top.length)
               : 0;
}

/* An edge within a face gives a normal that is a little off the face's own. This returns the face's
 * normal. */
static lope_vec true_normal(const Walker *walker, const Touch *touch) {
    if (touch->contact.on_face) return touch->contact.normal;
    lope_vec face =
        lp_shape_top_face(touch->candidate.shape, touch->contact.normal, walker_up(walker));
    return vec_distance(face, touch->contact.normal) < SEAM_SINE ? face : touch->contact.normal;
}

/* Whether the face that was touched runs on past all the places where its top would be looked for.
 * Most walls do, and so need no rays. */
static bool face_runs_on(const Walker *walker, const Touch *touch) {
    const Body *body = walker->body;
    lope_vec normal = touch->contact.normal, up = walker_up(walker);
    lope_vec uphill = vec_unit(vec_flatten(up, normal));
    double height = body->step_height + tread_of(body) * body->climb, far = body->radius / 2;
    double rise = vec_dot(uphill, up), run = vec_dot(normal, up);
    double length = run * height > rise * far ? far / run : height / rise;
    lope_point end = vec_add_scaled(touch->contact.point, uphill, length);
    Ray ray = {.from = vec_add_scaled(end, normal, GRAZE),
               .direction = vec_negate(normal),
               .length = 2 * GRAZE};
    lp_shape_cast(touch->candidate.shape, &ray);
    return ray.solid.id != 0;
}

/* The upright strip that holds the rays round a contact. */
static void cut_through(const Walker *walker, lope_point point, lope_vec outward, Slice *slice) {
    const Body *body = walker->body;
    lope_vec up = walker_up(walker);
    double near = 2.5 * tread_of(body), far = body->radius / 2;
    lope_bounds level =
        bounds_between(vec_add_scaled(point, outward, near), vec_add_scaled(point, outward, -far));
    lope_vec half = vec_scale(vec_abs(up), 2 * body->step_height + far * body->climb + SKIN);
    lope_bounds strip = {vec_sub(level.min, half), vec_add(level.max, half)};
    lp_slice_cut(slice, walker->nearby, &strip, point, vec_cross(up, outward));
}

static bool is_step(const Walker *walker, Touch *touch, lope_vec outward) {
    const Body *body = walker->body;
    lope_point point = touch->contact.point;
    Slice slice;
    cut_through(walker, point, outward, &slice);
    double depth = floor_depth(walker, &slice, point, outward);
    if (isinf(depth)) return false;
    /* The top may slope up from its edge. */
    touch->step_rise = body->step_height + STEP_SLACK + JUST_PAST * body->climb - depth;
    Ray top;
    depth = 2 * (body->step_height + STEP_SLACK); /* behind a thin rail is floor again */
    return find_top(walker, &slice, point, outward, touch->step_rise, depth, &top);
}

static Footing find_footing(const Walker *walker, Touch *touch) {
    const Contact *contact = &touch->contact;
    if (!touch->candidate.shape->solid.id) return FOOTING_NONE;
    if (is_gentle(walker, contact->normal)) {
        bool clearly =
            vec_dot(contact->normal, walker_up(walker)) > walker->body->ground_cos + SEAM_SINE;
        if (clearly || is_gentle(walker, true_normal(walker, touch))) return FOOTING_SLOPE;
    }
    if (vec_dot(contact->normal, walker_up(walker)) < -OVERHEAD) return FOOTING_NONE;
    if (touch->candidate.shape->kind == LOPE_SHAPE_PLANE) return FOOTING_NONE;
    if (face_runs_on(walker, touch)) return FOOTING_NONE;
    lope_vec outward = vec_unit(vec_flatten(contact->normal, walker_up(walker)));
    return is_step(walker, touch, outward) ? FOOTING_STEP : FOOTING_NONE;
}

Footing lp_walker_footing(const Walker *walker, Touch *touch) {
    if (touch->footing == FOOTING_UNKNOWN) touch->footing = find_footing(walker, touch);
    return touch->footing;
}

bool lp_walker_is_cliff(const Walker *walker, lope_point edge, lope_vec outward) {
    return isinf(floor_depth(walker, NULL, edge, outward));
}

static bool has_ground_under(const Walker *walker, const CollisionWorld *collision,
                             lope_point point, double depth) {
    lope_vec up = walker_up(walker);
    Ray ray = {.from = vec_add_scaled(point, up, walker->body->radius),
               .direction = vec_negate(up),
               .length = walker->body->radius + depth};
    collision ? lp_collision_cast(collision, walker->body->collides_with, &ray)
              : lp_nearby_cast(walker->nearby, NULL, &ray);
    return ray.solid.id && is_gentle(walker, ray.normal);
}

static bool spans_a_gap(const Walker *walker, const CollisionWorld *collision, lope_vec across) {
    lope_point feet = walker->stance.feet;
    double radius = walker->body->radius, depth = walker->body->step_height;
    return has_ground_under(walker, collision, vec_add_scaled(feet, across, radius), depth) &&
           has_ground_under(walker, collision, vec_add_scaled(feet, across, -radius), depth);
}

/* A body does not overhang an edge that gravity wraps round. A gap narrower than the body's radius
 * is no cliff. */
bool lp_walk_overhangs(const Walker *walker, const CollisionWorld *collision) {
    const Body *body = walker->body;
    const Ground *ground = &walker->ground;
    lope_point feet = walker->stance.feet;
    lope_vec up = walker_up(walker),
             offset = vec_sub(feet, ground->solid.id ? ground->point : feet);
    lope_vec level = vec_flatten(offset, up), outward = vec_unit(level);
    bool is_long = body->half_length > 0;
    double over_face = vec_dot(vec_add_scaled(offset, up, body->radius), ground->normal);
    if (ground->solid.id && !is_long &&
        (over_face > body->radius - GRAZE || vec_length(level) < OVER_EDGE * body->radius))
        return false;
    double depth =
        body->step_height + (is_long ? body->half_length * body->ground_sin : vec_dot(offset, up));
    Ray ray;
    if (ground_below(walker, NULL, vec_add_scaled(feet, up, body->radius), body->radius + depth,
                     &ray))
        return false;
    if (!ground->solid.id) return true;
    if (is_long) {
        /* A steep facet just under the belly is no drop. */
        if (ray.solid.id && ray.length <= body->radius + body->step_height) return false;
        const lope_frame *frame = &walker->stance.frame;
        return !spans_a_gap(walker, collision, frame->forward) &&
               !spans_a_gap(walker, collision, frame->right);
    }
    if (!lp_walker_is_cliff(walker, ground->point, outward)) return false;
    lope_point beyond = vec_add_scaled(ground->point, outward, body->radius);
    return !has_ground_under(walker, collision, beyond, body->step_height / 2);
}

bool lp_walk_regains_ground(const Walker *walker, const CollisionWorld *collision,
                            lope_vec direction) {
    const Body *body = walker->body;
    double depth = body->step_height + body->half_length * body->ground_sin;
    double reach = body->radius + body->half_length;
    for (int ring = RINGS - 1; ring >= 0; ring--) {
        for (int i = 0; i < RING_WAYS; i++) {
            lope_vec way = lp_vec_rotate(direction, walker_up(walker), 360.0 * i / RING_WAYS);
            lope_point point = vec_add_scaled(walker->stance.feet, way, reach / (1 << ring));
            if (has_ground_under(walker, collision, point, depth)) return i == 0;
        }
    }
    return false;
}

/* An edge is shared by several shapes, and any of them may be the one that was hit. */
static lope_vec surface_at(const Walker *walker, const Touch *edge) {
    lope_vec up = walker_up(walker), best = VEC_ZERO;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (!walker_within(walker, touch, edge->gap + TOUCHING)) continue;
        lope_vec face = lp_shape_top_face(touch->candidate.shape, touch->contact.normal, up);
        if (vec_dot(face, up) > vec_dot(best, up)) best = face;
    }
    if (is_gentle(walker, best)) return best;
    return is_gentle(walker, edge->contact.normal) ? edge->contact.normal : up;
}

void lp_walker_stand_on(Walker *walker, const Touch *touch) {
    const Contact *contact = &touch->contact;
    bool plain = contact->on_face && is_gentle(walker, contact->normal);
    walker->ground =
        (Ground){.solid = touch->candidate.shape->solid,
                 .point = contact->point,
                 .movable = touch->candidate.motion || !touch_is_solid(touch),
                 .dynamic = touch_is_dynamic(touch),
                 .normal = vec_add(plain ? contact->normal : surface_at(walker, touch), VEC_ZERO)};
}
