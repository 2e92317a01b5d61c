/* A game in plain C, with behaviours of its own, restores a save into a level that it has edited.
 */
#include "checks.h"

#include <lope/lope.h>

#define TICK (1.0 / 60)

enum { MOST = 8, ROOM = 16384 };

/* Each mover's behaviour remembers one other mover. */
typedef struct Game {
    Budget budget;
    lope_world *world;
    lope_mover hero, guard, newcomer;
    lope_solid gate;
    lope_mover movers[MOST], friends[MOST], staged_movers[MOST], staged_friends[MOST];
    size_t count, staged_count;
    char messages[2048];
} Game;

static lope_mover friend_of(const Game *game, lope_mover mover) {
    for (size_t i = 0; i < game->count; i++) {
        if (game->movers[i].id == mover.id) return game->friends[i];
    }
    return (lope_mover){0};
}

static bool save(void *user, lope_world *world, lope_saving *saving, lope_error *error) {
    (void)error;
    lope_mover movers[MOST];
    size_t count = lope_world_movers(world, movers, MOST);
    for (size_t i = 0; i < count; i++) {
        lope_mover friend = friend_of(user, movers[i]);
        saving->write(saving, &friend, sizeof friend);
    }
    return true;
}

static bool check(void *user, lope_world *world, lope_restoring *restoring, lope_error *error) {
    (void)world, (void)error;
    Game *game = user;
    assert_int_equal(restoring->byte_count, restoring->saved_mover_count * sizeof(lope_mover));
    game->staged_count = 0;
    for (size_t i = 0; i < restoring->saved_mover_count; i++) {
        lope_mover friend;
        memcpy(&friend, (const char *)restoring->bytes + i * sizeof friend, sizeof friend);
        if (!restoring->saved_movers[i].id) continue;
        game->staged_movers[game->staged_count] = restoring->saved_movers[i];
        game->staged_friends[game->staged_count++].id =
            restoring->restored_id(restoring, LOPE_OBJECT_MOVER, friend.id);
    }
    return true;
}

static void commit(void *user, lope_world *world, const lope_restoring *restoring) {
    (void)world, (void)restoring;
    Game *game = user;
    game->count = game->staged_count;
    memcpy(game->movers, game->staged_movers, sizeof game->movers);
    memcpy(game->friends, game->staged_friends, sizeof game->friends);
}

static void note(void *user, const char *message) {
    Game *game = user;
    size_t used = strlen(game->messages);
    (void)snprintf(game->messages + used, sizeof game->messages - used, "%s\n", message);
}

static lope_mover add_mover(const Game *game, const char *name, double x, const char *archetype) {
    lope_mover_def def = lope_mover_defaults();
    def.name = name;
    def.position.x = x;
    lope_mover mover = lope_world_add_mover(game->world, &def, NULL);
    assert_true(
        lope_world_set_archetype(game->world, LOPE_OBJECT_MOVER, mover.id, archetype, NULL));
    return mover;
}

static void build(Game *game, bool patched) {
    *game = (Game){.budget.grants = SIZE_MAX};
    lope_allocator allocator = budget_allocator(&game->budget);
    lope_world_def def = lope_world_defaults();
    def.allocator = &allocator;
    lope_world *world = game->world = lope_world_create(&def, NULL);
    lope_hooks hooks = {sizeof hooks, game, .save = save, .check = check, .commit = commit};
    assert_true(lope_world_set_level(world, "keep", NULL) &&
                lope_world_set_hooks(world, &hooks, NULL));
    lope_world_add_plane(world, (lope_point){0, 0, 0}, (lope_vec){0, 1, 0}, NULL);
    game->gate = lope_world_add_box(world, (lope_point){patched ? 60 : 20, 1, 0},
                                    (lope_vec){1, 2, 4}, NULL, NULL);
    assert_true(lope_solid_set_name(world, game->gate, "gate", NULL));
    if (patched) game->newcomer = add_mover(game, NULL, 8, "cook");
    if (patched) game->hero = add_mover(game, "hero", 0, NULL);
    if (!patched) add_mover(game, NULL, 8, "jester");
    game->guard = add_mover(game, NULL, 4, patched ? "guard sleepy" : "guard");
    if (!patched) game->hero = add_mover(game, "hero", 0, NULL);
    assert_true(lope_mover_set(world, game->guard, "max_speed", patched ? 2 : 1, NULL));
    assert_true(lope_world_mark_scene(world, NULL));
}

static void end(Game *game) {
    lope_world_destroy(game->world);
    assert_int_equal(game->budget.bytes, 0);
}

/* The hero has a pet and is on its way to the guard, who misses the jester. Returns the pet. */
static lope_mover play_and_save(unsigned char *bytes, size_t *size) {
    Game game;
    build(&game, false);
    lope_mover movers[MOST];
    lope_world_movers(game.world, movers, MOST);
    assert_true(lope_world_step(game.world, TICK, NULL));
    lope_mover pet = add_mover(&game, "pet", -3, NULL);
    game.movers[0] = game.hero, game.friends[0] = pet;
    game.movers[1] = game.guard, game.friends[1] = movers[0];
    game.count = 2;
    assert_true(lope_mover_go_to_mover(game.world, game.hero, game.guard, NULL, NULL));
    assert_true(lope_solid_remove(game.world, game.gate, NULL));
    lope_volume_def mist = lope_volume_defaults();
    mist.extent = (lope_vec){30, 30, 30};
    lope_world_add_volume(game.world, &mist, NULL);
    assert_true(lope_world_step(game.world, TICK, NULL));
    *size = lope_world_save(game.world, bytes, ROOM, NULL);
    assert_in_range(*size, 1, ROOM);
    end(&game);
    return pet;
}

