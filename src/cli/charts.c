#include "charts.h"

#include "geometry.h"
#include "trails.h"

#include <stdlib.h>

#define AXIS_WIDTH 44.0   /* px for the numbers on the left */
#define TITLE_HEIGHT 28.0 /* px */
#define AXIS_HEIGHT 24.0  /* px for the times underneath */
#define VALUE_LINES 4     /* about this many grid lines each way */
#define TIME_LINES 14
#define STEP_SLACK 1e-3 /* of a step: a value that only rounds past a line needs no further one */

typedef struct Quantity {
    const char *title, *unit;
    double (*of)(const Sample *sample);
    double least_range;
} Quantity;

typedef struct Chart {
    const Recording *recording;
    const Quantity *quantity;
    Rect plot;
    double low, high, step;
} Chart;

static double speed_of(const Sample *sample) {
    return sample->speed;
}

static double yaw_rate_of(const Sample *sample) {
    return sample->yaw_rate;
}

static void choose_range(Chart *chart) {
    double low = 0, high = 0;
    for (size_t i = 0; i < chart->recording->tracks.count; i++) {
        const Track *track = chart->recording->tracks.at[i];
        for (size_t j = 0; j < track->samples.count; j++) {
            low = fmin(low, chart->quantity->of(&track->samples.at[j]));
            high = fmax(high, chart->quantity->of(&track->samples.at[j]));
        }
    }
    high = fmax(high, low + chart->quantity->least_range);
    chart->step = round_step((high - low) / VALUE_LINES);
    chart->low = floor(low / chart->step + STEP_SLACK) * chart->step;
    chart->high = ceil(high / chart->step - STEP_SLACK) * chart->step;
}

static lope_point plot_point(const Chart *chart, double time, double value) {
    const Recording *recording = chart->recording;
    double across = (time - recording->start) / (recording->end - recording->start);
    double down = (chart->high - value) / (chart->high - chart->low);
    return (lope_point){chart->plot.x + across * chart->plot.width,
                        chart->plot.y + down * chart->plot.height, 0};
}

static void draw_value_lines(FILE *file, const Chart *chart) {
    for (long i = lround(chart->low / chart->step); i <= lround(chart->high / chart->step); i++) {
        double value = (double)i * chart->step;
        lope_point left = plot_point(chart, chart->recording->start, value);
        put(file, "<path class='%s' d='M%g %gh%g'/>\n", i ? "grid" : "axis", px(left.x), px(left.y),
            px(chart->plot.width));
        svg_text(file, left.x - 8, left.y + 4, "small end", "%g", value);
    }
}

static void draw_time_lines(FILE *file, const Chart *chart, bool numbered) {
    double start = chart->recording->start, end = chart->recording->end;
    double step = round_step((end - start) / TIME_LINES);
    for (long i = lround(ceil(start / step)); (double)i <= end / step + STEP_SLACK; i++) {
        lope_point top = plot_point(chart, (double)i * step, chart->high);
        put(file, "<path class='grid' d='M%g %gv%g'/>\n", px(top.x), px(top.y),
            px(chart->plot.height));
        if (numbered)
            svg_text(file, top.x, top.y + chart->plot.height + 18, "small middle", "%g s",
                     (double)i * step);
    }
}

static void draw_curve(FILE *file, const Chart *chart, const Track *track, size_t stride) {
    size_t count = 0, total = track->samples.count;
    if (total < 2) return;
    lope_point *points = allocate(total, sizeof *points);
    for (size_t i = 0; i < total; i++) {
        const Sample *sample = &track->samples.at[i];
        if (i % stride == 0 || i + 1 == total)
            points[count++] = plot_point(chart, sample->time, chart->quantity->of(sample));
    }
    put(file, "<path class='curve%s' stroke='%s' d='",
        chart->recording->tracks.count > MAX_KEYED ? " faint" : "",
        mover_colour(chart->recording, track));
    svg_polyline(file, points, count);
    put(file, "'/>\n");
    free(points);
}

void draw_charts(FILE *file, const Recording *recording, Rect area) {
    static const Quantity quantities[] = {
        {"Speed", "m/s; backing up is negative", speed_of, 1},
        {"Yaw rate", "degrees/s; left is positive", yaw_rate_of, 10},
    };
    size_t stride = sample_stride(recording), count = COUNT(quantities);
    double each = (area.height - AXIS_HEIGHT) / (double)count;
    for (size_t i = 0; i < count; i++) {
        double top = area.y + each * (double)i + TITLE_HEIGHT + 8;
        Chart chart = {
            recording, &quantities[i],
            .plot = {area.x + AXIS_WIDTH, top, area.width - AXIS_WIDTH, each - TITLE_HEIGHT - 8}};
        choose_range(&chart);
        svg_text(file, area.x, top - 12, "name", "%s<tspan class='small' dx='8'>%s</tspan>",
                 quantities[i].title, quantities[i].unit);
        draw_time_lines(file, &chart, i + 1 == count);
        draw_value_lines(file, &chart);
        for (size_t j = 0; j < recording->tracks.count; j++)
            draw_curve(file, &chart, recording->tracks.at[j], stride);
    }
}
