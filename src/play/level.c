/* The level, drawn from the very shapes that movers collide with. */
#include "play/draw_list.h"
#include "support/regions.h"

#include <stdlib.h>
#include <string.h>

#define GRASS 0x7fae5cff
#define HIGH_GRASS 0xc4c878ff
#define PAVING 0xd2c9b4ff
#define STEEP 0xb0835cff
#define WALL 0xb9b4acff
#define PLATFORM 0xeaa444ff
#define WATER 0x2f86cc90
#define AIR 0xd9a8ff38

#define WALL_COSINE 0.09    /* 85 degrees */
#define TOLERANCE 0.01      /* m: how far a drawn ball may fall short of the real one */
#define VAST_RADIUS 8.0     /* m: a larger ball needs too many even faces for that */
#define CHECKER_PERIOD 20.0 /* m: two of its large squares */
#define SHADE_PERIOD 10.0   /* m of height, in which grass goes pale and green again */
#define PLANE_GROWTH 3.0    /* from one ring of a plane to the next */
#define RANGE 2.0           /* of the gathered level, in far planes */
#define WANDER 500.0        /* m from its origin, where a float still resolves 0.03 mm */
#define SAME_UP 0.94        /* the cosine of 20 degrees */

typedef struct LevelMesher {
    DrawList *draw_list;
    const Game *game;
    DrawMesh *mesh;
    double floor_cosine;
    const lope_shape *shape;
    const lope_motion *motion;
    Rgba material;     /* its colour; 0 for none */
    lope_point anchor; /* the checker is fixed to the solid, so that it shows a platform's motion */
    lope_frame axes;
} LevelMesher;

static lope_vec up_at(const Game *game, lope_point point) {
    return vec_unit(vec_scale(lope_world_gravity_at(game->stage.world, point), -1));
}

/* The shade varies with height, so that a terrace stands out from the field behind it. */
static Rgba grass_at(const LevelMesher *mesher, lope_point point) {
    double height = vec_dot(vec_sub(point, mesher->anchor), up_at(mesher->game, point));
    double share = (1 - cos(2 * M_PI * height / SHADE_PERIOD)) / 2;
    Rgba colour = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        double low = GRASS >> shift & 0xff, high = HIGH_GRASS >> shift & 0xff;
        colour |= (Rgba)(low + (high - low) * share) << shift;
    }
    return colour;
}

/* A common material looks like itself, and any other has a colour by its name. */
static Rgba colour_of_material(const char *name) {
    static const struct {
        const char *name;
        Rgba colour;
    } common[] = {{"grass", GRASS},       {"road", 0xc9b184ff},  {"mud", 0x6b4a2fff},
                  {"sand", 0xe6d49aff},   {"stone", 0x9a9ca0ff}, {"wood", 0x8a6240ff},
                  {"leaves", 0x3f7d3aff}, {"snow", 0xf4f6faff},  {"ice", 0xb5e2f0ff},
                  {"lava", 0xe8501cff}};
    if (!name) return 0;
    size_t sum = 0;
    for (size_t i = 0; i < sizeof common / sizeof *common; i++) {
        if (strcmp(name, common[i].name) == 0) return common[i].colour;
    }
    for (; *name; name++) sum = 31 * sum + (unsigned char)*name;
    return material_colour(1 + sum % MATERIAL_COLOURS) << 8 | 0xff;
}

/* Ground that the player can stand on differs from ground that is too steep. */
static Rgba colour_at(const LevelMesher *mesher, lope_point point, lope_vec normal) {
    if (mesher->material && mesher->material != GRASS) return mesher->material;
    if (mesher->motion) return PLATFORM;
    double cosine = vec_dot(normal, up_at(mesher->game, point));
    if (mesher->shape->kind == LOPE_SHAPE_TRIANGLE) cosine = fabs(cosine);
    if (cosine < WALL_COSINE) return WALL;
    if (cosine < mesher->floor_cosine) return STEEP;
    return mesher->shape->kind == LOPE_SHAPE_BOX && !mesher->material ? PAVING : GRASS;
}

