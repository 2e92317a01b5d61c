/* lope_path_create: projects a definition into a plane, finds the Dubins or Reeds-Shepp curves
 * there, and turns them into a path in the world. */
#include "base/def.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/trig.h"
#include "base/vec.h"
#include "gravity/frame.h"
#include "path/path.h"
#include "path/via.h"

#include <float.h>

/* m. Between these, a double resolves both a turn and the way to any goal. */
#define SMALLEST_RADIUS 1e-6
#define LARGEST_RADIUS 1e6

/* m. A miss that no one can see, and far above the rounding of positions within 100 km. */
#define SLACK 1e-7

/* Radii. The slack is also an error of heading, which must stay small on a tiny circle. */
#define LARGEST_SLACK 1e-4

enum { MOST_VIA = 1000 }; /* each costs the search for headings some milliseconds */

typedef struct PathBuilder {
    lope_path_def def;
    lope_allocator allocator;
    lope_frame frame;   /* at `from`; the chain's +x is forward, and +y left */
    lope_point *points; /* the chain's positions, in the world */
    PoseChain chain;
} PathBuilder;

static const lope_path_def DEFAULTS = {.size = sizeof DEFAULTS, .up = {0, 1, 0}};

void lope_path_def_init(lope_path_def *def, size_t size) {
    lp_def_give(def, size, &DEFAULTS);
}

static bool check_via(const lope_path_def *def, lope_error *error) {
    if (def->via_count > MOST_VIA) {
        return lp_refuse(error, "via has %zu points, but may have at most %d", def->via_count,
                         MOST_VIA);
    }
    return def->via_count == 0 || lp_check_points(def->via, def->via_count, "via", error);
}

/* Projects a facing onto the floor. Zero means that none was given. */
static bool take_facing(lope_vec *facing, lope_vec up, const char *name, lope_error *error) {
    return vec_is_zero(*facing) || lp_check_facing(*facing, up, name, facing, error);
}

static bool take_def(PathBuilder *builder, const lope_path_def *given, lope_error *error) {
    lope_path_def *def = &builder->def;
    *def = DEFAULTS;
    return lp_check_given(given, "the path's definition", error) &&
           lp_def_take(def, given, "lope_path_def", error) &&
           lp_allocator_take(&builder->allocator, def->allocator, error) &&
           lp_check_vec(def->from, "from", error) && lp_check_vec(def->to, "to", error) &&
           lp_check_range(def->radius, SMALLEST_RADIUS, LARGEST_RADIUS, "radius", "m", error) &&
           check_via(def, error) && lp_check_direction(def->up, "up", &def->up, error) &&
           take_facing(&def->facing, def->up, "facing", error) &&
           take_facing(&def->arrive_facing, def->up, "arrive_facing", error) &&
           lope_frame_init(&builder->frame, &def->up,
                           vec_is_zero(def->facing) ? NULL : &def->facing, error);
}

/* The slack, in radii. Far from the origin it grows, to cover the rounding of positions. */
static double slack_of(const lope_path_def *def) {
    double rounding = 4 * DBL_EPSILON * lp_max(vec_length(def->from), vec_length(def->to));
    return lp_min((SLACK + rounding) / def->radius, LARGEST_SLACK);
}

static lope_vec to_world(const PathBuilder *builder, double x, double y) {
    return vec_add(lope_frame_to_world(&builder->frame, (lope_vec){-y, 0, -x}),
                   VEC_ZERO); /* no -0 */
}

static void add_point(PathBuilder *builder, lope_point point) {
    lope_vec local = lope_frame_to_local(&builder->frame, vec_sub(point, builder->def.from));
    size_t i = builder->chain.count++;
    builder->points[i] = vec_add_scaled(point, builder->frame.up, -local.y);
    builder->chain.poses[i] =
        (CurvePose){-local.z / builder->def.radius, -local.x / builder->def.radius, 0};
}

static bool ends_in_repeat(const PoseChain *chain) {
    const CurvePose *last = &chain->poses[chain->count - 1];
    return lp_hypot(last->x - last[-1].x, last->y - last[-1].y) < chain->rules.slack;
}

