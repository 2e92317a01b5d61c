/* Two bodies seen from above: each is all that is within its radius of a line. */
#include "avoid/crowd.h"
#include "avoid/flat.h"

/* Degrees. Bodies at one point part along directions this far apart, which never line up. */
#define GOLDEN_ANGLE 137.50776405

/* The share of two bodies' radii by which they may overlap and still have their cores apart. */
#define DEEPEST 0.9

/* From the nearest point of a line, which runs `half` each way from `middle`, to a point. */
static Flat from_line(Flat point, Flat middle, Flat half) {
    Flat offset = flat_sub(point, middle);
    double square = flat_dot(half, half);
    return square > 0
               ? flat_add_scaled(offset, half, -lp_clamp(flat_dot(offset, half) / square, -1, 1))
               : offset;
}

static bool lines_cross(double length, Flat middle, Flat half) {
    if (fabs(middle.y) >= fabs(half.y)) return false;
    return fabs(middle.x - half.x * middle.y / half.y) < length;
}

/* From the other's line to this one's, which lies along x. Lines that do not cross are nearest at
 * an end of one of them. */
static Flat between_lines(double length, Flat middle, Flat half) {
    Flat best = from_line((Flat){length, 0}, middle, half), own = {length, 0};
    if (length == 0) return best;
    if (lines_cross(length, middle, half)) return (Flat){0, 0};
    const Flat others[] = {
        from_line((Flat){-length, 0}, middle, half),
        flat_scale(from_line(flat_add_scaled(middle, half, 1), (Flat){0, 0}, own), -1),
        flat_scale(from_line(flat_add_scaled(middle, half, -1), (Flat){0, 0}, own), -1)};
    for (size_t i = 0; i < LP_COUNT(others); i++) {
        if (flat_dot(others[i], others[i]) < flat_dot(best, best)) best = others[i];
    }
    return best;
}

/* Both bodies take the older one's heading to measure from, so that they agree. */
static lope_vec way_apart(const Member *member, const Member *other) {
    lope_vec apart = vec_flatten(vec_sub(member->feet, other->feet), member->up);
    if (vec_length(apart) > SAME_POINT) return vec_unit(apart);
    const Member *older = member->serial < other->serial ? member : other;
    SinCos own = lp_sincos_degrees(GOLDEN_ANGLE * (double)member->serial);
    SinCos its = lp_sincos_degrees(GOLDEN_ANGLE * (double)other->serial);
    Floor floor = floor_of(older->up, older->forward);
    return vec_unit(
        vec_flatten(flat_out(&floor, (Flat){own.cos - its.cos, own.sin - its.sin}), member->up));
}

BodyGap lp_any_pair(const Member *member, const Member *other) {
    Floor floor = floor_of(member->up, member->forward);
    Flat middle = flat_in(&floor, vec_sub(other->feet, member->feet));
    Flat half = flat_scale(flat_in(&floor, other->forward), other->half_length);
    Flat between = between_lines(member->half_length, middle, half);
    double distance = flat_length(between), gap = distance - member->radius - other->radius;
    if (distance <= SAME_POINT) return (BodyGap){gap, way_apart(member, other)};
    return (BodyGap){gap, flat_out(&floor, flat_scale(between, 1 / distance))};
}

static Hull hull_of(const Member *member) {
    Body body = {.radius = member->radius,
                 .half_height = lp_max(0, member->height / 2 - member->radius),
                 .half_length = member->half_length};
    lope_frame frame = {.right = vec_cross(member->forward, member->up),
                        .up = member->up,
                        .forward = member->forward};
    return lp_body_hull(&body, &(Stance){member->feet, frame, member->pitch});
}

/* A hull is a rounded box with no width. */
bool lp_pair_in_space(const Member *member, const Member *other, BodyGap *pair) {
    Hull own = hull_of(member), its = hull_of(other);
    lope_frame frame = {.right = its.right, .up = its.up, .forward = its.forward};
    lope_shape shape = {.kind = LOPE_SHAPE_BOX,
                        .box = {its.center,
                                {0, its.half_height, its.half_length},
                                lope_frame_quat(&frame),
                                its.radius}};
    Contact contact = lp_contact(&own, &shape);
    *pair = (BodyGap){hull_gap(&own, &contact), contact.normal};
    return pair->gap > -DEEPEST * (own.radius + its.radius);
}

double lp_distance_to_body(const Member *member, lope_point point) {
    Floor floor = floor_of(member->up, member->forward);
    Flat offset = flat_in(&floor, vec_sub(point, member->feet));
    return flat_length(from_line(offset, (Flat){0, 0}, (Flat){member->half_length, 0})) -
           member->radius;
}

double lp_members_touch_at(const Member *member, const Member *other) {
    if (!member->solid || !other->solid || members_ignore(member, other)) return 0;
    double apart = vec_length(vec_flatten(vec_sub(other->feet, member->feet), member->up));
    return lp_min(apart - lp_pair(member, other).gap, member_reach(member) + member_reach(other));
}
