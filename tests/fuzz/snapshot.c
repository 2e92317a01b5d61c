/* Snapshots of a world, and of one mover. */
#include "fuzz.h"

enum { MOST_GROWTH = 16 << 20 }; /* bytes, for an input of a few thousand */

static lope_mover hero(const Game *game) {
    return lope_world_find(game->world, "hero");
}

static bool restore(Game *game, Buffer bytes) {
    if (memcmp(bytes.at, "LOPEMOVR", bytes.size < 8 ? bytes.size : 8) == 0)
        return lope_mover_restore(game->world, hero(game), bytes.at, bytes.size, &fault);
    return lope_world_restore(game->world, bytes.at, bytes.size, &fault);
}

static void take(Input input) {
    Input saved;
    Game *game = staged_game(&saved);
    uint64_t before = hash_of(game->world);
    size_t usual = game->peak = game->bytes;
    Buffer bytes = sealed(input);
    bool taken = restore(game, bytes);
    free(bytes.at);
    PROMISE(game->peak <= usual + MOST_GROWTH);
    if (taken) {
        run_soundly(game->world, 4);
        lope_world_save(game->world, NULL, 0, NULL);
        PROMISE(lope_world_restore(game->world, saved.at, saved.size, &fault));
    } else {
        check_refusal();
    }
    PROMISE(hash_of(game->world) == before);
}

static Buffer save_hero(const Game *game) {
    Buffer saved = new_buffer(lope_mover_save(game->world, hero(game), NULL, 0, &fault));
    lope_mover_save(game->world, hero(game), saved.at, saved.size, &fault);
    return saved;
}

/* Each puts something else in the snapshot. */
static const char *const deeds[] = {
    "",
    "m:jump() m:crouch(true) world:step(0.1) m:add_force { 9, 0, 0 } m:root_motion({ 0, 0, 1 }, 5)",
    "m:set_mode 'glide' m:constrain { 0, 0, 1 } world:step(0.1) m:set_input('sprint', 1)",
    "m:set_mode 'nav_walk' world:step(0.1) m:send('a', 1) m:send('b', 'text') m:send('c', m)",
    "m:teleport { -2, 0.2, 0.4 } m:face { 1, 0, 0 } world:advance(0.11) m:move { 1, 0, 0 }",
    "m:go_to(world:movers()[2]) m:detour { { 1, 0, 1 } } m:set_mode 'fly' world:advance(0.1)",
    "m:go_to({ 0, 0, -2 }, { direct = true }) world:advance(0.6) m:set_gravity { 1, 0, 0 }",
    "world:add_box { center = { 1, 0, 0 }, size = { 1, 1, 1 } } world:step(0.01)",
    "world:add_volume { size = { 9, 9, 9 }, water = true, flow = { 1, 0, 0 } } world:advance(0.1)",
};

static void sow(SeedFn *seed) {
    for (size_t i = 0; i < COUNT(deeds); i++) {
        Input saved;
        Game *game = staged_game(&saved);
        char text[256] = "local m = world:find 'hero' ";
        strncat(text, deeds[i], sizeof text - strlen(text) - 1);
        PROMISE(lope_script_run_text(game->script, "deed", text, NULL, 0, NULL, &fault));
        Buffer whole = save_world(game->world), one = save_hero(game);
        PROMISE(lope_world_restore(game->world, saved.at, saved.size, &fault));
        sow_unsealed(seed, whole);
        sow_unsealed(seed, one);
    }
}

const Target snapshot_target = {"snapshot", take, sow, true};
