/* Lope's errors and messages, in Godot's output. */
#ifndef LOPE_GODOT_OUTPUT_H
#define LOPE_GODOT_OUTPUT_H

#include "hosts/godot/bridge/classes.h"

/* A lope_log_fn. A message that starts with "file:line: " is credited to that place. */
void lg_log(void *user, lope_log_level level, const char *message);

/* An error of a node, with its name. */
void lg_report(const GdObject *object, const char *message);

/* A method's result: `succeeded`, after the error is reported if that is false. */
Var lg_outcome(const GdCall *call, bool succeeded, const lope_error *error);

/* Writes a message into `error`, and returns false. */
bool lg_refuse(lope_error *error, const char *message);

#endif
