/* A host's own C functions, called by sandboxed scripts. */
#define _XOPEN_SOURCE 700

#include "host.h"

#include <math.h>

static lope_call last;
static char last_text[32];
static int calls;
static lope_value reply[2];

static bool note(void *user, lope_call *call, lope_error *error) {
    (void)user, (void)error;
    last = *call;
    calls++;
    if (call->arguments[0].kind == LOPE_VALUE_TEXT)
        (void)snprintf(last_text, sizeof last_text, "%s", call->arguments[0].text);
    memcpy(call->results, reply, sizeof reply);
    return true;
}

static bool offer(Host *host, const char *name, const char *parameters, lope_function_fn *call) {
    lope_function_def def = lope_function_defaults();
    def.name = name, def.parameters = parameters, def.call = call, def.user = host;
    return lope_script_add_function(host->script, &def, &host->error);
}

static Host *start_with(void **state, const char *parameters, lope_function_fn *call) {
    Host *host = *state;
    calls = 0;
    memset(reply, 0, sizeof reply);
    assert_true(start(host, NULL));
    assert_true(offer(host, "f", parameters, call));
    return host;
}

static bool run(Host *host, const char *text) {
    return lope_script_run_text(host->script, "a.lua", text, NULL, 0, NULL, &host->error);
}

static lope_mover add_doing(Host *host, const char *behaviour) {
    save("ai.lua", behaviour);
    return add(host, save("horse.lua", "behaviours = { 'ai.lua' }"));
}

static void a_behaviour_calls_the_host_and_acts_on_its_answer(void **state) {
    Host *host = start_with(state, "sound: text, at: vec, volume: number?, loops: integer?", note);
    reply[1] = (lope_value){LOPE_VALUE_VEC, .vec = {4, 5, 6}};
    lope_mover horse = add_doing(host, "return { start = function(mover)\n"
                                       "local none, to = host.f('neigh', { 1, 2, 3 }, 2)\n"
                                       "assert(none == nil) mover:teleport(to) end }");
    step(host, 1);
    assert_string_equal(host->log, "");
    assert_true(last.world == host->world && last.mover.id == horse.id && !last.replayed);
    assert_string_equal(last_text, "neigh");
    assert_true(last.arguments[1].kind == LOPE_VALUE_VEC && last.arguments[1].vec.z == 3);
    assert_true(last.arguments[2].kind == LOPE_VALUE_NUMBER && last.arguments[2].number == 2);
    assert_int_equal(last.arguments[3].kind, LOPE_VALUE_NONE);
    assert_true(lope_mover_position(host->world, horse).x == 4);
}

static void one_that_is_added_late_reaches_a_loaded_behaviour(void **state) {
    Host *host = start_with(state, NULL, note);
    add_doing(host, "return { update = function() if host.late then host.late() end end }");
    step(host, 2);
    assert_true(offer(host, "late", "", note));
    step(host, 3);
    assert_int_equal(calls, 3);
    assert_string_equal(lope_script_check(host->script, "ai.lua", NULL), "behaviour");
    assert_failed(host, run(host, "host.late = print"), LOPE_ERROR_SCRIPT, "read-only");
}

static void wrong_arguments_never_reach_the_host(void **state) {
    static const char *const cases[][2] = {
        {"host.f()", "a.lua:1: host.f: expected a mover for 'who', got nil"},
        {"local m = world:add_mover() m:remove() host.f(m)", "was removed"},
        {"host.f(lope.world():add_mover())", "another world"},
        {"host.f(world:add_mover(), 1)", "a solid for 'on'"},
        {"host.f(world:add_mover(), nil, 0 / 0)", "'speed'"},
        {"host.f(world:add_mover(), nil, '1')", "'speed'"},
        {"host.f(world:add_mover(), nil, 1, { print })", "data[1] is of type function"},
        {"host.f(world:add_mover(), nil, 1, 'a\\0b')", "data is a string with a zero byte"},
        {"host.f(1, 2, 3, 4, 5)", "got 5 arguments, but it takes 4"},
    };
    Host *host = start_with(state, "who: mover, on: solid?, speed: number?, data: any?", note);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_failed(host, run(host, cases[i][0]), LOPE_ERROR_SCRIPT, cases[i][1]);
    assert_int_equal(calls, 0);
    assert_true(run(host, "host.f(world:add_mover(), world:add_plane(), 1, false)"));
    assert_true(lope_mover_valid(host->world, last.arguments[0].mover) && last.mover.id == 0);
    assert_true(lope_solid_valid(host->world, last.arguments[1].solid));
    assert_int_equal(last.arguments[3].kind, LOPE_VALUE_BOOLEAN);
}

