#include "plot/charts.h"

#include "plot/chart_axes.h"
#include "plot/map/trails.h"
#include "support/geometry.h"

#include <stdlib.h>

#define MAX_COLUMNS 256 /* times at which a crowd is summed up */

typedef struct Quantity {
    const char *title, *unit;
    double (*of)(const TrackSample *sample);
    double least_range;
} Quantity;

static double speed_of(const TrackSample *sample) {
    return sample->speed;
}

static double yaw_rate_of(const TrackSample *sample) {
    return sample->yaw_rate;
}

static Chart chart_of(const Telemetry *telemetry, const Quantity *quantity, Rect area) {
    double low = 0, high = 0;
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Track *track = telemetry->tracks.at[i];
        for (size_t j = 0; j < track->samples.count; j++) {
            low = fmin(low, quantity->of(&track->samples.at[j]));
            high = fmax(high, quantity->of(&track->samples.at[j]));
        }
    }
    return chart_in(telemetry, area, low, fmax(high, low + quantity->least_range));
}

static void put_curve(FILE *file, const lope_point *points, size_t count, const char *colour) {
    if (count < 2) return;
    put(file, "<path class='curve' stroke='%s' d='", colour);
    svg_polyline(file, points, count);
    put(file, "'/>\n");
}

static void draw_curves(FILE *file, const Chart *chart, const Quantity *quantity) {
    for (size_t i = 0; i < chart->telemetry->tracks.count; i++) {
        const Track *track = chart->telemetry->tracks.at[i];
        lope_point *points = allocate(track->samples.count, sizeof *points);
        for (size_t j = 0; j < track->samples.count; j++) {
            const TrackSample *sample = &track->samples.at[j];
            points[j] = plot_point(chart, sample->time, quantity->of(sample));
        }
        put_curve(file, points, track->samples.count, mover_colour(chart->telemetry, track));
        free(points);
    }
}

/* ---- Crowds: quartiles are drawn in place of a curve for each mover ---- */

static int compare_values(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Writes the sorted values of the movers that exist at `time`, and returns their count. */
static size_t values_at(const Chart *chart, const Quantity *quantity, double time, double *values) {
    size_t count = 0;
    double slack = chart->telemetry->dt / 2;
    for (size_t i = 0; i < chart->telemetry->tracks.count; i++) {
        const Track *track = chart->telemetry->tracks.at[i];
        double first = track->samples.at[0].time, last = LIST_LAST(track->samples).time;
        if (time < first - slack || time > last + slack) continue;
        double share = last > first ? clamp((time - first) / (last - first), 0, 1) : 0;
        values[count++] =
            quantity->of(&track->samples.at[lround(share * (double)(track->samples.count - 1))]);
    }
    sort_items(values, count, sizeof *values, compare_values);
    return count;
}

static void put_spread(FILE *file, const lope_point *low, const lope_point *high, size_t count,
                       const char *colour) {
    if (count < 2) return;
    lope_point outline[2 * MAX_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        outline[i] = low[i];
        outline[2 * count - 1 - i] = high[i];
    }
    put(file, "<path class='spread' fill='%s' d='", colour);
    svg_polyline(file, outline, 2 * count);
    put(file, "'/>\n");
}

static void draw_quartiles(FILE *file, const Chart *chart, const Quantity *quantity) {
    const Telemetry *telemetry = chart->telemetry;
    double span = telemetry->end - telemetry->start;
    size_t steps = (size_t)clamp(round(span / telemetry->dt), 1, MAX_COLUMNS - 1), columns = 0;
    double *values = allocate(telemetry->tracks.count, sizeof *values);
    lope_point quartiles[5][MAX_COLUMNS];
    for (size_t step = 0; step <= steps; step++) {
        double time = telemetry->start + span * (double)step / (double)steps;
        size_t count = values_at(chart, quantity, time, values);
        if (count == 0) continue;
        for (size_t i = 0; i < COUNT(quartiles); i++)
            quartiles[i][columns] = plot_point(chart, time, values[(count - 1) * i / 4]);
        columns++;
    }
    const char *colour = mover_colour(telemetry, telemetry->tracks.at[0]);
    put_spread(file, quartiles[0], quartiles[4], columns, colour);
    put_spread(file, quartiles[1], quartiles[3], columns, colour);
    put_curve(file, quartiles[2], columns, colour);
    free(values);
}

void draw_charts(FILE *file, const Telemetry *telemetry, Rect area) {
    static const Quantity quantities[] = {
        {"Speed", "m/s; backing up is negative", speed_of, 1},
        {"Yaw rate", "degrees/s; left is positive", yaw_rate_of, 10},
    };
    size_t count = COUNT(quantities);
    area.height = (area.height - CHART_AXIS_HEIGHT) / (double)count;
    for (size_t i = 0; i < count; i++) {
        Chart chart = chart_of(telemetry, &quantities[i], area);
        area.y += area.height;
        svg_text(file, area.x, chart_title_y(&chart), "name",
                 "%s<tspan class='small' dx='8'>%s</tspan>", quantities[i].title,
                 quantities[i].unit);
        draw_grid(file, &chart, i + 1 == count);
        (is_crowd(telemetry) ? draw_quartiles : draw_curves)(file, &chart, &quantities[i]);
    }
}
