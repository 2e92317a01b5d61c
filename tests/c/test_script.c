/* lope_script, as a host uses it. */
#define _XOPEN_SOURCE 700

#include "host.h"

static int mass_in(const lope_tuning *tuning) {
    double mass;
    assert_true(lope_tuning_get(tuning, "mass", &mass, NULL));
    return (int)mass;
}

/* ---- Scenes, movers and reload ---- */

static void a_scene_sends_a_scripted_horse_to_its_goal(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("horse.lua", "base = 'quadruped' behaviours = { 'turn_in_place' }");
    assert_true(play(host,
                     "return function(world) world:add_plane()\n"
                     "world:add_mover { name = 'h', tuning = 'horse.lua' }:go_to { 3, 0, 1 }\n"
                     "end"));
    step(host, 300);
    lope_point feet = lope_mover_position(host->world, lope_world_find(host->world, "h"));
    assert_float_equal(feet.x, 3, 0.25);
    assert_float_equal(feet.z, 1, 0.25);
}

static void a_failure_has_a_code_a_file_and_a_line(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    assert_failed(host, lope_script_run_scene(host->script, "none.lua", &host->error),
                  LOPE_ERROR_FILE, "none.lua");
    assert_failed(host, play(host, "\nreturn return"), LOPE_ERROR_FILE, "scene.lua:2: ");
    assert_failed(host, play(host, "return function(world) world:add_mover()\nworld:close() end"),
                  LOPE_ERROR_SCRIPT, "scene.lua:2: world:close: the world belongs to the host");
    assert_failed(host, add(host, save("bad.lua", "\nmas = 1")).id, LOPE_ERROR_FILE, "bad.lua:2: ");
    assert_failed(host, lope_script_create(host->world, NULL, &host->error), LOPE_ERROR_STATE,
                  "hooks");
    assert_false(lope_script_run_scene(host->script, NULL, NULL));
    assert_false(lope_script_run_scene(NULL, "scene.lua", NULL));
    assert_null(lope_script_create(NULL, NULL, NULL));
    assert_int_equal(lope_world_movers(host->world, NULL, 0), 0);
}

static void its_own_interpreter_is_restricted_and_prints_to_the_log(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    assert_true(play(host, "print(os, io, debug, package, load, dofile, ('a'):rep(2), lope.vec())\n"
                           "return function() end"));
    assert_string_equal(host->log, "0 nil\tnil\tnil\tnil\tnil\tnil\taa\tvec(0, 0, 0)\n");
}

static void messages_pass_between_c_and_a_behaviour(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("echo.lua", "return { on = { ping = function(m, e) m:emit('pong', e.data .. '!') end } }");
    lope_mover mover = add(host, save("horse.lua", "behaviours = { 'echo.lua' }"));
    lope_value data = {LOPE_VALUE_TEXT, .text = "hello"};
    assert_true(lope_mover_send(host->world, mover, "ping", &data, NULL));
    step(host, 1);
    const lope_event *event = lope_world_event(host->world, 0);
    assert_string_equal(event->name, "pong");
    assert_int_equal(event->data.kind, LOPE_VALUE_TEXT);
    assert_string_equal(event->data.text, "hello!");
}

static void a_hosts_own_mode_and_volume_work_beside_a_behaviours(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("ai.lua", "return { modes = { climb = function() return { 0, 6, 0 } end },\n"
                   "on = { enter = function() end } }");
    lope_mover horse = add(host, save("horse.lua", "behaviours = { 'ai.lua' }"));
    lope_volume_def def = lope_volume_defaults();
    def.extent = (lope_vec){4, 4, 4};
    def.name = "fog";
    lope_volume fog = lope_world_add_volume(host->world, &def, NULL);
    assert_true(lope_mover_set_custom_mode(host->world, horse, "climb", NULL));
    step(host, 2);
    assert_float_equal(lope_mover_position(host->world, horse).y, 2 * 6 * TICK, 1e-4);

    assert_true(lope_mover_set_custom_mode(host->world, horse, "perch", NULL));
    assert_true(lope_volume_remove(host->world, fog, NULL));
    save("ai.lua", "return { on = { exit = function(_, e) print(e.volume) end } }");
    assert_true(lope_script_reload(host->script, NULL, NULL));
    step(host, 2);
    assert_string_equal(lope_mover_mode(host->world, horse), "perch");
    assert_says(host->log, "volume(fog, removed)");
}

static void a_mover_that_c_removes_stops_behaving(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("talk.lua", "return { update = function() print 'tick' end }");
    lope_mover mover = add(host, save("horse.lua", "behaviours = { 'talk.lua' }"));
    step(host, 1);
    assert_true(lope_mover_remove(host->world, mover, NULL));
    step(host, 1);
    assert_string_equal(host->log, "0 tick\n");
}

