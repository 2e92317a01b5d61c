/* A body and the room that it has: growing, and getting out of things. */
#include "mover/move_context.h"

/* Metres. A body with no way out of an overlap shallower than this just moves on in it. */
#define SHALLOW 0.02

/* Seconds of easing after which it looks for another way out, and between such looks. */
#define PATIENCE 1.0

/* It looks for a free place from half a radius off, this many times, each half as far again. */
enum { ESCAPE_RINGS = 12, ESCAPE_WAYS = 10 };

static bool same_size(Size a, Size b) {
    return a.radius == b.radius && a.height == b.height && a.length == b.length;
}

static void take_size(Mover *mover, Size size) {
    mover->size = size;
    mover->body = lp_body(mover_settings(mover), size);
    if (mover->body.half_length == 0) mover->stance.pitch = 0;
}

/* It may be pushed aside by what it gains in width, but not to make room for its head. */
static bool try_to_grow(Mover *mover, const Surroundings *around, Size size, bool *out_of_memory) {
    Body body = lp_body(mover_settings(mover), size);
    double gain = 2 * (size.radius - mover->size.radius) + (size.length - mover->size.length) / 2;
    Walker walker = {.body = &body, .stance = mover->stance, .constraint = mover->constraint};
    *out_of_memory = !lp_walk_begin(&walker, around->memory, around->collision, &mover->cache,
                                    (Travel){.spare = gain});
    if (*out_of_memory || !lp_walk_fit(&walker, gain)) return false;
    mover->stance = walker.stance;
    take_size(mover, size);
    return true;
}

Size lp_mover_wanted_size(const Mover *mover) {
    const Settings *settings = mover_settings(mover);
    Size wanted = {settings->radius, settings->height, settings->length};
    if (mover->wants_crouch) wanted.height = lp_min(wanted.height, settings->crouch_height);
    return wanted;
}

void lp_mover_resize_at_once(Mover *mover) {
    take_size(mover, lp_mover_wanted_size(mover));
    mover->crouched = mover->wants_crouch;
    mover->resized = false;
}

bool lp_mover_resize(Mover *mover, const Surroundings *around) {
    Size old = mover->size, wanted = lp_mover_wanted_size(mover);
    take_size(mover, (Size){lp_min(old.radius, wanted.radius), lp_min(old.height, wanted.height),
                            lp_min(old.length, wanted.length)});
    bool out_of_memory = false;
    mover->resized =
        !same_size(mover->size, wanted) &&
        (around->bounds->no_headroom || !try_to_grow(mover, around, wanted, &out_of_memory));

    mover->crouched =
        mover->wants_crouch || (mover->crouched && mover->size.height < wanted.height);
    return !out_of_memory;
}

static lope_vec escape_way(const lope_frame *frame, int index) {
    if (index == 0) return frame->up;
    if (index == ESCAPE_WAYS - 1) return vec_negate(frame->up);
    return lp_vec_rotate(frame->forward, frame->up, 360.0 / (ESCAPE_WAYS - 2) * (index - 1));
}

static bool is_in_sight(const MoveContext *move, lope_point from, lope_vec way, double distance) {
    Ray ray = {.from = from, .direction = way, .length = distance};
    lp_collision_cast(move->around->collision, &ray);
    return !ray.solid.id;
}

/* The nearest place that it fits in: first among those that its middle can see, and never through
 * the floor. It uses up the move's shapes. */
static bool find_way_out(MoveContext *move, bool in_sight, Progress *progress) {
    Mover *mover = move->mover;
    const Stance *stance = &move->walker.stance;
    double distance = mover->body.radius / 2;
    for (int ring = 0; ring < ESCAPE_RINGS; ring++) {
        for (int i = 0; i < ESCAPE_WAYS - !in_sight; i++) {
            lope_vec way = escape_way(&stance->frame, i);
            if (fabs(vec_dot(way, mover->constraint)) > VEC_TINY) continue;
            if (in_sight && !is_in_sight(move, move->walker.hull.center, way, distance)) continue;
            Walker walker = {
                .body = &mover->body, .stance = *stance, .constraint = mover->constraint};
            walker.stance.feet = vec_add_scaled(stance->feet, way, distance);
            Travel travel = {.spare = mover->body.radius};
            if (!lp_walk_begin(&walker, move->around->memory, move->around->collision,
                               &mover->cache, travel))
                return progress->out_of_memory = true, false;
            if (!lp_walk_fit(&walker, mover->body.radius / 2)) continue;
            mover->trouble.way_out = walker.stance.feet;
            return true;
        }
        distance *= 1.5;
    }
    return false;
}

static void escape(MoveContext *move) {
    Mover *mover = move->mover;
    Walker *walker = &move->walker;
    lope_vec rest = vec_sub(mover->trouble.way_out, walker->stance.feet);
    walker->stance.feet = vec_add(walker->stance.feet, vec_at_most(rest, EASING_SPEED * mover->dt));
    mover->trouble.escaping = vec_length(rest) > EASING_SPEED * mover->dt;
}

static void search(MoveContext *move, bool stuck, Progress *progress) {
    Trouble *trouble = &move->mover->trouble;
    trouble->escaping = find_way_out(move, true, progress) || find_way_out(move, false, progress);
    trouble->next_search = trouble->inside_for + PATIENCE;
    move->walker.end = move->walker.touches;
    if (trouble->escaping || !stuck || trouble->reported) return;
    trouble->reported = true;
    if (!mover_has_order(move->mover)) mover_notes(move->mover)->outcome.blocked = "stuck";
}

/* A pinned body can only work its way along the floor. */
static void wriggle(MoveContext *move, Progress *progress) {
    Walker *walker = &move->walker;
    lope_vec constraint = walker->constraint, up = mover_up(move->mover);
    move->velocity = vec_flatten(move->velocity, up);
    if (vec_is_zero(constraint)) walker->constraint = up;
    lp_move_meet_others(move);
    lp_walk_glide(walker, vec_scale(move->velocity, move->time));
    lp_move_name_others(move);
    walker->constraint = constraint;
    move->mover->carried = VEC_ZERO;
    progress->hindrance = HINDRANCE_STUCK;
}

bool lp_move_recover(MoveContext *move, Progress *progress) {
    Mover *mover = move->mover;
    Trouble *trouble = &mover->trouble;
    if (trouble->pin.solid.id) return wriggle(move, progress), true;
    if (mover->righting) return false;
    if (trouble->escaping) {
        escape(move);
        move->walker.end = move->walker.touches; /* it passes through them */
    } else {
        Overlap overlap = lp_walk_recover(&move->walker, EASING_SPEED * mover->dt);
        bool stuck = overlap == OVERLAP_STUCK && lp_walk_overlap(&move->walker) > SHALLOW;
        if (overlap != OVERLAP_EASING && !stuck) {
            trouble->inside_for = trouble->next_search = 0;
            trouble->reported = false;
            return false;
        }
        trouble->inside_for += mover->dt;
        if (stuck) progress->hindrance = HINDRANCE_STUCK;
        if (trouble->inside_for >= lp_max(trouble->next_search, stuck ? 0 : PATIENCE))
            search(move, stuck, progress);
    }
    move->velocity = mover->mode == MODE_FALL ? mover->carried : mover->drift;
    move->changed_mode = true;
    return true;
}
