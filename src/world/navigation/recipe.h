/* All that a baseline is built from, beside the scene's solids: a surface's head, more points to
 * start from, and the gravity. It is kept as bytes, which a snapshot holds as they are. */
#ifndef LOPE_WORLD_NAVIGATION_RECIPE_H
#define LOPE_WORLD_NAVIGATION_RECIPE_H

#include "base/record.h"
#include "gravity/field.h"
#include "nav/build/builder.h"

typedef struct Recipe {
    Surface *surface; /* it has the bytes as its `recipe` */
    Flood flood;
    Gravity gravity; /* without the host's function */
    LP_ARRAY(GravityField) fields;
} Recipe;

/* Gives a surface the recipe for its own head. False without memory. */
bool lp_recipe_write(Surface *surface, const lope_point *starts, size_t start_count,
                     const Gravity *gravity);

/* Reads to the end of the source. The recipe must be zeros, and is freed after a failure too. */
bool lp_recipe_read(Source *source, Recipe *recipe);
void lp_recipe_free(Recipe *recipe, const lope_allocator *allocator);

#endif