static void a_reload_takes_good_files_and_reports_bad_ones(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    lope_mover mover = add(host, save("horse.lua", "mass = 1"));
    size_t taken;
    save("horse.lua", "mass = 2");
    assert_true(lope_script_reload(host->script, &taken, NULL));
    assert_int_equal(taken, 1);
    assert_string_equal(lope_world_event(host->world, 0)->file, "horse.lua");
    save("horse.lua", "mas = 3");
    assert_true(lope_script_reload(host->script, &taken, NULL));
    assert_int_equal(taken, 0);
    assert_says(lope_world_event(host->world, 0)->message, "horse.lua:1: ");
    assert_int_equal(mass_in(lope_mover_tuning(host->world, mover)), 2);
}

static double setting_of(const Host *host, lope_camera camera, const char *key) {
    double value = -1;
    assert_true(lope_camera_get(host->world, camera, key, &value, NULL));
    return value;
}

static lope_camera_settings one_setting(const char *const *key, const double *value) {
    return (lope_camera_settings){key, value, 1};
}

static void a_camera_follows_its_file_and_keeps_what_the_host_set(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    lope_camera_def def = lope_camera_defaults();
    def.settings = one_setting(&(const char *){"lag"}, &(double){3});
    const char *file = save("camera.lua", "distance = 6 lag = 1 height = 1");
    lope_camera camera = lope_script_add_camera(host->script, file, &def, NULL);
    assert_true(setting_of(host, camera, "distance") == 6);
    assert_true(lope_camera_set(host->world, camera,
                                one_setting(&(const char *){"height"}, &(double){5}), NULL));
    save("camera.lua", "distance = 7 lag = 2 height = 1");
    assert_true(lope_script_reload(host->script, NULL, NULL));
    assert_true(setting_of(host, camera, "distance") == 7);
    assert_true(setting_of(host, camera, "lag") == 3);
    assert_true(setting_of(host, camera, "height") == 5);

    assert_true(lope_script_set_camera(host->script, camera, "distance", 9, NULL));
    assert_true(lope_script_unset_camera(host->script, camera, "lag", NULL));
    assert_false(lope_script_set_camera(host->script, camera, "distance", -1, NULL));
    save("camera.lua", "distance = 8 lag = 2");
    assert_true(lope_script_reload(host->script, NULL, NULL));
    assert_true(setting_of(host, camera, "distance") == 9 && setting_of(host, camera, "lag") == 2);
}

static void a_refused_camera_blames_its_file_or_its_definition(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    const char *file = save("camera.lua", "lag = 1\ndistance = -1");
    assert_int_equal(lope_script_add_camera(host->script, file, NULL, &host->error).id, 0);
    assert_int_equal(host->error.code, LOPE_ERROR_FILE);
    assert_non_null(strstr(host->error.message, "camera.lua:2: distance is -1"));
    lope_camera_def def = lope_camera_defaults();
    def.settings = one_setting(&(const char *){"lagg"}, &(double){3});
    assert_int_equal(lope_script_add_camera(host->script, NULL, &def, &host->error).id, 0);
    assert_int_equal(host->error.code, LOPE_ERROR_ARGUMENT);
    assert_int_equal(lope_world_cameras(host->world, NULL, 0), 0);
}

static void a_tuning_file_loads_as_a_plain_tuning(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    lope_tuning *tuning = lope_script_load_tuning(host->script, save("a.lua", "mass = 9"), NULL);
    assert_int_equal(mass_in(tuning), 9);
    lope_mover_def def = lope_mover_defaults();
    def.tuning = tuning;
    assert_failed(host, lope_script_add_mover(host->script, "cart", &def, &host->error).id,
                  LOPE_ERROR_ARGUMENT, "tuning");
    save("a.lua", "behaviours = { 'none.lua' }");
    assert_failed(host, lope_script_load_tuning(host->script, "a.lua", &host->error),
                  LOPE_ERROR_FILE, "a.lua:1: ");
    quit(host);
    lope_tuning_destroy(tuning);
}

/* ---- Lifetimes ---- */

static void the_world_may_be_destroyed_first(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    assert_true(play(host, "return function(world) world:add_mover():send('a', {}) end"));
    lope_world_destroy(host->world);
    host->world = NULL;
    assert_failed(host, add(host, "cart").id, LOPE_ERROR_STALE, "destroyed");
}

static void the_world_goes_on_without_its_script(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    lope_mover mover = add(host, save("horse.lua", "behaviours = { 'wander' }"));
    lope_script_destroy(host->script);
    host->script = NULL;
    step(host, 5);
    assert_true(lope_mover_position(host->world, mover).y < 0);
}

static void both_may_be_destroyed_from_inside_a_callback(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("talk.lua", "return { update = function(mover) print 'bye' mover:stop() end }");
    add(host, save("horse.lua", "behaviours = { 'talk.lua' }"));
    add(host, "horse.lua");
    host->quit_on_log = true;
    step(host, 1);
    assert_string_equal(host->log, "0 bye\n");
    assert_int_equal(host->bytes, 0);
}

