/* What a host can set and count on: roots, budgets, and memory over many reloads. */
#define _XOPEN_SOURCE 700

#include "host.h"

enum { MEGABYTE = 1 << 20 };

static void a_host_may_name_the_only_roots(void **state) {
    Host *host = *state;
    host->def.default_roots = false;
    assert_true(start(host, NULL));
    save("horse.lua", "mass = 5");
    assert_failed(host, add(host, "horse.lua").id, LOPE_ERROR_FILE, "outside the roots");
    assert_failed(host, lope_script_add_root(host->script, "horse.lua", &host->error),
                  LOPE_ERROR_FILE, "not a folder");
    assert_true(lope_script_add_root(host->script, host->folder, NULL));
    assert_true(add(host, "horse.lua").id);
}

static void a_hosts_interpreter_is_never_hooked(void **state) {
    Host *host = *state;
    lua_State *lua = luaL_newstate();
    host->def.budget = 100;
    assert_true(start(host, lua));
    save("long.lua", "return { update = function() for _ = 1, 1e5 do end end }");
    assert_true(add(host, save("horse.lua", "behaviours = { 'long.lua' }")).id);
    step(host, 1);
    assert_string_equal(host->log, "");
    assert_null(lua_gethook(lua));
    assert_failed(host, lope_script_add_root(host->script, ".", &host->error), LOPE_ERROR_STATE,
                  "that Lope makes");
    quit(host);
    lua_close(lua);
}

static void the_interpreter_never_takes_twice_its_limit(void **state) {
    static const char *const hogs[] = {"local s = 'x' while true do s = s .. s end",
                                       "local t while true do t = { t } end",
                                       ("coroutine.wrap(function() local t = {}\n"
                                        "while true do t[#t + 1] = 1 end end)()")};
    Host *host = *state;
    host->def.budget = 0;
    host->def.memory_limit = (size_t)4 * MEGABYTE;
    for (size_t i = 0; i < sizeof hogs / sizeof *hogs; i++) {
        char text[200];
        (void)snprintf(text, sizeof text, "return { update = function() %s end }", hogs[i]);
        save("hog.lua", text);
        host->log[0] = '\0';
        assert_true(start(host, NULL));
        add(host, save("horse.lua", "behaviours = { 'hog.lua' }"));
        step(host, 2);
        assert_says(host->log, "memory limit of 4 MB");
        assert_in_range(host->peak, 4 * MEGABYTE, 8 * MEGABYTE + 100000);
        quit(host);
    }
}

static void an_endless_save_is_refused_and_the_next_is_taken(void **state) {
    Host *host = *state;
    size_t taken;
    assert_true(start(host, NULL));
    add(host, save("horse.lua", "mass = 5"));
    save("horse.lua", "mass = 6\nwhile true do end");
    assert_true(lope_script_reload(host->script, &taken, NULL));
    assert_int_equal(taken, 0);
    assert_says(host->log, "horse.lua:2: stopped at its budget");
    save("horse.lua", "mass = 7");
    assert_true(lope_script_reload(host->script, &taken, NULL));
    assert_string_equal(lope_world_event(host->world, 1)->message, "mass 5 -> 7");
}

static void what_lope_does_for_a_reload_is_not_charged_to_scripts(void **state) {
    Host *host = *state;
    size_t taken;
    host->def.budget = 2000;
    assert_true(start(host, NULL));
    save("horse.lua", "behaviours = { 'turn_in_place' }");
    for (int i = 0; i < 500; i++) assert_true(add(host, "horse.lua").id);
    save("horse.lua", "behaviours = { 'turn_in_place', 'adaptive_turn' }");
    assert_true(lope_script_reload(host->script, &taken, NULL));
    assert_int_equal(taken, 1);
}

static void save_version(const char *name, const char *before, int version, const char *after) {
    char text[200];
    (void)snprintf(text, sizeof text, "%s%d%s", before, version, after);
    save(name, text);
}

