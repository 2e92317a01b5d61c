/* Every Dubins or Reeds-Shepp curve is an arc, a middle, and a last arc that a free heading leaves
 * out. The first arc only swings the rest about the first circle's centre, and the last only sets
 * the heading. So the middle's shape follows from one number, the gap between the two centres, and
 * each family below is a formula for it.
 *
 * Families are written for a first turn to the left, and mirrored for one to the right. Their names
 * spell the steps: l and r are arcs, q is a quarter circle, and s is straight. */
#include "path/curve.h"

#include "base/scalar.h"
#include "base/trig.h"

#define FULL_TURN (2 * LP_PI)
#define QUARTER_TURN (LP_PI / 2)

enum { MIDDLE_STEPS = CURVE_STEPS - 2 };

typedef struct Middle {
    /* From the first centre to the last, when the middle starts at heading 0. A straight adds its
     * travel, and a change of turn adds 2 toward the new centre. */
    double x, y;
    CurveStep steps[MIDDLE_STEPS];
} Middle;

typedef struct CurveSearch {
    CurveRules rules;
    Turn first, last; /* `last` is as mirrored, and TURN_NONE for a free heading */
    double x, y, gap; /* from the first centre to the last, or to a goal with a free heading */
    double heading;   /* of the goal */
    Curve best;
} CurveSearch;

/* Wraps an angle into [-pi, pi). */
static double wrap(double angle) {
    return angle - FULL_TURN * floor(angle / FULL_TURN + 0.5);
}

/* Turns a backward arc into the forward arc with the same end, if reversing is forbidden or is no
 * shorter. */
static double drivable(double arc, CurveRules rules) {
    return arc < (rules.reverse ? rules.slack - LP_PI : 0) ? arc + FULL_TURN : arc;
}

static double backed_length(const Curve *curve) {
    double length = 0;
    for (int i = 0; i < CURVE_STEPS; i++) length += lp_max(0, -curve->steps[i].travel);
    return length;
}

/* Of curves that are equal but for the slack, the one that backs less wins, then the earlier. */
static void keep_if_better(CurveSearch *search, const Curve *curve) {
    double tie = 2 * search->rules.slack, gain = search->best.length - curve->length;
    if (gain > tie || (gain > -tie && backed_length(curve) < backed_length(&search->best) - tie)) {
        search->best = *curve;
    }
}

/* Finds the outer arcs. Moving an angle from one to the other shifts the end by that angle times
 * the gap: an arc that can be moved within the slack is rounding, and must not become a loop. */
static void fit_ends(const CurveSearch *search, const Middle *middle, double turned, Curve *curve) {
    double slack = search->rules.slack, rest = search->heading - turned;
    double first = lp_atan2(middle->x * search->y - middle->y * search->x,
                            middle->x * search->x + middle->y * search->y);
    if (fabs(first) * search->gap < slack) {
        first = 0;
    } else if (search->last != TURN_NONE && fabs(wrap(rest - first)) * search->gap < slack) {
        first = wrap(rest);
    }
    double last = search->last * wrap(rest - first);
    if (fabs(last) < slack) last = 0;
    curve->steps[0] = (CurveStep){TURN_LEFT, drivable(first, search->rules)};
    curve->steps[CURVE_STEPS - 1] = (CurveStep){search->last, drivable(last, search->rules)};
}

static void offer(CurveSearch *search, Middle middle) {
    Curve curve = {0};
    for (int i = 0; i < MIDDLE_STEPS; i++) {
        curve.steps[i + 1] = middle.steps[i];
        curve.length += fabs(middle.steps[i].travel);
    }
    if (curve.length > search->best.length + 2 * search->rules.slack) return;
    fit_ends(search, &middle, lp_curve_turn(&curve), &curve);
    curve.length += fabs(curve.steps[0].travel) + fabs(curve.steps[CURVE_STEPS - 1].travel);
    for (int i = 0; i < CURVE_STEPS; i++) curve.steps[i].turn *= search->first;
    keep_if_better(search, &curve);
}

