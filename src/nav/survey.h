/* Finding a surface, and keeping it true as solids change. Both are one loop: take a node from the
 * queue, stand on it, and walk to each site round it. */
#ifndef LOPE_NAV_SURVEY_H
#define LOPE_NAV_SURVEY_H

#include "nav/scout.h"

/* Floods a surface that has seeds and no nodes. With `strict`, each seed must have ground. */
bool lp_survey_build(Surface *surface, const Terrain *terrain, bool strict, lope_error *error);

/* Notes that the solids in a box have changed. */
void lp_survey_doubt(Surface *surface, lope_bounds bounds);

/* Goes on with a repair, until it has used up `*steps`, which it may overdraw by one node. The
 * surface can be used meanwhile, once it is refreshed. False without memory. */
bool lp_survey_mend(Surface *surface, const Terrain *terrain, double *steps);

/* Whether a point is within the range of a seed. `seed` is the one to try first, and is updated. */
bool lp_survey_covers(const Surface *surface, lope_point point, uint32_t *seed);

#endif
