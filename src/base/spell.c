#include "base/spell.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST = 63 }; /* letters compared */

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int length_of(const char *text) {
    size_t length = strlen(text);
    return length < LONGEST ? (int)length : LONGEST;
}

/* Levenshtein distance, with a swap of neighbours as one edit. */
static int edit_distance(const char *a, const char *b) {
    int rows[3][LONGEST + 1] = {{0}}, a_length = length_of(a), b_length = length_of(b);
    for (int j = 0; j <= b_length; j++) rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int change = above[j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
            row[j] = least(change, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void lp_spell_offer(Speller *speller, const char *name) {
    int distance = edit_distance(speller->word, name);
    /* "speed" is nearer to "max_speed" than its four edits say. */
    if (length_of(speller->word) >= 4 && strstr(name, speller->word)) distance = least(distance, 2);
    if (speller->nearest && distance >= speller->distance) return;
    speller->nearest = name;
    speller->distance = distance;
}

Hint lp_spell_hint(const Speller *speller) {
    Hint hint = {""};
    if (speller->nearest && speller->distance <= (length_of(speller->word) + 1) / 2) {
        (void)snprintf(hint.text, sizeof hint.text, "; did you mean '%.63s'?", speller->nearest);
    }
    return hint;
}
