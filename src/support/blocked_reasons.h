/* Explains the reason of a `blocked` event in words. */
#ifndef LOPE_SUPPORT_BLOCKED_REASONS_H
#define LOPE_SUPPORT_BLOCKED_REASONS_H

/* Returns a clause to follow the reason, with its comma, or "" if the reason needs none. */
const char *reason_in_words(const char *reason);

#endif
