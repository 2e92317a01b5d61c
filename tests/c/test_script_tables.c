/* Tables pass between a host and its scripts as plain trees. */
#define _XOPEN_SOURCE 700

#include "host.h"

#include <math.h>

#define TEXT(words)                                                                                \
    { LOPE_VALUE_TEXT, .text = (words) }
#define INTEGER(whole)                                                                             \
    { LOPE_VALUE_INTEGER, .integer = (whole) }
#define TABLE(pairs)                                                                               \
    {                                                                                              \
        LOPE_VALUE_TABLE, .table = {(pairs), sizeof(pairs) / sizeof *(pairs) }                     \
    }

static lope_mover start_echo(Host *host) {
    assert_true(start(host, NULL));
    save("echo.lua", "return { params = { route = { 1 } }, on = { ping = function(m, e, _, state)\n"
                     "state.heard = e.data m:emit('pong', e.data) end } }");
    return add(host, save("npc.lua", "behaviours = { 'echo.lua' }"));
}

static bool run(Host *host, const char *text, lope_value argument, lope_value *result) {
    return lope_script_run_text(host->script, "a.lua", text, &argument, 1, result, &host->error);
}

static lope_value mover_value(lope_mover mover) {
    return (lope_value){LOPE_VALUE_MOVER, .mover = mover};
}

static const lope_event *event_named(const Host *host, const char *name) {
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(host->world, i)); i++) {
        if (strcmp(event->name, name) == 0) return event;
    }
    fail_msg("no event '%s'; the log has: %s", name, host->log);
    abort();
}

/* What it sends is wiped at once, so only a copy can arrive. */
static void send_order(Host *host, lope_mover to, lope_mover from) {
    char word[] = "carrot";
    lope_pair items[] = {{INTEGER(1), TEXT(word)}, {INTEGER(2), {LOPE_VALUE_TABLE, .table = {0}}}};
    lope_pair order[] = {{TEXT("items"), TABLE(items)},
                         {TEXT("from"), mover_value(from)},
                         {TEXT("at"), {LOPE_VALUE_VEC, .vec = {1, 2, 3}}},
                         {TEXT("within"), {LOPE_VALUE_NUMBER, .number = INFINITY}}};
    assert_true(lope_mover_send(host->world, to, "ping", &(lope_value)TABLE(order), &host->error));
    memset(word, 'x', 6), memset(items, 0xff, sizeof items), memset(order, 0xff, sizeof order);
}

static void assert_order(const lope_value *order, lope_mover from) {
    const lope_value *items = lope_value_get(order, "items");
    assert_int_equal(order->table.count, 4);
    assert_int_equal(items->table.count, 2);
    assert_string_equal(items->table.pairs[0].value.text, "carrot");
    assert_int_equal(items->table.pairs[1].value.kind, LOPE_VALUE_TABLE);
    assert_int_equal(lope_value_get(order, "from")->mover.id, from.id);
    assert_true(lope_value_get(order, "at")->vec.z == 3);
    assert_true(lope_value_get(order, "within")->number == INFINITY);
    assert_int_equal(lope_value_get(lope_value_get(order, "no"), "such")->kind, LOPE_VALUE_NONE);
}

static void a_table_goes_to_a_behaviour_and_comes_back(void **state) {
    Host *host = *state;
    lope_mover npc = start_echo(host);
    lope_value heard;
    send_order(host, npc, npc);
    step(host, 1);
    assert_order(&event_named(host, "pong")->data, npc);
    assert_true(lope_mover_emit(host->world, npc, "again", &event_named(host, "pong")->data, NULL));
    step(host, 1);
    assert_order(&event_named(host, "again")->data, npc);
    assert_true(lope_script_get_state(host->script, npc, "echo", "heard", &heard, NULL));
    assert_true(run(host,
                    "local m = ... local d = m:state('echo').heard\n"
                    "assert(#d.items == 2 and d.from == m and d.at == lope.vec(1, 2, 3))\n"
                    "d.items = nil for _ = 1, 1e5 do local _ = {} end",
                    mover_value(npc), NULL));
    assert_order(&heard, npc);
}

static void keys_come_in_one_order_and_as_they_were_when_emitted(void **state) {
    Host *host = *state;
    assert_true(run(host,
                    "local t = { b = 8, [0.5] = 6, [9] = 5, a = 7, [-1] = 4, [true] = 3 }\n"
                    "t[2] = 2 t[1] = 1 t[...] = 9; (...):emit('news', t) t.a = 0",
                    mover_value(start_echo(host)), NULL));
    lope_table table = event_named(host, "news")->data.table;
    assert_int_equal(table.count, 9);
    for (size_t i = 0; i < table.count; i++) assert_int_equal(table.pairs[i].value.integer, i + 1);
}

