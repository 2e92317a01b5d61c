/* Why a mover was blocked, in words. The window uses it too. */
#ifndef LOPE_SUPPORT_BLOCKED_REASONS_H
#define LOPE_SUPPORT_BLOCKED_REASONS_H

/* A clause to follow the event's reason, with its comma; "" for one that speaks for itself. */
const char *reason_in_words(const char *reason);

#endif
