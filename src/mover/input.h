/* A mover's input for one tick: a plain record with no pointers, to be stored or sent. */
#ifndef LOPE_MOVER_INPUT_H
#define LOPE_MOVER_INPUT_H

#include <lope/mover.h>

typedef enum Push { PUSH_NONE, PUSH_MOVE, PUSH_BACK } Push;

typedef struct Input {
    Push push;
    uint32_t given; /* bit n: values[n] is set. The world keeps the names */
    lope_vec move, look;
    double values[LOPE_MAX_INPUTS];
} Input;

static inline void input_clear(Input *input) {
    input->push = PUSH_NONE;
    input->given = 0;
    input->move = input->look = (lope_vec){0, 0, 0};
}

#endif
