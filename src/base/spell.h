/* "Did you mean": finds the known name nearest to a misspelt one. */
#ifndef LOPE_BASE_SPELL_H
#define LOPE_BASE_SPELL_H

typedef struct Speller {
    const char *word;
    const char *nearest; /* NULL until a name is offered */
    int distance;        /* edits from `word` to `nearest`, ignoring case */
} Speller;

/* Start from (Speller){.word = word}, and offer each known name. The first of equals wins. */
void lp_spell_offer(Speller *speller, const char *name);

/* "; did you mean 'turn_rate'?", or "" when no name is near enough to be the one meant. */
typedef struct Hint {
    char text[96];
} Hint;
Hint lp_spell_hint(const Speller *speller);

#endif
