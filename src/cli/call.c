#include "call.h"

static const CallShape shapes[CALL_KINDS] = {
    [CALL_ADVANCE] = {.parts = true},
    [CALL_MOVE] = {.mover = true, .numbers = 3},
    [CALL_BACK] = {.mover = true, .numbers = 3},
    [CALL_GO_TO] = {.mover = true, .numbers = 3},
    [CALL_STOP] = {.mover = true},
    [CALL_JUMP] = {.mover = true},
    [CALL_CROUCH] = {.mover = true},
    [CALL_STAND] = {.mover = true},
    [CALL_SET_INPUT] = {.mover = true, .name = true, .numbers = 1},
    [CALL_ADD_CAMERA] = {.mover = true},
    [CALL_SET_TARGET] = {.mover = true, .camera = true},
    [CALL_SET_CAMERA] = {.camera = true, .name = true, .numbers = 1},
    [CALL_ORBIT] = {.camera = true, .numbers = 2},
    [CALL_CUT] = {.camera = true},
};

CallShape call_shape(CallKind kind) {
    return shapes[kind];
}

/* Only to a world that has none, so that no recording can fill a world with them. */
static bool add_camera(lope_world *world, lope_mover target, lope_error *error) {
    lope_camera_def def = lope_camera_defaults();
    def.target = target;
    return lope_world_cameras(world, NULL, 0) > 0 || lope_world_add_camera(world, &def, error).id;
}

bool call_make(lope_world *world, const Call *call, lope_error *error) {
    double tick = 1 / lope_world_tick_rate(world);
    lope_mover mover = call->mover;
    lope_vec v = call->numbers;
    lope_camera_settings setting = {&call->name, &v.x, 1};
    switch (call->kind) {
    case CALL_STEP: return lope_world_step(world, tick, error);
    case CALL_ADVANCE: return lope_world_advance(world, tick * call->parts / TICK_PARTS, error);
    case CALL_MOVE: return lope_mover_move(world, mover, v, error);
    case CALL_BACK: return lope_mover_back(world, mover, v, error);
    case CALL_GO_TO: return lope_mover_go_to(world, mover, v, NULL, error);
    case CALL_STOP: return lope_mover_stop(world, mover, error);
    case CALL_JUMP: return lope_mover_jump(world, mover, LOPE_TUNED, false, error);
    case CALL_CROUCH: return lope_mover_crouch(world, mover, true, error);
    case CALL_STAND: return lope_mover_crouch(world, mover, false, error);
    case CALL_SET_INPUT: return lope_mover_set_input(world, mover, call->name, v.x, error);
    case CALL_ADD_CAMERA: return add_camera(world, mover, error);
    case CALL_SET_TARGET: return lope_camera_set_target(world, call->camera, mover, error);
    case CALL_SET_CAMERA: return lope_camera_set(world, call->camera, setting, error);
    case CALL_ORBIT: return lope_camera_orbit(world, call->camera, v.x, v.y, error);
    case CALL_CUT: return lope_camera_cut(world, call->camera, error);
    default: return true;
    }
}
