/* A host reaches into its behaviours, and into its own interpreter. */
#define _XOPEN_SOURCE 700

#include "host.h"

#include <math.h>

static lope_mover start_wolf(Host *host, lua_State *lua) {
    assert_true(start(host, lua));
    save("ai.lua",
         "return { params = { gain = 1, lair = { 1, 2, 3 } }, initial = 'rest',\n"
         "update = function(_, _, params, state) state.sum = (state.sum or 0) + params.gain end,\n"
         "states = { hunt = {}, rest = { update = function(_, _, _, state)\n"
         "return state.prey and 'hunt' end } } }");
    return add(host, save("wolf.lua", "behaviours = { 'ai.lua' }"));
}

static lope_value number(double value) {
    return (lope_value){LOPE_VALUE_NUMBER, .number = value};
}

static bool set_gain(Host *host, lope_mover wolf, lope_value gain) {
    return lope_script_set_param(host->script, wolf, "ai", "gain", &gain, &host->error);
}

static void a_param_is_set_for_one_mover_and_outlasts_a_reload(void **state) {
    Host *host = *state;
    lope_mover wolf = start_wolf(host, NULL), other = add(host, "wolf.lua");
    lope_value value;
    assert_true(set_gain(host, wolf, number(2.5)));
    save("wolf.lua", "behaviours = { 'ai.lua' } ai = { gain = 7 }");
    assert_true(lope_script_reload(host->script, NULL, NULL));
    step(host, 4);
    assert_true(lope_script_get_state(host->script, wolf, "ai", "sum", &value, NULL));
    assert_true(value.kind == LOPE_VALUE_NUMBER && value.number == 10);
    assert_true(lope_script_get_state(host->script, other, "ai", "sum", &value, NULL));
    assert_true(value.kind == LOPE_VALUE_INTEGER && value.integer == 28);
    assert_true(lope_script_unset_params(host->script, wolf, "ai", NULL));
    assert_true(lope_script_get_param(host->script, wolf, "ai", "gain", &value, NULL));
    assert_int_equal(value.integer, 7);
}

static void state_that_the_host_sets_moves_the_state_machine(void **state) {
    Host *host = *state;
    lope_mover wolf = start_wolf(host, NULL);
    lope_value prey = {LOPE_VALUE_MOVER, .mover = add(host, "biped")}, value;
    step(host, 1);
    assert_string_equal(lope_script_state_name(host->script, wolf, "ai", NULL), "rest");
    assert_true(lope_script_set_state(host->script, wolf, "ai", "prey", &prey, NULL));
    step(host, 1);
    assert_string_equal(lope_script_state_name(host->script, wolf, "ai", NULL), "hunt");
    assert_true(lope_script_get_state(host->script, wolf, "ai", "prey", &value, NULL));
    assert_int_equal(value.mover.id, prey.mover.id);
    assert_true(lope_script_set_state(host->script, wolf, "ai", "prey", NULL, NULL));
    assert_true(lope_script_get_state(host->script, wolf, "ai", "prey", &value, NULL));
    assert_int_equal(value.kind, LOPE_VALUE_NONE);
}

static void an_error_names_its_place_and_the_host_resumes_one_mover(void **state) {
    Host *host = *state;
    save("bad.lua", "return { update = function()\nerror 'oops' end }");
    assert_true(start(host, NULL));
    lope_mover movers[] = {add(host, save("npc.lua", "behaviours = { 'bad.lua' }")),
                           add(host, "npc.lua")};
    step(host, 1);
    for (size_t i = 0; i < 2; i++) {
        const lope_event *event = lope_world_event(host->world, i);
        assert_int_equal(event->mover.id, movers[i].id);
        assert_string_equal(event->behaviour, "bad");
        assert_string_equal(event->file, "bad.lua");
        assert_int_equal(event->line, 2);
        assert_int_equal(event->repeated, i == 1);
    }
    assert_true(lope_script_resume(host->script, movers[0], "bad", NULL));
    for (size_t i = 0; i < 2; i++) {
        bool paused = i == 0;
        assert_true(lope_script_paused(host->script, movers[i], "bad", &paused, NULL));
        assert_int_equal(paused, i == 1);
    }
    assert_failed(host, lope_script_resume(host->script, movers[0], "bda", &host->error),
                  LOPE_ERROR_ARGUMENT, "no behaviour 'bda'");
}

