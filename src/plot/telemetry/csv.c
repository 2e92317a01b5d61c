#include "plot/telemetry/csv.h"

#include "support/print.h"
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

void csv_header(FILE *file) {
    put(file, "time,mover,x,y,z,heading,speed,yaw_rate,pivoting,grounded,mode,order,"
              "goal_distance,id,bend,lean,pitch,gait,stride_phase,"
              "up_x,up_y,up_z,forward_x,forward_y,forward_z\n");
}

void csv_row(FILE *file, double time, const Track *track) {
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
    put(file, "\n");
}
