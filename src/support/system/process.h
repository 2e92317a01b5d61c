/* What the tools need of their process: its arguments, its terminal, Ctrl-C and the clock. */
#ifndef LOPE_SUPPORT_SYSTEM_PROCESS_H
#define LOPE_SUPPORT_SYSTEM_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

/* Call it first. After it, the paths in `argv` have '/' between their names, and the standard
 * streams take UTF-8 and change no byte. */
void process_begin(char **argv);

/* Call it after each print, so that a terminal shows the text at once. */
void process_printed(FILE *file);

/* Whether standard error is a terminal that takes ANSI codes. */
bool has_terminal(void);

/* After the first call, Ctrl-C or a request to end only makes `interrupted` true, so that the
 * command can finish. A second one ends a stuck command after INTERRUPT_GRACE seconds. */
enum { INTERRUPT_GRACE = 3 };
void catch_interrupts(void);
bool interrupted(void);

/* The wall clock, in seconds from some fixed moment. */
double clock_now(void);

/* `seconds` must be below 1. An interrupt may end the sleep early. */
void clock_sleep(double seconds);

#endif