/* A flat face gets its checker from the two axes most parallel to it. */
static lope_vec flat_uvw(lope_vec uvw, lope_vec normal) {
    double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    *(y >= x && y >= z ? &uvw.y : x >= z ? &uvw.x : &uvw.z) = PLAIN_UVW;
    return uvw;
}

static lope_vec whole_periods(lope_vec v) {
    v = vec_scale(v, 1 / CHECKER_PERIOD);
    return vec_scale((lope_vec){round(v.x), round(v.y), round(v.z)}, CHECKER_PERIOD);
}

static lope_vec in_solid(const LevelMesher *mesher, lope_point point) {
    return lope_frame_to_local(&mesher->axes, vec_sub(point, mesher->anchor));
}

/* Movers are drawn `lag` seconds before the last tick, so moving solids must be too. */
static lope_point as_drawn(const lope_motion *motion, lope_point point, double lag) {
    lope_vec turning =
        vec_cross(vec_scale(motion->spin, 1 / DEGREES), vec_sub(point, motion->center));
    return vec_add_scaled(point, vec_add(motion->velocity, turning), -lag);
}

static void paint(const void *user, MeshCorner corners[3]) {
    const LevelMesher *mesher = user;
    bool flat = mesher->shape->kind != LOPE_SHAPE_CAPSULE;
    lope_point middle = vec_lerp(vec_lerp(corners[0].position, corners[1].position, 0.5),
                                 corners[2].position, 1. / 3);
    lope_vec shift = whole_periods(in_solid(mesher, mesher->mesh->origin));
    lope_vec normal = lope_frame_to_local(&mesher->axes, corners[0].normal);
    Rgba colour = flat ? colour_at(mesher, middle, corners[0].normal) : 0;
    for (MeshCorner *corner = corners; corner < corners + 3; corner++) {
        lope_vec uvw = vec_sub(in_solid(mesher, corner->position), shift);
        corner->uvw = flat ? flat_uvw(uvw, normal) : uvw;
        corner->colour = flat ? colour : colour_at(mesher, corner->position, corner->normal);
        if (corner->colour == GRASS && mesher->shape->kind == LOPE_SHAPE_TRIANGLE)
            corner->colour = grass_at(mesher, corner->position);
        if (mesher->motion)
            corner->position = as_drawn(mesher->motion, corner->position, mesher->game->lag);
    }
}

/* A plane is drawn as growing rings under the eye, because one huge triangle would blur the
 * checker. */
static void add_plane(const Brush *brush, const lope_shape_plane *plane, const CameraView *view) {
    double height = vec_dot(vec_sub(view->eye, plane->point), plane->normal);
    lope_point center = vec_add_scaled(view->eye, plane->normal, -height);
    lope_frame frame = frame_round(plane->normal);
    double inner = 0, outer = view->arm;
    while (inner < view->far) {
        mesh_ring(brush, center, &frame, inner, outer);
        inner = outer;
        outer *= PLANE_GROWTH;
    }
}

static bool is_vast(const lope_shape *shape) {
    return shape->kind == LOPE_SHAPE_PLANE ||
           (shape->kind == LOPE_SHAPE_CAPSULE && shape->capsule.radius > VAST_RADIUS);
}

static void add_capsule(const Brush *brush, const lope_shape *shape, const CameraView *view) {
    const lope_shape_capsule *capsule = &shape->capsule;
    Limb limb = {capsule->from, capsule->to, capsule->radius, capsule->radius};
    if (is_vast(shape)) {
        mesh_limb_near(brush, limb, view->eye);
    } else {
        mesh_limb(brush, limb, TOLERANCE);
    }
}

static void add_shape(LevelMesher *mesher, const lope_shape *shape, const lope_motion *motion) {
    const lope_world *world = mesher->game->stage.world;
    const CameraView *view = &mesher->draw_list->view;
    mesher->shape = shape;
    mesher->motion = motion;
    mesher->material = colour_of_material(lope_shape_material(world, shape));
    mesher->anchor = lope_solid_position(world, shape->solid);
    mesher->axes = lope_solid_frame(world, shape->solid);
    Brush brush = {mesher->mesh, .finish = paint, .user = mesher};
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE:
        mesh_triangle(&brush, shape->triangle[0], shape->triangle[1], shape->triangle[2]);
        break;
    case LOPE_SHAPE_BOX:
        mesh_box(&brush, shape->box.center, shape->box.half_size, &mesher->axes);
        break;
    case LOPE_SHAPE_CAPSULE: add_capsule(&brush, shape, view); break;
    case LOPE_SHAPE_PLANE: add_plane(&brush, &shape->plane, view); break;
    case LOPE_SHAPE_HULL: break; /* it comes as triangles */
    }
}

