#include "stage/recording/host_command.h"

static const CommandFields fields_by_kind[COMMAND_KINDS] = {
    [COMMAND_ADVANCE] = {.parts = true},
    [COMMAND_MOVE] = {.mover = true, .numbers = 3},
    [COMMAND_BACK] = {.mover = true, .numbers = 3},
    [COMMAND_GO_TO] = {.mover = true, .numbers = 3},
    [COMMAND_STOP] = {.mover = true},
    [COMMAND_JUMP] = {.mover = true},
    [COMMAND_CROUCH] = {.mover = true},
    [COMMAND_STAND] = {.mover = true},
    [COMMAND_SET_INPUT] = {.mover = true, .name = true, .numbers = 1},
    [COMMAND_ADD_CAMERA] = {.mover = true},
    [COMMAND_SET_TARGET] = {.mover = true, .camera = true},
    [COMMAND_SET_CAMERA] = {.camera = true, .name = true, .numbers = 1},
    [COMMAND_ORBIT] = {.camera = true, .numbers = 2},
    [COMMAND_CUT] = {.camera = true},
};

CommandFields command_fields(CommandKind kind) {
    return fields_by_kind[kind];
}

/* Adds a camera only to a world that has none, so that a recording cannot add them without
 * limit. */
static bool add_camera(lope_world *world, lope_mover target, lope_error *error) {
    lope_camera_def def = lope_camera_defaults();
    def.target = target;
    return lope_world_cameras(world, NULL, 0) > 0 || lope_world_add_camera(world, &def, error).id;
}

bool command_execute(lope_world *world, const HostCommand *command, lope_error *error) {
    double tick = 1 / lope_world_tick_rate(world);
    lope_mover mover = command->mover;
    lope_vec v = command->numbers;
    lope_camera_settings setting = {&command->name, &v.x, 1};
    switch (command->kind) {
    case COMMAND_STEP: return lope_world_step(world, tick, error);
    case COMMAND_ADVANCE:
        return lope_world_advance(world, tick * command->parts / TICK_PARTS, error);
    case COMMAND_MOVE: return lope_mover_move(world, mover, v, error);
    case COMMAND_BACK: return lope_mover_back(world, mover, v, error);
    case COMMAND_GO_TO: return lope_mover_go_to(world, mover, v, NULL, error);
    case COMMAND_STOP: return lope_mover_stop(world, mover, error);
    case COMMAND_JUMP: return lope_mover_jump(world, mover, LOPE_TUNED, false, error);
    case COMMAND_CROUCH: return lope_mover_crouch(world, mover, true, error);
    case COMMAND_STAND: return lope_mover_crouch(world, mover, false, error);
    case COMMAND_SET_INPUT: return lope_mover_set_input(world, mover, command->name, v.x, error);
    case COMMAND_ADD_CAMERA: return add_camera(world, mover, error);
    case COMMAND_SET_TARGET: return lope_camera_set_target(world, command->camera, mover, error);
    case COMMAND_SET_CAMERA: return lope_camera_set(world, command->camera, setting, error);
    case COMMAND_ORBIT: return lope_camera_orbit(world, command->camera, v.x, v.y, error);
    case COMMAND_CUT: return lope_camera_cut(world, command->camera, error);
    default: return true;
    }
}