/* Offers the middle, and its time reversal: the same steps in the other gear. */
static void offer_gears(CurveSearch *search, Middle middle) {
    offer(search, middle);
    if (!search->rules.reverse) return;
    middle.x = -middle.x;
    for (int i = 0; i < MIDDLE_STEPS; i++) middle.steps[i].travel = -middle.steps[i].travel;
    offer(search, middle);
}

/* The other leg of a right triangle on the gap, or -1 if there is none. */
static double leg_beside(const CurveSearch *search, double leg) {
    double spare = search->gap - leg;
    if (fabs(spare) < search->rules.slack) return 0;
    return spare < 0 ? -1 : sqrt(spare * (search->gap + leg));
}

static double sine_from(double cosine) {
    return sqrt((1 - cosine) * (1 + cosine));
}

static void try_lsl(CurveSearch *search) {
    offer_gears(search, (Middle){search->gap, 0, {{TURN_NONE, search->gap}}});
}

static void try_lsr(CurveSearch *search) {
    double s = leg_beside(search, 2);
    if (s >= 0) offer_gears(search, (Middle){s, -2, {{TURN_NONE, s}}});
}

/* gap = 4 sin(u / 2). Forward, only the longer of the two arcs can be shortest. */
static void try_lrl(CurveSearch *search) {
    double sine = search->gap / 4;
    if (sine > 1) return;
    double cosine = search->rules.reverse ? sine_from(sine) : -sine_from(sine);
    double u = 2 * lp_atan2(sine, cosine);
    offer_gears(search, (Middle){search->gap * cosine, -search->gap * sine, {{TURN_RIGHT, u}}});
}

/* Two equal arcs with a cusp between them: gap = 4 cos u - 2. */
static void try_lrlr_with_cusp(CurveSearch *search) {
    double cosine = (search->gap + 2) / 4;
    if (cosine > 1) return;
    double sine = sine_from(cosine), u = lp_atan2(sine, cosine);
    offer_gears(
        search,
        (Middle){-search->gap * sine, -search->gap * cosine, {{TURN_RIGHT, u}, {TURN_LEFT, -u}}});
}

/* Two equal arcs in one gear: gap^2 = 20 - 16 cos u. */
static void try_lrlr(CurveSearch *search) {
    double cosine = (20 - search->gap * search->gap) / 16;
    if (cosine < 0 || cosine > 1) return;
    double sine = sine_from(cosine), u = lp_atan2(sine, cosine);
    offer_gears(search, (Middle){2 * sine, 2 * cosine - 4, {{TURN_RIGHT, u}, {TURN_LEFT, u}}});
}

static void try_lqsl_and_lsql(CurveSearch *search) {
    double s = leg_beside(search, 2) - 2;
    if (s < 0) return;
    offer_gears(search, (Middle){2, -2 - s, {{TURN_RIGHT, QUARTER_TURN}, {TURN_NONE, s}}});
    offer_gears(search, (Middle){2 + s, -2, {{TURN_NONE, s}, {TURN_RIGHT, QUARTER_TURN}}});
}

static void try_lqsr_and_lsqr(CurveSearch *search) {
    double s = search->gap - 2;
    if (s < 0) return;
    offer_gears(search, (Middle){0, -2 - s, {{TURN_RIGHT, QUARTER_TURN}, {TURN_NONE, s}}});
    offer_gears(search, (Middle){2 + s, 0, {{TURN_NONE, s}, {TURN_LEFT, QUARTER_TURN}}});
}

static void try_lqsqr(CurveSearch *search) {
    double s = leg_beside(search, 2) - 4;
    if (s < 0) return;
    offer_gears(search,
                (Middle){2,
                         -4 - s,
                         {{TURN_RIGHT, QUARTER_TURN}, {TURN_NONE, s}, {TURN_LEFT, QUARTER_TURN}}});
}

static void try_ls(CurveSearch *search) {
    double s = leg_beside(search, 1);
    if (s >= 0) offer_gears(search, (Middle){s, -1, {{TURN_NONE, s}}});
}