static bool restore(Game *game, const void *bytes, size_t size, bool exact, lope_error *error) {
    lope_restore_def def = {sizeof def, exact, note, game};
    return lope_world_restore_with(game->world, bytes, size, &def, error);
}

static void its_hooks_follow_each_mover_to_its_new_handle(void **state) {
    (void)state;
    static unsigned char bytes[ROOM];
    size_t size;
    lope_mover old_pet = play_and_save(bytes, &size);
    Game game;
    lope_error error;
    build(&game, true);
    assert_false(restore(&game, bytes, size, true, &error));
    assert_error(&error, LOPE_ERROR_FILE, "solid 'gate' was moved to (60, 1, 0)");
    assert_true(restore(&game, bytes, size, false, &error));
    assert_string_equal(game.messages,
                        "solid 'gate' was moved to (60, 1, 0)\n"
                        "the mover (jester) at (8, 0, 0) is no longer in the scene, or has no name "
                        "and was moved or "
                        "changed too much to be known again; its state is dropped\n"
                        "the mover (cook) at (8, 0, 0) is new in the scene\n"
                        "the scene adds its movers in another order\n"
                        "the mover (guard sleepy) at (4, 0, 0): max_speed is now 2, not 1\n");
    lope_mover pet = lope_world_find(game.world, "pet");
    assert_int_equal(lope_world_restored_id(game.world, LOPE_OBJECT_MOVER, old_pet.id), pet.id);
    assert_int_equal(friend_of(&game, game.hero).id, pet.id);
    assert_int_equal(friend_of(&game, game.newcomer).id, 0);
    assert_false(lope_solid_valid(game.world, game.gate));
    for (int tick = 0; tick < 120; tick++) {
        if (tick % 30 == 0) lope_mover_remove(game.world, add_mover(&game, NULL, 50, NULL), NULL);
        assert_false(lope_mover_valid(game.world, friend_of(&game, game.guard)));
        assert_true(lope_world_step(game.world, TICK, NULL));
    }
    assert_near(lope_mover_position(game.world, game.hero).x, 3.2, 0.4);
    end(&game);
}

static void a_restore_without_memory_changes_nothing(void **state) {
    (void)state;
    static unsigned char bytes[ROOM];
    size_t size, grants = 0;
    play_and_save(bytes, &size);
    for (bool restored = false; !restored; grants++) {
        Game game;
        lope_error error;
        uint64_t before, after;
        build(&game, true);
        assert_true(lope_world_hash(game.world, &before, NULL));
        game.budget.grants = grants;
        restored = restore(&game, bytes, size, false, &error);
        game.budget.grants = SIZE_MAX;
        assert_true(lope_world_hash(game.world, &after, NULL) &&
                    lope_world_step(game.world, TICK, NULL));
        assert_int_equal(after == before, !restored);
        assert_int_equal(game.messages[0] != '\0', restored);
        if (!restored) assert_error(&error, LOPE_ERROR_MEMORY, "out of memory");
        end(&game);
    }
    assert_true(grants > 30);
}

static void the_scenes_solids_are_named_before_the_first_tick(void **state) {
    (void)state;
    Game game;
    lope_error error;
    build(&game, false);
    assert_true(lope_world_step(game.world, TICK, NULL));
    assert_false(lope_solid_set_name(game.world, game.gate, "door", &error));
    assert_error(&error, LOPE_ERROR_STATE, "before the first tick");
    assert_string_equal(lope_solid_name(game.world, game.gate), "gate");
    end(&game);
}

static void a_new_solid_is_dynamic_only_if_the_scene_made_it_so(void **state) {
    (void)state;
    unsigned char saved[ROOM];
    lope_world *old = lope_world_create(NULL, NULL), *world = lope_world_create(NULL, NULL);
    assert_true(lope_world_set_level(old, "yard", NULL) &&
                lope_world_set_level(world, "yard", NULL));
    size_t size = lope_world_save(old, saved, sizeof saved, NULL);
    lope_solid crates[2];
    for (int i = 0; i < 2; i++) {
        crates[i] =
            lope_world_add_box(world, (lope_point){5.0 * i, 0, 0}, (lope_vec){1, 1, 1}, NULL, NULL);
        assert_true(lope_solid_set_dynamic(world, crates[i], i == 1, NULL));
    }
    assert_true(lope_world_step(world, TICK, NULL));
    for (int i = 0; i < 2; i++) assert_true(lope_solid_set_dynamic(world, crates[i], i == 0, NULL));
    assert_true(lope_world_restore(world, saved, size, NULL));
    for (int i = 0; i < 2; i++) assert_int_equal(lope_solid_dynamic(world, crates[i]), i == 1);
    lope_world_destroy(old);
    lope_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_hooks_follow_each_mover_to_its_new_handle),
        cmocka_unit_test(a_restore_without_memory_changes_nothing),
        cmocka_unit_test(a_new_solid_is_dynamic_only_if_the_scene_made_it_so),
        cmocka_unit_test(the_scenes_solids_are_named_before_the_first_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