static void nonsense_from_the_host_never_reaches_a_script(void **state) {
    const lope_value cases[] = {
        {LOPE_VALUE_NUMBER, .number = NAN}, {LOPE_VALUE_VEC, .vec = {0, INFINITY, 0}},
        {LOPE_VALUE_TEXT, .text = NULL},    {LOPE_VALUE_TOKEN, .token = 1},
        {(lope_value_kind)99, .token = 1},
    };
    Host *host = start_with(state, NULL, note);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        reply[0] = cases[i];
        assert_failed(host, run(host, "host.f()"), LOPE_ERROR_SCRIPT, "host.f: the host's result");
    }
    reply[0] = (lope_value){LOPE_VALUE_MOVER, .mover = {UINT64_MAX}};
    reply[1] = (lope_value){LOPE_VALUE_SOLID, .solid = {12345}};
    assert_true(run(host, "local m = host.f() assert(not m.valid and not pcall(m.stop, m))"));
}

static bool fail_loudly(void *user, lope_call *call, lope_error *error) {
    (void)user, (void)call;
    return snprintf(error->message, sizeof error->message, "no such sound: 100%%s") < 0;
}

static void a_failure_pauses_the_behaviour_and_says_where(void **state) {
    Host *host = start_with(state, NULL, fail_loudly);
    add_doing(host, "return { update = function()\nhost.f() end }");
    step(host, 3);
    assert_says(host->log, "ai.lua:2: host.f: no such sound: 100%s");
    assert_says(host->log, "is paused");
}

static void each_call_is_charged_its_price(void **state) {
    Host *host = start_with(state, NULL, note);
    lope_function_def def = lope_function_defaults();
    def.name = "dear", def.call = note, def.price = (double)host->def.budget / 10.5;
    assert_true(lope_script_add_function(host->script, &def, NULL));
    add_doing(host, "return { update = function() while true do pcall(host.dear) end end }");
    step(host, 1);
    assert_int_equal(calls, 10);
}

static bool spawn(void *user, lope_call *call, lope_error *error) {
    lope_mover foal = lope_script_add_mover(((Host *)user)->script, "quadruped", NULL, error);
    call->results[0] = (lope_value){LOPE_VALUE_MOVER, .mover = foal};
    return foal.id != 0;
}

static void it_may_call_back_into_the_script(void **state) {
    Host *host = start_with(state, NULL, spawn);
    add_doing(host, "return { start = function() print(host.f():get 'mass')\n"
                    "print(coroutine.wrap(function() return host.f().valid end)()) end }");
    step(host, 2);
    assert_string_equal(host->log, "0 400.0\n0 true\n");
}

static bool end_the_game(void *user, lope_call *call, lope_error *error) {
    (void)error;
    call->results[0] = (lope_value){LOPE_VALUE_MOVER, .mover = {1}};
    return quit(user), true;
}

static void it_may_destroy_everything(void **state) {
    Host *host = start_with(state, NULL, end_the_game);
    assert_failed(host, run(host, "host.f()"), LOPE_ERROR_SCRIPT, "closed");
    assert_int_equal(host->bytes, 0);
    start_with(state, NULL, end_the_game);
    add_doing(host, "return { update = function() host.f() host.f() end }");
    step(host, 1);
    assert_int_equal(host->bytes, 0);
}

static void a_wrong_definition_is_refused(void **state) {
    static const char *const cases[][3] = {
        {"f", "", "added already"},
        {"play sound", "", "a word of Lua"},
        {"g", "at vec", "got 'at vec'"},
        {"g", "at: vec,", "expected a parameter"},
        {"g", "at: vector", "unknown kind 'vector' for 'at'"},
        {"g", "a: vec b: vec", "expected ','"},
        {"g", "a:any,b:any,c:any,d:any,e:any,f:any,g:any,h:any,i:any", "at most 8"},
        {NULL, "", "name is NULL"},
    };
    Host *host = start_with(state, NULL, note);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_failed(host, offer(host, cases[i][0], cases[i][1], note), LOPE_ERROR_ARGUMENT,
                      cases[i][2]);
    assert_failed(host, offer(host, "g", "", NULL), LOPE_ERROR_ARGUMENT, "call is NULL");
    assert_true(run(host, "assert(host.g == nil)"));
}

static void one_that_outlives_its_script_is_not_called(void **state) {
    Host *host = *state;
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    assert_true(start(host, lua) && offer(host, "f", NULL, note));
    calls = 0;
    assert_true(run(host, "_G.kept = host.f"));
    run_lua(lua, "kept()");
    quit(host);
    run_lua(lua, "collectgarbage() assert(select(2, pcall(kept)):find 'closed')");
    assert_int_equal(calls, 1);
    lua_close(lua);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_behaviour_calls_the_host_and_acts_on_its_answer),
        TEST(one_that_is_added_late_reaches_a_loaded_behaviour),
        TEST(wrong_arguments_never_reach_the_host),
        TEST(nonsense_from_the_host_never_reaches_a_script),
        TEST(a_failure_pauses_the_behaviour_and_says_where),
        TEST(each_call_is_charged_its_price),
        TEST(it_may_call_back_into_the_script),
        TEST(it_may_destroy_everything),
        TEST(a_wrong_definition_is_refused),
        TEST(one_that_outlives_its_script_is_not_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
