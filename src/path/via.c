/* No formula gives these headings, and length jumps as one of them turns. So each point gets a list
 * of headings to try, and dynamic programming finds the best choice over the whole chain: first
 * from all round the compass, then from ever narrower fans about the best so far. */
#include "path/via.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "base/trig.h"

enum {
    COMPASS = 32,    /* evenly spaced headings in the first round */
    GUESSES = 9,     /* headings that the neighbouring points suggest */
    FAN_SIDE = 2,    /* headings on each side of a fan's middle */
    FAN_ROUNDS = 28, /* each narrows the fans, to about 1e-6 radians in the end */
    /* Coarse headings cannot rank ways that are nearly as short, so several get a fan at first. */
    RIVALS = 3,
    RIVAL_ROUNDS = 4
};

/* Radians. Headings nearer than this are likely to close in on the same way. */
#define RIVALS_APART 0.5

/* Above a half, so that a choice can drift along a valley while the fan closes. */
#define NARROWING 0.65

typedef struct Option {
    double heading;
    double length; /* of the best way from the start to here */
    double rest;   /* of the best way from here to the end */
    int previous;  /* the option at the previous point, on the best way to here */
} Option;

typedef struct Options {
    Option items[GUESSES + COMPASS];
    int count;
} Options;

_Static_assert((RIVALS + 2) * (2 * FAN_SIDE + 1) <= GUESSES + COMPASS, "fans and bends must fit");

static Curve join(const PoseChain *chain, size_t leg, CurvePose from, CurvePose to) {
    bool free_heading = chain->free_end && leg + 2 == chain->count;
    return (free_heading ? lp_curve_to_point : lp_curve_to_pose)(from, to, chain->rules);
}

Curve lp_chain_leg(const PoseChain *chain, size_t leg) {
    return join(chain, leg, chain->poses[leg], chain->poses[leg + 1]);
}

static void add(Options *options, double heading) {
    options->items[options->count++] = (Option){.heading = heading};
}

static CurvePose headed(CurvePose pose, double heading) {
    return (CurvePose){pose.x, pose.y, heading};
}

static double bearing(CurvePose from, CurvePose to) {
    return lp_atan2(to.y - from.y, to.x - from.x);
}

/* The heading at the end of the shortest curve to a point. */
static double arrival(CurvePose from, CurvePose to, CurveRules rules) {
    Curve curve = lp_curve_to_point(from, to, rules);
    return from.heading + lp_curve_turn(&curve);
}

/* Adds the greedy headings, so that the result is never longer than taking one point at a time,
 * from either end. */
static void add_greedy(const PoseChain *chain, Options *options) {
    const CurvePose *poses = chain->poses;
    size_t last = chain->count - 1;
    double heading = poses[0].heading;
    for (size_t i = 1; i < last; i++) {
        heading = arrival(headed(poses[i - 1], heading), poses[i], chain->rules);
        add(&options[i], heading);
    }
    heading = chain->free_end ? bearing(poses[last - 1], poses[last]) : poses[last].heading;
    for (size_t i = last - 1; i > 0; i--) {
        heading = arrival(headed(poses[i + 1], heading + LP_PI), poses[i], chain->rules) - LP_PI;
        add(&options[i], heading);
    }
}

/* Between near points, only headings within one arc of the chord avoid a loop, and the compass
 * may have none of them. */
static void add_chord(Options *options, CurvePose from, CurvePose to) {
    double along = bearing(from, to), half = lp_hypot(to.x - from.x, to.y - from.y) / 2;
    add(options, along);
    if (half > 1) return;
    add(options, along + lp_asin(half));
    add(options, along - lp_asin(half));
}

static void add_first_round(Options *options, CurvePose before, CurvePose here, CurvePose after) {
    /* The tangent of the circle through the three points. */
    add(options, bearing(before, here) + bearing(here, after) - bearing(before, after));
    add_chord(options, before, here);
    add_chord(options, here, after);
    for (int i = 0; i < COMPASS; i++) add(options, i * (2 * LP_PI / COMPASS));
}

static void add_fan(Options *options, double heading, double spacing) {
    add(options, heading);
    for (int i = 1; i <= FAN_SIDE; i++) {
        add(options, heading + i * spacing);
        add(options, heading - i * spacing);
    }
}

static bool is_apart(const Options *options, double heading) {
    for (int i = 0; i < options->count; i++) {
        double degrees = lp_wrap_degrees((heading - options->items[i].heading) * LP_DEGREES);
        if (fabs(degrees) * LP_RADIANS < RIVALS_APART) return false;
    }
    return true;
}

