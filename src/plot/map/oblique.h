/* The map of a run in which up turns. It is the same orthographic plan, laid facing an eye that
 * stands off to one side: so a point's z is its nearness to that eye. */
#ifndef LOPE_PLOT_MAP_OBLIQUE_H
#define LOPE_PLOT_MAP_OBLIQUE_H

#include "plot/map/level.h"
#include "support/surface_graph.h"

/* The plan that shows the trails best. */
Projection choose_viewpoint(const Telemetry *telemetry);

/* Notes the samples and marks that lie behind a planet. Other faces that would hide a trail get
 * ROLE_ROOF. Then hides the knots that face away, or lie behind what is left. */
void level_cut_away(MapLevel *level, Telemetry *telemetry, SurfaceGraph *graph);

void draw_solids(FILE *file, const MapLevel *level, const MapView *view,
                 const Projection *projection);

/* What a gravity field reaches: a box, a line or a point on the plan, widened by `range`. */
typedef struct MapField {
    lope_point center;
    lope_vec half_edges[3];
    double range;
} MapField;

typedef LIST(MapField) MapFields;

/* Those that have something to outline. The caller frees the list. */
MapFields fields_gather(const Telemetry *telemetry);
void fields_enclose(const MapFields *fields, lope_bounds *bounds);
void draw_fields(FILE *file, const MapFields *fields, const MapView *view);

/* Of a frame's axes: each is a style too. */
extern const char *const axis_names[3];

/* Frames and cameras at intervals along the trails, and the bodies at their ends. */
void poses_enclose(const Telemetry *telemetry, lope_bounds *bounds);
void draw_poses(FILE *file, const Telemetry *telemetry, const MapView *view);

/* In pixels, with a unit direction on the plan. The legend uses it too. */
void draw_camera(FILE *file, lope_point eye, lope_vec look);

void draw_world_axes(FILE *file, const MapView *view, const Projection *projection);

#endif
