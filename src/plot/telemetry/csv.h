/* The table of a run: one row for each mover and tick. */
#ifndef LOPE_PLOT_TELEMETRY_CSV_H
#define LOPE_PLOT_TELEMETRY_CSV_H

#include "plot/telemetry/track.h"

#include <stdio.h>

void csv_header(FILE *file);
void csv_row(FILE *file, double time, const Track *track);

/* Writes any bytes as one field that a spreadsheet treats as text. */
void csv_text(FILE *file, const char *text);

#endif