/* The best of `tried` that is unlike all that are `taken`, or NULL. */
static const Option *find_rival(const Options *tried, const Options *taken) {
    const Option *best = NULL;
    for (const Option *option = tried->items; option < tried->items + tried->count; option++) {
        bool better = !best || option->length + option->rest < best->length + best->rest;
        if (better && is_apart(taken, option->heading)) best = option;
    }
    return best;
}

static void narrow(Options *options, double chosen, int fans, double spacing) {
    Options tried = *options;
    options->count = 0;
    add_fan(options, chosen, spacing);
    for (int i = 1; i < fans; i++) {
        const Option *rival = find_rival(&tried, options);
        if (rival) add_fan(options, rival->heading, spacing);
    }
}

static void find_rest(const PoseChain *chain, size_t leg, Option *option, const Options *after) {
    CurvePose from = headed(chain->poses[leg], option->heading);
    option->rest = INFINITY;
    for (const Option *end = after->items; end < after->items + after->count; end++) {
        if (end->rest >= option->rest) continue;
        CurvePose to = headed(chain->poses[leg + 1], end->heading);
        option->rest = lp_min(option->rest, join(chain, leg, from, to).length + end->rest);
    }
}

static void measure_rests(const PoseChain *chain, Options *options) {
    for (size_t leg = chain->count - 2; leg > 0; leg--) {
        for (int i = 0; i < options[leg].count; i++)
            find_rest(chain, leg, &options[leg].items[i], &options[leg + 1]);
    }
}

/* Between near points, the best pair of headings is often an S-bend, with a loop just beyond it.
 * Two fans alone would stall on that edge, so each heading of the best fan before gets its bends.
 */
static void add_bends(Options *options, const Options *before, CurvePose from, CurvePose to) {
    for (int i = 0; i < before->count && i <= 2 * FAN_SIDE; i++) {
        double heading;
        from.heading = before->items[i].heading;
        if (lp_bend_arrival(from, to, TURN_LEFT, &heading)) add(options, heading);
        if (lp_bend_arrival(from, to, TURN_RIGHT, &heading)) add(options, heading);
    }
}

/* An earlier option wins unless a later one gains more than the slack can explain. That keeps a
 * straight chain exactly straight. */
static void find_best_way(const PoseChain *chain, size_t leg, const Options *before,
                          Option *option) {
    CurvePose to = headed(chain->poses[leg + 1], option->heading);
    double tie = 4 * chain->rules.slack;
    option->length = INFINITY;
    for (int i = 0; i < before->count; i++) {
        const Option *start = &before->items[i];
        if (start->length >= option->length) continue;
        CurvePose from = headed(chain->poses[leg], start->heading);
        double length = start->length + join(chain, leg, from, to).length;
        if (length < option->length - tie) {
            option->length = length;
            option->previous = i;
        }
    }
}

static void choose(PoseChain *chain, Options *options) {
    for (size_t leg = 0; leg + 1 < chain->count; leg++) {
        for (int i = 0; i < options[leg + 1].count; i++) {
            find_best_way(chain, leg, &options[leg], &options[leg + 1].items[i]);
        }
    }
    int chosen = 0;
    for (size_t i = chain->count - 1; i > 0; i--) {
        chain->poses[i].heading = options[i].items[chosen].heading;
        chosen = options[i].items[chosen].previous;
    }
}

static void search(PoseChain *chain, Options *options) {
    const CurvePose *poses = chain->poses;
    size_t last = chain->count - 1;
    add(&options[0], poses[0].heading);
    add(&options[last], poses[last].heading);
    add_greedy(chain, options);
    for (size_t i = 1; i < last; i++) {
        add_first_round(&options[i], poses[i - 1], poses[i], poses[i + 1]);
    }
    choose(chain, options);
    double spacing = LP_PI / COMPASS;
    for (int fan = 0; fan < FAN_ROUNDS; fan++) {
        int fans = fan < RIVAL_ROUNDS ? RIVALS : 1;
        if (fans > 1) measure_rests(chain, options);
        for (size_t i = 1; i < last; i++) {
            narrow(&options[i], poses[i].heading, fans, spacing);
            add_bends(&options[i], &options[i - 1], poses[i - 1], poses[i]);
        }
        choose(chain, options);
        spacing *= NARROWING;
    }
}

bool lp_chain_choose_headings(PoseChain *chain, const lope_allocator *allocator) {
    if (chain->count == 2) return true;
    Options *options = lp_alloc(allocator, chain->count, sizeof *options);
    if (!options) return false;
    search(chain, options);
    lp_free(allocator, options, chain->count, sizeof *options);
    return true;
}
