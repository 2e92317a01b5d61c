#include "fuzz.h"

#include <stdio.h>

enum { USES = 250, STAGED_TICKS = 24 };

static void *resize(void *user, void *memory, size_t old_size, size_t new_size) {
    Game *game = user;
    game->bytes += new_size - old_size;
    if (game->bytes > game->peak) game->peak = game->bytes;
    if (new_size > 0) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

static void take_log(void *user, lope_log_level level, const char *message) {
    (void)user, (void)level;
    note_message(message);
    if (is_verbose()) (void)fprintf(stderr, "%s\n", message);
}

/* An input can name any file, so only the project's own Lua is given out. */
static Buffer read_script(const char *name) {
    char path[1024];
    size_t plain = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
    if (plain > 64 || strcmp(name + plain, ".lua") != 0) return (Buffer){0};
    (void)snprintf(path, sizeof path, "%s/tests/fuzz/%s", PROJECT, name);
    return read_file(path);
}

static bool give_file(void *user, lope_file_request *request, lope_error *error) {
    const Game *game = user;
    (void)error;
    if (strncmp(request->path, "input", 5) == 0)
        return request->add(request, game->file.at, game->file.size), true;
    Buffer text = read_script(request->path);
    if (!text.at) return false;
    request->add(request, text.at, text.size);
    free(text.at);
    return true;
}

void open_world(Game *game) {
    *game = (Game){.allocator = {sizeof game->allocator, game, resize}};
    lope_world_def def = lope_world_defaults();
    def.allocator = &game->allocator;
    def.log = take_log;
    game->world = lope_world_create(&def, &fault);
    PROMISE(game->world);
}

void open_script(Game *game, uint64_t budget) {
    lope_script_def def = lope_script_defaults();
    def.read = give_file;
    def.files_user = game;
    def.budget = budget;
    def.memory_limit = 8 << 20;
    open_world(game);
    game->script = lope_script_create(game->world, &def, &fault);
    PROMISE(game->script);
}

void close_game(Game *game) {
    lope_script_destroy(game->script);
    lope_world_destroy(game->world);
    PROMISE(game->bytes == 0);
    *game = (Game){0};
}

bool is_worn_out(Game *game) {
    if (game->world && ++game->uses < USES) return false;
    close_game(game);
    return true;
}

Game *staged_game(Input *saved) {
    static Game game;
    static Buffer snapshot;
    if (is_worn_out(&game)) {
        open_script(&game, 1000000);
        PROMISE(lope_script_run_scene(game.script, "scene.lua", &fault));
        run_soundly(game.world, STAGED_TICKS);
        free(snapshot.at);
        snapshot = save_world(game.world);
    }
    *saved = input_of(snapshot);
    return &game;
}
