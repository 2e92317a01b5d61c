/* Dubins and Reeds-Shepp curves: the shortest paths in a plane for a body with a minimum turning
 * radius. Lengths are in turning radii and angles in radians, so an arc's length is also its
 * angle. */
#ifndef LOPE_PATH_CURVE_H
#define LOPE_PATH_CURVE_H

#include <stdbool.h>

/* A heading of 0 is along +x, and a left turn raises it. */
typedef struct CurvePose {
    double x, y, heading;
} CurvePose;

typedef enum Turn { TURN_RIGHT = -1, TURN_NONE, TURN_LEFT } Turn;

typedef struct CurveStep {
    Turn turn;
    double travel; /* negative when backing; may be 0 */
} CurveStep;

enum { CURVE_STEPS = 5 };

typedef struct Curve {
    CurveStep steps[CURVE_STEPS];
    double length;
} Curve;

typedef struct CurveRules {
    bool reverse;
    /* By how much a curve may miss its goal. Without it, a goal that rounding has put just inside
     * the turning circle would cost a whole loop. */
    double slack;
} CurveRules;

/* The shortest Dubins curve, or Reeds-Shepp curve with `reverse`. */
Curve lp_curve_to_pose(CurvePose from, CurvePose to, CurveRules rules);

/* The shortest curve that ends at `to` with any heading. */
Curve lp_curve_to_point(CurvePose from, CurvePose to, CurveRules rules);

/* The heading at `to` after an S-bend: an arc toward `first`, and at most half a turn the other
 * way. False if no such bend gets there. */
bool lp_bend_arrival(CurvePose from, CurvePose to, Turn first, double *heading);

/* The change of heading from the curve's start to its end. */
double lp_curve_turn(const Curve *curve);

CurvePose lp_curve_advance(CurvePose pose, CurveStep step);

#endif
