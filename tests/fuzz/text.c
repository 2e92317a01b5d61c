/* The decoding of text, and the same bytes as a tuning: loaded afresh, and saved over a good one.
 */
#include "formats/text.h"
#include "fuzz.h"

#include <stdio.h>

#define BUDGET 100000 /* instructions: an endless loop should not take long */

static const char good[] = "base = 'quadruped'\nmax_speed = 7\ngaits = { { 'walk', 2, 90 } }\n"
                           "behaviours = { 'wander', 'adaptive_turn' }\nwander = { radius = 3 }\n";
static const Input good_tuning = {(const unsigned char *)good, sizeof good - 1};

static void check_decoding(Game *game, Input input) {
    Text text;
    if (!lp_text_decode(&text, input.at, input.size, "input", &game->allocator, &fault)) {
        check_refusal();
        return;
    }
    PROMISE(strlen(text.bytes) == text.length);
    PROMISE(!memchr(text.bytes, '\r', text.length));
    lp_text_free(&text, &game->allocator);
}

static void load_afresh(Game *game) {
    char name[32]; /* one that the script has not read yet */
    (void)snprintf(name, sizeof name, "input%u.lua", game->uses);
    lope_mover mover = lope_script_add_mover(game->script, name, NULL, &fault);
    if (mover.id) {
        lope_mover_go_to(game->world, mover, (lope_point){3, 0, 1}, NULL, NULL);
        run_soundly(game->world, 4);
        lope_mover_remove(game->world, mover, NULL);
    } else {
        check_refusal();
    }
    if (!lope_script_check(game->script, name, &fault)) check_refusal();
}

static void save_over(Game *game, Input input) {
    game->file = good_tuning;
    lope_mover mover = lope_script_add_mover(game->script, "input.lua", NULL, &fault);
    game->file = input;
    PROMISE(mover.id && lope_script_reload(game->script, NULL, &fault));
    run_soundly(game->world, 2);
}

static void begin(Game *game) {
    open_script(game, BUDGET);
    lope_world_add_plane(game->world, (lope_point){0, 0, 0}, (lope_vec){0, 1, 0}, NULL);
}

/* A reload reads every file that the script knows, so it gets a script of its own. That is slow,
 * and only done for some sizes. */
static void take(Input input) {
    static Game game;
    if (is_worn_out(&game) || !lope_world_stats(game.world)->solids)
        close_game(&game), begin(&game);
    game.file = input;
    check_decoding(&game, input);
    load_afresh(&game);
    if (input.size % 16 != good_tuning.size % 16) return;
    Game fresh;
    begin(&fresh);
    save_over(&fresh, input);
    close_game(&fresh);
}

static void sow(SeedFn *seed) {
    unsigned char wide[2 * sizeof good] = {0xfe, 0xff};
    for (size_t i = 1; i < sizeof good; i++) wide[2 * i + 1] = (unsigned char)good[i - 1];
    seed(good_tuning);
    seed((Input){wide, sizeof wide});
}

const Target text_target = {"text", take, sow, false};
