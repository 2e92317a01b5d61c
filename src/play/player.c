/* The picked mover, its input and its camera. A call on a null or stale handle only fails, so a
 * scene with no movers needs no case of its own. */
#include "play/game.h"
#include "support/geometry.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define ARM 3.5 /* sizes of the body, for a camera of our own */
#define PITCH (-20.0)
#define MOST_ZOOM 50.0
#define TRAIL_STEP 0.1 /* heights of the body */
#define TRAIL_GAP 1.0  /* s at its speed: a longer move was a teleport */

enum { MOST_TRAIL = 400 };

double setting_of(const Game *game, lope_mover mover, const char *key) {
    double value = 0;
    lope_tuning_get(lope_mover_tuning(game->stage.world, mover), key, &value, NULL);
    return value;
}

uint32_t mask_of(const Game *game, lope_mover mover) {
    return (uint32_t)setting_of(game, mover, "collides_with");
}

double height_of(const Game *game, lope_mover mover) {
    double height = setting_of(game, mover, "height");
    if (!lope_mover_crouched(game->stage.world, mover)) return height;
    return fmin(height, setting_of(game, mover, "crouch_height"));
}

const lope_facts *facts_of(const Game *game, lope_mover mover) {
    return lope_steering_facts(lope_mover_steering(game->stage.world, mover));
}

static size_t index_of(const Game *game, lope_mover mover) {
    size_t index = 0;
    while (index < game->movers.count && game->movers.at[index].id != mover.id) index++;
    return index;
}

DisplayName name_of(const Game *game, lope_mover mover) {
    DisplayName name;
    const char *own = lope_mover_name(game->stage.world, mover);
    if (own) {
        char *clean = text_clean(own);
        int size = (int)text_prefix(clean, (sizeof name.text - 1) / 4);
        (void)snprintf(name.text, sizeof name.text, "%.*s", size, clean);
        free(clean);
    } else {
        (void)snprintf(name.text, sizeof name.text, "mover %zu", index_of(game, mover) + 1);
    }
    return name;
}

/* Sends a command to the picked mover or the camera. */
static void send_with(Game *game, CommandKind kind, const char *name, lope_vec numbers) {
    game_execute(game, (HostCommand){kind, 0, game->player, game->camera, name, numbers}, NULL);
}

static void send_command(Game *game, CommandKind kind) {
    send_with(game, kind, NULL, (lope_vec){0});
}

static void set_camera(Game *game, const char *key, double value) {
    const lope_setting *range = lope_camera_setting_find(key, NULL);
    value = clamp(value, range->min, range->max);
    send_with(game, COMMAND_SET_CAMERA, key, (lope_vec){.x = value});
}

static void fit_camera(Game *game) {
    double height = setting_of(game, game->player, "height");
    double size = fmax(height, setting_of(game, game->player, "length"));
    set_camera(game, "distance", ARM * size * game->zoom);
    set_camera(game, "height", 0.8 * height);
    set_camera(game, "radius", 0.12 * height);
    set_camera(game, "pitch", PITCH);
}

void player_zoom(Game *game, double factor) {
    double zoom = clamp(game->zoom * factor, 1 / MOST_ZOOM, MOST_ZOOM), arm = 0;
    lope_camera_get(game->stage.world, game->camera, "distance", &arm, NULL);
    set_camera(game, "distance", arm * zoom / game->zoom);
    game->zoom = zoom;
}

void player_pick(Game *game, lope_mover mover) {
    if (game->crouching) send_command(game, COMMAND_STAND);
    game->player = mover;
    game->steered = game->crouching = false;
    game->trail.count = 0;
    send_command(game, COMMAND_SET_TARGET);
    if (game->own_camera) fit_camera(game);
    /* The camera swings over only as the world ticks, so cut while paused. */
    if (game->paused) send_command(game, COMMAND_CUT);
}

void player_pick_next(Game *game, bool backward) {
    size_t count = game->movers.count, step = backward ? count - 1 : 1;
    if (count) player_pick(game, game->movers.at[(index_of(game, game->player) + step) % count]);
}

static void find_camera(Game *game) {
    lope_world *world = game->stage.world;
    game->own_camera = lope_world_cameras(world, &game->camera, 1) == 0;
    if (game->own_camera) {
        if (!lope_mover_valid(world, game->player))
            game->player = game->movers.count ? game->movers.at[0] : (lope_mover){0};
        send_command(game, COMMAND_ADD_CAMERA);
        lope_world_cameras(world, &game->camera, 1);
    } else {
        double zoom = game->zoom;
        game->zoom = 1;
        if (zoom != 1) player_zoom(game, zoom);
    }
    game->player = (lope_mover){0};
}

