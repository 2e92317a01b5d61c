/* Solid movers block each other: each may close its share of any gap in a tick, and no more. Those
 * that overlap all the same, having been put there or carried, are eased apart. */
#include "avoid/separation_plane.h"
#include "base/trig.h"

/* Of an overlap, for each of the two in a tick. More than half makes up for their other neighbours.
 */
#define PUSH_SHARE 0.6

/* m/s at which bodies are eased apart. */
#define PARTING_SPEED 3.0

typedef struct PlaneSearch {
    const Member *member;
    double dt;
    lope_vec step;   /* that the body means to make */
    double travel;   /* the farthest that any part of the body can go in this tick, level */
    double rise;     /* and by how much more, up or down */
    double oncoming; /* how much of a gap a platform, or another in the air, may take */
    double height;   /* that the body wants to have */
    Separation *separation;
    const Member *others[MOST_SEPARATION_PLANES];
    double slacks[MOST_SEPARATION_PLANES];
} PlaneSearch;

static bool comes_before(const PlaneSearch *search, size_t index, double slack, uint64_t serial) {
    double known = search->slacks[index];
    return slack != known ? slack < known : serial < search->others[index]->serial;
}

/* Keeps the neighbours that the step leaves least room to, in an order that does not depend on the
 * search. So a large body among many small ones is held by those in its way. `gap` is the whole gap
 * until lp_separation_share_gap. */
static void keep(PlaneSearch *search, const Member *other, BodyGap pair, bool upright) {
    Separation *separation = search->separation;
    double slack = pair.gap + 2 * lp_min(0, vec_dot(search->step, pair.normal));
    size_t at = separation->count;
    if (at == MOST_SEPARATION_PLANES && !comes_before(search, --at, slack, other->serial)) return;
    separation->count = at + 1;
    for (; at > 0 && comes_before(search, at - 1, slack, other->serial); at--) {
        separation->planes[at] = separation->planes[at - 1];
        search->others[at] = search->others[at - 1];
        search->slacks[at] = search->slacks[at - 1];
    }
    search->slacks[at] = slack;
    separation->planes[at] = (SeparationPlane){.mover = other->handle,
                                               .normal = pair.normal,
                                               .gap = pair.gap,
                                               .velocity = other->velocity,
                                               .upright = upright};
    search->others[at] = other;
}

/* If the body has room to grow in this tick, the separation plane is made for the grown body. */
static void allow_for_growth(const PlaneSearch *search, const Member *other, BodyGap *pair) {
    Member grown = *search->member;
    grown.height = search->height;
    BodyGap then;
    lp_pair_in_space(&grown, other, &then);
    lope_vec step = vec_add_scaled(other->step, grown.carried, -search->dt);
    double closing = 2 * vec_distance(other->velocity, grown.velocity) * search->dt;
    if (!other->standing) closing = lp_max(closing, vec_length(step));
    if (then.gap >= lp_min(pair->gap - BODY_SKIN, closing)) {
        *pair = then;
    } else {
        search->separation->no_headroom = true;
    }
}

static void note(PlaneSearch *search, const Member *other) {
    const Member *member = search->member;
    if (!other->solid || members_ignore(member, other)) return;
    BodyGap level = lp_pair(member, other), pair;
    double near = 2 * search->travel + BODY_SKIN;
    if (level.gap > near + search->oncoming + member_lean(member) + member_lean(other)) return;
    if (lp_are_side_by_side(member, other, level, &pair)) {
        if (level.gap <= near) keep(search, other, level, true);
        return;
    }
    if (search->height > member->height) allow_for_growth(search, other, &pair);
    if (pair.gap <= near + 2 * search->rise + search->oncoming) keep(search, other, pair, false);
}

static void note_all(void *user, const Member *const *others, size_t count) {
    for (size_t i = 0; i < count; i++) note(user, others[i]);
}

static double travel_of(const Controller *controller) {
    double speed = lp_max(vec_length(controller_own_velocity(controller)),
                          vec_length(controller->wanted_velocity));
    double swing = fabs(controller->drive.turn) * LP_RADIANS * controller->body.half_length;
    double gain = controller->mode == MODE_WALK ? 0 : vec_length(controller->drive.wanted);
    return (speed + gain + vec_length(controller->medium.wind) + vec_length(controller->drift)) *
               controller->dt +
           2 * swing;
}

static double rise_of(const Controller *controller, double travel) {
    if (controller_is_on_ground(controller))
        return controller->body.step_height + travel * controller->body.climb;
    lope_vec pull = vec_add(lp_controller_gravity(controller, controller_scales(controller)),
                            lp_controller_acceleration(controller));
    return vec_length(pull) * controller->dt * controller->dt + TOUCHES_WITHIN;
}

/* Long bodies that lie deep in each other part from middle to middle too. Else they would only
 * spread sideways, into one long row. */
static lope_vec push_from(const Member *member, const Member *other, const SeparationPlane *plane) {
    lope_vec apart = vec_unit(vec_flatten(vec_sub(member->feet, other->feet), member->up));
    double deep = plane->upright ? lp_min(1, -plane->gap / (member->radius / 4)) : 0;
    lope_vec way = vec_unit(vec_add_scaled(plane->normal, apart, deep));
    return vec_scale(way, (BODY_SKIN - plane->gap) * (other->pushable ? PUSH_SHARE : 1));
}

void lp_crowd_separate(const Crowd *crowd, const Member *member, const Controller *controller,
                       Separation *separation) {
    separation->count = 0;
    separation->push = VEC_ZERO;
    separation->load = 0;
    separation->no_headroom = false;
    if (!member || !member->solid || !member->pushable) return;
    PlaneSearch search;
    search.member = member;
    search.dt = controller->dt;
    search.step =
        member->falling ? member->step : vec_scale(controller->wanted_velocity, controller->dt);
    search.travel = travel_of(controller);
    search.rise = rise_of(controller, search.travel) + crowd->longest_drop / 2;
    search.oncoming =
        crowd->all_stand ? 0 : crowd->longest_step + 4 * crowd->fastest_carried * controller->dt;
    search.height =
        controller->resized ? lp_controller_wanted_size(controller).height : member->height;
    search.separation = separation;
    double near = 2 * search.travel + BODY_SKIN + search.oncoming;
    double above = near + 2 * search.rise + lp_max(0, search.height - member->height);
    lp_crowd_visit(crowd, member->feet, member, member_reach(member) + near + member_lean(member),
                   above, note_all, &search);
    if (separation->count == 0) return;
    for (SeparationPlane *plane = separation->planes;
         plane < separation->planes + separation->count; plane++) {
        const Member *other = search.others[plane - separation->planes];
        if (plane->gap < -LEAST_OVERLAP)
            separation->push = vec_add(separation->push, push_from(member, other, plane));
        lp_separation_share_gap(crowd, member, other, plane, controller->dt);
        if (plane->touches && !plane->upright && vec_dot(plane->normal, member->up) < 0)
            separation->load += other->load;
    }
    separation->push = vec_at_most(vec_flatten(separation->push, controller->constraint),
                                   PARTING_SPEED * controller->dt);
}