static void scripts_still_share_the_table_itself(void **state) {
    Host *host = *state;
    assert_true(run(host,
                    "local t = { 1 }; (...):emit('plain', t); (...):emit('code', { print })\n"
                    "local events = world:events()\n"
                    "assert(events[1].data == t and events[2].data[1] == print)\n"
                    "assert(events[2].message == nil)",
                    mover_value(start_echo(host)), NULL));
}

static void the_host_is_told_why_a_table_cannot_be_copied(void **state) {
    static const char *const cases[][2] = {
        {"t.a = { 1, print }", "data.a[2] is of type function"},
        {"t[2.5] = { [true] = t }", "data[2.5][true] is a table that holds itself"},
        {"t.me = { t }", "data.me[1] is a table that holds itself"},
        {"t.a = { [{}] = 1 }", "data.a has a key that is no"},
        {"t.a = 0 / 0", "data.a is not finite"},
        {"t.a = 'x\\0'", "data.a is a string with a zero byte"},
        {"t.a = lope.world():add_mover()", "data.a belongs to another world"},
        {"for _ = 1, 32 do t = { t } end", "more than 32 tables deep"},
        {"for _ = 1, 30 do t = { t, t } end", "more than 65536 keys"},
        {"t[1] = ('x'):rep(1e5) for i = 2, 50 do t[i] = t[1] end", "bytes of text"},
    };
    Host *host = *state;
    lope_value npc = mover_value(start_echo(host)), result;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[200];
        (void)snprintf(text, sizeof text, "local t = {} %s; (...):emit('a', t) return t",
                       cases[i][0]);
        assert_false(run(host, text, npc, &result));
        assert_says(host->error.message, cases[i][1] + (cases[i][1][0] == 'd' ? 4 : 0));
        assert_int_equal(event_named(host, "a")->data.kind, LOPE_VALUE_TOKEN);
        assert_says(event_named(host, "a")->message, cases[i][1]);
        lope_world_drop_read_events(host->world);
    }
    assert_true(run(host, "local t = {} for _ = 1, 31 do t = { t } end return t", npc, &result));
    assert_true(run(host, "assert(...)", result, NULL));
}

