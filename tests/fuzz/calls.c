/* Calls of the Lua API, in the sandbox. calls.lua turns the input into them. */
#include "fuzz.h"

#include <glob.h>
#include <stdio.h>

#define BUDGET 1000000 /* instructions; an input has 20 times as many */

/* All of lua/types/, as one text. */
static const char *types(void) {
    static char text[1 << 17];
    glob_t files = {0};
    if (text[0]) return text;
    PROMISE(glob(PROJECT "/lua/types/*.lua", 0, NULL, &files) == 0);
    for (size_t i = 0, used = 0; i < files.gl_pathc; i++) {
        Buffer file = read_file(files.gl_pathv[i]);
        PROMISE(file.at && used + file.size < sizeof text);
        memcpy(text + used, file.at, file.size);
        used += file.size;
        free(file.at);
    }
    globfree(&files);
    return text;
}

static bool give_setup(void *user, lope_call *call, lope_error *error) {
    (void)user, (void)error;
    call->results[0] = (lope_value){.kind = LOPE_VALUE_TEXT, .text = types()};
    call->results[1] = (lope_value){.kind = LOPE_VALUE_BOOLEAN, .boolean = is_verbose()};
    return true;
}

/* An error could be caught by the calls that are under way. */
static bool report(void *user, lope_call *call, lope_error *error) {
    (void)user, (void)error;
    broken("calls.lua", 0, call->arguments[0].text);
}

static void offer(const Game *game, const char *name, const char *parameters,
                  lope_function_fn *call) {
    lope_function_def def = lope_function_defaults();
    def.name = name;
    def.parameters = parameters;
    def.call = call;
    PROMISE(lope_script_add_function(game->script, &def, &fault));
}

static void begin(Game *game) {
    static const char mesh[] = "v 0 0 0\nv 4 1 0\nv 0 1 4\nf 1 2 3\n";
    open_script(game, BUDGET);
    game->file = (Input){(const unsigned char *)mesh, sizeof mesh - 1};
    offer(game, "setup", NULL, give_setup);
    offer(game, "broken", "promise: text", report);
    PROMISE(lope_script_run_scene(game->script, "calls.lua", &fault));
}

/* Text from a host cannot hold a zero, so the bytes go as escapes in a string. */
static char *call_to_play(Input input) {
    char *text = (char *)new_buffer(4 * input.size + 64).at, *end = text;
    end += sprintf(end, "world:find('player'):state('player').play '");
    for (size_t i = 0; i < input.size; i++) end += sprintf(end, "\\%03d", input.at[i]);
    memcpy(end, "'", 2);
    return text;
}

static void take(Input input) {
    static Game game;
    if (is_worn_out(&game)) begin(&game);
    char *text = call_to_play(input);
    bool ended = lope_script_run_text(game.script, "text", text, NULL, 0, NULL, &fault);
    free(text);
    if (ended) return;
    PROMISE(strstr(fault.message, "budget") || strstr(fault.message, "memory"));
    close_game(&game);
}

/* Any bytes are calls. */
static void sow(SeedFn *seed) {
    unsigned char bytes[200];
    uint64_t state = 1;
    for (int i = 0; i < 40; i++) {
        for (size_t at = 0; at < sizeof bytes; at++) bytes[at] = (unsigned char)roll(&state, 256);
        seed((Input){bytes, sizeof bytes});
    }
}

const Target calls_target = {"calls", take, sow, false};
