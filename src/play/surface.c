/* The picked mover's navigation surface. Its triangles are kept until it changes. */
#include "play/draw_list.h"
#include "support/surface_graph.h"

#define FILL_ALPHA 0x50
#define BORDER_ALPHA 0xff

/* In spacings. */
#define LIFT 0.08
#define BORDER_WIDTH 0.14

#define REST 10.0 /* times a build's duration, so that repairs rarely stall */

static lope_point lifted(const SurfaceGraph *graph, uint32_t node) {
    return vec_add_scaled(graph->nodes.at[node].position, graph->nodes.at[node].up,
                          LIFT * graph->spacing);
}

static Brush brush_for(DrawMesh *mesh, const GraphNode *node, Rgba alpha) {
    return (Brush){mesh, .colour = island_colour(node->island) << 8 | alpha};
}

/* Adds a cell as a triangle fan, only when `first` is its lowest edge, so each cell is added
 * once. */
static void add_cell(DrawMesh *mesh, const SurfaceGraph *graph, uint32_t first) {
    const HalfEdge *edges = graph->edges.at;
    for (uint32_t at = edges[first].next; at != first; at = edges[at].next)
        if (at < first) return;
    Brush brush = brush_for(mesh, &graph->nodes.at[edges[first].from], FILL_ALPHA);
    for (uint32_t at = edges[first].next; edges[at].next != first; at = edges[at].next)
        mesh_triangle(&brush, lifted(graph, edges[first].from), lifted(graph, edges[at].from),
                      lifted(graph, edges[at].to));
}

static void add_border(DrawMesh *mesh, const SurfaceGraph *graph, const HalfEdge *edge) {
    const GraphNode *node = &graph->nodes.at[edge->from];
    Brush brush = brush_for(mesh, node, BORDER_ALPHA);
    lope_point from = lifted(graph, edge->from), to = lifted(graph, edge->to);
    lope_vec half = vec_scale(vec_unit(vec_cross(node->up, vec_sub(to, from))),
                              BORDER_WIDTH * graph->spacing / 2);
    mesh_quad(&brush, vec_sub(from, half), vec_sub(to, half), vec_add(to, half),
              vec_add(from, half));
}

static void rebuild(DrawMesh *mesh, const lope_world *world, lope_surface handle) {
    SurfaceGraph graph = surface_graph_build(world, handle, NULL, NULL);
    mesh_restart(mesh, graph.nodes.count ? graph.nodes.at[0].position : (lope_point){0});
    for (uint32_t edge = 0; edge < graph.edges.count; edge++) {
        if (graph.edges.at[edge].border) {
            add_border(mesh, &graph, &graph.edges.at[edge]);
        } else {
            add_cell(mesh, &graph, edge);
        }
    }
    surface_graph_free(&graph);
}

/* The mesh is not rebuilt during a repair, when the surface's islands are unknown. */
static bool is_stale(const SurfaceCache *kept, const Game *game, lope_surface handle) {
    const lope_surface_facts *facts = lope_surface_get(game->stage.world, handle);
    if (kept->starts != game->starts || kept->handle.id != handle.id) return true;
    return facts->surveyed != kept->nodes_built && !facts->repairing &&
           clock_now() >= kept->next_build;
}

void draw_surface(DrawList *draw_list, const Game *game) {
    const lope_world *world = game->stage.world;
    lope_surface handle = lope_world_surface_for(world, lope_mover_tuning(world, game->player));
    if (!handle.id) return;
    if (is_stale(&draw_list->surface, game, handle)) {
        double start = clock_now();
        rebuild(&draw_list->layers[LAYER_SURFACE], world, handle);
        draw_list->surface =
            (SurfaceCache){game->starts, handle, lope_surface_get(world, handle)->surveyed,
                           .next_build = clock_now() + REST * (clock_now() - start)};
    }
    draw_list->surface.shown = true;
}
