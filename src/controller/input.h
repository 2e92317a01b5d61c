/* A mover's input for one tick: plain records with no pointers, to be stored or sent. */
#ifndef LOPE_CONTROLLER_INPUT_H
#define LOPE_CONTROLLER_INPUT_H

#include "base/vec.h"

#include <lope/mover.h>

#include <string.h>

typedef enum Push { PUSH_NONE, PUSH_MOVE, PUSH_BACK } Push;

/* What steers the body. */
typedef struct MoveInput {
    Push push;
    lope_vec move, look;
} MoveInput;

/* Stands for gravity among the rows of the settings table. */
enum { SCALES_GRAVITY = UINT8_MAX };

#define LARGEST_FACTOR 1e6

typedef struct Scales {
    uint8_t count;
    uint8_t rows[LOPE_MAX_SCALES];
    double factors[LOPE_MAX_SCALES];
} Scales;

typedef struct Jump {
    bool in_air;
    double height; /* LOPE_TUNED for jump_height */
} Jump;

/* A member that has a flag counts only while that is set. */
typedef struct Input {
    bool jumps;
    bool scaled, forced, rooted, driven; /* these flag members of Extras */
    bool old_force; /* the force is from a frame with no tick, so the next one replaces it */
    uint32_t given; /* bit n: named input n was given. The world keeps the names */
    MoveInput stick;
    Jump jump;
} Input;

/* The input that many movers never get. */
typedef struct Extras {
    Scales scales;
    lope_vec impulse, force;
    lope_vec root_step; /* in the body's own frame */
    double root_yaw;
    lope_vec drive, drive_facing; /* the facing is zero for none */
} Extras;

typedef struct Values {
    double items[LOPE_MAX_INPUTS];
} Values;

static inline bool input_has_extras(const Input *input) {
    return input->scaled | input->forced | input->rooted | input->driven;
}

static inline void input_push(Input *input, Push kind, lope_vec direction) {
    input->stick.push = kind;
    input->stick.move = vec_length(direction) > 1 ? vec_unit(direction) : direction;
}

static inline bool input_is_empty(const Input *input) {
    return !input->jumps && !input_has_extras(input) && !input->old_force && !input->given &&
           input->stick.push == PUSH_NONE && vec_is_zero(input->stick.look);
}

static inline void input_clear(Input *input) {
    input->jumps = input->old_force = false;
    input->scaled = input->forced = input->rooted = input->driven = false;
    input->given = 0;
    input->stick = (MoveInput){0};
}

#endif
