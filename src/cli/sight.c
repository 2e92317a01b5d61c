/* Finds what stands between the trails and the eye. A planet stays, and hides what is behind it.
 * Anything else is cut away. */
#include "oblique.h"

#include "geometry.h"
#include "trails.h"

#include <stdlib.h>

#define LIFT 0.1       /* m over the feet that a ray starts, clear of the floor */
#define RAY_GAP 0.01   /* m: starts the next ray past the last hit */
#define MAX_LAYERS 16  /* of solids that a ray looks through */
#define LOW_ORBIT 0.5  /* m outside a solid at which its pull is tried */
#define PLANET_SIDES 5 /* of 6 that must pull inward: a moon may own the last */

typedef struct Obstacle {
    lope_solid solid; /* first, so that the id is the key */
    lope_bounds bounds;
    bool planet, in_the_way;
} Obstacle;

typedef struct Sight {
    const Chronicle *chronicle;
    LIST(Obstacle) obstacles; /* by id */
    double nearest;           /* no solid is nearer to the eye */
} Sight;

static int compare_solids(const void *first, const void *second) {
    const lope_solid *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static Obstacle *find_obstacle(const Sight *sight, lope_solid solid) {
    if (sight->obstacles.count == 0) return NULL;
    return bsearch(&solid, sight->obstacles.at, sight->obstacles.count, sizeof(Obstacle),
                   compare_solids);
}

/* A mesh or a box is a planet if gravity points at it from all round. */
static bool is_planet(const Chronicle *chronicle, lope_bounds bounds) {
    lope_vec half = times(subtract(bounds.max, bounds.min), 0.5);
    const lope_vec axes[] = {
        {half.x + LOW_ORBIT, 0, 0}, {0, half.y + LOW_ORBIT, 0}, {0, 0, half.z + LOW_ORBIT}};
    int inward = 0;
    for (size_t i = 0; i < 2 * COUNT(axes); i++) {
        lope_vec out = times(axes[i / 2], i % 2 ? 1 : -1);
        lope_point probe = world_point(&chronicle->plan, add(middle_of(bounds), out));
        lope_vec pull = lope_world_gravity_at(chronicle->world, probe);
        inward += dot(pull, world_direction(&chronicle->plan, out)) < 0;
    }
    return inward >= PLANET_SIDES;
}

static void merge_obstacles(Sight *sight) {
    Obstacle *all = sight->obstacles.at;
    size_t kept = 0;
    if (all) qsort(all, sight->obstacles.count, sizeof *all, compare_solids);
    for (size_t i = 0; all && i < sight->obstacles.count; i++) {
        if (kept == 0 || all[i].solid.id != all[kept - 1].solid.id) all[kept++] = all[i];
        enclose(&all[kept - 1].bounds, all[i].bounds.min, 0);
        enclose(&all[kept - 1].bounds, all[i].bounds.max, 0);
    }
    sight->obstacles.count = kept;
}

static Sight survey(const Level *level, const Chronicle *chronicle) {
    Sight sight = {.chronicle = chronicle, .nearest = -INFINITY};
    for (size_t i = 0; i < level->faces.count; i++) {
        const Face *face = &level->faces.at[i];
        LIST_ADD(sight.obstacles, (Obstacle){face->solid, face_bounds(face), false, false});
        sight.nearest = level->bounds.max.z;
    }
    for (size_t i = 0; i < level->balls.count; i++) {
        const Ball *ball = &level->balls.at[i];
        LIST_ADD(sight.obstacles, (Obstacle){ball->solid, {ball->from, ball->from}, true, false});
        sight.nearest = fmax(fmax(sight.nearest, level->bounds.max.z),
                             fmax(ball->from.z, ball->to.z) + ball->radius);
    }
    merge_obstacles(&sight);
    for (size_t i = 0; i < sight.obstacles.count; i++) {
        Obstacle *obstacle = &sight.obstacles.at[i];
        obstacle->planet = obstacle->planet || is_planet(chronicle, obstacle->bounds);
    }
    return sight;
}

/* Whether this point of the plan stays hidden. If it `matters`, only a planet can hide it, and the
 * other solids before it are noted. */
static bool look_from(const Sight *sight, lope_point point, lope_vec up, bool matters) {
    const Plan *plan = &sight->chronicle->plan;
    if (point.z >= sight->nearest) return false;
    lope_point from = add(world_point(plan, point), times(up, LIFT));
    lope_point to = add(from, times(plan->frame.up, sight->nearest - point.z + LIFT));
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        lope_hit hit;
        if (!lope_world_raycast(sight->chronicle->world, from, to, &hit, NULL) || !hit.solid.id)
            break;
        Obstacle *obstacle = find_obstacle(sight, hit.solid);
        if (obstacle && (obstacle->planet || !(matters || obstacle->in_the_way))) return true;
        if (obstacle) obstacle->in_the_way = true;
        from = add(hit.position, times(plan->frame.up, RAY_GAP));
    }
    return false;
}

static void look_from_marks(const Sight *sight, Marks *marks) {
    const Chronicle *chronicle = sight->chronicle;
    for (size_t i = 0; i < marks->count; i++) {
        Mark *mark = &marks->at[i];
        lope_vec pull =
            lope_world_gravity_at(chronicle->world, world_point(&chronicle->plan, mark->position));
        mark->hidden = look_from(sight, mark->position, unit(times(pull, -1)), true);
    }
}

static void look_from_knots(const Sight *sight, Net *net) {
    const Plan *plan = &sight->chronicle->plan;
    for (size_t i = 0; i < net->knots.count; i++) {
        Knot *knot = &net->knots.at[i];
        knot->hidden = dot(knot->up, plan->frame.up) < 0 ||
                       look_from(sight, plan_point(plan, knot->position), knot->up, false);
    }
}

static void look_from_track(const Sight *sight, Track *track, size_t stride) {
    for (size_t i = 0; i < track->samples.count; i++) {
        Sample *sample = &track->samples.at[i];
        bool drawn = i % stride == 0 || i + 1 == track->samples.count;
        sample->hidden =
            drawn ? look_from(sight, sample->position, widen(sample->up), true) : sample[-1].hidden;
    }
    look_from_marks(sight, &track->marks);
    look_from_marks(sight, &track->routes.marks);
}

/* Whether the eye sees the side of it that is turned away from the middle of its mesh. */
static bool is_near_wall(const Face *face, lope_point middle) {
    const lope_point *c = face->corners;
    lope_vec normal = cross(subtract(c[1], c[0]), subtract(c[2], c[0]));
    return normal.z * dot(normal, subtract(c[0], middle)) >= 0;
}

void level_cut_away(Level *level, Chronicle *chronicle, Net *net) {
    Sight sight = survey(level, chronicle);
    size_t stride = sample_stride(chronicle);
    for (size_t i = 0; i < chronicle->tracks.count; i++)
        look_from_track(&sight, chronicle->tracks.at[i], stride);
    look_from_knots(&sight, net);
    for (size_t i = 0; i < level->faces.count; i++) {
        Face *face = &level->faces.at[i];
        const Obstacle *obstacle = find_obstacle(&sight, face->solid);
        bool cut = obstacle && obstacle->in_the_way &&
                   (face->of_box || is_near_wall(face, middle_of(obstacle->bounds)));
        face->role = cut ? ROLE_ROOF : ROLE_PLAIN;
    }
    level_link(level);
    free(sight.obstacles.at);
}
