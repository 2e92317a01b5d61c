#include "plot/telemetry/sketches.h"

#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_CELL 0.01 /* m */
#define VAST_CELL (4 * LOPE_MAX_COORDINATE)
#define MAX_PAST 16384

static void clear(SketchList *list) {
    while (list->count > 0) free(list->at[--list->count].text);
}

/* Colours may differ without end, so in the largest cells they no longer count. */
static void set_key(Sketch *sketch, double cell) {
    const lope_drawing *d = &sketch->drawing;
    const double parts[] = {d->position.x, d->position.y, d->position.z, d->to.x,
                            d->to.y,       d->to.z,       d->radius};
    for (size_t i = 0; i < COUNT(parts); i++) sketch->key[i] = llround(parts[i] / cell);
    sketch->key[COUNT(parts)] = (int64_t)(cell < VAST_CELL ? d->colour : 0) << 8 | d->kind;
}

static int compare_order(const void *first, const void *second) {
    const Sketch *a = first, *b = second;
    return (a->order > b->order) - (a->order < b->order);
}

static int compare_keys_latest_first(const void *first, const void *second) {
    const Sketch *a = first, *b = second;
    int keys = memcmp(a->key, b->key, sizeof a->key);
    return keys ? keys : compare_order(b, a);
}

static void keep_one_in_each_cell(SketchList *list, double cell) {
    for (size_t i = 0; i < list->count; i++) set_key(&list->at[i], cell);
    sort_items(list->at, list->count, sizeof *list->at, compare_keys_latest_first);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (memcmp(list->at[kept - 1].key, list->at[i].key, sizeof list->at->key) == 0) {
            free(list->at[i].text);
        } else {
            list->at[kept++] = list->at[i];
        }
    }
    list->count = kept;
}

void sketches_thin(Sketches *sketches, double cell, size_t most) {
    SketchList *past = &sketches->past;
    if (past->count == 0) return;
    sketches->cell = fmax(sketches->cell, cell);
    keep_one_in_each_cell(past, sketches->cell);
    while (past->count > most) keep_one_in_each_cell(past, sketches->cell *= 2);
    sort_items(past->at, past->count, sizeof *past->at, compare_order);
}

static void add(Sketches *sketches, SketchList *list, const lope_drawing *drawing) {
    LIST_ADD(*list, (Sketch){*drawing, drawing->text ? text_clean(drawing->text) : NULL,
                             .order = sketches->taken++});
    LIST_LAST(*list).drawing.text = NULL;
}

void sketches_take(Sketches *sketches, const lope_world *world) {
    for (size_t i = 0; i < sketches->present.count; i++) {
        Sketch *sketch = &sketches->present.at[i];
        bool stays = sketch->drawing.time + sketch->drawing.seconds > lope_world_time(world) + 1e-3;
        stays ? free(sketch->text) : (void)LIST_ADD(sketches->past, *sketch);
    }
    sketches->present.count = 0;
    if (sketches->past.count > MAX_PAST) sketches_thin(sketches, LEAST_CELL, MAX_PAST / 2);
    const lope_drawing *drawing;
    for (size_t i = 0, lines = 0; (drawing = lope_world_drawing(world, i)); i++) {
        bool on_screen = drawing->kind == LOPE_DRAW_SCREEN_TEXT;
        if (on_screen && lines++ == 0) clear(&sketches->screen);
        add(sketches, on_screen ? &sketches->screen : &sketches->present, drawing);
    }
}

void sketches_free(Sketches *sketches) {
    SketchList *lists[] = {&sketches->present, &sketches->past, &sketches->screen};
    for (size_t i = 0; i < COUNT(lists); i++) clear(lists[i]), free(lists[i]->at);
}
