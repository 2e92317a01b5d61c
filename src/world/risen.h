/* Keeps movers on top of ground that a reload or a patch has raised. Triangles have no inside and a
 * box may be thin, so depenetration would leave a mover under such ground to fall for ever. */
#ifndef LOPE_WORLD_RISEN_H
#define LOPE_WORLD_RISEN_H

#include "world/world.h"

/* Rays along the mover's up, from its head. A NULL solid is all of the world's own. */
Ray lp_look_down(const lope_world *world, const Mover *mover, const Solid *solid);
Ray lp_look_up(const lope_world *world, const Mover *mover, const Solid *solid);

/* Metres from the mover's head up to a part of the mesh, or 0 for none. */
double lp_roof_distance(const lope_world *world, const Mover *mover, const Solid *mesh);

/* Puts the mover on a solid that was under it before an edit, and is now over its feet. `roof` is
 * lp_roof_distance before the edit. `rise` is how far the solid's middle has risen, or 0. */
void lp_keep_on_top(lope_world *world, Mover *mover, const Solid *ground, double roof, double rise);

#endif
