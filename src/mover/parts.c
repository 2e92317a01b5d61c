#include "mover/parts.h"

const Errand lp_no_errand = {.dodge.speed = INFINITY};
const Scales lp_no_scales = {0};

bool lp_parts_need_errand(Parts *parts, const lope_allocator *allocator) {
    if (parts->errand) return true;
    parts->errand = lp_alloc(allocator, 1, sizeof(Errand));
    if (parts->errand) parts->errand->dodge = lp_no_errand.dodge;
    return parts->errand != NULL;
}

bool lp_parts_need_extras(Parts *parts, const lope_allocator *allocator) {
    if (!parts->extras) parts->extras = lp_alloc(allocator, 1, sizeof(ExtraInput));
    return parts->extras != NULL;
}

bool lp_parts_need_named(Parts *parts, const lope_allocator *allocator) {
    if (!parts->named) parts->named = lp_alloc(allocator, 1, sizeof(NamedInput));
    return parts->named != NULL;
}

bool lp_parts_need_visits(Parts *parts, const lope_allocator *allocator) {
    return lp_visits_reserve(&parts->visits, 0, allocator);
}

#define INHERITS(part)                                                                             \
    (!parts->part && old->part && (parts->part = old->part, old->part = NULL, true))

/* What is left of old input does no harm, since it counts only under its flag. */
void lp_parts_inherit(Parts *parts, Parts *old) {
    if (INHERITS(errand)) {
        lp_order_clear(&parts->errand->order);
        *parts->errand = lp_no_errand;
    }
    if (INHERITS(extras)) parts->extras->last_scales.count = 0;
    if (INHERITS(visits))
        parts->visits->inside.count = parts->visits->crossed.count = parts->visits->reported.count =
            0;
    (void)INHERITS(named);
    parts->pushes = old->pushes;
    old->pushes.items = NULL, old->pushes.count = old->pushes.capacity = 0;
}

void lp_parts_free(Parts *parts, const lope_allocator *allocator) {
    if (parts->errand) lp_order_clear(&parts->errand->order);
    lp_free(allocator, parts->errand, 1, sizeof(Errand));
    lp_free(allocator, parts->extras, 1, sizeof(ExtraInput));
    lp_free(allocator, parts->named, 1, sizeof(NamedInput));
    if (parts->foothold) lp_order_clear(&parts->foothold->order);
    lp_free(allocator, parts->foothold, 1, sizeof(Foothold));
    lp_visits_free(parts->visits, allocator);
    lp_free_array(allocator, &parts->pushes);
}
