#include "plot/telemetry/plots.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SAMPLES 4096 /* in a series */

static size_t find_plot(Plots *plots, const lope_plot *value) {
    size_t i = 0;
    while (i < plots->list.count && strcmp(plots->list.at[i].name, value->name) != 0) i++;
    if (i == plots->list.count && i < MAX_PLOT_NAMES) {
        LIST_ADD(plots->list, (Plot){0});
        memcpy(LIST_LAST(plots->list).name, value->name, sizeof value->name);
    }
    plots->overflowed |= i == MAX_PLOT_NAMES;
    return i;
}

static int compare_keys(const void *first, const void *second) {
    const PlotValue *a = first, *b = second;
    if (a->mover.id != b->mover.id) return a->mover.id < b->mover.id ? -1 : 1;
    return (a->plot > b->plot) - (a->plot < b->plot);
}

static int compare_latest_first(const void *first, const void *second) {
    const PlotValue *a = first, *b = second;
    int keys = compare_keys(a, b);
    return keys ? keys : (a->order < b->order) - (a->order > b->order);
}

static bool are_equal(const PlotValues *a, const PlotValues *b) {
    if (a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++)
        if (compare_keys(&a->at[i], &b->at[i]) || a->at[i].value != b->at[i].value) return false;
    return true;
}

bool plots_read(Plots *plots, const lope_world *world) {
    PlotValues *next = &plots->next;
    const lope_plot *value;
    next->count = 0;
    for (size_t i = 0; (value = lope_world_plot(world, i)); i++) {
        size_t plot = find_plot(plots, value);
        if (plot < MAX_PLOT_NAMES)
            LIST_ADD(*next, (PlotValue){value->mover, plot, i, value->value});
    }
    if (next->count > 1) sort_items(next->at, next->count, sizeof *next->at, compare_latest_first);
    size_t kept = 0;
    for (size_t i = 0; i < next->count; i++)
        if (kept == 0 || compare_keys(&next->at[kept - 1], &next->at[i]))
            next->at[kept++] = next->at[i];
    next->count = kept;
    return !are_equal(&plots->now, next);
}

void plots_advance(Plots *plots) {
    PlotValues spare = plots->now;
    plots->now = plots->next;
    plots->next = spare;
}

static Series *find_series(Plot *plot, lope_mover mover) {
    for (size_t i = 0; i < plot->series_count; i++)
        if (plot->series[i].mover.id == mover.id) return &plot->series[i];
    if (plot->series_count == MAX_SERIES) return NULL;
    plot->series[plot->series_count] = (Series){mover, .stride = 1};
    return &plot->series[plot->series_count++];
}

static void halve(Series *series) {
    PlotSample *samples = series->samples.at;
    size_t kept = 1;
    for (size_t i = 2; i < series->samples.count; i += 2, kept++) {
        samples[i].after_gap |= samples[i - 1].after_gap;
        samples[kept] = samples[i];
    }
    series->samples.count = kept;
    series->stride *= 2;
}

static void add_sample(Series *series, PlotSample sample, double dt) {
    sample.after_gap =
        series->count == 0 || sample.time - LIST_LAST(series->samples).time > 1.5 * dt;
    if (series->count > 0 && (series->count - 1) % series->stride != 0)
        sample.after_gap |= series->samples.at[--series->samples.count].after_gap;
    LIST_ADD(series->samples, sample);
    if (series->count++ == MAX_SAMPLES * series->stride) halve(series);
}

void plots_sample(Plots *plots, double time, double dt) {
    for (size_t i = 0; i < plots->now.count; i++) {
        const PlotValue *value = &plots->now.at[i];
        Series *series = find_series(&plots->list.at[value->plot], value->mover);
        if (series) add_sample(series, (PlotSample){time, value->value, false}, dt);
    }
}

const double *plots_value(const Plots *plots, size_t plot, lope_mover mover) {
    const PlotValue keys[] = {{mover, .plot = plot}, {.plot = plot}};
    for (size_t i = 0; i < COUNT(keys) && plots->now.count > 0; i++) {
        const PlotValue *found =
            bsearch(&keys[i], plots->now.at, plots->now.count, sizeof *keys, compare_keys);
        if (found) return &found->value;
    }
    return NULL;
}

void plots_free(Plots *plots) {
    for (size_t i = 0; i < plots->list.count; i++)
        for (size_t j = 0; j < plots->list.at[i].series_count; j++)
            free(plots->list.at[i].series[j].samples.at);
    free(plots->list.at);
    free(plots->now.at);
    free(plots->next.at);
}
