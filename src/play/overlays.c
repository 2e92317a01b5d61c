#include "play/overlays.h"

#include "play/pen.h"
#include "support/manoeuvre.h"

#include <stdlib.h>
#include <string.h>

#define PATH 0xffffffe0
#define ROUTE 0x0a5c55c0
#define REVERSING 0xff9d14ff
#define PARTIAL 0xe02418ff
#define TRAIL 0x2b3a55b0
#define FORECAST 0x55e0ffff
#define GOAL 0xff4fa3ff
#define CIRCLE 0xffdd40f0
#define ORBIT 0xff6a2bff
#define RIGHT_AXIS 0xf04040ff
#define UP_AXIS 0x40f060ff
#define FORWARD_AXIS 0x4070ffff

#define LIFT 0.04         /* m above the ground */
#define PATH_STEP 0.4     /* m */
#define FORECAST_TIME 1.5 /* s */
#define WIDEST_CIRCLE 1e4 /* m */

#define ROUTE_RANGE 8.0    /* arms: the routes of movers farther off are left out */
#define CROSSING_RANGE 3.0 /* arms: likewise for drops and jumps */

enum { MOST_ROUTES = 32, MOST_ROUTE_STEPS = 150 };
enum {
    MOST_PATH_STEPS = 1000,
    FORECAST_STEPS = 15,
    CIRCLE_STEPS = 72,
    CAP_STEPS = 10,
    MOST_DASHES = 60,
    ARC_STEPS = 8
};

static lope_vec up_at(const Game *game, lope_point point) {
    const lope_world *world = game->stage.world;
    lope_vec down = vec_unit(lope_world_gravity_at(world, point));
    return vec_length(down) > 0 ? vec_scale(down, -1) : lope_mover_frame(world, game->player).up;
}

/* Drops a point onto the nearby ground, because paths and circles are flat and the ground is
 * not. */
static lope_point draped(const Game *game, lope_point point) {
    const lope_world *world = game->stage.world;
    if (!lope_mover_grounded(world, game->player)) return point;
    lope_vec up = up_at(game, point);
    double reach = setting_of(game, game->player, "height");
    lope_hit hit;
    bool found = lope_world_raycast_layers(world, vec_add_scaled(point, up, reach),
                                           vec_add_scaled(point, up, -2 * reach),
                                           mask_of(game, game->player), &hit, NULL);
    return vec_add_scaled(found && hit.solid.id ? hit.position : point, up, LIFT);
}

static void circle(Pen pen, const Game *game, lope_point center, lope_vec up, double radius) {
    lope_frame frame = frame_round(up);
    for (int i = 0; i <= CIRCLE_STEPS; i++)
        line_to(&pen, draped(game, on_circle(center, &frame, radius, (double)i / CIRCLE_STEPS)));
}

static void draw_trail(Pen pen, const Game *game) {
    lope_vec lift = vec_scale(lope_mover_frame(game->stage.world, game->player).up, LIFT);
    for (size_t i = 0; i < game->trail.count; i++) line_to(&pen, vec_add(game->trail.at[i], lift));
    line_to(&pen, vec_add(lope_mover_drawn(game->stage.world, game->player).position, lift));
}

/* The body's footprint, and a line from its middle to its nose. */
static void draw_outline(Pen pen, const Game *game, const RoutePoint *pose) {
    double radius = setting_of(game, game->player, "radius");
    double reach = fmax(setting_of(game, game->player, "length") / 2 - radius, 0);
    lope_vec up = up_at(game, pose->position);
    lope_frame frame = frame_round(up);
    lope_frame_init(&frame, &up, &pose->facing, NULL);
    line_to(&pen, draped(game, pose->position));
    for (int cap = 0; cap <= 2; cap++) { /* from the nose, round the tail, to the nose */
        lope_point center =
            vec_add_scaled(pose->position, frame.forward, cap == 1 ? -reach : reach);
        for (int i = cap ? 0 : CAP_STEPS / 2; i <= (cap < 2 ? CAP_STEPS : CAP_STEPS / 2); i++)
            line_to(&pen, draped(game, on_circle(center, &frame, radius,
                                                 (cap + (double)i / CAP_STEPS - 0.5) / 2)));
    }
}

static void draw_crossing(Pen *pen, const DrawnLink *link) {
    for (int i = 0; i <= ARC_STEPS; i++)
        line_to(pen, vec_add_scaled(link_at(link, (double)i / ARC_STEPS), link->up, LIFT));
}

