/* Chooses a figure for each mover, and poses it. */
#include "play/draw_list.h"
#include "play/figure.h"

#define BLOB 0x10180c30
#define BLOB_DEPTH 100.0 /* m: the farthest below a body that its blob is drawn */
#define BLOB_LIFT 0.03   /* heights of the body: keeps it clear of uneven ground */

#define TOLERANCE 0.4        /* pixels */
#define LOW_DETAIL_SIZE 14.0 /* pixels: a smaller body has no limbs */

#define FAR_SKIN 0x7d6552ff
#define SKIN_TRIANGLES 1.5e6 /* in a frame: heavy models are drawn for fewer bodies */
#define SHADOW_REACH 2.0     /* sizes of the body: how far out of view it may still show */

enum { MOST_FIGURES = 64, MOST_MODELS = 256 }; /* only the nearest bodies have limbs or a skin */

static const Rgba tints[] = {0xc4703aff, 0x3f7fd6ff, 0xd8484fff, 0xe8c547ff,
                             0x9466ccff, 0x2fb3a5ff, 0xf0ece4ff, 0xe583b4ff};

static lope_frame leaning(lope_frame frame, double degrees) {
    double c = cos(degrees / DEGREES), s = sin(degrees / DEGREES);
    return (lope_frame){vec_add_scaled(vec_scale(frame.right, c), frame.up, s),
                        vec_add_scaled(vec_scale(frame.up, c), frame.right, -s), frame.forward};
}

static Figure figure_of(const Game *game, lope_mover mover) {
    const lope_world *world = game->stage.world;
    lope_pose pose = lope_mover_drawn(world, mover);
    double height = setting_of(game, mover, "height");
    return (Figure){
        .world = world,
        .mover = mover,
        .feet = pose.position,
        .frame = leaning(frame_of(pose.rotation), lope_mover_lean(world, mover)),
        .radius = setting_of(game, mover, "radius"),
        .length = setting_of(game, mover, "length"),
        .height = height,
        .stoop = height - height_of(game, mover),
        .phase = lope_mover_stride_phase(world, mover),
        .speed = lope_mover_speed(world, mover),
        .leg_count = lope_mover_leg_count(world, mover),
        .grounded = lope_mover_grounded(world, mover),
    };
}

/* Draws a blob shadow straight below the body. The sun's shadow falls aside, and is absent
 * indoors. Planted feet show where the ground is without it. */
static void draw_blob(DrawList *draw_list, const Figure *figure, uint32_t collides_with) {
    if (figure->grounded && figure->leg_count > 0) return;
    lope_vec up = lope_mover_frame(figure->world, figure->mover).up;
    lope_hit hit;
    if (!lope_world_raycast_layers(figure->world, vec_add_scaled(figure->feet, up, figure->radius),
                                   vec_add_scaled(figure->feet, up, -BLOB_DEPTH), collides_with,
                                   &hit, NULL) ||
        !hit.solid.id)
        return;
    Brush brush = {&draw_list->layers[LAYER_GLASS], .colour = BLOB};
    lope_frame ground = frame_round(hit.normal);
    for (int ring = 1; ring <= 2; ring++)
        mesh_ring(&brush,
                  vec_add_scaled(hit.position, hit.normal, BLOB_LIFT * figure->height * ring / 2),
                  &ground, 0, figure->radius * (1.4 - 0.3 * ring));
}

/* How far from the focus bodies still have limbs, and a skin. */
typedef struct DetailRanges {
    double figures, models;
} DetailRanges;

static double range_of(const CameraView *view, const lope_world *world, size_t most) {
    lope_mover movers[MOST_MODELS];
    if (lope_world_movers_near(world, view->focus, view->far, movers, most) <= most)
        return INFINITY;
    return vec_distance(lope_mover_position(world, movers[most - 1]), view->focus);
}

/* Whether the eye is inside the body, as with a short camera arm or one that a wall has pushed
 * in. */
static bool hides_the_view(const DrawList *draw_list, const Game *game, lope_mover mover) {
    lope_pose pose = lope_mover_drawn(game->stage.world, mover);
    lope_frame frame = frame_of(pose.rotation);
    lope_vec eye = lope_frame_to_local(&frame, vec_sub(draw_list->view.eye, pose.position));
    return hypot(eye.x, eye.z) < setting_of(game, mover, "radius") && eye.y > 0 &&
           eye.y < setting_of(game, mover, "height");
}

static void draw_figure(const Game *game, const Figure *figure) {
    bool wheeled = setting_of(game, figure->mover, "min_turn_radius") > 0 &&
                   setting_of(game, figure->mover, "max_bend") == 0;
    if (figure->length <= 2 * figure->radius && figure->leg_count <= 2) {
        draw_biped(figure);
    } else if (wheeled && figure->leg_count == 0) {
        draw_cart(figure);
    } else {
        draw_quadruped(figure);
    }
}

static void draw_body(DrawList *draw_list, const Game *game, lope_mover mover, Rgba tint,
                      DetailRanges ranges) {
    Figure figure = figure_of(game, mover);
    const CameraView *view = &draw_list->view;
    double pixel = view_pixel(view, figure.feet), size = fmax(figure.height, figure.length);
    double distance = vec_distance(figure.feet, view->focus);
    /* A body in the air can cast its shadow from far out of view. */
    if (figure.grounded && !view_sees(view, figure.feet, SHADOW_REACH * size)) return;
    bool skinned = has_skin(figure.world, mover);
    figure.mesh = &draw_list->layers[LAYER_SOLID];
    figure.tint = skinned ? FAR_SKIN : tint;
    figure.tolerance = TOLERANCE * pixel;
    if (skinned && distance <= ranges.models) {
        skins_add(&draw_list->skins, figure.world, mover);
    } else if (size >= LOW_DETAIL_SIZE * pixel && distance <= ranges.figures) {
        draw_figure(game, &figure);
    } else {
        figure.tolerance = pixel;
        draw_low_detail(&figure);
        return;
    }
    draw_blob(draw_list, &figure, mask_of(game, figure.mover));
}

void draw_bodies(DrawList *draw_list, const Game *game) {
    const lope_world *world = game->stage.world;
    size_t heaviest =
        skins_list_models(&draw_list->skins, world, game->movers.at, game->movers.count);
    size_t models = (size_t)clamp(SKIN_TRIANGLES / fmax((double)heaviest, 1), 8, MOST_MODELS);
    DetailRanges ranges = {range_of(&draw_list->view, world, MOST_FIGURES),
                           range_of(&draw_list->view, world, models)};
    for (size_t i = 0; i < game->movers.count; i++)
        if (!hides_the_view(draw_list, game, game->movers.at[i]))
            draw_body(draw_list, game, game->movers.at[i], tints[i % COUNT(tints)], ranges);
}
