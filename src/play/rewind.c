/* Going back in time: the world by its snapshots, and the game and the recording along with it. */
#include "game.h"

static const char subject[] = "the rewind";

void rewind_keep(Game *game) {
    history_keep(&game->history, game->stage.world,
                 (Moment){.bookmark = game->recorder.now,
                          .player = game->player,
                          .camera = game->camera,
                          .own_camera = game->own_camera,
                          .steered = game->steered,
                          .crouching = game->crouching,
                          .zoom = game->zoom,
                          .lag = game->lag,
                          .owed = game->owed,
                          .trail_marks = game->trail_marks});
}

/* The restore is not exact, since a file may have been reloaded after that moment. */
static void go_back_to(Game *game, const Moment *moment) {
    lope_world *world = game->stage.world;
    lope_error error;
    Differences differences = {0};
    if (!restore_world(world, moment->bytes, moment->size, &differences, &error)) {
        notices_add(&game->notices, NOTICE_NEWS, subject, "Cannot rewind: %s", error.message);
        return;
    }
    game_show_differences(game, &differences);
    recorder_rewind(&game->recorder, moment->bookmark);
    game->player.id = lope_world_restored_id(world, LOPE_OBJECT_MOVER, moment->player.id);
    game->camera.id = lope_world_restored_id(world, LOPE_OBJECT_CAMERA, moment->camera.id);
    game->own_camera = moment->own_camera;
    game->steered = moment->steered;
    game->crouching = moment->crouching;
    game->zoom = moment->zoom;
    game->lag = moment->lag;
    game->owed = moment->owed;
    for (; game->trail_marks > moment->trail_marks; game->trail_marks--)
        if (game->trail.count) game->trail.count--;
}

void rewind_by(Game *game, double seconds) {
    History *history = &game->history;
    double now = lope_world_time(game->stage.world);
    if (!history->rewinding) history->from = history->sought = now;
    history->rewinding = true;
    history->sought -= seconds;
    const Moment *moment = history_cut(history, history->sought);
    if (history->failure.message[0])
        notices_add(&game->notices, NOTICE_NEWS, subject, "Cannot rewind%s: %s",
                    moment ? " through every tick" : "", history->failure.message);
    if (moment && moment->time < now) go_back_to(game, moment);
}