/* A long stretch is drawn in steps, so that it follows the ground. */
static void draw_route(Pen pen, const Game *game, const RoutePoints *points, double step) {
    Rgba forward = pen.colour;
    for (size_t i = 0; i < points->count; i++) {
        lope_point from = points->at[i ? i - 1 : 0].position, to = points->at[i].position;
        int steps = 1 + (int)(vec_distance(from, to) / step);
        pen.colour = points->at[i].backing ? REVERSING : forward;
        if (points->at[i].crossing.kind) {
            DrawnLink link = link_of_crossing(&points->at[i].crossing);
            draw_crossing(&pen, &link);
            continue;
        }
        for (int k = 1; k <= steps; k++)
            line_to(&pen, draped(game, vec_lerp(from, to, (double)k / steps)));
    }
}

/* With `poses`, the player's body is outlined at each cusp and at the end. */
static void draw_order(Pen pen, const Game *game, const lope_path *path, int most_steps,
                       bool poses) {
    RoutePoints points = route_points(path, MOST_PATH_STEPS);
    draw_route(pen, game, &points, fmax(PATH_STEP, lope_path_length(path) / most_steps));
    for (size_t i = 0; poses && i < points.count; i++) {
        if (i + 1 == points.count) draw_outline(pen, game, &points.at[i]);
        if (points.at[i].is_cusp)
            draw_outline((Pen){pen.draw_list, .colour = REVERSING}, game, &points.at[i]);
    }
    free(points.at);
}

static void draw_forecast(Pen pen, const Game *game) {
    lope_place place;
    for (int i = 0; i <= FORECAST_STEPS; i++)
        if (lope_mover_predict(game->stage.world, game->player, FORECAST_TIME * i / FORECAST_STEPS,
                               &place, NULL))
            line_to(&pen, draped(game, place.position));
}

static void draw_goal(DrawList *draw_list, const Game *game, lope_point goal) {
    lope_vec up = up_at(game, goal);
    circle((Pen){draw_list, .colour = GOAL}, game, goal, up,
           setting_of(game, game->player, "arrive_radius"));
    line(draw_list, GOAL, goal, vec_add_scaled(goal, up, setting_of(game, game->player, "height")));
}

/* How far the body could get, and dashes from there to its goal. */
static void draw_refusal(DrawList *draw_list, const Game *game) {
    const Refusal *refusal = &game->refusal;
    lope_point end = lope_path_at(refusal->path, lope_path_length(refusal->path)).position;
    draw_order((Pen){draw_list, .colour = PARTIAL}, game, refusal->path, MOST_PATH_STEPS, true);
    int dashes = (int)clamp(vec_distance(end, refusal->goal) / PATH_STEP, 1, MOST_DASHES);
    for (int i = 0; i < dashes; i++)
        line(draw_list, PARTIAL, draped(game, vec_lerp(end, refusal->goal, (i + 0.6) / dashes)),
             draped(game, vec_lerp(end, refusal->goal, (i + 1.0) / dashes)));
    draw_goal(draw_list, game, refusal->goal);
}

static void draw_path(DrawList *draw_list, const Game *game) {
    const lope_path *path = lope_mover_path(game->stage.world, game->player);
    const lope_facts *facts = facts_of(game, game->player);
    bool is_long =
        setting_of(game, game->player, "length") > 2 * setting_of(game, game->player, "radius");
    draw_trail((Pen){draw_list, .colour = TRAIL}, game);
    if (path) draw_order((Pen){draw_list, .colour = PATH}, game, path, MOST_PATH_STEPS, is_long);
    if (game->refusal.path && game->refusal.mover.id == game->player.id)
        draw_refusal(draw_list, game);
    draw_forecast((Pen){draw_list, .colour = FORECAST}, game);
    if (facts->has_goal) draw_goal(draw_list, game, facts->goal);
}

static void draw_other_routes(DrawList *draw_list, const Game *game) {
    const lope_world *world = game->stage.world;
    const CameraView *view = &draw_list->view;
    lope_mover movers[MOST_ROUTES];
    size_t count =
        lope_world_movers_near(world, view->focus, ROUTE_RANGE * view->arm, movers, MOST_ROUTES);
    for (size_t i = 0; i < count && i < MOST_ROUTES; i++) {
        const lope_path *path = lope_mover_path(world, movers[i]);
        if (path && movers[i].id != game->player.id)
            draw_order((Pen){draw_list, .colour = ROUTE}, game, path, MOST_ROUTE_STEPS, false);
    }
}

