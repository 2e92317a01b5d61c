#include "base/value.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { STEPS_SHOWN = 6, LONGEST_STEP = 32 };

static void print_step(char *at, const lope_value *key) {
    if (key->kind == LOPE_VALUE_INTEGER) {
        snprintf(at, LONGEST_STEP, "[%" PRId64 "]", key->integer);
    } else if (key->kind == LOPE_VALUE_NUMBER) {
        snprintf(at, LONGEST_STEP, "[%.20s]", lp_number(key->number).text);
    } else if (key->kind == LOPE_VALUE_BOOLEAN) {
        snprintf(at, LONGEST_STEP, "[%s]", key->boolean ? "true" : "false");
    } else if (key->kind == LOPE_VALUE_TEXT && strlen(key->text) < LONGEST_STEP - 1) {
        snprintf(at, LONGEST_STEP, ".%s", key->text);
    } else {
        snprintf(at, LONGEST_STEP, "[?]");
    }
}

bool lp_value_refuse(const ValueWalk *walk, const char *why) {
    char path[STEPS_SHOWN * LONGEST_STEP] = "";
    int depth = 0;
    for (; depth < walk->depth && depth < STEPS_SHOWN && walk->trail[depth].key; depth++)
        print_step(path + strlen(path), walk->trail[depth].key);
    return lp_refuse(walk->error, "%s%s%s %s", walk->name, path,
                     depth == STEPS_SHOWN && walk->depth > depth ? "..." : "", why);
}

bool lp_value_enter(ValueWalk *walk, const void *identity, size_t count) {
    for (int depth = 0; depth < walk->depth; depth++) {
        if (walk->trail[depth].table == identity)
            return lp_value_refuse(walk, "is a table that holds itself");
    }
    if (walk->depth == LOPE_MAX_TABLE_DEPTH)
        return lp_refuse(walk->error, "%s is more than %d tables deep", walk->name,
                         LOPE_MAX_TABLE_DEPTH);
    if (count > LOPE_MAX_TABLE_PAIRS - walk->size.pairs)
        return lp_refuse(walk->error, "%s has more than %d keys in all", walk->name,
                         LOPE_MAX_TABLE_PAIRS);
    walk->size.pairs += count;
    walk->trail[walk->depth].table = identity;
    walk->trail[walk->depth++].key = NULL;
    return true;
}

static bool visit_text(ValueWalk *walk, const char *text) {
    if (!text) return lp_value_refuse(walk, "has NULL for its text");
    walk->size.text += strlen(text) + 1;
    return walk->depth == 0 || walk->size.text <= LOPE_MAX_TABLE_TEXT ||
           lp_refuse(walk->error, "%s has more than %d bytes of text in all", walk->name,
                     LOPE_MAX_TABLE_TEXT);
}

static bool is_key(const lope_value *key) {
    switch (key->kind) {
    case LOPE_VALUE_BOOLEAN:
    case LOPE_VALUE_INTEGER:
    case LOPE_VALUE_TEXT: return true;
    case LOPE_VALUE_NUMBER: return !isnan(key->number);
    case LOPE_VALUE_MOVER: return key->mover.id != 0;
    case LOPE_VALUE_SOLID: return key->solid.id != 0;
    default: return false;
    }
}

bool lp_value_visit_key(ValueWalk *walk, const lope_value *key) {
    walk->trail[walk->depth - 1].key = NULL;
    if (!is_key(key))
        return lp_value_refuse(walk, "has a key that is no boolean, number, text, mover or solid");
    if (key->kind == LOPE_VALUE_TEXT && !visit_text(walk, key->text)) return false;
    walk->trail[walk->depth - 1].key = key;
    return true;
}

/* A table may hold infinity, as a script's "nearest so far" does. */
bool lp_value_visit_leaf(ValueWalk *walk, const lope_value *value) {
    switch (value->kind) {
    case LOPE_VALUE_NONE:
    case LOPE_VALUE_BOOLEAN:
    case LOPE_VALUE_INTEGER:
    case LOPE_VALUE_MOVER:
    case LOPE_VALUE_SOLID: return true;
    case LOPE_VALUE_NUMBER:
        if (isnan(value->number)) return lp_value_refuse(walk, "is not finite: it is NaN");
        return walk->depth > 0 || isfinite(value->number) || lp_value_refuse(walk, "is not finite");
    case LOPE_VALUE_TEXT: return visit_text(walk, value->text);
    case LOPE_VALUE_VEC: {
        lope_error error;
        return lp_check_vec(value->vec, "is a vector that", &error) ||
               lp_value_refuse(walk, error.message);
    }
    case LOPE_VALUE_TOKEN: return lp_value_refuse(walk, "is a token, which cannot be copied");
    default: return lp_value_refuse(walk, "is of no known kind");
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static bool visit(ValueWalk *walk, const lope_value *value) {
    if (value->kind != LOPE_VALUE_TABLE) return lp_value_visit_leaf(walk, value);
    lope_table table = value->table;
    if (table.count > 0 && !table.pairs) return lp_value_refuse(walk, "has NULL for its pairs");
    if (!lp_value_enter(walk, value, table.count)) return false;
    for (size_t i = 0; i < table.count; i++) {
        if (!lp_value_visit_key(walk, &table.pairs[i].key) || !visit(walk, &table.pairs[i].value))
            return false;
    }
    walk->depth--;
    return true;
}

bool lp_check_plain_value(const lope_value *value, const char *name, lope_error *error) {
    return visit(&(ValueWalk){.name = name, .error = error}, value);
}

// NOLINTNEXTLINE(misc-no-recursion)
ValueSize lp_value_size(const lope_value *value) {
    ValueSize size = {0, value->kind == LOPE_VALUE_TEXT ? strlen(value->text) + 1 : 0};
    for (size_t i = 0; value->kind == LOPE_VALUE_TABLE && i < value->table.count; i++) {
        ValueSize inner = lp_value_size(&value->table.pairs[i].value);
        size.pairs += 1 + inner.pairs;
        size.text += lp_value_size(&value->table.pairs[i].key).text + inner.text;
    }
    return size;
}

// NOLINTNEXTLINE(misc-no-recursion)
void lp_value_move(lope_value *value, lope_pair **pairs, char **text) {
    if (value->kind == LOPE_VALUE_TEXT) {
        size_t size = strlen(value->text) + 1;
        value->text = memcpy(*text, value->text, size);
        *text += size;
    }
    if (value->kind != LOPE_VALUE_TABLE) return;
    lope_pair *copy = value->table.count > 0 ? *pairs : NULL;
    if (copy) *pairs += value->table.count;
    for (size_t i = 0; copy && i < value->table.count; i++) {
        copy[i] = value->table.pairs[i];
        lp_value_move(&copy[i].key, pairs, text);
        lp_value_move(&copy[i].value, pairs, text);
    }
    value->table.pairs = copy;
}
