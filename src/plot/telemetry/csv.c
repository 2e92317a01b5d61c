#include "plot/telemetry/csv.h"

#include "support/print.h"
#include "support/system/files.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whether a spreadsheet would run the cell as a formula, quoted or not. */
static bool is_formula(const char *text) {
    char first = text[strspn(text, " \"")];
    return first && strchr("=+-@", first);
}

/* Where the comma is the decimal mark, a spreadsheet starts a new cell at each semicolon, also
 * inside these quotes. */
static void put_text(FILE *file, const char *text) {
    if (!is_formula(text) && !strpbrk(text, ",;\"")) {
        put(file, "%s", text);
        return;
    }
    put(file, "\"");
    for (const char *next = text; *next; next++) {
        if ((next == text || next[-1] == ';') && is_formula(next)) put(file, "'");
        put(file, "%s%c", *next == '"' ? "\"" : "", *next);
    }
    put(file, "\"");
}

void csv_text(FILE *file, const char *text) {
    char *clean = text_clean(text);
    put_text(file, clean);
    free(clean);
}

static void put_direction(FILE *file, lope_vec v) {
    put(file, ",%.4f,%.4f,%.4f", rounded(v.x, 4), rounded(v.y, 4), rounded(v.z, 4));
}

void table_begin(Table *table, FILE *file) {
    *table = (Table){.file = file};
    put(file, "time,mover,x,y,z,heading,speed,yaw_rate,pivoting,grounded,mode,order,"
              "goal_distance,id,bend,lean,pitch,gait,stride_phase,"
              "up_x,up_y,up_z,forward_x,forward_y,forward_z,limited_by,states\n");
}

static void put_state(FILE *file, double time, const Track *track) {
    const MoverState *now = &track->now;
    put(file, "%.6f,", time);
    put_text(file, track->name);
    put(file, ",%.4f,%.4f,%.4f,%.3f,%.4f,%.3f,%d,%d,", rounded(now->position.x, 4),
        rounded(now->position.y, 4), rounded(now->position.z, 4), rounded(now->heading, 3),
        rounded(now->speed, 4), rounded(now->yaw_rate, 3), now->pivoting, now->grounded);
    csv_text(file, now->mode);
    put(file, ",%s,", now->order ? now->order : "");
    if (isfinite(now->goal_distance)) put(file, "%.4f", now->goal_distance);
    put(file, ",%zu,%.3f,%.3f,%.3f,", track->id, rounded(now->bend, 3), rounded(now->lean, 3),
        rounded(now->pitch, 3));
    csv_text(file, now->gait);
    put(file, ",%.4f", fmod(rounded(now->stride_phase, 4), 1));
    put_direction(file, now->frame.up);
    put_direction(file, now->frame.forward);
    put(file, ",");
    csv_text(file, now->limited_by.text);
    put(file, ",");
    csv_text(file, now->states.text);
}

void table_add_row(Table *table, double time, const Track *track, const Plots *plots) {
    put_state(table->file, time, track);
    table->rows++;
    while (table->plot_count < plots->list.count)
        table->first_row[table->plot_count++] = table->rows;
    for (size_t i = 0; i < table->plot_count; i++) {
        const double *value = plots_value(plots, i, track->mover);
        put(table->file, ",");
        if (value) put(table->file, "%.15g", *value + 0);
    }
    put(table->file, "\n");
}

/* Row 0 is the header. */
static void complete_row(const Table *table, const Plots *plots, size_t row, FILE *file) {
    for (size_t i = 0; i < table->plot_count; i++) {
        if (row < table->first_row[i]) put(file, ",");
        if (row > 0) continue;
        char *name = format_text("plot_%s", plots->list.at[i].name);
        csv_text(file, name);
        free(name);
    }
}

bool table_end(Table *table, const Plots *plots) {
    if (table->plot_count == 0) return true;
    FILE *file = table->file, *whole = file_temporary();
    if (!whole) return false;
    bool ok = fseek(file, 0, SEEK_SET) == 0;
    size_t row = 0;
    for (int c; ok && (c = getc(file)) != EOF; (void)putc(c, whole))
        if (c == '\n') complete_row(table, plots, row++, whole);
    ok = ok && fseek(file, 0, SEEK_SET) == 0 && fseek(whole, 0, SEEK_SET) == 0;
    for (int c; ok && (c = getc(whole)) != EOF;) (void)putc(c, file);
    ok = ok && !ferror(whole) && !ferror(file);
    (void)fclose(whole);
    return ok;
}
