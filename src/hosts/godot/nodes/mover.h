/* LopeMover, whose methods are in a file for each job. */
#ifndef LOPE_GODOT_MOVER_H
#define LOPE_GODOT_MOVER_H

#include "hosts/godot/nodes/tuned.h"

typedef struct Mover {
    Tuned tuned;
    lope_pose drawn; /* where its node was last put */
    Var paused_mode; /* to go back to, once the node can process again; else nil */
    lope_vec paused_velocity;
} Mover;

extern const GdMethod lg_mover_facts[], lg_mover_inputs[], lg_mover_orders[], lg_mover_scripts[];

/* What a method of a mover works on. */
typedef struct Body {
    World *world;
    lope_world *core;
    lope_mover mover;
} Body;

/* False, with the cause reported, if the node has no mover. */
bool lg_body_for(const GdCall *call, Body *body);

/* The node has been bound to a mover, which may be anywhere. */
void lg_mover_adopted(Member *member);

/* Puts the node at its mover, with no interpolation from where it was. */
void lg_cut_mover(Member *member);

/* After a step: does that for each mover whose tick did not start where its last one ended. */
void lg_cut_teleported(World *world);

/* lg_lua_method, for a mover. */
Var lg_mover_lua(const GdCall *call);

#endif