/* gap^2 = 5 - 4 cos u. Forward, only the longer of the two arcs can be shortest. */
static void try_lr(CurveSearch *search) {
    double cosine = (5 - search->gap * search->gap) / 4;
    if (fabs(cosine) > 1) return;
    double sine = sine_from(cosine), u = lp_atan2(sine, cosine);
    if (search->rules.reverse) {
        offer_gears(search, (Middle){sine, cosine - 2, {{TURN_RIGHT, u}}});
    } else {
        offer(search, (Middle){-sine, cosine - 2, {{TURN_RIGHT, FULL_TURN - u}}});
    }
}

static void try_lqs(CurveSearch *search) {
    double s = leg_beside(search, 1) - 2;
    if (s < 0) return;
    offer_gears(search, (Middle){1, -2 - s, {{TURN_RIGHT, QUARTER_TURN}, {TURN_NONE, s}}});
}

/* `to`, as seen from `from`. */
static CurvePose relative(CurvePose from, CurvePose to) {
    SinCos h = lp_sincos(from.heading);
    double x = to.x - from.x, y = to.y - from.y;
    return (CurvePose){x * h.cos + y * h.sin, y * h.cos - x * h.sin, to.heading - from.heading};
}

/* Sets the search to the curves with these outer turns. `end` is the goal's heading. */
static void aim(CurveSearch *search, CurvePose goal, SinCos end, Turn first, Turn last) {
    search->first = first;
    search->last = last;
    search->heading = first * goal.heading;
    search->x = goal.x - last * first * end.sin;
    search->y = first * goal.y + (last * end.cos - 1);
    search->gap = lp_hypot(search->x, search->y);
}

static void try_ending_alike(CurveSearch *search) {
    try_lsl(search);
    try_lrl(search);
    if (search->rules.reverse) try_lqsl_and_lsql(search);
}

static void try_ending_opposite(CurveSearch *search) {
    try_lsr(search);
    if (!search->rules.reverse) return;
    try_lrlr_with_cusp(search);
    try_lrlr(search);
    try_lqsr_and_lsqr(search);
    try_lqsqr(search);
}

Curve lp_curve_to_pose(CurvePose from, CurvePose to, CurveRules rules) {
    CurveSearch search = {.rules = rules, .best.length = INFINITY};
    CurvePose goal = relative(from, to);
    SinCos end = lp_sincos(goal.heading);
    for (int first = TURN_LEFT; first >= TURN_RIGHT; first -= 2) {
        aim(&search, goal, end, first, TURN_LEFT);
        try_ending_alike(&search);
        aim(&search, goal, end, first, TURN_RIGHT);
        try_ending_opposite(&search);
    }
    return search.best;
}

Curve lp_curve_to_point(CurvePose from, CurvePose to, CurveRules rules) {
    CurveSearch search = {.rules = rules, .best.length = INFINITY};
    CurvePose goal = relative(from, to);
    for (int first = TURN_LEFT; first >= TURN_RIGHT; first -= 2) {
        aim(&search, goal, (SinCos){0, 1}, first, TURN_NONE);
        try_ls(&search);
        try_lr(&search);
        if (rules.reverse) try_lqs(&search);
    }
    return search.best;
}

/* The middle is that of try_lr. */
bool lp_bend_arrival(CurvePose from, CurvePose to, Turn first, double *heading) {
    CurvePose goal = relative(from, to);
    double x = goal.x, y = first * goal.y - 1, cosine = (5 - x * x - y * y) / 4;
    if (fabs(cosine) > 1) return false;
    double sine = sine_from(cosine), arc = lp_atan2(y, x) - lp_atan2(cosine - 2, sine);
    *heading = from.heading + first * (arc - lp_atan2(sine, cosine));
    return true;
}

double lp_curve_turn(const Curve *curve) {
    double turn = 0;
    for (int i = 0; i < CURVE_STEPS; i++) turn += curve->steps[i].turn * curve->steps[i].travel;
    return turn;
}

/* An arc's chord is 2 sin(travel / 2) long, and lies along the heading at its middle. */
CurvePose lp_curve_advance(CurvePose pose, CurveStep step) {
    double turn = step.turn * step.travel;
    double chord = step.turn == TURN_NONE ? step.travel : 2 * lp_sincos(step.travel / 2).sin;
    SinCos along = lp_sincos(pose.heading + turn / 2);
    return (CurvePose){pose.x + chord * along.cos, pose.y + chord * along.sin, pose.heading + turn};
}
