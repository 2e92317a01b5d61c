/* What an animator reads: bend, lean and stride phase. The pose is worked out from how the body
 * really moved, and nothing in the simulation depends on it. */
#ifndef LOPE_POSE_POSE_H
#define LOPE_POSE_POSE_H

#include "controller/controller.h"

typedef struct Pose {
    double chest; /* degrees from the middle's heading to the nose's */
    double hips;  /* degrees from the tail's heading to the middle's */
    double lean;
    double phase;
} Pose;

static inline bool pose_is_straight(const Pose *pose) {
    return pose->chest == 0 && pose->hips == 0 && pose->lean == 0;
}

void lp_pose_update(Pose *pose, const Controller *controller, const MoveResult *result);

/* A point of the spine, from the tail at 0 to the nose at 1. */
lope_place lp_pose_spine(const Pose *pose, const Stance *stance, Size size, double t);

#endif
