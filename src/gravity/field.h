/* Gravity at a point, from the world's own, its fields and its host. */
#ifndef LOPE_GRAVITY_FIELD_H
#define LOPE_GRAVITY_FIELD_H

#include "base/memory.h"

#include <lope/gravity.h>
#include <lope/world.h>

typedef struct GravityField {
    lope_field handle;
    lope_gravity_def def;
    char *name;
} GravityField;

typedef struct Gravity {
    lope_vec usual;
    LP_ARRAY(GravityField *) fields; /* oldest first */
    lope_gravity_fn *host;
    void *host_user;
} Gravity;

/* Whether it may differ from place to place. */
static inline bool gravity_varies(const Gravity *gravity) {
    return gravity->fields.count > 0 || gravity->host;
}

/* Checks a definition, and makes its direction unit and a line's centre its middle. */
bool lp_field_prepare(lope_gravity_def *def, lope_error *error);

/* `held` is the field that held for the asker last time, and is favoured a little, so that a body
 * on a border does not flicker between two. It is updated, and may be NULL. */
lope_vec lp_gravity_at(const Gravity *gravity, lope_point point, lope_field *held);

/* Against a gravity; `otherwise` where there is none to speak of. */
lope_vec lp_up_from(lope_vec gravity, lope_vec otherwise);

/* The up for a body of some height that is put on its feet at a point. */
lope_vec lp_gravity_up_for(const Gravity *gravity, lope_point feet, double height,
                           lope_vec otherwise);

#endif
