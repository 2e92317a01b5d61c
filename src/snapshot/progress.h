/* A mover's progress: the fields of its SavedMover that every later release reads. */
#ifndef LOPE_SNAPSHOT_PROGRESS_H
#define LOPE_SNAPSHOT_PROGRESS_H

#include "world/scene.h"

/* The approach of a go_to is a path too, but that is laid again. */
static inline lope_path *followed_path(const Order *order) {
    return order->kind == ORDER_FOLLOW ? order->course.path : NULL;
}

void lp_overrides_write(Writer *writer, const Mover *mover);

/* Its body, its order and its input. */
void lp_progress_write(Writer *writer, const lope_world *world, const Mover *mover);

/* Of what was asked for, and not of how far it has got. */
uint64_t lp_order_digest(const Order *order);

/* Of a mode that was set, a constraint, and a gravity of its own. */
uint64_t lp_rules_digest(const Mover *mover);

/* The MOVER_CHANGED flags. */
uint64_t lp_progress_changes(const Mover *mover, const MoverBlueprint *blueprint);

/* Whether it faces within a degree of that way. */
bool lp_faces_as(const Mover *mover, lope_vec forward);

#endif