/* The most memory in use during the reloads. Every fifth save is refused. */
static size_t peak_of_reloads(Host *host, int first, int last) {
    host->peak = 0;
    for (int i = first; i < last; i++) {
        if (i % 5 == 0) save_version("horse.lua", "behaviours = { 'ai.lua' } mass = ", i + 1, "");
        if (i % 5 == 1) save_version("word.lua", "return 'word ", i, "'");
        if (i % 5 == 2) save_version("floor.obj", "v -9 0 -9\nv 9 0 -9\nv 0 0 ", i, "\nf 1 2 3");
        if (i % 5 == 3) save_version("horse.lua", "mas", i, " = 1");
        if (i % 5 == 4)
            save_version("ai.lua", "require 'word' return { params = { a = ", i, " } }");
        size_t taken;
        host->log[0] = '\0';
        assert_true(lope_script_reload(host->script, &taken, NULL));
        assert_int_equal(taken, i % 5 != 3);
        step(host, 1);
        for (size_t event = 0; lope_world_event(host->world, event);) event++;
    }
    return host->peak;
}

static void ten_thousand_reloads_leave_memory_flat(void **state) {
    Host *host = *state;
    assert_true(start(host, NULL));
    save("word.lua", "return 1");
    save("ai.lua", "require 'word' return {}");
    save("horse.lua", "behaviours = { 'ai.lua' }");
    save("floor.obj", "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3");
    assert_true(play(host, "return function(world) world:add_mesh { file = 'floor.obj' }\n"
                           "world:add_mover { tuning = 'horse.lua' } end"));
    size_t early = peak_of_reloads(host, 0, 1000);
    assert_in_range(peak_of_reloads(host, 1000, 10000), 0, early + 18000); /* 2 bytes a reload */
}

static void each_kind_of_file_is_told_by_what_it_holds(void **state) {
    static const char *const cases[][2] = {
        {"max_speed = 3", "tuning"},
        {"return { height = 3 }", "tuning"},
        {"distance = 3 height = 1", "camera"},
        {"return { params = { a = 1 } }", "behaviour"},
        {"local function f(a, b) for i, v in ipairs(a) do local x <const>, y = { k = b.c }, i\n"
         "goto on ::on:: print(x, y, v:m(), math.pi) end end return { update = f }",
         "behaviour"},
        {"return { clamp = function() end }", "module"},
        {"return function(world, x) end", "module"},
        {"return function(world) error 'not called' end", "scene"},
    };
    static const char *const faults[][2] = {
        {"\nmax_sped = 3", "a.lua:2: unknown setting 'max_sped'"},
        {"\ndistanse = 3", "a.lua:2: unknown camera setting"},
        {"return {\nupdat = function() end }", "a.lua:2: unknown key 'updat'"},
        {"return { update = function(mover)\nmovr:stop() end }",
         "a.lua:2: 'movr' is not defined; did you mean 'mover'?"},
        {"\nbase = quadruped", "a.lua:2: 'quadruped' is not defined"},
        {"mass = 2\nmax_speed = mas * 2", "a.lua:2: "},
        {"", "a.lua:1: the file is empty"},
    };
    Host *host = *state;
    assert_true(start(host, NULL));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *kind =
            lope_script_check(host->script, save("a.lua", cases[i][0]), &host->error);
        assert_string_equal(kind ? kind : host->error.message, cases[i][1]);
    }
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const char *kind =
            lope_script_check(host->script, save("a.lua", faults[i][0]), &host->error);
        assert_failed(host, kind, LOPE_ERROR_FILE, faults[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_host_may_name_the_only_roots),
        TEST(a_hosts_interpreter_is_never_hooked),
        TEST(the_interpreter_never_takes_twice_its_limit),
        TEST(an_endless_save_is_refused_and_the_next_is_taken),
        TEST(what_lope_does_for_a_reload_is_not_charged_to_scripts),
        TEST(ten_thousand_reloads_leave_memory_flat),
        TEST(each_kind_of_file_is_told_by_what_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