static void a_wrong_tree_from_the_host_is_refused(void **state) {
    Host *host = *state;
    lope_mover npc = start_echo(host);
    lope_pair ring[1], twins[30][2] = {0};
    ring[0] = (lope_pair){TEXT("next"), TABLE(ring)};
    for (size_t i = 0; i < 60; i++) {
        lope_table next = {i < 58 ? twins[i / 2 + 1] : NULL, i < 58 ? 2 : 0};
        twins[i / 2][i % 2] =
            (lope_pair){INTEGER((int64_t)(i % 2)), {LOPE_VALUE_TABLE, .table = next}};
    }
    const struct {
        lope_pair pair;
        const char *says;
    } cases[] = {
        {{TEXT("a"), TABLE(ring)}, "data.a.next.next is a table that holds itself"},
        {{TEXT("a"), TABLE(twins[0])}, "more than 65536 keys"},
        {{TEXT("a"), {LOPE_VALUE_TABLE, .table = {NULL, 1}}}, "data.a has NULL for its pairs"},
        {{INTEGER(2), TEXT(NULL)}, "data[2] has NULL for its text"},
        {{TEXT("a"), {LOPE_VALUE_TOKEN, .token = 1}}, "data.a is a token"},
        {{TEXT("a"), {LOPE_VALUE_VEC, .vec = {NAN, 0, 0}}}, "data.a is a vector that"},
        {{{LOPE_VALUE_NUMBER, .number = NAN}, INTEGER(1)}, "data has a key"},
        {{mover_value((lope_mover){0}), INTEGER(1)}, "data has a key"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lope_value data = {LOPE_VALUE_TABLE, .table = {&cases[i].pair, 1}};
        assert_failed(host, lope_mover_send(host->world, npc, "ping", &data, &host->error),
                      LOPE_ERROR_ARGUMENT, cases[i].says);
    }
}

static void a_waiting_table_is_in_the_worlds_snapshot_and_the_movers(void **state) {
    Host *host = *state;
    lope_mover npc = start_echo(host);
    static char whole[8192], one[8192];
    send_order(host, npc, npc);
    size_t whole_size = lope_world_save(host->world, whole, sizeof whole, NULL),
           one_size = lope_mover_save(host->world, npc, one, sizeof one, NULL);
    step(host, 2);
    assert_true(lope_world_restore(host->world, whole, whole_size, NULL));
    step(host, 1);
    assert_order(&event_named(host, "pong")->data, npc);
    step(host, 1);
    assert_true(lope_mover_restore(host->world, npc, one, one_size, NULL));
    step(host, 1);
    assert_order(&event_named(host, "pong")->data, npc);
}

static void handles_in_a_saved_table_follow_a_patch(void **state) {
    static const char scene[] = "world:add_mover { name = 'npc', tuning = 'npc.lua' }\n"
                                "world:add_mover { name = 'boss', position = { 5, 0, 0 } } end";
    Host *host = *state;
    static char saved[8192];
    size_t size = 0;
    lope_value npc, boss;
    start_echo(host);
    for (int patched = 0; patched < 2; patched++) {
        char text[300];
        (void)snprintf(text, sizeof text, "return function(world) %s %s",
                       patched ? "world:add_mover { name = 'new', position = { 9, 0, 0 } }" : "",
                       scene);
        quit(host);
        assert_true(start(host, NULL) && play(host, text));
        assert_true(run(host, "return world:find 'npc'", (lope_value){0}, &npc));
        assert_true(run(host, "return world:find 'boss'", (lope_value){0}, &boss));
        if (patched) break;
        send_order(host, npc.mover, boss.mover);
        assert_true(
            run(host, "(...):sequence { { emit = 'step', data = { who = ... } } }", boss, NULL));
        size = lope_world_save(host->world, saved, sizeof saved, NULL);
    }
    assert_true(lope_world_restore(host->world, saved, size, &host->error));
    assert_true(run(host, "return world:find 'boss'", (lope_value){0}, &boss));
    step(host, 1);
    assert_order(&event_named(host, "pong")->data, boss.mover);
    assert_int_equal(lope_value_get(&event_named(host, "step")->data, "who")->mover.id,
                     boss.mover.id);
}

static bool give_back(void *user, lope_call *call, lope_error *error) {
    (void)user, (void)error;
    call->results[0] = *lope_value_get(&call->arguments[0], "inner");
    call->results[1] = call->arguments[1];
    return true;
}

static void functions_params_and_state_take_tables(void **state) {
    Host *host = *state;
    lope_mover npc = start_echo(host);
    lope_function_def def = lope_function_defaults();
    def.name = "f", def.parameters = "options: table, more: any?", def.call = give_back;
    assert_true(lope_script_add_function(host->script, &def, NULL));
    lope_value value;
    assert_true(run(host, "local a, b = host.f({ inner = { 4 } }, { 5 }) return { a[1], b[1] }",
                    (lope_value){0}, &value));
    assert_true(lope_script_set_param(host->script, npc, "echo", "route", &value, &host->error));
    assert_true(lope_script_get_param(host->script, npc, "echo", "route", &value, NULL));
    assert_true(lope_script_set_state(host->script, npc, "echo", "kept", &value, NULL));
    assert_true(run(host, "local t = (...):state('echo').kept assert(t[1] == 4 and t[2] == 5)",
                    mover_value(npc), NULL));
    assert_failed(host, run(host, "host.f(1)", (lope_value){0}, NULL), LOPE_ERROR_SCRIPT,
                  "a table for 'options'");
}

static void a_copy_is_charged_to_the_budget(void **state) {
    Host *host = *state;
    assert_failed(host,
                  run(host,
                      "local t = {} for i = 1, 5e4 do t[i] = i end\n"
                      "for _ = 1, 1e4 do (...):emit('a', t) world:events() end",
                      mover_value(start_echo(host)), NULL),
                  LOPE_ERROR_SCRIPT, "instructions");
}

static void running_out_of_memory_at_any_point_leaks_nothing(void **state) {
    Host *host = *state;
    lope_mover npc = start_echo(host);
    static char saved[8192];
    send_order(host, npc, npc);
    size_t size = lope_world_save(host->world, saved, sizeof saved, NULL);
    for (long allowed = 0; host->allowed = allowed, true; allowed++) {
        if (lope_world_restore(host->world, saved, size, &host->error)) break;
        assert_int_equal(host->error.code, LOPE_ERROR_MEMORY);
    }
    host->allowed = -1;
    step(host, 1);
    assert_order(&event_named(host, "pong")->data, npc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_table_goes_to_a_behaviour_and_comes_back),
        TEST(keys_come_in_one_order_and_as_they_were_when_emitted),
        TEST(scripts_still_share_the_table_itself),
        TEST(the_host_is_told_why_a_table_cannot_be_copied),
        TEST(a_wrong_tree_from_the_host_is_refused),
        TEST(a_waiting_table_is_in_the_worlds_snapshot_and_the_movers),
        TEST(handles_in_a_saved_table_follow_a_patch),
        TEST(functions_params_and_state_take_tables),
        TEST(a_copy_is_charged_to_the_budget),
        TEST(running_out_of_memory_at_any_point_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
