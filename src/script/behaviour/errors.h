/* Where a script's error arose, and which errors the log has had already. */
#ifndef LOPE_SCRIPT_BEHAVIOUR_ERRORS_H
#define LOPE_SCRIPT_BEHAVIOUR_ERRORS_H

#include "script/bind/binding.h"

typedef struct SourceLocation {
    char file[1024]; /* "" if it is not known */
    int line;        /* likewise 0 */
} SourceLocation;

/* Of a message that starts with "name.lua:12: ". */
SourceLocation lp_location_in(const char *message);

/* A message handler. It makes a table of the message with its traceback, the file and the line. */
int lp_trace_error(lua_State *L);

/* Replaces such a table, on top, by its message. Does not allocate. */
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

/* Returns how many errors that site has raised. An error is `repeated` if the site has given that
 * text before, or several others. All of a behaviour's errors with no text are one site. */
uint64_t lp_note_error(ErrorLog *log, const lope_fault *fault, const char *text, bool *repeated);

/* Logs a line for the 10th error of a site, the 100th, and so on. */
void lp_log_error_count(lope_world *core, const lope_fault *fault, uint64_t count);

#endif