/* Scripts add and remove movers and cameras, and may turn the camera to another mover. */
void player_find(Game *game) {
    lope_world *world = game->stage.world;
    LIST_RESERVE(game->movers, lope_world_movers(world, NULL, 0));
    game->movers.count = lope_world_movers(world, game->movers.at, game->movers.capacity);
    if (!lope_camera_valid(world, game->camera)) find_camera(game);
    lope_mover target = lope_camera_target(world, game->camera);
    if (target.id) {
        if (target.id != game->player.id) player_pick(game, target);
    } else if (game->movers.count == 0) {
        game->player = (lope_mover){0};
    } else if (!lope_mover_valid(world, game->player)) {
        player_pick(game, game->movers.at[0]);
    }
}

static bool is_afloat(const Game *game) {
    const char *mode = lope_mover_mode(game->stage.world, game->player);
    return mode && (strcmp(mode, "fly") == 0 || strcmp(mode, "swim") == 0);
}

static NamedInput named(const PlayerInput *input, const char *name) {
    for (size_t i = 0; i < input->named_count; i++)
        if (strcmp(input->named[i].name, name) == 0) return input->named[i];
    return (NamedInput){0};
}

static bool holds(const PlayerInput *input, const char *name) {
    return named(input, name).held > 0;
}

/* A press waits for the next tick, since it may be over by then. A trigger has no press. */
void player_press(Game *game, const PlayerInput *input) {
    NamedInput jump = named(input, "jump");
    bool jumps = jump.pressed > 0 || (jump.held > 0 && !game->held_jump);
    game->held_jump = jump.held > 0;
    if (input->rewind) return;
    if (jumps) send_command(game, COMMAND_JUMP);
    for (size_t i = 0; i < input->named_count; i++)
        if (input->named[i].pressed != 0) game->presses[i] = input->named[i].pressed;
}

static void give_named(Game *game, const PlayerInput *input) {
    for (size_t i = 0; i < input->named_count; i++) {
        const NamedInput *named = &input->named[i];
        HostCommand command = {COMMAND_SET_INPUT, .mover = game->player, .name = named->name,
                               .numbers.x = named->held != 0 ? named->held : game->presses[i]};
        lope_error error;
        game->presses[i] = 0;
        if (command.numbers.x != 0 && game->player.id && !game_execute(game, command, &error))
            notices_add(&game->notices, NOTICE_NEWS, "the input", "%s", error.message);
    }
}

/* Even a zero move overrides an order, so none is given while the stick rests. */
static void steer(Game *game, const PlayerInput *input) {
    lope_world *world = game->stage.world;
    lope_frame frame = lope_mover_frame(world, game->player);
    lope_vec way = lope_camera_input(world, game->camera, input->right, input->forward);
    bool back = holds(input, "back");
    if (back && vec_length(way) == 0) way = vec_scale(frame.forward, -1);
    if (is_afloat(game))
        way = vec_add_scaled(way, frame.up, holds(input, "jump") - holds(input, "crouch"));
    bool steered = vec_length(way) > 0;
    if (steered && !game->steered) send_command(game, COMMAND_STOP);
    if (steered) send_with(game, back ? COMMAND_BACK : COMMAND_MOVE, NULL, way);
    game->steered = steered;
}

void player_drive(Game *game, const PlayerInput *input) {
    steer(game, input);
    give_named(game, input);
    /* Only a change is passed on, so that a behaviour may crouch too. */
    bool crouching = holds(input, "crouch") && !is_afloat(game);
    if (crouching != game->crouching)
        send_command(game, crouching ? COMMAND_CROUCH : COMMAND_STAND);
    game->crouching = crouching;
}

void player_send(Game *game, lope_point from, lope_point toward) {
    lope_world *world = game->stage.world;
    lope_hit hit;
    lope_error error;
    if (!game->player.id ||
        !lope_world_raycast_layers(world, from, toward, mask_of(game, game->player), &hit, NULL) ||
        !hit.solid.id)
        return;
    notices_drop(&game->notices, "the order");
    if (!game_execute(game,
                      (HostCommand){COMMAND_GO_TO, .mover = game->player, .numbers = hit.position},
                      &error))
        notices_add(&game->notices, NOTICE_NEWS, "the order", "%s", error.message);
}

void player_mark_trail(Game *game) {
    if (!game->player.id) return;
    lope_point feet = lope_mover_drawn(game->stage.world, game->player).position;
    double height = setting_of(game, game->player, "height");
    double way = game->trail.count ? vec_distance(feet, LIST_LAST(game->trail)) : INFINITY;
    if (way < TRAIL_STEP * height) return;
    double speed = vec_length(lope_mover_velocity(game->stage.world, game->player));
    if (way > height + TRAIL_GAP * speed) game->trail.count = 0;
    if (game->trail.count == MOST_TRAIL)
        memmove(game->trail.at, game->trail.at + 1, --game->trail.count * sizeof feet);
    LIST_ADD(game->trail, feet);
    game->trail_marks++;
}
