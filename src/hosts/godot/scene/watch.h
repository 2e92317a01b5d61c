/* Finds the scene's bodies, and decides which of them to read again.
 *
 * Godot signals only that a node has come or gone. So each tick reads the bodies that are moving,
 * those near a mover, and a fixed number of the rest in turn. */
#ifndef LOPE_GODOT_WATCH_H
#define LOPE_GODOT_WATCH_H

#include "hosts/godot/scene/level.h"

typedef struct Watch {
    Level *level;
    bool *alarm;  /* set when a node has come or gone */
    Var pending;  /* a Dictionary, whose keys are the ids of the nodes to read */
    List sources; /* the CSG shapes and GridMaps, which make bodies as they please */
    Var by_node;  /* the same, by id */
    size_t next_body, next_source;
} Watch;

/* The watch hears of the tree's nodes until `node` is freed. */
void watch_start(Watch *watch, Level *level, Var node, bool *alarm);
void watch_free(Watch *watch);

/* Reads the nodes that have come or gone. */
void watch_pending(Watch *watch);

void watch_moving(Watch *watch);
void watch_in_turn(Watch *watch);

/* Reads the bodies in a box, also those that were not known to be there. `known` is an Array of
 * RIDs that need not be found, and is added to. */
void watch_box(Watch *watch, lope_bounds box, Var known);

/* Reads all of the bodies at or below a node. */
void watch_below(Watch *watch, Var node);

#endif
