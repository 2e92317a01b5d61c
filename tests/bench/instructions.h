/* Counts the instructions of each tick: by the processor's counter, or else by running the program
 * again under callgrind. */
#ifndef BENCH_INSTRUCTIONS_H
#define BENCH_INSTRUCTIONS_H

#include <lope/lope.h>

/* False where there is none, as in most virtual machines. */
bool open_counter(void);

/* Steps the world, and returns the counter's instructions, or 0 without one. */
double counted_step(lope_world *world);

/* Runs the command with one more argument, and fills `counts` from its calls of counted_step. */
void count_by_callgrind(char **command, const char *argument, double *counts, int count);

#endif
