#include "hosts/godot/nodes/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The line in a leading "res://file:line: ", and the length of the file's name; else 0. */
static int find_place(const char *message, int *length) {
    const char *scheme = strchr(message, ':');
    const char *colon = scheme && strncmp(scheme, "://", 3) == 0 ? strchr(scheme + 1, ':') : NULL;
    if (!colon) return 0;
    char *end;
    long line = strtol(colon + 1, &end, 10);
    *length = (int)(colon - message);
    return *end == ':' ? (int)line : 0;
}

static void complain(lope_log_level level, const char *source, const char *message) {
    int length = 0, line = find_place(message, &length);
    const char *file = line > 0 ? gd_format("%.*s", length, message) : "";
    (level == LOPE_LOG_ERROR ? gd.print_error : gd.print_warning)(message, source, file, line,
                                                                  false);
}

void lg_log(void *user, lope_log_level level, const char *message) {
    (void)user;
    GdMark mark = gd_mark();
    if (level == LOPE_LOG_INFO) {
        gd_print(message);
    } else {
        complain(level, "Lope", message);
    }
    gd_release(mark);
}

void lg_report(const GdObject *object, const char *message) {
    const char *name = object->freed ? "" : gd_to_text(gd_call(object->node, "get_name"));
    complain(LOPE_LOG_ERROR, object->type->name,
             gd_format("%s (%s \"%s\")", message, object->type->name, name));
}

Var lg_outcome(const GdCall *call, bool succeeded, const lope_error *error) {
    if (succeeded) return gd_bool(true);
    const char *signature = call->method->signature;
    int length = 0;
    if (find_place(error->message, &length) > 0) {
        lg_report(call->self, error->message);
    } else {
        lg_report(call->self,
                  gd_format("%.*s: %s", (int)strcspn(signature, "("), signature, error->message));
    }
    return gd_bool(false);
}

bool lg_refuse(lope_error *error, const char *message) {
    error->code = LOPE_ERROR_ARGUMENT;
    snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}
