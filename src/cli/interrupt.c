#include "cli/interrupt.h"

#include <signal.h>
#include <unistd.h>

#define GRACE 3 /* s from a second Ctrl-C until a stuck command is killed */

static volatile sig_atomic_t asked_to_end;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    if (asked_to_end) alarm(GRACE);
    asked_to_end = 1;
}

void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupted(void) {
    return asked_to_end;
}
