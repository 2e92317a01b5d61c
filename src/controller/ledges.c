/* Keeping a walking body from going over an edge, when its request asks for that. */
#include "base/trig.h"
#include "controller/move_context.h"

/* Degrees. Round an edge, up turns by more in the shortest stride. */
#define LEAST_TURN 0.25

/* Radii from the centre of the round foot within which ground is underfoot. */
#define UNDERFOOT 1.5

lope_vec lp_sidestep(lope_vec step, lope_vec up, int index) {
    static const SinCos turns[] = {
        {0, 1}, {0.342, 0.94}, {0.643, 0.766}, {0.866, 0.5}, {0.985, 0.174}};
    SinCos turn = turns[(index + 1) / 2];
    lope_vec aside = vec_scale(vec_cross(up, step), index % 2 ? -turn.sin : turn.sin);
    return index == 0 ? step : vec_scale(vec_add_scaled(aside, step, turn.cos), turn.cos);
}

bool lp_controller_minds_ledges(const Controller *controller) {
    return controller->request.minds_ledges && !controller_is_driven(controller) &&
           !is_mover(controller->ground.solid);
}

/* Whether the ground will be right under the body once that has turned with gravity, as it does
 * round the edge of a cube, and the body can turn that far. */
static bool gravity_wraps(const MoveContext *move) {
    const Controller *controller = move->controller;
    const Stance *stance = &move->walker.stance;
    if (!gravity_varies(move->around->gravity) || controller->has_own_gravity ||
        !move->walker.ground.solid.id)
        return false;
    lope_field field = controller->field;
    lope_vec down =
        vec_unit(lp_controller_gravity_standing(controller, move->around->gravity, stance, &field));
    double radius = controller->body.radius;
    double turn = vec_length(vec_add(down, stance->frame.up)) * LP_DEGREES,
           rate = controller_settings(controller)->up_rate;
    bool keeps_up =
        controller_clings(controller, move->around) || rate == 0 || turn <= rate * controller->dt;
    return turn > LEAST_TURN && keeps_up && !vec_is_zero(down) &&
           collision_raycast(move->around->collision, controller->body.collides_with,
                             vec_add_scaled(stance->feet, stance->frame.up, radius), down,
                             UNDERFOOT * radius)
               .solid.id;
}

static bool overhangs(const MoveContext *move) {
    return lp_walk_overhangs(&move->walker, move->around->collision) && !gravity_wraps(move);
}

static bool trespasses(const MoveContext *move) {
    const Stance *stance = &move->walker.stance;
    return lp_controller_would_trespass(move->controller, move->around, stance->feet,
                                        stance->frame.forward);
}

static bool is_on_its_way_back(const MoveContext *move, lope_vec step) {
    return move->walker.ground.solid.id &&
           lp_walk_regains_ground(&move->walker, move->around->collision, vec_unit(step));
}

static void note_ledge(MoveContext *move, lope_vec wanted, lope_vec made) {
    Walker *walker = &move->walker;
    move->at_ledge = true;
    if (walker->hit_count == MOST_HITS) return;
    walker->hits[walker->hit_count++] = (Hit){.point = walker->stance.feet,
                                              .normal = vec_unit(vec_sub(made, wanted)),
                                              .part = NO_SEPARATION_PLANE};
}

/* Turns on the spot, unless the turn takes the body off the ground. False if there is no ground
 * even without the turn. */
static bool stay(MoveContext *move, Stride stride) {
    Walker *walker = &move->walker;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    double turned = 0;
    stride.step = VEC_ZERO;
    lp_walk_stride(walker, &stride, &turned);
    if (walker->ground.solid.id) return move->turned += turned, true;
    lp_walk_go_back(walker, &stance, &ground);
    stride.turn = 0;
    lp_walk_stride(walker, &stride, &turned);
    return walker->ground.solid.id != 0;
}

/* A body that hangs over the edge already may go toward the nearest ground. */
double lp_move_stride_safely(MoveContext *move, const Stride *stride) {
    Walker *walker = &move->walker;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    bool overhung = false;
    for (int i = 0; i < SIDESTEPS; i++) {
        Stride tried = *stride;
        double turned = 0;
        tried.step = lp_sidestep(stride->step, stance.frame.up, i);
        double share = lp_walk_stride(walker, &tried, &turned);
        bool borne = walker->ground.solid.id != 0;
        if ((!overhangs(move) || (overhung && is_on_its_way_back(move, tried.step))) &&
            !trespasses(move)) {
            if (i > 0) note_ledge(move, stride->step, tried.step);
            move->turned += turned;
            return share;
        }
        lp_walk_go_back(walker, &stance, &ground);
        if (i == 0 && borne && !overhung && overhangs(move)) overhung = true, i--;
    }
    if (!stay(move, *stride)) return 0;
    note_ledge(move, stride->step, VEC_ZERO);
    return 1;
}

static bool is_in_water(const MoveContext *move) {
    const Stance *stance = &move->walker.stance;
    return lp_water_touches(move->around->volumes, stance->feet,
                            vec_scale(stance->frame.up, move->controller->size.height));
}

void lp_move_swim_safely(MoveContext *move, lope_vec step) {
    Walker *walker = &move->walker;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    lope_vec carried = vec_scale(vec_flatten(move->controller->drift, stance.frame.up), move->time),
             own = vec_sub(step, carried);
    bool was_in_water = is_in_water(move);
    for (int i = 0; i < SIDESTEPS; i++) {
        lope_vec tried = lp_sidestep(own, stance.frame.up, i);
        lp_walk_glide(walker, vec_add(carried, tried));
        if (!was_in_water || is_in_water(move) || !overhangs(move)) {
            if (i > 0) note_ledge(move, own, tried);
            return;
        }
        lp_walk_go_back(walker, &stance, &ground);
    }
    lp_walk_glide(walker, carried);
    note_ledge(move, own, VEC_ZERO);
}
