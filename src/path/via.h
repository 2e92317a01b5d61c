/* Chooses the headings at the via points of a chain of Dubins or Reeds-Shepp curves. */
#ifndef LOPE_PATH_VIA_H
#define LOPE_PATH_VIA_H

#include "path/curve.h"

#include <lope/base.h>

/* Two or more poses, joined by shortest curves. Only the ends may be in the same place as a
 * neighbour, and only when there are no others. */
typedef struct PoseChain {
    CurvePose *poses;
    size_t count;
    bool free_end; /* the last pose's heading means nothing */
    CurveRules rules;
} PoseChain;

/* The curve from pose `leg` to the next. */
Curve lp_chain_leg(const PoseChain *chain, size_t leg);

/* Sets the headings between the ends so that the whole is short. False when out of memory. */
bool lp_chain_choose_headings(PoseChain *chain, const lope_allocator *allocator);

#endif
