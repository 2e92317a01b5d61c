/* The command line of both programs. */
#ifndef OPTIONS_H
#define OPTIONS_H

typedef enum Side { SERVER = 1, CLIENT = 2 } Side;

typedef struct Options {
    const char *scene;
    double port, seconds;
    double delay, jitter, loss; /* ms, ms and percent */
    double shove, ride;         /* seconds */
} Options;

/* Exits for --help, and with status 2 for a mistake. */
Options read_options(Side side, char **argv);

#endif
