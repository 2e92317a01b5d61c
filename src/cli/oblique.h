/* The map of a run in which up turns. It is the same orthographic plan, laid facing an eye that
 * stands off to one side: so a point's z is its nearness to that eye. */
#ifndef CLI_OBLIQUE_H
#define CLI_OBLIQUE_H

#include "level.h"
#include "net.h"

/* The plan that shows the trails best. */
Plan choose_viewpoint(const Chronicle *chronicle);

/* Notes the samples and marks that lie behind a planet. Other faces that would hide a trail get
 * ROLE_ROOF. Then hides the knots that face away, or lie behind what is left. */
void level_cut_away(Level *level, Chronicle *chronicle, Net *net);

void draw_solids(FILE *file, const Level *level, const View *view, const Plan *plan);

/* What a gravity field reaches: a box, a line or a point on the plan, widened by `range`. */
typedef struct Field {
    lope_point center;
    lope_vec half_edges[3];
    double range;
} Field;

typedef LIST(Field) Fields;

/* Those that have something to outline. The caller frees the list. */
Fields fields_gather(const Chronicle *chronicle);
void fields_enclose(const Fields *fields, lope_bounds *bounds);
void draw_fields(FILE *file, const Fields *fields, const View *view);

/* Of a frame's axes: each is a style too. */
extern const char *const axis_names[3];

/* Frames and cameras at intervals along the trails, and the bodies at their ends. */
void poses_enclose(const Chronicle *chronicle, lope_bounds *bounds);
void draw_poses(FILE *file, const Chronicle *chronicle, const View *view);

/* In pixels, with a unit direction on the plan. The legend uses it too. */
void draw_camera(FILE *file, lope_point eye, lope_vec look);

void draw_world_axes(FILE *file, const View *view, const Plan *plan);

#endif
