/* Draws the movers' frames and cameras on an oblique map. */
#include "plot/map/oblique.h"

#include "plot/map/trails.h"
#include "support/geometry.h"

#define MAX_POSES 80     /* of all movers together: more would hide the trails */
#define POSE_GAP 105.0   /* px of trail between poses */
#define POSE_TURN 60.0   /* degrees that up turns between poses, if that comes first */
#define AXIS_LENGTH 30.0 /* px */
#define CONE_LENGTH 22.0 /* px */
#define CONE_WIDTH 6.0   /* px to each side */
#define CORNER_GAP 52.0  /* px from the map's corner to the world's axes */
#define LEAST_BODY 4.0   /* px across */

const char *const axis_names[3] = {"right", "up", "forward"};

typedef struct PosePainter {
    FILE *file;
    const Telemetry *telemetry;
    const MapView *view;
} PosePainter;

void poses_enclose(const Telemetry *telemetry, lope_bounds *bounds) {
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Track *track = telemetry->tracks.at[i];
        for (size_t j = 0; j < track->camera_samples.count; j++)
            enclose(bounds,
                    project_point(&telemetry->projection, track->camera_samples.at[j].position), 0);
        enclose(bounds, LIST_LAST(track->samples).position, track->height);
    }
}

static void draw_line(FILE *file, const char *style, lope_point from, lope_point to) {
    put(file, "<path class='%s' d='", style);
    svg_polyline(file, (lope_point[]){from, to}, 2);
    put(file, "'/>\n");
}

void draw_camera(FILE *file, lope_point eye, lope_vec look) {
    lope_point mouth = vec_add_scaled(eye, look, CONE_LENGTH);
    lope_vec aside = vec_scale(vec_unit((lope_vec){-look.y, look.x, 0}), CONE_WIDTH);
    put(file, "<path class='camera' d='");
    svg_polygon(file, (lope_point[]){eye, vec_add(mouth, aside), vec_sub(mouth, aside)}, 3);
    put(file, "'/><circle class='eye' cx='%g' cy='%g' r='3'/>\n", px(eye.x), px(eye.y));
}

static void draw_camera_samples(const PosePainter *painter, const Track *track, size_t index) {
    const Projection *projection = &painter->telemetry->projection;
    for (size_t i = 0; i < track->camera_samples.count; i++) {
        const CameraSample *sample = &track->camera_samples.at[i];
        if (sample->tick != index * track->stride) continue;
        lope_point eye = to_page(painter->view, project_point(projection, sample->position));
        draw_line(painter->file, "arm", eye,
                  to_page(painter->view, track->samples.at[index].position));
        draw_camera(painter->file, eye, project_direction(projection, sample->look));
    }
}

static void draw_pose(const PosePainter *painter, const Track *track, size_t index) {
    const TrackSample *sample = &track->samples.at[index];
    lope_vec up = widen(sample->up), forward = widen(sample->forward);
    const lope_vec axes[] = {vec_cross(forward, up), up, forward};
    lope_point feet = to_page(painter->view, sample->position);
    put(painter->file, "<g class='%s'>\n", sample->hidden ? "faint" : "pose");
    draw_camera_samples(painter, track, index);
    for (size_t i = 0; i < COUNT(axes); i++)
        draw_line(painter->file, axis_names[i], feet,
                  vec_add_scaled(feet, project_direction(&painter->telemetry->projection, axes[i]),
                                 AXIS_LENGTH));
    put(painter->file, "</g>\n");
}

/* How far a sample is from the previous one, where 1 is the gap between drawn poses. */
static double progress(const TrackSample *sample, const MapView *view) {
    double moved = vec_distance(sample->position, sample[-1].position) * view->scale;
    double turned = vec_distance(widen(sample->up), widen(sample[-1].up)) * DEGREES;
    return sample->teleported ? 1 : fmax(moved / POSE_GAP, turned / POSE_TURN);
}

static void draw_along(const PosePainter *painter, const Track *track, size_t allowed) {
    double whole = 0, gone = 0;
    for (size_t i = 1; i < track->samples.count; i++)
        whole += progress(&track->samples.at[i], painter->view);
    double gap = fmax(1, whole / (double)allowed);
    draw_pose(painter, track, 0);
    for (size_t i = 1; i < track->samples.count; i++) {
        gone += progress(&track->samples.at[i], painter->view);
        if (gone < gap) continue;
        draw_pose(painter, track, i);
        gone = 0;
    }
}

/* A body is an upright rectangle inflated by its radius, which a round stroke draws. */
static void draw_figure(const PosePainter *painter, const Track *track) {
    const TrackSample *end = &LIST_LAST(track->samples);
    const char *colour = mover_colour(painter->telemetry, track);
    double reach = track->length / 2 - track->radius;
    lope_point corners[4];
    for (size_t i = 0; i < COUNT(corners); i++) {
        lope_vec offset = vec_add_scaled(
            vec_scale(widen(end->up), i < 2 ? track->radius : track->height - track->radius),
            widen(end->forward), i == 0 || i == 3 ? -reach : reach);
        corners[i] = to_page(
            painter->view,
            vec_add(end->position, project_direction(&painter->telemetry->projection, offset)));
    }
    put(painter->file,
        "<path class='figure' opacity='%g' fill='%s' stroke='%s' stroke-width='%g' d='",
        end->hidden ? 0.3 : 0.65, colour, colour,
        px(fmax(2 * track->radius * painter->view->scale, LEAST_BODY)));
    svg_polygon(painter->file, corners, COUNT(corners));
    put(painter->file, "'/>\n");
}

void draw_poses(FILE *file, const Telemetry *telemetry, const MapView *view) {
    PosePainter painter = {file, telemetry, view};
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        size_t allowed = MAX_POSES / telemetry->tracks.count;
        draw_figure(&painter, telemetry->tracks.at[i]);
        if (allowed > 0) draw_along(&painter, telemetry->tracks.at[i], allowed);
    }
}

void draw_world_axes(FILE *file, const MapView *view, const Projection *projection) {
    lope_point origin = {view->page.x + CORNER_GAP, view->page.y + view->page.height - CORNER_GAP,
                         0};
    for (int i = 0; i < 3; i++) {
        lope_vec axis = project_direction(projection, (lope_vec){i == 0, i == 1, i == 2});
        lope_point tip = vec_add_scaled(origin, axis, AXIS_LENGTH);
        lope_point label =
            vec_add_scaled(tip, vec_unit((lope_vec){axis.x, axis.y, 0}), AXIS_LENGTH / 3);
        draw_line(file, "scale", origin, tip);
        svg_text(file, label.x, label.y + 4, "small middle", "%c", "xyz"[i]);
    }
}
