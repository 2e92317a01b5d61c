#include "play/notices.h"

#include "support/paths.h"
#include "support/system/process.h"
#include "support/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define SHOWN_FOR 4.0 /* s */

enum { MOST_NOTICES = 64, LONGEST_TEXT = 2048 };

typedef bool Test(const Notice *notice, const void *detail);

static void discard(Notice notice) {
    free(notice.text);
    free(notice.subject);
    free(notice.cause);
    free(notice.behaviour);
}

static void drop_if(Notices *notices, Test *test, const void *detail) {
    size_t kept = 0;
    for (size_t i = 0; i < notices->count; i++) {
        Notice notice = notices->at[i];
        if (test(&notice, detail)) {
            discard(notice);
        } else {
            notices->at[kept++] = notice;
        }
    }
    notices->count = kept;
}

static bool is_about(const Notice *notice, const void *subject) {
    return strcmp(notice->subject, subject) == 0;
}

void notices_drop(Notices *notices, const char *subject) {
    drop_if(notices, is_about, subject);
}

/* Removes a Lua traceback, which the terminal already shows. Traceback lines begin with a tab. */
static void cut_traceback(char *text) {
    static const char heading[] = "\nstack traceback:";
    char *start = strstr(text, heading), *end = start ? start + strlen(heading) : NULL;
    if (!start) return;
    while (strncmp(end, "\n\t", 2) == 0) end += 1 + strcspn(end + 1, "\n");
    if (*end) *start++ = ' ';
    memmove(start, end, strlen(end) + 1);
}

void notices_add(Notices *notices, NoticeKind kind, const char *subject, const char *format, ...) {
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cut_traceback(text);
    Notice notice = {kind, text_clean(text), text_clean(subject),
                     .until = kind == NOTICE_ERROR ? INFINITY : clock_now() + SHOWN_FOR};
    notices_drop(notices, notice.subject);
    if (notices->count == MOST_NOTICES) discard(notices->at[--notices->count]);
    LIST_ADD(*notices, notice);
}

/* A file's load error replaces its previous one. Behaviour errors are kept apart by their
 * message. */
void notices_error(Notices *notices, const lope_event *event) {
    const char *message = event->message;
    size_t size = event->mover.id ? strlen(message) : strcspn(message, ":");
    char subject[LONGEST_TEXT];
    (void)snprintf(subject, sizeof subject, "%.*s", (int)size, message);
    notices_add(notices, NOTICE_ERROR, event->file && !event->mover.id ? event->file : subject,
                "%s", message);
    LIST_LAST(*notices).cause = text_clean(message);
    LIST_LAST(*notices).mover = event->mover;
    LIST_LAST(*notices).behaviour = event->behaviour ? copy_text(event->behaviour) : NULL;
}

static bool names_file(const char *text, const char *path) {
    const char *name = path_base_name(path);
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if ((at == text || strchr(" /'<", at[-1])) && strchr(" :',", at[strlen(name)])) return true;
    return false;
}

typedef struct Reload {
    const char *file;
    lope_script *script;
} Reload;

static bool is_mended(const Notice *notice, const void *detail) {
    const Reload *reload = detail;
    bool paused = false;
    if (notice->behaviour &&
        lope_script_paused(reload->script, notice->mover, notice->behaviour, &paused, NULL))
        return !paused;
    return notice->cause &&
           (is_about(notice, reload->file) || names_file(notice->cause, reload->file));
}

void notices_reload(Notices *notices, const lope_event *event, lope_script *script) {
    bool detailed = event->message && *event->message;
    drop_if(notices, is_mended, &(Reload){event->file, script});
    notices_add(notices, NOTICE_RELOAD, event->file, "Reloaded %s%s%s", event->file,
                detailed ? ": " : "", detailed ? event->message : "");
}

bool notices_have_error(const Notices *notices) {
    for (size_t i = 0; i < notices->count; i++)
        if (notices->at[i].kind == NOTICE_ERROR) return true;
    return false;
}

static bool ends_by(const Notice *notice, const void *time) {
    return notice->until <= *(const double *)time;
}

void notices_expire(Notices *notices) {
    drop_if(notices, ends_by, &(double){clock_now()});
}

void notices_free(Notices *notices) {
    drop_if(notices, ends_by, &(double){INFINITY});
    free(notices->at);
    *notices = (Notices){0};
}
