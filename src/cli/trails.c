#include "trails.h"

#include "bands.h"
#include "body.h"
#include "geometry.h"
#include "text.h"

#include <stdlib.h>

#define SPEED_STEPS 16         /* colours in a trail */
#define MAX_POINTS 60000       /* samples drawn, of all movers together */
#define MAX_OUTLINES 400       /* likewise: more would hide the trails */
#define CROWD_OUTLINES 80      /* likewise, in a crowd, where they lie on each other */
#define MAX_CROWD_MARKS 400    /* likewise; the latest are drawn */
#define CROWD_SYMBOL 0.55      /* of the usual size */
#define CROWD_INK 0.15         /* px of trail for each square px of map, past which trails fade */
#define OUTLINE_GAP 1.5        /* body lengths between outlines */
#define LEAST_OUTLINE_GAP 44.0 /* px */
#define OUTLINE_TURN 50.0      /* degrees turned on the spot between outlines */
#define LEAST_RADIUS 2.5       /* px: a smaller body is drawn only at its end, and at this size */
#define SLOW 0.1               /* m/s: turning below this is turning on the spot */

typedef struct Artist {
    FILE *file;
    const Chronicle *chronicle;
    const View *view;
    double top_speed;
    size_t stride;
} Artist;

const char *mover_colour(const Chronicle *chronicle, const Track *track) {
    static const char *const colours[MAX_KEYED] = {"#1f5fbf", "#c8372d", "#15805a", "#8a4bb8",
                                                   "#b36b00", "#0f8799", "#c23f87", "#5b6470"};
    return is_crowd(chronicle) ? "#33507a" : colours[track->id - 1];
}

Colour speed_colour(double share) {
    static const uint32_t stops[] = {0x24127a, 0x7d1fa2, 0xc93f7c, 0xf2703a, 0xf9b416};
    return colour_between(stops, COUNT(stops), share);
}

size_t sample_stride(const Chronicle *chronicle) {
    size_t total = 0;
    for (size_t i = 0; i < chronicle->tracks.count; i++)
        total += chronicle->tracks.at[i]->samples.count;
    return 1 + total / MAX_POINTS;
}

void draw_symbol(FILE *file, const char *symbol, lope_point place, double size,
                 const char *colour) {
    put(file, "<use xlink:href='#%s' x='%g' y='%g' color='%s'", symbol, px(place.x / size),
        px(place.y / size), colour);
    if (size != 1) put(file, " transform='scale(%g)'", size);
    put(file, "/>\n");
}

/* ---- Trails ---- */

#define BREAK (-1)               /* in place of a step of speed: a teleport leaves no trail */
#define BEHIND (SPEED_STEPS + 1) /* added to the step of a stretch that is hidden */

/* A track's samples on the page, and the step of speed of the stretch that leads to each. */
typedef struct Line {
    lope_point *points;
    int *steps;
    int *looks; /* of the modes, likewise */
    size_t count;
} Line;

static Line trace(const Artist *artist, const Track *track) {
    size_t count = track->samples.count;
    Line line = {allocate(count, sizeof(lope_point)), allocate(count, sizeof(int)),
                 allocate(count, sizeof(int)), 0};
    size_t spell = 0;
    bool broken = true;
    for (size_t i = 0; i < count; i++) {
        const Sample *sample = &track->samples.at[i];
        broken |= sample->teleported;
        if (i % artist->stride != 0 && i + 1 < count) continue;
        double share = fabsf(sample->speed) / artist->top_speed;
        line.points[line.count] = to_page(artist->view, sample->position);
        while (spell + 1 < track->spells.count && track->spells.at[spell + 1].start < sample->time)
            spell++;
        line.looks[line.count] =
            broken || sample->hidden ? BREAK : (int)look_of(&track->spells.at[spell]);
        int step = (int)lround(share * (SPEED_STEPS - 1));
        line.steps[line.count++] = broken ? BREAK : sample->hidden ? BEHIND + step : step;
        broken = false;
    }
    return line;
}

/* One path of all the stretches whose key is from `low` to `high`, if there are any. */
static void draw_stretches(FILE *file, const Line *line, const int *keys, int low, int high,
                           const char *style, const char *colour) {
    bool open = false;
    for (size_t from = 0, to = 1; to <= line->count; to++) {
        if (to < line->count && keys[to] >= low && keys[to] <= high) continue;
        if (to - from > 1) {
            if (!open) put(file, "<path class='%s' stroke='%s' d='", style, colour);
            open = true;
            svg_polyline(file, line->points + from, to - from);
        }
        from = to;
    }
    if (open) put(file, "'/>\n");
}

static void draw_speeds(FILE *file, const Line *line, int first, const char *style) {
    for (int step = SPEED_STEPS - 1; step >= 0; step--)
        draw_stretches(file, line, line->steps, first + step, first + step, style,
                       speed_colour((double)step / (SPEED_STEPS - 1)).text);
}

static void draw_trail(const Artist *artist, const Track *track) {
    bool crowd = is_crowd(artist->chronicle);
    Line line = trace(artist, track);
    draw_speeds(artist->file, &line, BEHIND, crowd ? "behind thin" : "behind");
    for (int look = LOOK_WALK + 1; !crowd && look < LOOK_COUNT; look++)
        draw_stretches(artist->file, &line, line.looks, look, look, "halo",
                       look_colour((ModeLook)look));
    if (!crowd) draw_stretches(artist->file, &line, line.steps, 0, SPEED_STEPS, "casing", PAPER);
    draw_speeds(artist->file, &line, 0, crowd ? "trail thin" : "trail");
    free(line.points);
    free(line.steps);
    free(line.looks);
}

