#include "play/overlays.h"

#define PATH 0xffffffe0
#define ROUTE 0x0a5c55c0
#define TRAIL 0x2b3a55b0
#define FORECAST 0x55e0ffff
#define GOAL 0xff4fa3ff
#define CIRCLE 0xffdd40f0
#define ORBIT 0xff6a2bff
#define RIGHT_AXIS 0xf04040ff
#define UP_AXIS 0x40f060ff
#define FORWARD_AXIS 0x4070ffff

#define LINE_WIDTH (1.0 / 260) /* of the window's height */
#define THINNEST_LINE 2.0      /* pixels */
#define LIFT 0.04              /* m above the ground */
#define PATH_STEP 0.4          /* m */
#define FORECAST_TIME 1.5      /* s */
#define WIDEST_CIRCLE 1e4      /* m */

#define ROUTE_RANGE 8.0 /* arms: the routes of movers farther off are left out */

enum { MOST_ROUTES = 32, MOST_ROUTE_STEPS = 150 };
enum { MOST_PATH_STEPS = 1000, FORECAST_STEPS = 15, CIRCLE_STEPS = 72 };

/* Draws a line of even width on the screen, through one point after another. */
typedef struct Pen {
    DrawList *draw_list;
    Rgba colour;
    bool down;
    lope_point last;
} Pen;

static lope_vec half_width(const CameraView *view, lope_point point, lope_vec direction) {
    lope_vec across = vec_unit(vec_cross(direction, vec_sub(point, view->eye)));
    double pixels = fmax(THINNEST_LINE, LINE_WIDTH * view->height);
    return vec_scale(across, view_pixel(view, point) * pixels / 2);
}

static void line_to(Pen *pen, lope_point to) {
    lope_point from = pen->last;
    if (pen->down) {
        Brush brush = {&pen->draw_list->layers[LAYER_MARKS], .colour = pen->colour};
        lope_vec a = half_width(&pen->draw_list->view, from, vec_sub(to, from));
        lope_vec b = half_width(&pen->draw_list->view, to, vec_sub(to, from));
        mesh_quad(&brush, vec_sub(from, a), vec_add(from, a), vec_add(to, b), vec_sub(to, b));
    }
    pen->down = true;
    pen->last = to;
}

static void line(DrawList *draw_list, Rgba colour, lope_point from, lope_point to) {
    line_to(&(Pen){draw_list, colour, true, from}, to);
}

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
    bool found = lope_world_raycast(world, vec_add_scaled(point, up, reach),
                                    vec_add_scaled(point, up, -2 * reach), &hit, NULL);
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

static void draw_order(Pen pen, const Game *game, const lope_path *path, int most_steps) {
    double way = lope_path_length(path);
    int steps = (int)clamp(ceil(way / PATH_STEP), 1, most_steps);
    for (int i = 0; i <= steps; i++)
        line_to(&pen, draped(game, lope_path_at(path, way * i / steps).position));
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

static void draw_path(DrawList *draw_list, const Game *game) {
    const lope_path *path = lope_mover_path(game->stage.world, game->player);
    const lope_facts *facts = facts_of(game, game->player);
    draw_trail((Pen){draw_list, .colour = TRAIL}, game);
    if (path) draw_order((Pen){draw_list, .colour = PATH}, game, path, MOST_PATH_STEPS);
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
            draw_order((Pen){draw_list, .colour = ROUTE}, game, path, MOST_ROUTE_STEPS);
    }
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
    {"path", draw_path},       {"turning circle", draw_turning_circles}, {"frame", draw_frame},
    {"surface", draw_surface}, {"all routes", draw_other_routes},
};
const size_t overlay_count = COUNT(overlays);

void draw_overlays(DrawList *draw_list, const Game *game) {
    for (size_t i = 0; game->player.id && i < overlay_count; i++)
        if (!(game->hidden_overlays >> i & 1)) overlays[i].draw(draw_list, game);
}
