/* The text in the window: names, the line of facts, notices and the help. */
#include "cli/text.h"
#include "controls.h"
#include "font.h"
#include "overlays.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INK 0xffffffff
#define FAINT_INK 0xc9d2dcff
#define KEY_INK 0xffd866ff
#define PANEL 0x141c28c0
#define REWIND_PANEL 0x2850a8ff

#define PAGE_HEIGHT 400.0 /* dots: the scale is the whole number that comes nearest to this */
#define NAME_RANGE 6.0    /* arms: movers farther off have no label */

enum { MARGIN = 4, GAP = 9, LONGEST_NAME = 24 };
enum { MOST_NAMES = 8, MOST_LINES = 6, MOST_OF_A_KIND = 3, MOST_HINTS = 48 };

static const Colour notice_colours[] = {
    [NOTICE_ERROR] = 0xb4202aff, [NOTICE_RELOAD] = 0x1c7444ff, [NOTICE_NEWS] = PANEL};

typedef struct Sheet {
    Page page;
    double width, height; /* dots */
    double y;             /* where the next banner goes */
} Sheet;

static void banner(Sheet *sheet, Colour colour, const char *text) {
    for (int line = 0; *text && line < MOST_LINES; line++) {
        size_t size = font_fit(text, sheet->width - 2 * MARGIN);
        double top = line ? 0 : MARGIN / 2.0;
        page_fill(&sheet->page, colour, 0, sheet->y, sheet->width, LINE_HEIGHT + top);
        page_write(&sheet->page, INK, MARGIN, sheet->y + top + 1, text, size);
        sheet->y += LINE_HEIGHT + top;
        text += size;
    }
}

static void describe_player(FILE *line, const Game *game) {
    const lope_world *world = game->stage.world;
    lope_mover player = game->player;
    const lope_facts *facts = facts_of(game, player);
    const char *gait = lope_mover_gait(world, player), *order = lope_mover_order(world, player);
    Name name = name_of(game, player);
    put(line, "%s:  %s", name.text, lope_mover_mode(world, player));
    if (gait) put(line, ", %s", gait);
    if (lope_mover_crouched(world, player)) put(line, ", crouched");
    if (facts->pivoting) put(line, ", pivoting");
    put(line, "   %.1f m/s   %.0f deg/s", rounded(facts->speed, 1), rounded(facts->yaw_rate, 0));
    if (isfinite(facts->turn_radius)) put(line, "   radius %.1f m", facts->turn_radius);
    if (order) put(line, "   %s", order);
    if (order && facts->has_goal) put(line, " %.1f m", facts->goal_distance);
    if (facts->would_orbit) put(line, ", would orbit");
}

static void draw_facts(Sheet *sheet, const Game *game) {
    char text[512] = "";
    FILE *line = fmemopen(text, sizeof text - 1, "w");
    if (!line) return;
    put(line, "%.2f s", lope_world_time(game->stage.world));
    if (game->slowness > 1) put(line, " at 1/%d speed", game->slowness);
    if (game->recorder.on && !game->recorder.full) put(line, "  REC");
    put(line, game->paused ? "  PAUSED   " : "   ");
    if (game->player.id) {
        describe_player(line, game);
    } else {
        put(line, "no movers");
    }
    (void)fclose(line);
    char *clean = text_clean(text);
    banner(sheet, PANEL, clean);
    free(clean);
}

static void draw_rewind(Sheet *sheet, const Game *game) {
    const History *history = &game->history;
    if (!history->rewinding || history->moments.count == 0) return;
    double now = lope_world_time(game->stage.world), left = now - history->moments.at[0].time;
    char text[128];
    (void)snprintf(text, sizeof text, "<< Rewound %.1f s; %.1f s left. Release to play on.",
                   history->from - now, left);
    banner(sheet, REWIND_PANEL, text);
}

static void draw_notices(Sheet *sheet, const Notices *notices) {
    for (NoticeKind kind = 0; kind < NOTICE_KINDS; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < notices->count; i++)
            if (notices->at[i].kind == kind && ++count <= MOST_OF_A_KIND)
                banner(sheet, notice_colours[kind], notices->at[i].text);
        if (count > MOST_OF_A_KIND) banner(sheet, notice_colours[kind], "The terminal has more.");
    }
}

static void draw_name(const Sheet *sheet, const View *view, const Game *game, lope_mover mover) {
    lope_pose pose = lope_mover_drawn(game->stage.world, mover);
    lope_point top = along(pose.position, frame_of(pose.rotation).up, 1.1 * height_of(game, mover));
    lope_vec place = times(view_project(view, top), 1 / sheet->page.scale);
    if (place.z <= 0) return;
    Name name = name_of(game, mover);
    size_t size = text_prefix(name.text, LONGEST_NAME);
    double width = font_width(name.text, size), x = round(place.x - width / 2);
    double y = round(place.y - LINE_HEIGHT);
    page_fill(&sheet->page, PANEL, x - 2, y - 2, width + 3, LINE_HEIGHT);
    page_write(&sheet->page, INK, x, y, name.text, size);
}

/* Only the nearest, or a crowd would be hidden by its names. */
static void draw_names(const Sheet *sheet, const View *view, const Game *game) {
    const lope_world *world = game->stage.world;
    lope_mover movers[MOST_NAMES];
    size_t count =
        lope_world_movers_near(world, view->focus, NAME_RANGE * view->arm, movers, MOST_NAMES);
    for (size_t i = SDL_min(count, MOST_NAMES); i-- > 0;)
        if (movers[i].id != game->player.id && lope_mover_name(world, movers[i]))
            draw_name(sheet, view, game, movers[i]);
}

/* Sets hints in rows from `top`, and returns their height. Without `ink` it only measures. */
static double set_hints(const Sheet *sheet, const Hint *hints, size_t count, double top, bool ink) {
    double x = MARGIN, y = top + MARGIN;
    for (const Hint *hint = hints; hint < hints + count; hint++) {
        double key = font_width(hint->key, SIZE_MAX) + MARGIN;
        double width = key + font_width(hint->meaning, SIZE_MAX);
        if (x > MARGIN && x + width > sheet->width - MARGIN) x = MARGIN, y += LINE_HEIGHT;
        if (ink) page_write(&sheet->page, KEY_INK, x, y, hint->key, SIZE_MAX);
        if (ink) page_write(&sheet->page, FAINT_INK, x + key, y, hint->meaning, SIZE_MAX);
        x += width + GAP;
    }
    return y + LINE_HEIGHT - top;
}

static void draw_help(const Sheet *sheet) {
    Hint hints[MOST_HINTS];
    size_t count = 0;
    while (count < MOST_HINTS && controls_hint(count, &hints[count])) count++;
    double height = set_hints(sheet, hints, count, 0, false), top = sheet->height - height;
    page_fill(&sheet->page, PANEL, 0, top, sheet->width, height);
    set_hints(sheet, hints, count, top, true);
}

void draw_captions(Picture *picture, const Game *game) {
    const View *view = &picture->view;
    double scale = fmax(1, round(view->height / PAGE_HEIGHT));
    Sheet sheet = {
        {&picture->layers[LAYER_TEXT], scale}, view->width / scale, view->height / scale, 0};
    draw_names(&sheet, view, game);
    if (!game->help_hidden) draw_help(&sheet);
    draw_facts(&sheet, game);
    draw_rewind(&sheet, game);
    draw_notices(&sheet, &game->notices);
}
