/* The calls that a host makes on its world, as values that can be recorded and made again. */
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include <lope/lope.h>

/* Time is given to the world in whole parts of a tick, so that it takes few bytes. */
#define TICK_PARTS 1024

/* Recordings hold these numbers, so a new kind goes last. */
typedef enum CallKind {
    CALL_STEP = 1,
    CALL_ADVANCE,
    CALL_MOVE,
    CALL_BACK,
    CALL_GO_TO,
    CALL_STOP,
    CALL_JUMP,
    CALL_CROUCH,
    CALL_STAND,
    CALL_SET_INPUT,
    CALL_ADD_CAMERA,
    CALL_SET_TARGET,
    CALL_SET_CAMERA,
    CALL_ORBIT,
    CALL_CUT,
    CALL_KINDS
} CallKind;

typedef struct Call {
    CallKind kind;
    unsigned parts; /* of a tick */
    lope_mover mover;
    lope_camera camera;
    const char *name;
    lope_vec numbers; /* from x on, as many as it takes */
} Call;

/* The members that a kind of call uses. */
typedef struct CallShape {
    bool parts, mover, camera, name;
    int numbers;
} CallShape;

CallShape call_shape(CallKind kind);

bool call_make(lope_world *world, const Call *call, lope_error *error);

static inline bool call_takes_time(const Call *call) {
    return call->kind == CALL_STEP || call->kind == CALL_ADVANCE;
}

#endif
