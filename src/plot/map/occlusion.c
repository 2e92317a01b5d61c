/* Finds the solids between the trails and the eye. A planet is drawn, and hides what is behind it.
 * Any other such solid is cut away. */
#include "plot/map/oblique.h"

#include "plot/map/trails.h"
#include "support/geometry.h"

#include <stdlib.h>

#define LIFT 0.1       /* m over the feet that a ray starts, clear of the floor */
#define RAY_GAP 0.01   /* m: starts the next ray past the last hit */
#define MAX_LAYERS 16  /* of solids that a ray looks through */
#define LOW_ORBIT 0.5  /* m outside a solid at which gravity is sampled */
#define PLANET_SIDES 5 /* of 6 that must pull inward; a moon may pull on the last */

typedef struct Occluder {
    lope_solid solid; /* first, so that the id is the key */
    lope_bounds bounds;
    bool planet, in_the_way;
} Occluder;

struct Occlusion {
    const Telemetry *telemetry;
    LIST(Occluder) occluders; /* by id */
    double nearest;           /* no solid is nearer to the eye */
};

static int compare_solids(const void *first, const void *second) {
    const lope_solid *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static Occluder *find_occluder(const Occlusion *occlusion, lope_solid solid) {
    if (occlusion->occluders.count == 0) return NULL;
    return bsearch(&solid, occlusion->occluders.at, occlusion->occluders.count, sizeof(Occluder),
                   compare_solids);
}

/* A mesh or a box is a planet if gravity points at it from all round. */
static bool is_planet(const Telemetry *telemetry, lope_bounds bounds) {
    lope_vec half = vec_scale(vec_sub(bounds.max, bounds.min), 0.5);
    const lope_vec axes[] = {
        {half.x + LOW_ORBIT, 0, 0}, {0, half.y + LOW_ORBIT, 0}, {0, 0, half.z + LOW_ORBIT}};
    int inward = 0;
    for (size_t i = 0; i < 2 * COUNT(axes); i++) {
        lope_vec out = vec_scale(axes[i / 2], i % 2 ? 1 : -1);
        lope_point probe = unproject_point(&telemetry->projection, vec_add(middle_of(bounds), out));
        lope_vec pull = lope_world_gravity_at(telemetry->world, probe);
        inward += vec_dot(pull, unproject_direction(&telemetry->projection, out)) < 0;
    }
    return inward >= PLANET_SIDES;
}

static void merge_occluders(Occlusion *occlusion) {
    Occluder *all = occlusion->occluders.at;
    size_t kept = 0;
    if (all) sort_items(all, occlusion->occluders.count, sizeof *all, compare_solids);
    for (size_t i = 0; all && i < occlusion->occluders.count; i++) {
        if (kept == 0 || all[i].solid.id != all[kept - 1].solid.id) all[kept++] = all[i];
        enclose(&all[kept - 1].bounds, all[i].bounds.min, 0);
        enclose(&all[kept - 1].bounds, all[i].bounds.max, 0);
    }
    occlusion->occluders.count = kept;
}

static Occlusion find_occluders(const MapLevel *level, const Telemetry *telemetry) {
    Occlusion occlusion = {.telemetry = telemetry, .nearest = -INFINITY};
    for (size_t i = 0; i < level->faces.count; i++) {
        const MapFace *face = &level->faces.at[i];
        LIST_ADD(occlusion.occluders, (Occluder){face->solid, face_bounds(face), false, false});
        occlusion.nearest = level->bounds.max.z;
    }
    for (size_t i = 0; i < level->capsules.count; i++) {
        const MapCapsule *capsule = &level->capsules.at[i];
        LIST_ADD(occlusion.occluders,
                 (Occluder){capsule->solid, {capsule->from, capsule->from}, true, false});
        occlusion.nearest = fmax(fmax(occlusion.nearest, level->bounds.max.z),
                                 fmax(capsule->from.z, capsule->to.z) + capsule->radius);
    }
    merge_occluders(&occlusion);
    for (size_t i = 0; i < occlusion.occluders.count; i++) {
        Occluder *occluder = &occlusion.occluders.at[i];
        occluder->planet = occluder->planet || is_planet(telemetry, occluder->bounds);
    }
    return occlusion;
}

/* Whether a solid hides this point of map space. With `cut_away`, only a planet can hide it, and
 * the other solids in front are marked to be cut away. */
static bool is_occluded(const Occlusion *occlusion, lope_point point, lope_vec up, bool cut_away) {
    const Projection *projection = &occlusion->telemetry->projection;
    if (point.z >= occlusion->nearest) return false;
    lope_point from = vec_add_scaled(unproject_point(projection, point), up, LIFT);
    lope_point to = vec_add_scaled(from, projection->frame.up, occlusion->nearest - point.z + LIFT);
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        lope_hit hit;
        if (!lope_world_raycast(occlusion->telemetry->world, from, to, &hit, NULL) || !hit.solid.id)
            break;
        Occluder *occluder = find_occluder(occlusion, hit.solid);
        if (occluder && (occluder->planet || !(cut_away || occluder->in_the_way))) return true;
        if (occluder) occluder->in_the_way = true;
        from = vec_add_scaled(hit.position, projection->frame.up, RAY_GAP);
    }
    return false;
}

