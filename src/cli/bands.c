#include "bands.h"

#include "geometry.h"
#include "text.h"
#include "trails.h"

#include <stdlib.h>
#include <string.h>

/* All in pixels. */
#define TITLE_HEIGHT 30.0
#define ROW_HEIGHT 22.0
#define BAND_HEIGHT 17.0
#define LEAST_WIDTH 1.0 /* of a spell: one tick in the air should show */
#define SWATCH 12.0

#define LONGEST_NAME 11 /* characters */

static const struct {
    const char *name, *colour;
} looks[LOOK_COUNT] = {
    [LOOK_WALK] = {"walk", "#e3e7e0"},    [LOOK_CROUCH] = {"crouch", "#9fd39a"},
    [LOOK_FALL] = {"fall", "#ffd966"},    [LOOK_SWIM] = {"swim", "#6db6f2"},
    [LOOK_FLY] = {"fly", "#c9a9f0"},      [LOOK_EXTERNAL] = {"external", "#f5a3b5"},
    [LOOK_DORMANT] = {"none", "#aab0b8"}, [LOOK_CUSTOM] = {"scripted", "#5fd6c3"},
};

ModeLook look_of(const Spell *spell) {
    if (spell->crouched) return LOOK_CROUCH;
    for (ModeLook look = LOOK_WALK; look < LOOK_CUSTOM; look++)
        if (look != LOOK_CROUCH && strcmp(spell->mode, looks[look].name) == 0) return look;
    return LOOK_CUSTOM;
}

const char *look_colour(ModeLook look) {
    return looks[look].colour;
}

static bool occurs(const Chronicle *chronicle, ModeLook look) {
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        const Track *track = chronicle->tracks.at[i];
        for (size_t j = 0; j < track->spells.count; j++)
            if (look_of(&track->spells.at[j]) == look) return true;
    }
    return false;
}

double bands_height(const Chronicle *chronicle) {
    for (ModeLook look = LOOK_WALK + 1; !is_crowd(chronicle) && look < LOOK_COUNT; look++)
        if (occurs(chronicle, look))
            return TITLE_HEIGHT + ROW_HEIGHT * (double)chronicle->tracks.count;
    return 0;
}

static void draw_title(FILE *file, const Chronicle *chronicle, double x, double y) {
    svg_text(file, x, y, "name", "Modes");
    x += BAND_NAME_WIDTH;
    for (ModeLook look = LOOK_WALK; look < LOOK_COUNT; look++) {
        if (!occurs(chronicle, look)) continue;
        put(file, "<g fill='%s'>", looks[look].colour);
        svg_rect(file, (Rect){x, y - SWATCH + 2, SWATCH, SWATCH}, "rx='2'");
        put(file, "</g>");
        svg_text(file, x + SWATCH + 5, y, "small", "%s", looks[look].name);
        x += 2 * SWATCH + text_width(strlen(looks[look].name)) + 4;
    }
}

static double x_at(const Chronicle *chronicle, Rect row, double time) {
    return row.x + row.width * (time - chronicle->start) / (chronicle->end - chronicle->start);
}

static void draw_spell(FILE *file, const Spell *spell, Rect rect) {
    ModeLook look = look_of(spell);
    put(file, "<g class='spell' fill='%s'>", looks[look].colour);
    svg_rect(file, rect, "");
    char *name = text_clean(look == LOOK_CUSTOM ? spell->mode : looks[look].name);
    if (look != LOOK_WALK && text_width(text_length(name)) < rect.width) {
        put(file, "<text x='%g' y='%g' class='middle'>", px(rect.x + rect.width / 2),
            px(rect.y + 0.75 * rect.height));
        svg_escape(file, name, SIZE_MAX);
        put(file, "</text>");
    }
    free(name);
    put(file, "</g>\n");
}

/* Spells that lie under a widened one are left out, so a long run stays a small file. */
static void draw_spells(FILE *file, const Chronicle *chronicle, const Track *track, Rect row) {
    double done = -INFINITY;
    for (size_t i = 0; i < track->spells.count; i++) {
        const Spell *spell = &track->spells.at[i];
        double end = i + 1 < track->spells.count ? spell[1].start : LIST_LAST(track->samples).time;
        double left = fmax(x_at(chronicle, row, spell->start), done),
               right = x_at(chronicle, row, end);
        if (right <= left) continue;
        done = fmax(right, left + LEAST_WIDTH);
        draw_spell(file, spell, (Rect){left, row.y, done - left, row.height});
    }
}

static void draw_row(FILE *file, const Chronicle *chronicle, const Track *track, Rect row) {
    const char *colour = mover_colour(chronicle, track);
    put(file, "<text x='%g' y='%g' class='small end' style='fill:%s'>", px(row.x - 8),
        px(row.y + 0.75 * row.height), colour);
    svg_escape(file, track->name, LONGEST_NAME);
    put(file, "</text>\n");
    draw_spells(file, chronicle, track, row);
    for (size_t i = 0; i < track->marks.count; i++) {
        const Mark *mark = &track->marks.at[i];
        lope_point place = {x_at(chronicle, row, mark->time - chronicle->dt),
                            row.y + row.height / 2, 0};
        if (mark->kind == MARK_JUMP) draw_symbol(file, "jump", place, 0.8, colour);
    }
}

void draw_bands(FILE *file, const Chronicle *chronicle, Rect area) {
    draw_title(file, chronicle, area.x, area.y + TITLE_HEIGHT - 10);
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        Rect row = {area.x + BAND_NAME_WIDTH, area.y + TITLE_HEIGHT + ROW_HEIGHT * (double)i,
                    area.width - BAND_NAME_WIDTH, BAND_HEIGHT};
        draw_row(file, chronicle, chronicle->tracks.at[i], row);
    }
}
