/* Ctrl-C and SIGTERM. */
#ifndef LOPE_CLI_INTERRUPT_H
#define LOPE_CLI_INTERRUPT_H

#include <stdbool.h>

/* After this call, either signal only makes `interrupted` true, so that the command can finish. */
void catch_interrupts(void);
bool interrupted(void);

#endif
