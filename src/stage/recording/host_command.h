/* The calls that a host makes on its world, as commands that can be recorded and replayed. */
#ifndef LOPE_STAGE_RECORDING_HOST_COMMAND_H
#define LOPE_STAGE_RECORDING_HOST_COMMAND_H

#include <lope/lope.h>

/* Time advances in whole parts of a tick, which take few bytes to record. */
#define TICK_PARTS 1024

/* Recordings hold these numbers, so a new kind goes last. */
typedef enum CommandKind {
    COMMAND_STEP = 1,
    COMMAND_ADVANCE,
    COMMAND_MOVE,
    COMMAND_BACK,
    COMMAND_GO_TO,
    COMMAND_STOP,
    COMMAND_JUMP,
    COMMAND_CROUCH,
    COMMAND_STAND,
    COMMAND_SET_INPUT,
    COMMAND_ADD_CAMERA,
    COMMAND_SET_TARGET,
    COMMAND_SET_CAMERA,
    COMMAND_ORBIT,
    COMMAND_CUT,
    COMMAND_KINDS
} CommandKind;

typedef struct HostCommand {
    CommandKind kind;
    unsigned parts; /* of a tick */
    lope_mover mover;
    lope_camera camera;
    const char *name;
    lope_vec numbers; /* the arguments, starting at x */
} HostCommand;

/* The members that a kind of command uses. */
typedef struct CommandFields {
    bool parts, mover, camera, name;
    int numbers;
} CommandFields;

CommandFields command_fields(CommandKind kind);

bool command_execute(lope_world *world, const HostCommand *command, lope_error *error);

static inline bool command_takes_time(const HostCommand *command) {
    return command->kind == COMMAND_STEP || command->kind == COMMAND_ADVANCE;
}

#endif
