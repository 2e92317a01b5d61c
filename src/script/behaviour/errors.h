/* Where a script's error arose, and which errors the log has had already. */
#ifndef LOPE_SCRIPT_BEHAVIOUR_ERRORS_H
#define LOPE_SCRIPT_BEHAVIOUR_ERRORS_H

#include "script/bind/binding.h"

typedef struct SourceLocation {
    char file[1024]; /* "" if it is not known */
    int line;        /* 0 if it is not known */
} SourceLocation;

/* Parses the location from a message that starts with "name.lua:12: ". */
SourceLocation lp_location_in(const char *message);

/* A message handler. It makes a table of the message with its traceback, the file and the line. */
int lp_trace_error(lua_State *L);

/* Replaces the table from lp_trace_error, on top of the stack, by its message. Does not
 * allocate. */
SourceLocation lp_take_traced(lua_State *L);

enum { ERROR_SITES = 64, MESSAGES_A_SITE = 3 };

/* One line of one behaviour that has raised errors. Keys and messages are digests. */
typedef struct ErrorSite {
    uint64_t key, count;
    uint64_t messages[MESSAGES_A_SITE];
} ErrorSite;

typedef struct ErrorLog {
    ErrorSite sites[ERROR_SITES];
    size_t added; /* a new site replaces the oldest */
} ErrorLog;

/* Returns how many errors the fault's site has raised. Sets `repeated` if the site has already
 * logged this text, or MESSAGES_A_SITE others. A behaviour's errors with no text all count as one
 * site. */
uint64_t lp_note_error(ErrorLog *log, const lope_fault *fault, const char *text, bool *repeated);

/* Logs a line for the 10th error of a site, the 100th, and so on. */
void lp_log_error_count(lope_world *core, const lope_fault *fault, uint64_t count);

#endif
