/* The picked mover's navigation surface. Its triangles are kept until it changes. */
#include "cli/net.h"
#include "picture.h"

#define FILL_ALPHA 0x50
#define BORDER_ALPHA 0xff

/* In spacings. */
#define LIFT 0.08
#define BORDER_WIDTH 0.14

#define REST 10.0 /* times as long as a build took, so that many repairs stall little */

static lope_point lifted(const Net *net, uint32_t knot) {
    return along(net->knots.at[knot].position, net->knots.at[knot].up, LIFT * net->spacing);
}

static Brush brush_for(Mesh *mesh, const Knot *knot, Colour alpha) {
    return (Brush){mesh, .colour = island_colour(knot->island) << 8 | alpha};
}

/* A cell is a fan from the start of its lowest side, and is drawn at that side. */
static void add_cell(Mesh *mesh, const Net *net, uint32_t first) {
    const Side *sides = net->sides.at;
    for (uint32_t at = sides[first].next; at != first; at = sides[at].next)
        if (at < first) return;
    Brush brush = brush_for(mesh, &net->knots.at[sides[first].from], FILL_ALPHA);
    for (uint32_t at = sides[first].next; sides[at].next != first; at = sides[at].next)
        mesh_triangle(&brush, lifted(net, sides[first].from), lifted(net, sides[at].from),
                      lifted(net, sides[at].to));
}

static void add_border(Mesh *mesh, const Net *net, const Side *side) {
    const Knot *knot = &net->knots.at[side->from];
    Brush brush = brush_for(mesh, knot, BORDER_ALPHA);
    lope_point from = lifted(net, side->from), to = lifted(net, side->to);
    lope_vec half =
        times(unit(cross(knot->up, subtract(to, from))), BORDER_WIDTH * net->spacing / 2);
    mesh_quad(&brush, subtract(from, half), subtract(to, half), add(to, half), add(from, half));
}

static void rebuild(Mesh *mesh, const lope_world *world, lope_surface handle) {
    Net net = net_gather(world, handle, NULL, NULL);
    mesh_restart(mesh, net.knots.count ? net.knots.at[0].position : (lope_point){0});
    for (uint32_t side = 0; side < net.sides.count; side++) {
        if (net.sides.at[side].border) {
            add_border(mesh, &net, &net.sides.at[side]);
        } else {
            add_cell(mesh, &net, side);
        }
    }
    net_free(&net);
}

/* Half way through a repair, its islands are not known. */
static bool is_stale(const Surface *kept, const Game *game, lope_surface handle) {
    const lope_surface_facts *facts = lope_surface_get(game->stage.world, handle);
    if (kept->starts != game->starts || kept->handle.id != handle.id) return true;
    return facts->surveyed != kept->surveyed && !facts->repairing &&
           clock_now() >= kept->next_build;
}

void draw_surface(Picture *picture, const Game *game) {
    const lope_world *world = game->stage.world;
    lope_surface handle = lope_world_surface_for(world, lope_mover_tuning(world, game->player));
    if (!handle.id) return;
    if (is_stale(&picture->surface, game, handle)) {
        double start = clock_now();
        rebuild(&picture->layers[LAYER_SURFACE], world, handle);
        picture->surface =
            (Surface){game->starts, handle, lope_surface_get(world, handle)->surveyed,
                      .next_build = clock_now() + REST * (clock_now() - start)};
    }
    picture->surface.shown = true;
}
