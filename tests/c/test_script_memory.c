/* The allocator fails at each allocation in turn, through loading a scene and running it.
 *
 * The game is played once. At each allocation the process forks, and in the child that one fails.
 */
#define _XOPEN_SOURCE 700

#include "host.h"
#include "pack.h"

#include <limits.h>
#include <sys/wait.h>

/* Nearly all that is allocated before the scene is Lua's compiler at work on the runtime. */
enum { OPENING_STRIDE = 31 };

enum { WELL, WRONG_ERROR = 10, FAILURE_UNTOLD, NOT_WHOLE, LEAKED };

typedef struct Famine {
    Host host;
    Pack pack;
    long length;   /* refusals in a row. Lua tries twice before it gives up */
    long refusals; /* still to come */
    long count, stride, trials;
    bool is_child;
    long first_fault;
    int fault;
} Famine;

static void try_refusing(Famine *famine) {
    pid_t child = fork();
    if (child == 0) {
        famine->is_child = true;
        famine->refusals = famine->length;
        return;
    }
    int status = -1;
    famine->trials++;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0) return;
    famine->fault = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    famine->first_fault = famine->count;
}

static void *resize_in_famine(void *user, void *memory, size_t old_size, size_t new_size) {
    Famine *famine = user;
    bool grows = new_size > old_size;
    if (grows && !famine->is_child && !famine->fault && ++famine->count % famine->stride == 0)
        try_refusing(famine);
    if (grows && famine->refusals > 0) return famine->refusals--, NULL;
    return resize(&famine->host, memory, old_size, new_size);
}

static void fill(Pack *pack) {
    pack_text(
        pack, "ai.lua",
        "return { params = { gain = 1 }, modes = { climb = function(m) return m.frame.up end },\n"
        "on = { go = function(m, e) m:follow(e.data) return m.path end,\n"
        "enter = function(m) m:set_mode(host.echo 'climb') end } }");
    pack_text(pack, "horse.lua", "behaviours = { 'ai.lua' }");
    pack_text(pack, "camera.lua", "lag = 1");
    pack_text(pack, "floor.obj", "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n");
    pack_text(
        pack, "scene.lua",
        "return function(world) world:add_mesh { file = 'floor.obj' }\n"
        "world:add_height_field { heights = { { -1, -1 }, { -1, -1 } } }\n"
        "world:add_volume { size = { 4, 4, 4 }, name = 'ladder' }\n"
        "world:add_gravity { kind = 'sphere', center = { 0, -99, 0 } }\n"
        "world:add_camera { tuning = 'camera.lua' }:set { height = 1 }\n"
        "world:add_mover { tuning = 'horse.lua', name = 'horse' }:send('go', { { 1, 0, 1 } })\n"
        "world:add_mover { position = { 2, 0, -3 } }:go_to { -2, 0, -3 }\n"
        "world:build_navigation { range = 3 } end");
}

static bool echo(void *user, lope_call *call, lope_error *error) {
    (void)user, (void)error;
    call->results[0] = call->arguments[0];
    return true;
}

static bool open_game(Famine *famine) {
    Host *host = &famine->host;
    lope_world_def def = lope_world_defaults();
    def.allocator = &(lope_allocator){sizeof(lope_allocator), famine, resize_in_famine};
    def.log = take_log;
    def.log_user = host;
    host->def = lope_script_defaults();
    use_pack(&host->def, &famine->pack);
    host->world = lope_world_create(&def, &host->error);
    host->script = host->world ? lope_script_create(host->world, &host->def, &host->error) : NULL;
    return host->script != NULL;
}

static bool load_scene(Host *host) {
    lope_function_def function = lope_function_defaults();
    function.name = "echo", function.parameters = "word: text", function.call = echo;
    return lope_script_add_function(host->script, &function, &host->error) &&
           lope_script_run_scene(host->script, "scene.lua", &host->error);
}

static bool run_scene(Host *host, Pack *pack) {
    for (int i = 0; i < 3; i++) {
        if (!lope_world_step(host->world, TICK, &host->error)) return false;
    }
    pack_text(pack, "horse.lua", "behaviours = { 'ai.lua' } mass = 2");
    pack_text(pack, "camera.lua", "lag = 2");
    pack_text(pack, "floor.obj", "v -8 0 -8\nv 8 0 -8\nv 0 0 8\nf 1 2 3\n");
    return lope_script_set_param(host->script, lope_world_find(host->world, "horse"), "ai", "gain",
                                 &(lope_value){LOPE_VALUE_NUMBER, .number = 2}, &host->error) &&
           lope_script_reload(host->script, NULL, &host->error);
}

/* A behaviour's failure is no failure of the step, and a file's is none of the reload. */
static bool went_as_meant(const Host *host) {
    lope_mover horse = lope_world_find(host->world, "horse");
    double mass = 0;
    lope_tuning_get(lope_mover_tuning(host->world, horse), "mass", &mass, NULL);
    return strstr(host->log, "memory") ||
           (mass == 2 && strcmp(lope_mover_mode(host->world, horse), "climb") == 0);
}

static int play_through(Famine *famine) {
    Host *host = &famine->host;
    fill(&famine->pack);
    famine->stride = OPENING_STRIDE;
    bool opened = open_game(famine);
    famine->stride = 1;
    bool loaded = opened && load_scene(host), ok = loaded && run_scene(host, &famine->pack);
    famine->refusals = 0, famine->stride = LONG_MAX;
    if (!ok && host->error.code != LOPE_ERROR_MEMORY) {
        (void)fprintf(stderr, "%s\n", host->error.message);
        return WRONG_ERROR;
    }
    if (ok && !went_as_meant(host)) return FAILURE_UNTOLD;
    if (opened && !lope_world_step(host->world, TICK, NULL)) return NOT_WHOLE;
    quit(host);
    return host->bytes == 0 ? WELL : LEAKED;
}

static void starve(long length) {
    static Famine famine;
    famine = (Famine){.host.allowed = -1, .length = length};
    int outcome = play_through(&famine);
    if (famine.is_child) _exit(outcome);
    assert_int_equal(outcome, WELL);
    assert_string_equal(famine.host.log, "");
    if (famine.fault) fail_msg("allocation %ld: fault %d", famine.first_fault, famine.fault);
    assert_true(famine.trials > 1000);
}

static void memory_may_run_out_for_good(void **state) {
    (void)state;
    starve(LONG_MAX);
}

static void memory_may_run_out_and_come_back(void **state) {
    (void)state;
    starve(2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_may_run_out_for_good),
        cmocka_unit_test(memory_may_run_out_and_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