static void both_may_be_destroyed_while_an_error_is_logged(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("bad.lua", "return { update = function() error 'no' end }");
    add(host, save("horse.lua", "behaviours = { 'bad.lua' }"));
    host->quit_on_log = true;
    step(host, 1);
    assert_says(host->log, "2 bad.lua:1: no");
    assert_int_equal(host->bytes, 0);
}

static void a_check_of_rolling_back_names_hidden_state(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    add(host, "cart");
    assert_true(lope_script_check_rollback(host->script, 0.5, NULL));
    assert_failed(host, lope_script_check_rollback(host->script, -1, &host->error),
                  LOPE_ERROR_ARGUMENT, "seconds");
    save("sly.lua", "local n = 0\nreturn { update = function(_, _, _, s) n = n + 1 s.n = n end }");
    add(host, save("horse.lua", "behaviours = { 'sly.lua' }"));
    assert_failed(host, lope_script_check_rollback(host->script, 0.1, &host->error),
                  LOPE_ERROR_SCRIPT,
                  "sly.lua:1: the behaviour 'sly' hides state in the upvalue 'n'");

    save("loud.lua", "return { update = function() print 'quit' end }");
    add(host, save("mule.lua", "behaviours = { 'loud.lua' }"));
    host->quit_on_log = true;
    assert_false(lope_script_check_rollback(host->script, 0.1, NULL));
    assert_int_equal(host->bytes, 0);
}

static void a_hosts_interpreter_is_shared_and_left_as_it_was(void **state) {
    Host *host = *state;
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    run_lua(lua, "game = {} function string.shout(s) return s .. '!' end string.find = nil");
    assert_true(start(host, lua));
    save("spy.lua", "return { start = function(_, _, state) state.saw = game or os or false end }");
    save("horse.lua", "behaviours = { 'spy.lua' }");
    assert_true(play(host, "return function(world)\n"
                           "game.horse = world:add_mover { tuning = 'horse.lua' } end"));
    step(host, 1);
    assert_int_equal(lua_gettop(lua), 0);
    run_lua(lua, "assert(game.horse:state('spy').saw == false)\n"
                 "assert(('a'):shout() == 'a!' and lope == nil)\n"
                 "game.horse:go_to(require('lope').vec(1, 2, 3))");
    quit(host);
    run_lua(lua, "assert(not game.horse.valid)");
    lua_close(lua);
}

static void a_hosts_interpreter_may_be_bare_and_may_be_closed_first(void **state) {
    Host *host = *state;
    lua_State *lua = luaL_newstate();
    assert_true(start(host, lua));
    assert_true(add(host, save("horse.lua", "behaviours = { 'wander' }")).id);
    step(host, 1);
    lua_close(lua);
    step(host, 1);
    assert_failed(host, add(host, "cart").id, LOPE_ERROR_STALE, "closed");
    assert_string_equal(host->log, "");
}

/* ---- Memory ---- */

static void a_behaviour_that_runs_out_of_memory_is_paused(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("hog.lua", "return { update = function() local t while true do t = { t } end end }");
    add(host, save("horse.lua", "behaviours = { 'hog.lua' }"));
    host->allowed = 1000;
    (void)lope_world_step(host->world, TICK, NULL);
    host->allowed = -1;
    step(host, 2);
    assert_says(host->log, "not enough memory\nThe behaviour 'hog' is paused");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_scene_sends_a_scripted_horse_to_its_goal),
        TEST(a_failure_has_a_code_a_file_and_a_line),
        TEST(its_own_interpreter_is_restricted_and_prints_to_the_log),
        TEST(messages_pass_between_c_and_a_behaviour),
        TEST(a_hosts_own_mode_and_volume_work_beside_a_behaviours),
        TEST(a_mover_that_c_removes_stops_behaving),
        TEST(a_reload_takes_good_files_and_reports_bad_ones),
        TEST(a_camera_follows_its_file_and_keeps_what_the_host_set),
        TEST(a_refused_camera_blames_its_file_or_its_definition),
        TEST(a_tuning_file_loads_as_a_plain_tuning),
        TEST(the_world_may_be_destroyed_first),
        TEST(the_world_goes_on_without_its_script),
        TEST(both_may_be_destroyed_from_inside_a_callback),
        TEST(both_may_be_destroyed_while_an_error_is_logged),
        TEST(a_check_of_rolling_back_names_hidden_state),
        TEST(a_hosts_interpreter_is_shared_and_left_as_it_was),
        TEST(a_hosts_interpreter_may_be_bare_and_may_be_closed_first),
        TEST(a_behaviour_that_runs_out_of_memory_is_paused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