static void take_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    LevelMesher *mesher = gather->user;
    if (!motion && is_vast(shape)) {
        LIST_ADD(mesher->draw_list->level.vast, *shape);
    } else {
        add_shape(mesher, shape, motion);
    }
}

static lope_point within_world(lope_point p) {
    const double most = LOPE_MAX_COORDINATE;
    return (lope_point){clamp(p.x, -most, most), clamp(p.y, -most, most), clamp(p.z, -most, most)};
}

static void gather_into(LevelMesher *mesher, DrawLayer layer, double range) {
    lope_point eye = mesher->draw_list->view.eye;
    lope_vec half = {range, range, range};
    lope_gather gather = {sizeof gather,
                          {within_world(vec_sub(eye, half)), within_world(vec_add(eye, half))},
                          .fixed = layer == LAYER_LEVEL,
                          .moving = layer != LAYER_LEVEL,
                          .add = take_shape,
                          .user = mesher};
    mesher->mesh = &mesher->draw_list->layers[layer];
    lope_world_gather(mesher->game->stage.world, &gather, NULL);
}

static bool is_stale(const DrawList *draw_list, const Game *game, double max_slope) {
    const LevelCache *level = &draw_list->level;
    lope_point origin = draw_list->layers[LAYER_LEVEL].origin;
    double wandered = vec_distance(origin, draw_list->view.eye);
    lope_vec up = up_at(game, origin);
    return level->starts != game->starts || level->max_slope != max_slope ||
           level->solid_changes != lope_world_stats(game->stage.world)->solid_changes ||
           wandered > WANDER || wandered + draw_list->view.far > level->range ||
           (vec_length(up) > 0 && vec_dot(up, level->up) < SAME_UP);
}

static void rebuild(LevelMesher *mesher, double max_slope) {
    const Game *game = mesher->game;
    const CameraView *view = &mesher->draw_list->view;
    LevelCache *level = &mesher->draw_list->level;
    level->starts = game->starts;
    level->solid_changes = lope_world_stats(game->stage.world)->solid_changes;
    level->max_slope = max_slope;
    level->range = RANGE * view->far;
    level->up = up_at(game, view->eye);
    level->vast.count = 0;
    mesh_restart(&mesher->draw_list->layers[LAYER_LEVEL], view->eye);
    gather_into(mesher, LAYER_LEVEL, level->range);
}

static void add_volumes(DrawList *draw_list, const lope_world *world) {
    size_t count = lope_world_volumes(world, NULL, 0);
    lope_volume *volumes = allocate(count, sizeof *volumes);
    lope_world_volumes(world, volumes, count);
    for (size_t i = 0; i < count; i++) {
        const lope_volume_def *volume = lope_volume_get(world, volumes[i]);
        Brush brush = {&draw_list->layers[LAYER_GLASS], .colour = volume->water ? WATER : AIR};
        mesh_box(&brush, volume->center, vec_scale(volume->extent, 0.5), &volume->frame);
    }
    free(volumes);
}

void draw_level(DrawList *draw_list, const Game *game) {
    double max_slope = game->player.id ? setting_of(game, game->player, "max_slope") : 45;
    LevelMesher mesher = {draw_list, game, .floor_cosine = cos(max_slope / DEGREES)};
    if (is_stale(draw_list, game, max_slope)) rebuild(&mesher, max_slope);
    gather_into(&mesher, LAYER_SOLID, draw_list->view.far);
    for (size_t i = 0; i < draw_list->level.vast.count; i++)
        add_shape(&mesher, &draw_list->level.vast.at[i], NULL);
    add_volumes(draw_list, game->stage.world);
}
