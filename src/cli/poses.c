/* Which way up the movers were, and where their cameras looked from. */
#include "oblique.h"

#include "geometry.h"
#include "trails.h"

#define MAX_POSES 80     /* of all movers together: more would hide the trails */
#define POSE_GAP 105.0   /* px of trail between poses */
#define POSE_TURN 60.0   /* degrees that up turns between poses, if that comes first */
#define AXIS_LENGTH 30.0 /* px */
#define CONE_LENGTH 22.0 /* px */
#define CONE_WIDTH 6.0   /* px to each side */
#define CORNER_GAP 52.0  /* px from the map's corner to the world's axes */
#define LEAST_BODY 4.0   /* px across */

const char *const axis_names[3] = {"right", "up", "forward"};

typedef struct Poser {
    FILE *file;
    const Chronicle *chronicle;
    const View *view;
} Poser;

void poses_enclose(const Chronicle *chronicle, lope_bounds *bounds) {
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        const Track *track = chronicle->tracks.at[i];
        for (size_t j = 0; j < track->shots.count; j++)
            enclose(bounds, plan_point(&chronicle->plan, track->shots.at[j].position), 0);
        enclose(bounds, LIST_LAST(track->samples).position, track->height);
    }
}

static void draw_line(FILE *file, const char *style, lope_point from, lope_point to) {
    put(file, "<path class='%s' d='", style);
    svg_polyline(file, (lope_point[]){from, to}, 2);
    put(file, "'/>\n");
}

void draw_camera(FILE *file, lope_point eye, lope_vec look) {
    lope_point mouth = add(eye, times(look, CONE_LENGTH));
    lope_vec aside = times(unit((lope_vec){-look.y, look.x, 0}), CONE_WIDTH);
    put(file, "<path class='camera' d='");
    svg_polygon(file, (lope_point[]){eye, add(mouth, aside), subtract(mouth, aside)}, 3);
    put(file, "'/><circle class='eye' cx='%g' cy='%g' r='3'/>\n", px(eye.x), px(eye.y));
}

static void draw_shots(const Poser *poser, const Track *track, size_t index) {
    const Plan *plan = &poser->chronicle->plan;
    for (size_t i = 0; i < track->shots.count; i++) {
        const Shot *shot = &track->shots.at[i];
        if (shot->tick != index * track->stride) continue;
        lope_point eye = to_page(poser->view, plan_point(plan, shot->position));
        draw_line(poser->file, "arm", eye, to_page(poser->view, track->samples.at[index].position));
        draw_camera(poser->file, eye, plan_direction(plan, shot->look));
    }
}

static void draw_pose(const Poser *poser, const Track *track, size_t index) {
    const Sample *sample = &track->samples.at[index];
    lope_vec up = widen(sample->up), forward = widen(sample->forward);
    const lope_vec axes[] = {cross(forward, up), up, forward};
    lope_point feet = to_page(poser->view, sample->position);
    put(poser->file, "<g class='%s'>\n", sample->hidden ? "faint" : "pose");
    draw_shots(poser, track, index);
    for (size_t i = 0; i < COUNT(axes); i++)
        draw_line(poser->file, axis_names[i], feet,
                  add(feet, times(plan_direction(&poser->chronicle->plan, axes[i]), AXIS_LENGTH)));
    put(poser->file, "</g>\n");
}

/* From the sample before, in gaps between poses. */
static double progress(const Sample *sample, const View *view) {
    double moved = distance(sample->position, sample[-1].position) * view->scale;
    double turned = distance(widen(sample->up), widen(sample[-1].up)) * DEGREES;
    return sample->teleported ? 1 : fmax(moved / POSE_GAP, turned / POSE_TURN);
}

static void draw_along(const Poser *poser, const Track *track, size_t allowed) {
    double whole = 0, gone = 0;
    for (size_t i = 1; i < track->samples.count; i++)
        whole += progress(&track->samples.at[i], poser->view);
    double gap = fmax(1, whole / (double)allowed);
    draw_pose(poser, track, 0);
    for (size_t i = 1; i < track->samples.count; i++) {
        gone += progress(&track->samples.at[i], poser->view);
        if (gone < gap) continue;
        draw_pose(poser, track, i);
        gone = 0;
    }
}

/* A body is an upright rectangle inflated by its radius, which a round stroke draws. */
static void draw_figure(const Poser *poser, const Track *track) {
    const Sample *end = &LIST_LAST(track->samples);
    const char *colour = mover_colour(poser->chronicle, track);
    double reach = track->length / 2 - track->radius;
    lope_point corners[4];
    for (size_t i = 0; i < COUNT(corners); i++) {
        lope_vec offset =
            add(times(widen(end->up), i < 2 ? track->radius : track->height - track->radius),
                times(widen(end->forward), i == 0 || i == 3 ? -reach : reach));
        corners[i] = to_page(poser->view,
                             add(end->position, plan_direction(&poser->chronicle->plan, offset)));
    }
    put(poser->file,
        "<path class='figure' opacity='%g' fill='%s' stroke='%s' stroke-width='%g' d='",
        end->hidden ? 0.3 : 0.65, colour, colour,
        px(fmax(2 * track->radius * poser->view->scale, LEAST_BODY)));
    svg_polygon(poser->file, corners, COUNT(corners));
    put(poser->file, "'/>\n");
}

void draw_poses(FILE *file, const Chronicle *chronicle, const View *view) {
    Poser poser = {file, chronicle, view};
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        size_t allowed = MAX_POSES / chronicle->tracks.count;
        draw_figure(&poser, chronicle->tracks.at[i]);
        if (allowed > 0) draw_along(&poser, chronicle->tracks.at[i], allowed);
    }
}

void draw_world_axes(FILE *file, const View *view, const Plan *plan) {
    lope_point origin = {view->page.x + CORNER_GAP, view->page.y + view->page.height - CORNER_GAP,
                         0};
    for (int i = 0; i < 3; i++) {
        lope_vec axis = plan_direction(plan, (lope_vec){i == 0, i == 1, i == 2});
        lope_point tip = add(origin, times(axis, AXIS_LENGTH));
        lope_point label = add(tip, times(unit((lope_vec){axis.x, axis.y, 0}), AXIS_LENGTH / 3));
        draw_line(file, "scale", origin, tip);
        svg_text(file, label.x, label.y + 4, "small middle", "%c", "xyz"[i]);
    }
}