/* A via point in the same place as a neighbour is passed anyway, so it is left out. */
static void lay_chain(PathBuilder *builder) {
    const lope_path_def *def = &builder->def;
    PoseChain *chain = &builder->chain;
    chain->rules = (CurveRules){def->reverse, slack_of(def)};
    chain->free_end = vec_is_zero(def->arrive_facing);
    add_point(builder, def->from);
    for (size_t i = 0; i < def->via_count; i++) {
        add_point(builder, def->via[i]);
        if (ends_in_repeat(chain)) chain->count--;
    }
    add_point(builder, def->to);
    if (chain->count > 2 && ends_in_repeat(chain)) {
        chain->count -= 2;
        add_point(builder, def->to);
    }
    double yaw = lope_frame_yaw_to(&builder->frame, def->arrive_facing);
    chain->poses[chain->count - 1].heading = yaw * LP_RADIANS;
}

/* `pose` is measured from `origin`. */
static PathPiece piece_of(const PathBuilder *builder, lope_point origin, CurvePose pose,
                          CurveStep step) {
    double radius = builder->def.radius;
    SinCos heading = lp_sincos(pose.heading);
    return (PathPiece){
        .start = vec_add_scaled(origin, to_world(builder, pose.x, pose.y), radius),
        .facing = to_world(builder, heading.cos, heading.sin),
        .left = to_world(builder, -heading.sin, heading.cos),
        .curvature = step.turn / radius,
        .length = fabs(step.travel) * radius,
        .backing = step.travel < 0,
    };
}

static bool continues(const PathPiece *before, const PathPiece *piece) {
    return before->curvature == piece->curvature && before->backing == piece->backing;
}

/* Each leg starts on its own point, so that misses do not add up and a via point stays a join. A
 * step within the slack makes no piece, but still aims the next one. */
static void add_leg(const PathBuilder *builder, size_t leg, lope_path *path) {
    Curve curve = lp_chain_leg(&builder->chain, leg);
    CurvePose pose = {0, 0, builder->chain.poses[leg].heading};
    size_t first = path->count;
    for (int i = 0; i < CURVE_STEPS; i++) {
        CurveStep step = curve.steps[i];
        if (fabs(step.travel) < builder->chain.rules.slack) {
            pose.heading += step.turn * step.travel;
            continue;
        }
        PathPiece piece = piece_of(builder, builder->points[leg], pose, step);
        if (path->count > first && continues(&path->pieces[path->count - 1], &piece)) {
            path->pieces[path->count - 1].length += piece.length;
        } else {
            path->pieces[path->count++] = piece;
        }
        pose = lp_curve_advance(pose, step);
    }
}

static lope_path *build(PathBuilder *builder) {
    lay_chain(builder);
    if (!lp_chain_choose_headings(&builder->chain, &builder->allocator)) return NULL;
    size_t legs = builder->chain.count - 1;
    lope_path *path = lp_path_begin(&builder->allocator, legs * CURVE_STEPS);
    if (!path) return NULL;
    for (size_t leg = 0; leg < legs; leg++) add_leg(builder, leg, path);
    if (path->count == 0) {
        path->pieces[path->count++] =
            piece_of(builder, builder->def.from, (CurvePose){0}, (CurveStep){0});
    }
    path->planned = true;
    lp_path_finish(path, builder->points[legs]);
    return path;
}

lope_path *lope_path_create(const lope_path_def *def, lope_error *error) {
    PathBuilder builder = {0};
    if (!take_def(&builder, def, error)) return NULL;
    size_t count = builder.def.via_count + 2;
    builder.points = lp_alloc(&builder.allocator, count, sizeof *builder.points);
    builder.chain.poses = lp_alloc(&builder.allocator, count, sizeof *builder.chain.poses);
    lope_path *path = builder.points && builder.chain.poses ? build(&builder) : NULL;
    lp_free(&builder.allocator, builder.points, count, sizeof *builder.points);
    lp_free(&builder.allocator, builder.chain.poses, count, sizeof *builder.chain.poses);
    if (!path) (void)lp_no_memory(error);
    return path;
}
