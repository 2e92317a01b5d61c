#include "plot/mode_chart.h"

#include "plot/map/trails.h"
#include "support/geometry.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* All in pixels. */
#define TITLE_HEIGHT 30.0
#define ROW_HEIGHT 22.0
#define BAND_HEIGHT 17.0
#define LEAST_WIDTH 1.0 /* of a span, so that one tick in the air shows */
#define SWATCH 12.0

#define LONGEST_NAME 11 /* characters */

static const struct {
    const char *name, *colour;
} modes[STYLE_COUNT] = {
    [STYLE_WALK] = {"walk", "#e3e7e0"},    [STYLE_CROUCH] = {"crouch", "#9fd39a"},
    [STYLE_FALL] = {"fall", "#ffd966"},    [STYLE_SWIM] = {"swim", "#6db6f2"},
    [STYLE_FLY] = {"fly", "#c9a9f0"},      [STYLE_EXTERNAL] = {"external", "#f5a3b5"},
    [STYLE_DORMANT] = {"none", "#aab0b8"}, [STYLE_CUSTOM] = {"scripted", "#5fd6c3"},
};

ModeStyle mode_style_of(const ModeSpan *span) {
    if (span->crouched) return STYLE_CROUCH;
    for (ModeStyle mode = STYLE_WALK; mode < STYLE_CUSTOM; mode++)
        if (mode != STYLE_CROUCH && strcmp(span->mode, modes[mode].name) == 0) return mode;
    return STYLE_CUSTOM;
}

const char *mode_colour(ModeStyle mode) {
    return modes[mode].colour;
}

static bool occurs(const Telemetry *telemetry, ModeStyle mode) {
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Track *track = telemetry->tracks.at[i];
        for (size_t j = 0; j < track->spans.count; j++)
            if (mode_style_of(&track->spans.at[j]) == mode) return true;
    }
    return false;
}

double mode_chart_height(const Telemetry *telemetry) {
    for (ModeStyle mode = STYLE_WALK + 1; !is_crowd(telemetry) && mode < STYLE_COUNT; mode++)
        if (occurs(telemetry, mode))
            return TITLE_HEIGHT + ROW_HEIGHT * (double)telemetry->tracks.count;
    return 0;
}

static void draw_title(FILE *file, const Telemetry *telemetry, double x, double y) {
    svg_text(file, x, y, "name", "Modes");
    x += BAND_NAME_WIDTH;
    for (ModeStyle mode = STYLE_WALK; mode < STYLE_COUNT; mode++) {
        if (!occurs(telemetry, mode)) continue;
        put(file, "<g fill='%s'>", modes[mode].colour);
        svg_rect(file, (Rect){x, y - SWATCH + 2, SWATCH, SWATCH}, "rx='2'");
        put(file, "</g>");
        svg_text(file, x + SWATCH + 5, y, "small", "%s", modes[mode].name);
        x += 2 * SWATCH + text_width(strlen(modes[mode].name)) + 4;
    }
}

static double x_at(const Telemetry *telemetry, Rect row, double time) {
    return row.x + row.width * (time - telemetry->start) / (telemetry->end - telemetry->start);
}

static void draw_span(FILE *file, const ModeSpan *span, Rect rect) {
    ModeStyle mode = mode_style_of(span);
    put(file, "<g class='spell' fill='%s'>", modes[mode].colour);
    svg_rect(file, rect, "");
    char *name = text_clean(mode == STYLE_CUSTOM ? span->mode : modes[mode].name);
    if (mode != STYLE_WALK && text_width(text_length(name)) < rect.width) {
        put(file, "<text x='%g' y='%g' class='middle'>", px(rect.x + rect.width / 2),
            px(rect.y + 0.75 * rect.height));
        svg_escape(file, name, SIZE_MAX);
        put(file, "</text>");
    }
    free(name);
    put(file, "</g>\n");
}

/* A span that a widened one covers is left out, which keeps a long run's file small. */
static void draw_spans(FILE *file, const Telemetry *telemetry, const Track *track, Rect row) {
    double done = -INFINITY;
    for (size_t i = 0; i < track->spans.count; i++) {
        const ModeSpan *span = &track->spans.at[i];
        double end = i + 1 < track->spans.count ? span[1].start : LIST_LAST(track->samples).time;
        double left = fmax(x_at(telemetry, row, span->start), done),
               right = x_at(telemetry, row, end);
        if (right <= left) continue;
        done = fmax(right, left + LEAST_WIDTH);
        draw_span(file, span, (Rect){left, row.y, done - left, row.height});
    }
}

static void draw_row(FILE *file, const Telemetry *telemetry, const Track *track, Rect row) {
    const char *colour = mover_colour(telemetry, track);
    put(file, "<text x='%g' y='%g' class='small end' style='fill:%s'>", px(row.x - 8),
        px(row.y + 0.75 * row.height), colour);
    svg_escape(file, track->name, LONGEST_NAME);
    put(file, "</text>\n");
    draw_spans(file, telemetry, track, row);
    for (size_t i = 0; i < track->marks.count; i++) {
        const TrackMark *mark = &track->marks.at[i];
        lope_point place = {x_at(telemetry, row, mark->time - telemetry->dt),
                            row.y + row.height / 2, 0};
        if (mark->kind == MARK_JUMP) draw_symbol(file, "jump", place, 0.8, colour);
    }
}

void draw_mode_chart(FILE *file, const Telemetry *telemetry, Rect area) {
    draw_title(file, telemetry, area.x, area.y + TITLE_HEIGHT - 10);
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        Rect row = {area.x + BAND_NAME_WIDTH, area.y + TITLE_HEIGHT + ROW_HEIGHT * (double)i,
                    area.width - BAND_NAME_WIDTH, BAND_HEIGHT};
        draw_row(file, telemetry, telemetry->tracks.at[i], row);
    }
}