static void the_host_reaches_the_worlds_behaviour_with_a_null_mover(void **state) {
    Host *host = *state;
    lope_mover world = {0};
    lope_value value = number(1e9);
    bool paused = false;
    assert_true(start(host, NULL));
    save("mill.lua", "return { params = { turns = 2 }, update = function(_, _, params, state)\n"
                     "for _ = 1, params.turns do state.sum = (state.sum or 0) + 1 end end }");
    assert_string_equal(lope_script_on_tick(host->script, "mill.lua", NULL, NULL), "mill");
    assert_string_equal(lope_script_on_tick(host->script, "mill.lua", "wild", NULL), "wild");
    assert_true(lope_script_set_param(host->script, world, "wild", "turns", &value, NULL));
    step(host, 3);
    assert_says(host->log, "'wild' is paused for the world");
    assert_true(lope_script_paused(host->script, world, "wild", &paused, NULL) && paused);
    assert_true(lope_script_get_state(host->script, world, "mill", "sum", &value, NULL));
    assert_int_equal(value.integer, 6);
    assert_true(lope_script_remove_behaviour(host->script, "mill", NULL));
    assert_string_equal(lope_script_behaviour_at(host->script, 0), "wild");
    assert_null(lope_script_behaviour_at(host->script, 1));
}

static void mistakes_are_named(void **state) {
    Host *host = *state;
    lope_mover wolf = start_wolf(host, NULL);
    lope_script *script = host->script;
    lope_error *error = &host->error;
    lope_value value;
    assert_failed(host, lope_script_get_param(script, wolf, "aii", "gain", &value, error),
                  LOPE_ERROR_ARGUMENT, "no behaviour 'aii'; did you mean 'ai'?");
    assert_failed(host, lope_script_get_param(script, wolf, "ai", "gian", &value, error),
                  LOPE_ERROR_ARGUMENT, "did you mean 'gain'?");
    assert_failed(host, set_gain(host, wolf, (lope_value){LOPE_VALUE_TEXT, .text = "x"}),
                  LOPE_ERROR_ARGUMENT, "gain");
    assert_failed(host, set_gain(host, wolf, number(NAN)), LOPE_ERROR_ARGUMENT, "not finite");
    assert_failed(host, set_gain(host, add(host, "cart"), number(1)), LOPE_ERROR_ARGUMENT,
                  "no behaviour 'ai'");
    assert_true(lope_mover_remove(host->world, wolf, NULL));
    assert_failed(host, set_gain(host, wolf, number(1)), LOPE_ERROR_STALE, "removed");
}

static void text_runs_in_the_sandbox_with_arguments_and_a_result(void **state) {
    Host *host = *state;
    lope_value arguments[] = {{LOPE_VALUE_MOVER, .mover = start_wolf(host, NULL)}, number(2)},
               result;
    assert_true(lope_script_run_text(host->script, "console",
                                     "local wolf, i = ... assert(wolf.world == world and not os)\n"
                                     "return ('y'):rep(wolf:get('ai').lair[i] * 30)",
                                     arguments, 2, &result, NULL));
    assert_true(lope_script_run_text(host->script, "console", "for i = 1, 1e5 do local _ = {} end",
                                     NULL, 0, NULL, NULL));
    assert_int_equal(strspn(result.text, "y"), 60);
    assert_failed(
        host,
        lope_script_run_text(host->script, "console", "\nerror 'no'", NULL, 0, NULL, &host->error),
        LOPE_ERROR_SCRIPT, "console:2: no");
    quit(host);
    host->def.budget = 10000;
    assert_true(start(host, NULL));
    assert_failed(host,
                  lope_script_run_text(host->script, "console", "while true do end", NULL, 0, NULL,
                                       &host->error),
                  LOPE_ERROR_SCRIPT, "instructions");
}

static void handles_cross_into_a_hosts_interpreter_and_back(void **state) {
    Host *host = *state;
    lua_State *lua = luaL_newstate(), *stranger = luaL_newstate();
    luaL_openlibs(lua);
    lope_mover wolf = start_wolf(host, lua);
    lua_State *thread = lua_newthread(lua);
    assert_true(lope_script_push_world(host->script, lua, NULL));
    lua_setglobal(lua, "world");
    assert_true(lope_script_push_mover(host->script, thread, wolf, NULL));
    lua_setglobal(thread, "wolf");
    run_lua(lua, "assert(wolf.world == world)\n"
                 "return world:movers()[1], world, require('lope').world():add_mover(), 1");
    assert_int_equal(lope_script_to_mover(host->script, lua, -4).id, wolf.id);
    for (int index = -3; index < 0; index++)
        assert_int_equal(lope_script_to_mover(host->script, lua, index).id, 0);
    assert_failed(host, lope_script_push_world(host->script, stranger, &host->error),
                  LOPE_ERROR_ARGUMENT, "not the script's");
    quit(host);
    lua_close(lua);
    lua_close(stranger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_param_is_set_for_one_mover_and_outlasts_a_reload),
        TEST(state_that_the_host_sets_moves_the_state_machine),
        TEST(an_error_names_its_place_and_the_host_resumes_one_mover),
        TEST(the_host_reaches_the_worlds_behaviour_with_a_null_mover),
        TEST(mistakes_are_named),
        TEST(text_runs_in_the_sandbox_with_arguments_and_a_result),
        TEST(handles_cross_into_a_hosts_interpreter_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