/* ---- Bodies ---- */

static void draw_sample(const Artist *artist, const Track *track, const Sample *sample,
                        const char *style) {
    double scale = fmax(artist->view->scale, LEAST_RADIUS / track->radius);
    Body body = {to_page(artist->view, sample->position),
                 sample->heading,
                 track->radius,
                 track->length,
                 scale,
                 sample->spine};
    draw_body(artist->file, &body, style, mover_colour(artist->chronicle, track));
}

static bool is_clear_of(const Sample *sample, const Sample *other, double gap) {
    bool turned = fabs(remainder(sample->heading - other->heading, 360)) > OUTLINE_TURN;
    return flat_distance(sample->position, other->position) > gap ||
           (turned && fabsf(sample->speed) < SLOW);
}

static void draw_outlines(const Artist *artist, const Track *track) {
    size_t most = is_crowd(artist->chronicle) ? CROWD_OUTLINES : MAX_OUTLINES;
    size_t allowed = most / artist->chronicle->tracks.count;
    if (track->radius * artist->view->scale < LEAST_RADIUS || allowed < 3) return;
    double gap = fmax(OUTLINE_GAP * track->length, LEAST_OUTLINE_GAP / artist->view->scale);
    gap = fmax(gap, track->travelled / (double)allowed);
    const Sample *drawn = NULL, *end = &LIST_LAST(track->samples);
    for (const Sample *sample = track->samples.at; sample < end && allowed > 0; sample++) {
        if (drawn && !(is_clear_of(sample, drawn, gap) && is_clear_of(sample, end, track->length)))
            continue;
        draw_sample(artist, track, sample, "outline");
        drawn = sample;
        allowed--;
    }
}

static void draw_ends(const Artist *artist, const Track *track) {
    draw_sample(artist, track, &LIST_LAST(track->samples), "body");
}

/* ---- Marks ---- */

static size_t first_mark(const Artist *artist, const Track *track) {
    size_t allowed = 1 + MAX_CROWD_MARKS / artist->chronicle->tracks.count;
    return is_crowd(artist->chronicle) && track->marks.count > allowed
               ? track->marks.count - allowed
               : 0;
}

static void draw_paths(const Artist *artist, const Track *track) {
    bool open = false;
    for (size_t i = first_mark(artist, track); i < track->marks.count; i++) {
        const Mark *mark = &track->marks.at[i];
        if (mark->kind != MARK_PATH_START && mark->kind != MARK_PATH) continue;
        if (!open) put(artist->file, "<path class='way' d='");
        lope_point place = to_page(artist->view, mark->position);
        put(artist->file, "%c%g %g", open && mark->kind == MARK_PATH ? 'L' : 'M', px(place.x),
            px(place.y));
        open = true;
    }
    if (open) put(artist->file, "'/>\n");
}

static void draw_mark(const Artist *artist, const Track *track, const char *symbol,
                      lope_point position, bool hidden) {
    if (hidden) put(artist->file, "<g class='faint'>");
    draw_symbol(artist->file, symbol, to_page(artist->view, position),
                is_crowd(artist->chronicle) ? CROWD_SYMBOL : 1,
                mover_colour(artist->chronicle, track));
    if (hidden) put(artist->file, "</g>\n");
}

static void draw_marks(const Artist *artist, const Track *track) {
    static const char *const symbols[] = {
        [MARK_GOAL] = "goal", [MARK_PIVOT] = "pivot",   [MARK_BLOCKED] = "blocked",
        [MARK_JUMP] = "jump", [MARK_PATH_START] = NULL, [MARK_PATH] = "point"};
    draw_mark(artist, track, "start", track->samples.at[0].position, track->samples.at[0].hidden);
    for (size_t i = first_mark(artist, track); i < track->marks.count; i++) {
        const Mark *mark = &track->marks.at[i];
        if (symbols[mark->kind])
            draw_mark(artist, track, symbols[mark->kind], mark->position, mark->hidden);
    }
}

/* Trails that would cover the map fade, so that the bodies stand out from them. */
static double trail_opacity(const Artist *artist) {
    double ink = 0, room = CROWD_INK * artist->view->page.width * artist->view->page.height;
    for (size_t i = 0; i < artist->chronicle->tracks.count; i++)
        ink += artist->chronicle->tracks.at[i]->travelled * artist->view->scale;
    return ink > room ? rounded(sqrt(room / ink), 2) : 1;
}

static void draw_each(const Artist *artist, void (*draw)(const Artist *, const Track *)) {
    for (size_t i = 0; i < artist->chronicle->tracks.count; i++)
        draw(artist, artist->chronicle->tracks.at[i]);
}

void draw_trails(FILE *file, const Chronicle *chronicle, const View *view, double top_speed) {
    Artist artist = {file, chronicle, view, top_speed, sample_stride(chronicle)};
    put(file, "<g opacity='%g'>\n", trail_opacity(&artist));
    draw_each(&artist, draw_paths);
    draw_each(&artist, draw_trail);
    if (!view->oblique) draw_each(&artist, draw_outlines);
    put(file, "</g>\n<g class='%s'>\n", is_crowd(chronicle) ? "crowd" : "few");
    if (!view->oblique) draw_each(&artist, draw_ends);
    put(file, "</g>\n");
    draw_each(&artist, draw_marks);
}
