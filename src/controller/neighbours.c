/* A body's move among other movers, which it meets as separation planes. */
#include "controller/move_context.h"

static void step_apart(MoveContext *move, lope_vec push) {
    Walker *walker = &move->walker;
    if (move->controller->mode == MODE_WALK && real_solid(walker->ground.solid).id) {
        push = vec_flatten(push, walker->stance.frame.up);
        lp_move_stride_safely(move, &(Stride){push, 0, move->controller->dt, INFINITY});
        move->at_ledge = false;
    } else {
        lp_walk_glide(walker, push);
    }
    walker->hit_count = 0;
    walker->start = walker->stance.feet;
}

/* A standing body has been carried along with its separation planes. For any other body, the gap
 * changes by the plane's own motion and by the push from solids. */
static double gap_now(const MoveContext *move, const SeparationPlane *plane, lope_vec pushed) {
    if (controller_stands(move->controller)) return plane->gap;
    lope_vec moved = vec_add_scaled(pushed, plane->carried, -move->controller->dt);
    return plane->gap + vec_dot(moved, plane->normal);
}

double lp_separation_reach(const Separation *separation, double dt) {
    double fastest = 0;
    for (size_t i = 0; i < separation->count; i++)
        fastest = lp_max(fastest, vec_length(separation->planes[i].carried));
    return vec_length(separation->push) + fastest * dt;
}

static void add_separation_planes(MoveContext *move, lope_vec pushed) {
    const Separation *separation = move->around->separation;
    for (size_t i = 0; i < separation->count; i++) {
        const SeparationPlane *plane = &separation->planes[i];
        move->planes[i] =
            (lope_shape){.solid.id = plane->bears ? MOVER_AS_SOLID : 0, .part = (uint32_t)i};
        lp_walk_add_wall(&move->walker, &move->planes[i], plane->normal,
                         gap_now(move, plane, pushed));
    }
}

/* The push out of overlaps ignores the separation planes, so that it spreads through a dense crowd.
 * A pinned body is not pushed. */
void lp_move_meet_others(MoveContext *move) {
    const Separation *separation = move->around->separation;
    lope_vec pushed = vec_sub(move->walker.stance.feet, move->controller->stance.feet);
    bool pinned = move->controller->inside.pin.solid.id != 0;
    if (!vec_is_zero(separation->push) && !pinned) step_apart(move, separation->push);
    add_separation_planes(move, pushed);
    if (separation->count == 0 || controller_stands(move->controller) || pinned) return;
    double most = lp_separation_reach(separation, move->controller->dt);
    lp_move_take_push(move, lp_walk_leave_walls(&move->walker, most));
}

/* Over or under another mover, a share of the gap is only a limit on this tick's step, and no
 * contact. */
static bool is_only_near(const SeparationPlane *plane, lope_vec up) {
    return !plane->touches && fabs(vec_dot(plane->normal, up)) > OVER_OR_UNDER;
}

/* A hit takes the neighbour's velocity, so the body may follow a neighbour that draws away. */
void lp_move_name_others(MoveContext *move) {
    Walker *walker = &move->walker;
    size_t kept = 0;
    for (size_t i = 0; i < walker->hit_count; i++) {
        Hit hit = walker->hits[i];
        if (!hit.solid.id && hit.part != NO_SEPARATION_PLANE) {
            const SeparationPlane *plane = &move->around->separation->planes[hit.part];
            if (is_only_near(plane, walker->stance.frame.up)) continue;
            hit.mover = plane->mover;
            hit.velocity = vec_sub(plane->velocity, walker->carried);
            if (move->controller->mode != MODE_WALK)
                hit.velocity = vec_lerp(hit.velocity, move->velocity, plane->lifts);
            if (move->controller->mode == MODE_FALL) walker->hits_carried[kept] = plane->carried;
        }
        walker->hits[kept++] = hit;
    }
    walker->hit_count = kept;
}

const SeparationPlane *lp_move_bearer(const MoveContext *move) {
    const Separation *separation = move->around->separation;
    for (const SeparationPlane *plane = separation->planes;
         plane < separation->planes + separation->count; plane++) {
        if (plane->bears) return plane;
    }
    return NULL;
}

bool lp_move_meets_mover(const MoveContext *move) {
    for (size_t i = 0; i < move->walker.hit_count; i++) {
        if (move->walker.hits[i].mover.id) return true;
    }
    return false;
}

/* If the push takes the body off its ground, the next stride finds that out. */
bool lp_controller_shunt(Controller *controller, const Surroundings *around, lope_vec push) {
    Walker walker = {.body = &controller->body,
                     .stance = controller->stance,
                     .ground = controller->ground,
                     .constraint = controller->constraint};
    bool walks = controller->mode == MODE_WALK && controller_stands(controller) &&
                 !controller_is_held_up(controller);
    if (walks) push = vec_flatten(push, controller_up(controller));
    Travel travel = {.step = push, .dt = controller->dt};
    if (!lp_walk_begin(&walker, around->memory, around->collision, &controller->cache, travel))
        return false;
    if (walks) {
        lp_walk_stride(&walker, &(Stride){push, 0, controller->dt, INFINITY}, &(double){0});
    } else {
        lp_walk_glide(&walker, push);
    }
    controller->shunted =
        vec_add(controller->shunted, vec_sub(walker.stance.feet, controller->stance.feet));
    controller->stance = walker.stance;
    if (walks && walker.ground.solid.id) controller->ground = walker.ground;
    controller->settled_version = 0;
    return true;
}
