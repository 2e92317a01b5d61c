/* The messages in the window. An error stays until it is mended, and the rest for a few seconds. */
#ifndef LOPE_PLAY_NOTICES_H
#define LOPE_PLAY_NOTICES_H

#include "support/list.h"
#include "support/print.h"

#include <lope/script.h>

typedef enum NoticeKind { NOTICE_ERROR, NOTICE_RELOAD, NOTICE_NEWS, NOTICE_KINDS } NoticeKind;

typedef struct Notice {
    NoticeKind kind;
    char *text;      /* one clean line */
    char *subject;   /* a later notice about the same subject replaces it */
    double until;    /* s */
    char *cause;     /* an `error` event's message, to match with reloads; or NULL */
    char *behaviour; /* the behaviour that the error paused for `mover`, or NULL */
    lope_mover mover;
} Notice;

typedef LIST(Notice) Notices;

void notices_add(Notices *notices, NoticeKind kind, const char *subject, const char *format, ...)
    PRINTF_LIKE(4);
void notices_drop(Notices *notices, const char *subject);

/* These handle `error` and `reload` events. A reload removes the errors that it mends. */
void notices_error(Notices *notices, const lope_event *event);
void notices_reload(Notices *notices, const lope_event *event, lope_script *script);

bool notices_have_error(const Notices *notices);
void notices_expire(Notices *notices);
void notices_free(Notices *notices);

#endif
