/* Validates, measures and copies a lope_value, which may be a tree of tables. */
#ifndef LOPE_BASE_VALUE_H
#define LOPE_BASE_VALUE_H

#include <lope/event.h>

typedef struct ValueSize {
    size_t pairs, text; /* `text` is in bytes, with each text's zero */
} ValueSize;

/* A walk through a value that enforces the limits of lope/event.h, and knows the path to where it
 * is. Start one with `name` and `error`. */
typedef struct ValueWalk {
    const char *name; /* what a path starts with */
    lope_error *error;
    ValueSize size;
    int depth;
    struct {
        const void *table;
        const lope_value *key;
    } trail[LOPE_MAX_TABLE_DEPTH];
} ValueWalk;

/* Enters a table, which `identity` tells from the others. To leave it, lower `depth`. */
bool lp_value_enter(ValueWalk *walk, const void *identity, size_t count);

/* The first checks a key of the table that was entered last, and moves to it. The second checks its
 * value, which is no table. */
bool lp_value_visit_key(ValueWalk *walk, const lope_value *key);
bool lp_value_visit_leaf(ValueWalk *walk, const lope_value *value);

/* Fails with the path and `why`, such as "data.items[3] is NaN". */
bool lp_value_refuse(const ValueWalk *walk, const char *why);

/* Refuses a token. */
bool lp_check_plain_value(const lope_value *value, const char *name, lope_error *error);

/* These take a valid value. The second moves what it points to into the room for its size, and
 * advances both pointers. */
ValueSize lp_value_size(const lope_value *value);
void lp_value_move(lope_value *value, lope_pair **pairs, char **text);

#endif
