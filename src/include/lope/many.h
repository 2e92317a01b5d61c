/* Many movers in one call, for an entity system. The arrays are the host's, and Lope keeps no
 * pointer into them. Threads: as for any call on a world; see world.h. */
#ifndef LOPE_MANY_H
#define LOPE_MANY_H

#include <lope/base.h>

/* One member of each of the host's structs, or a plain array. NULL leaves it out. `stride` is the
 * bytes from one item to the next; 0 is the item's own size. */
typedef struct lope_column {
    void *first;
    size_t stride;
} lope_column;

typedef struct lope_const_column {
    const void *first;
    size_t stride;
} lope_const_column;

typedef struct lope_input_columns {
    size_t size;
    lope_const_column movers; /* lope_mover; needed */
    lope_const_column move;   /* lope_vec: as lope_mover_move, but zero leaves an order in charge */
    lope_const_column look;   /* lope_vec; zero for none */
    lope_const_column jump;   /* bool: a jump of jump_height, from the ground */
    lope_const_column crouch; /* bool */
} lope_input_columns;

/* Gives input to `count` movers: all of them, or none. Null handles are skipped. The steering facts
 * reflect the input from the next tick. */
LOPE_API bool lope_movers_set_input(lope_world *world, const lope_input_columns *columns,
                                    size_t count, lope_error *error);

typedef struct lope_pose_columns {
    size_t size;
    lope_const_column movers; /* lope_mover; needed */
    lope_column drawn;        /* lope_pose */
    lope_column position;     /* lope_point */
    lope_column velocity;     /* lope_vec */
    lope_column grounded;     /* bool */
    lope_column valid;        /* bool; the rest is zeros where this is false */
} lope_pose_columns;

/* Writes what the calls for one mover would give. */
LOPE_API bool lope_movers_get_poses(const lope_world *world, const lope_pose_columns *columns,
                                    size_t count, lope_error *error);

#endif