static void draw_link(DrawList *draw_list, DrawnLink link) {
    Rgba colour = link_colour(link.kind, link.enabled) << 8 | 0xff;
    lope_vec lift = vec_scale(link.up, LIFT);
    draw_crossing(&(Pen){draw_list, .colour = colour}, &link);
    draw_head(draw_list, colour, vec_add(link_at(&link, 1 - 1.0 / ARC_STEPS), lift),
              vec_add(link.to, lift));
    if (!link.one_way)
        draw_head(draw_list, colour, vec_add(link.to, lift), vec_add(link.from, lift));
}

/* The drops and jumps are kept with the surface's triangles. */
static void draw_navigation(DrawList *draw_list, const Game *game) {
    const CameraView *view = &draw_list->view;
    DrawnLinks *links = &draw_list->links;
    draw_surface(draw_list, game);
    links_of_world(links, game->stage.world);
    for (size_t i = 0; i < links->count; i++) draw_link(draw_list, links->at[i]);
    const DrawnLinks *found = &draw_list->crossings;
    for (size_t i = 0; draw_list->surface.shown && i < found->count; i++)
        if (vec_distance(found->at[i].from, view->focus) < CROSSING_RANGE * view->arm)
            draw_link(draw_list, found->at[i]);
}

/* Draws a circle on each side, in another colour if it holds a target that would be orbited. */
static void draw_turning_circles(DrawList *draw_list, const Game *game) {
    const lope_facts *facts = facts_of(game, game->player);
    lope_pose pose = lope_mover_drawn(game->stage.world, game->player);
    lope_frame frame = frame_of(pose.rotation);
    double radius = facts->turn_radius;
    if (!(radius > 0 && radius < WIDEST_CIRCLE)) return;
    for (int left = -1; left <= 1; left += 2) {
        bool orbits = facts->would_orbit && facts->heading_error * left > 0;
        circle((Pen){draw_list, .colour = orbits ? ORBIT : CIRCLE}, game,
               vec_add_scaled(pose.position, frame.right, -left * radius), frame.up, radius);
    }
}

static void draw_frame(DrawList *draw_list, const Game *game) {
    lope_pose pose = lope_mover_drawn(game->stage.world, game->player);
    lope_frame frame = frame_of(pose.rotation);
    double height = setting_of(game, game->player, "height");
    double nose = setting_of(game, game->player, "length") / 2;
    lope_point feet = vec_add_scaled(pose.position, frame.up, LIFT);
    line(draw_list, RIGHT_AXIS, feet, vec_add_scaled(feet, frame.right, 0.7 * height));
    line(draw_list, UP_AXIS, feet, vec_add_scaled(feet, frame.up, 1.2 * height));
    line(draw_list, FORWARD_AXIS, feet, vec_add_scaled(feet, frame.forward, nose + 0.7 * height));
}

const Overlay overlays[] = {
    {"path", "path", draw_path, false, false},
    {"turning circle", "circle", draw_turning_circles, false, false},
    {"frame", "frame", draw_frame, false, false},
    {"surface", "surface", draw_navigation, false, false},
    {"all routes", "routes", draw_other_routes, false, false},
    {"footprints", "footprints", draw_footprints, false, false},
    {"skeleton", "skeleton", draw_skeleton, true, false},
    {"drawings", "drawings", draw_drawings, false, true},
    {"plots", "plots", show_plots, false, true},
};
const size_t overlay_count = COUNT(overlays);

static bool show_overlay(const char *word, unsigned *hidden) {
    const char *words[COUNT(overlays) + 1] = {[COUNT(overlays)] = "none"};
    for (size_t i = 0; i < COUNT(words); i++) {
        if (i < overlay_count) words[i] = overlays[i].word;
        if (strcmp(word, words[i]) != 0) continue;
        *hidden &= ~(1U << i);
        return true;
    }
    return complain_unknown("overlay", word, &(Words){words, COUNT(words), COUNT(words)});
}

bool overlays_left_out(const char *list, unsigned *hidden) {
    *hidden = 0;
    for (size_t i = 0; i < overlay_count; i++)
        *hidden |= (list || overlays[i].hidden ? 1U : 0) << i;
    char *words = copy_text(list ? list : ""), *rest = NULL, *word = strtok_r(words, ", ", &rest);
    while (word && show_overlay(word, hidden)) word = strtok_r(NULL, ", ", &rest);
    bool known = !word;
    free(words);
    return known;
}

void draw_overlays(DrawList *draw_list, const Game *game) {
    for (size_t i = 0; i < overlay_count; i++)
        if (!(game->hidden_overlays >> i & 1) && (game->player.id || overlays[i].needs_no_player))
            overlays[i].draw(draw_list, game);
}