static void hide_marks(const Occlusion *occlusion, Marks *marks) {
    const Telemetry *telemetry = occlusion->telemetry;
    for (size_t i = 0; i < marks->count; i++) {
        TrackMark *mark = &marks->at[i];
        lope_vec pull = lope_world_gravity_at(
            telemetry->world, unproject_point(&telemetry->projection, mark->position));
        mark->hidden = is_occluded(occlusion, mark->position, vec_unit(vec_scale(pull, -1)), true);
    }
}

bool occlusion_hides(const Occlusion *occlusion, lope_point feet) {
    const Projection *projection = &occlusion->telemetry->projection;
    lope_vec up = vec_unit(vec_scale(lope_world_gravity_at(occlusion->telemetry->world, feet), -1));
    return vec_dot(up, projection->frame.up) < 0 ||
           is_occluded(occlusion, project_point(projection, feet), up, false);
}

static void hide_track(const Occlusion *occlusion, Track *track, size_t stride) {
    for (size_t i = 0; i < track->samples.count; i++) {
        TrackSample *sample = &track->samples.at[i];
        bool drawn = i % stride == 0 || i + 1 == track->samples.count;
        sample->hidden = drawn ? is_occluded(occlusion, sample->position, widen(sample->up), true)
                               : sample[-1].hidden;
    }
    hide_marks(occlusion, &track->marks);
    hide_marks(occlusion, &track->prints);
    hide_marks(occlusion, &track->routes.marks);
    hide_marks(occlusion, &track->routes.partial);
}

/* Whether the face is on the near side of its mesh: the eye sees the side away from the middle. */
static bool is_near_wall(const MapFace *face, lope_point middle) {
    const lope_point *c = face->corners;
    lope_vec normal = vec_cross(vec_sub(c[1], c[0]), vec_sub(c[2], c[0]));
    return normal.z * vec_dot(normal, vec_sub(c[0], middle)) >= 0;
}

Occlusion *level_cut_away(MapLevel *level, Telemetry *telemetry) {
    Occlusion *occlusion = allocate(1, sizeof *occlusion);
    *occlusion = find_occluders(level, telemetry);
    size_t stride = sample_stride(telemetry);
    for (size_t i = 0; i < telemetry->tracks.count; i++)
        hide_track(occlusion, telemetry->tracks.at[i], stride);
    for (size_t i = 0; i < level->faces.count; i++) {
        MapFace *face = &level->faces.at[i];
        const Occluder *occluder = find_occluder(occlusion, face->solid);
        bool cut = occluder && occluder->in_the_way &&
                   (face->of_box || is_near_wall(face, middle_of(occluder->bounds)));
        face->role = cut ? ROLE_ROOF : ROLE_PLAIN;
    }
    level_link(level);
    return occlusion;
}

void occlusion_destroy(Occlusion *occlusion) {
    if (occlusion) free(occlusion->occluders.at);
    free(occlusion);
}
