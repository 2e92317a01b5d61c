/* A game with its own controller and collision. Lope only steers its horse, in mode "external".
 *
 *   own_controller horse.lua       rides one lap, at once
 *   own_controller horse.lua 60    rides for 60 seconds of real time: save horse.lua meanwhile */
#include "convert.h"

#include <lope/lope.h>
#include <lope/script.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DT (1.0 / 60)
#define LONGEST_LAP 120.0 /* s */

/* On the ground: close to the right, past the tree, to the left, beyond the fence, and home. */
static const Vector goals[] = {
    {0, 200, 0}, {1500, 200, 150}, {1500, -1000, 150}, {1500, -2500, 150}, {0, 0, 0}};

enum { GOAL_COUNT = sizeof goals / sizeof *goals };

typedef struct Game {
    Character horse;
    lope_world *world; /* it has no solids */
    lope_script *script;
    lope_mover mover;
    size_t goals_done;
    lope_error error;
} Game;

static bool open_lope(Game *game) {
    lope_script_def def = lope_script_defaults();
    def.watch = true;
    game->world = lope_world_create(NULL, &game->error);
    game->script = game->world ? lope_script_create(game->world, &def, &game->error) : NULL;
    return game->script != NULL;
}

static bool add_horse(Game *game, const char *tuning) {
    lope_mover_def def = lope_mover_defaults();
    def.position = feet_to_lope(game->horse.center, game->horse.half_height);
    def.facing = direction_to_lope((Vector){1, 0, 0});
    game->mover = lope_script_add_mover(game->script, tuning, &def, &game->error);
    return game->mover.id != 0 &&
           lope_mover_set_mode(game->world, game->mover, "external", &game->error);
}

static bool give_order(Game *game) {
    if (lope_mover_order(game->world, game->mover)) return true;
    lope_point goal = vector_to_lope(goals[game->goals_done % GOAL_COUNT]);
    return lope_mover_go_to(game->world, game->mover, goal, NULL, &game->error);
}

/* Lope says how it would move, the engine moves it, and Lope is told what came of that. */
static bool move_horse(Game *game) {
    Character *horse = &game->horse;
    lope_frame frame = lope_mover_frame(game->world, game->mover);
    lope_vec wanted = lope_mover_wanted_velocity(game->world, game->mover);

    horse->rotation = quat_from_lope(lope_frame_quat(&frame));
    character_move(horse, vector_from_lope(wanted), DT);

    lope_point feet = feet_to_lope(horse->center, horse->half_height);
    lope_vec velocity = vector_to_lope(horse->velocity);
    return lope_mover_place(game->world, game->mover, feet, &velocity, &game->error);
}

static void print_event(const Game *game, const lope_event *event) {
    Vector at = game->horse.center;
    printf("%5.2f s  %5.0f %5.0f %4.0f cm  yaw %4.0f  %s", event->time, at.x, at.y, at.z,
           character_yaw(&game->horse), event->name);
    const char *detail = event->reason ? event->reason : event->message;
    if (detail) printf(": %s", detail);
    printf("\n");
    fflush(stdout);
}

static void take_events(Game *game) {
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(game->world, i)); i++) {
        if (event->kind == LOPE_EVENT_ARRIVE || event->kind == LOPE_EVENT_BLOCKED)
            game->goals_done++;
        print_event(game, event);
    }
}

static bool tick(Game *game) {
    if (!give_order(game) || !lope_world_step(game->world, DT, &game->error)) return false;
    take_events(game);
    return move_horse(game);
}

static bool ride_one_lap(Game *game) {
    while (game->goals_done < GOAL_COUNT && lope_world_time(game->world) < LONGEST_LAP) {
        if (!tick(game)) return false;
    }
    return true;
}

static bool ride_in_real_time(Game *game, double seconds) {
    while (lope_world_time(game->world) < seconds) {
        if (!tick(game)) return false;
        nanosleep(&(struct timespec){.tv_nsec = (long)(DT * 1e9)}, NULL);
    }
    return true;
}

int main(int argc, char **argv) {
    double seconds = argc == 3 ? strtod(argv[2], NULL) : 0;
    if (argc != 2 && !(seconds > 0)) {
        fprintf(stderr, "usage: own_controller TUNING [SECONDS]\n");
        return 2;
    }
    Game game = {.horse = {.center.z = 80, .rotation.w = 1, .radius = 40, .half_height = 80}};
    bool ok = open_lope(&game) && add_horse(&game, argv[1]) &&
              (seconds > 0 ? ride_in_real_time(&game, seconds) : ride_one_lap(&game));
    if (!ok) fprintf(stderr, "%s\n", game.error.message);
    lope_script_destroy(game.script);
    lope_world_destroy(game.world);
    return !ok;
}
