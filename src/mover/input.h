/* A mover's input for one tick: a plain record with no pointers, to be stored or sent. */
#ifndef LOPE_MOVER_INPUT_H
#define LOPE_MOVER_INPUT_H

#include "base/vec.h"

#include <lope/mover.h>

#include <string.h>

typedef enum Push { PUSH_NONE, PUSH_MOVE, PUSH_BACK } Push;

/* What steers the body. */
typedef struct Helm {
    Push push;
    lope_vec move, look;
} Helm;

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

/* Each group of members counts only while its flag is set. */
typedef struct Input {
    bool jumps, forced, rooted, driven;
    bool old_force; /* it is from a frame that had no tick, so the next frame's replaces it */
    uint32_t given; /* bit n: values[n] is set. The world keeps the names */
    Helm helm;
    Scales scales;
    Jump jump;
    lope_vec impulse, force;
    lope_vec root_step; /* in the body's own frame */
    double root_yaw;
    lope_vec drive, drive_facing; /* the facing is zero for none */
    double values[LOPE_MAX_INPUTS];
} Input;

/* Most input has no named values, and they are most of the record. */
static inline void input_copy(Input *to, const Input *from) {
    memcpy(to, from, offsetof(Input, values));
    if (from->given) memcpy(to->values, from->values, sizeof from->values);
}

static inline void input_push(Input *input, Push kind, lope_vec direction) {
    input->helm.push = kind;
    input->helm.move = vec_length(direction) > 1 ? vec_unit(direction) : direction;
}

static inline bool input_is_empty(const Input *input) {
    return !input->jumps && !input->forced && !input->rooted && !input->driven &&
           !input->old_force && !input->given && input->helm.push == PUSH_NONE &&
           vec_is_zero(input->helm.look) && input->scales.count == 0;
}

static inline void input_clear(Input *input) {
    input->old_force = input->jumps = input->forced = input->rooted = input->driven = false;
    input->given = 0;
    input->helm = (Helm){0};
    input->scales.count = 0;
}

#endif
