/* Snapshots of a world, and of one mover. The kept inputs include some of format 1. */
#include "fuzz.h"

/* Bytes of memory, for an input of a few thousand. A refusal gets no more. A snapshot holds no
 * nodes, so one that is taken also pays for the surfaces that it has had built. */
enum { MOST_GROWTH = 16 << 20, MOST_FOR_A_NODE = 512, NODES_A_TILE = 32 };

static size_t count_nodes(const lope_world *world) {
    lope_surface surfaces[64];
    size_t nodes = 0, count = lope_world_surfaces(world, surfaces, COUNT(surfaces));
    for (size_t i = 0; i < count && i < COUNT(surfaces); i++) {
        const lope_surface_facts *facts = lope_surface_get(world, surfaces[i]);
        nodes += facts->node_count + NODES_A_TILE * (facts->tile_count + facts->tiles_left);
    }
    return nodes;
}

static lope_mover hero(const Game *game) {
    return lope_world_find(game->world, "hero");
}

static void take_difference(void *user, const char *message) {
    (void)user;
    PROMISE(is_utf8(message, strlen(message)));
}

static bool restore(Game *game, Buffer bytes) {
    lope_restore_def def = lope_restore_defaults();
    def.difference = take_difference;
    if (memcmp(bytes.at, "LOPEMOVR", bytes.size < 8 ? bytes.size : 8) == 0)
        return lope_mover_restore(game->world, hero(game), bytes.at, bytes.size, &fault);
    return lope_world_restore_with(game->world, bytes.at, bytes.size, &def, &fault);
}

static void take(Input input) {
    Input saved;
    Game *game = staged_game(&saved);
    uint64_t before = hash_of(game->world);
    size_t usual = game->peak = game->bytes;
    Buffer bytes = sealed(input);
    bool taken = restore(game, bytes);
    free(bytes.at);
    PROMISE(game->peak <=
            usual + MOST_GROWTH + (taken ? MOST_FOR_A_NODE * count_nodes(game->world) : 0));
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
    "m:sequence { { wait = 1 }, { send = 'a', data = { 'b', [m] = { 0.5, true, m.position } } } }",
    "m:sequence { { send = 'a', data = { 7, who = m, more = { {}, 'text' } } } } world:step(0.01)",
    "m:teleport { -2, 0.2, 0.4 } m:face { 1, 0, 0 } world:advance(0.11) m:move { 1, 0, 0 }",
    "m:go_to(world:movers()[2]) m:detour { { 1, 0, 1 } } m:set_mode 'fly' world:advance(0.1)",
    "m:keep_with(world:movers()[2], { offset = { 1, 0, 2 }, trail = true }) world:advance(0.3)",
    "m:go_to({ 0, 0, -2 }, { direct = true }) world:advance(0.6) m:set_gravity { 1, 0, 0 }",
    "world:add_box { center = { 1, 0, 0 }, size = { 1, 1, 1 } } world:step(0.01)",
    "world:add_volume { size = { 9, 9, 9 }, water = true, flow = { 1, 0, 0 } } world:advance(0.1)",
};

/* Every second one is as another build would have written it, so that its durable part is read. */
static void sow_by_turns(SeedFn *seed, Buffer bytes, size_t turn) {
    enum { BUILD_AT = 13 };
    bytes.at[BUILD_AT] ^= turn % 2 ? 2 : 0;
    sow_unsealed(seed, bytes);
}

/* From a level that had more in it, and gave its objects other handles. */
static void sow_before_a_patch(SeedFn *seed) {
    static const char first[] =
        "world:add_box { center = { -2, 0.1, 0.5 }, size = { 1, 0.2, 1 } } "
        "world:add_volume { name = 'mist', size = { 3, 3, 3 } } "
        "world:add_gravity { kind = 'sphere', center = { 0, 90, 0 }, range = 1 } "
        "world:add_mover({ position = { 0, 0, 2 } }):send('a', { world:volumes()[1] }) "
        "world:add_camera {}";
    Game game;
    open_script(&game, 1000000);
    PROMISE(lope_script_run_text(game.script, "first", first, NULL, 0, NULL, &fault) &&
            lope_script_run_scene(game.script, "scene.lua", &fault));
    run_soundly(game.world, 24);
    Buffer bytes = save_world(game.world);
    close_game(&game);
    sow_unsealed(seed, bytes);
}

static void sow(SeedFn *seed) {
    sow_before_a_patch(seed);
    for (size_t i = 0; i < 2 * COUNT(deeds); i++) {
        Input saved;
        Game *game = staged_game(&saved);
        char text[256] = "local m = world:find 'hero' ";
        strncat(text, deeds[i / 2], sizeof text - strlen(text) - 1);
        PROMISE(lope_script_run_text(game->script, "deed", text, NULL, 0, NULL, &fault));
        Buffer whole = save_world(game->world), one = save_hero(game);
        PROMISE(lope_world_restore(game->world, saved.at, saved.size, &fault));
        sow_by_turns(seed, whole, i);
        sow_by_turns(seed, one, i);
    }
}

const Target snapshot_target = {"snapshot", take, sow, true};
