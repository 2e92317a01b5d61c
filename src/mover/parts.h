/* The parts that many movers never need. Each is a block of its own, which the first call that
 * needs it allocates, and which is then kept. So the phases of a tick never allocate one,
 * though they may grow the visits and the pushes. */
#ifndef LOPE_MOVER_PARTS_H
#define LOPE_MOVER_PARTS_H

#include "mover/company.h"
#include "mover/foothold.h"
#include "mover/input.h"
#include "mover/order.h"
#include "mover/volume.h"

/* Only a mover with an order dodges. */
typedef struct Errand {
    Dodge dodge;
    Order order;
    OpenGround open_ground;
} Errand;

typedef struct ExtraInput {
    Extras input, held;
    Scales last_scales; /* for predicting */
    Settings scaled;    /* in force in a tick that has scales */
} ExtraInput;

typedef struct NamedInput {
    Values input, held;
} NamedInput;

/* What it does to a solid that has a mass. */
typedef struct SolidPush {
    lope_solid solid;
    lope_point point;
    lope_vec impulse, shift;
} SolidPush;

typedef struct Parts {
    Errand *errand;             /* from its first order */
    ExtraInput *extras;         /* from its first scale, force, root motion or drive */
    NamedInput *named;          /* from its first named input, or a role that lists some */
    Visits *visits;             /* from its world's first volume */
    Foothold *foothold;         /* from its world's first reload of a mesh */
    LP_ARRAY(SolidPush) pushes; /* of this tick, till they are reported */
} Parts;

/* What a mover that lacks the part reads in its place. */
extern const Errand lp_no_errand;
extern const Scales lp_no_scales;

/* Each sees to it that a part is there. False without memory. */
bool lp_parts_need_errand(Parts *parts, const lope_allocator *allocator);
bool lp_parts_need_extras(Parts *parts, const lope_allocator *allocator);
bool lp_parts_need_named(Parts *parts, const lope_allocator *allocator);
bool lp_parts_need_visits(Parts *parts, const lope_allocator *allocator);

/* Moves over those of `old` that it lacks, and makes them as new. */
void lp_parts_inherit(Parts *parts, Parts *old);

void lp_parts_free(Parts *parts, const lope_allocator *allocator);

#endif
