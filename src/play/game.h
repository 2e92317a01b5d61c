/* The game: a scene, the mover that the player has picked, a camera and a clock. It knows no window
 * and draws nothing. */
#ifndef LOPE_PLAY_GAME_H
#define LOPE_PLAY_GAME_H

#include "play/footprints.h"
#include "play/history.h"
#include "play/notices.h"
#include "play/plot_history.h"
#include "stage/file_watch.h"
#include "stage/saved_game.h"
#include "stage/stage.h"
#include "support/system/process.h"

/* What the command line asks for. */
typedef struct Setup {
    const char *scene;
    SandboxOptions sandbox; /* its outputs are never NULL */
    SavedGame saved;        /* every restart begins from this */
    double hz;
    double seed;
    unsigned hidden_overlays; /* at first */
    bool no_text;
} Setup;

/* The way toward a goal that the player has no route to. */
typedef struct Refusal {
    lope_path *path; /* NULL for none */
    lope_mover mover;
    lope_point goal;
} Refusal;

/* The scene's inputs, and the window's own four. */
enum { MOST_NAMED = LOPE_MAX_INPUTS + 4 };

typedef struct NamedInput {
    char name[LOPE_MAX_BOUND_NAME + 1];
    double held;    /* from -1 to 1 */
    double pressed; /* 1 or -1 in the frame of a press, however short */
} NamedInput;

typedef struct Game {
    const Setup *setup;
    Stage stage;
    unsigned starts; /* how many stages there have been */

    FileWatch watch; /* of the scene's file */
    bool failed;     /* the last load failed, and the previous stage is still open */
    lope_error failure;
    double next_try; /* s */
    Notices notices;
    RestoreNotes differences; /* of the last restore */

    LIST(lope_mover) movers; /* all, oldest first */
    lope_mover player;       /* null while there are none */
    lope_camera camera;
    bool own_camera;            /* the scene has none */
    double zoom;                /* multiplies the camera's distance */
    bool steered, crouching;    /* by the player, in the last frame */
    double presses[MOST_NAMED]; /* that no tick has seen yet, in the order of PlayerInput.named */
    bool held_jump;             /* in the last frame */
    LIST(lope_point) trail;
    size_t trail_marks; /* ever added to it */
    Footprints footprints;
    Refusal refusal;
    PlotHistory plots;
    uint64_t lost_drawings;

    bool paused;
    int slowness;         /* real seconds to one of the world's */
    double unspent;       /* parts of a tick that have elapsed but are not yet advanced */
    unsigned accumulated; /* parts in the world's accumulator, short of a tick */
    double lag;           /* s by which movers are drawn before the last tick */

    Recorder recorder;
    RewindBuffer history;

    bool help_hidden, has_pad;
    unsigned hidden_overlays;
} Game;

/* The player's input in one frame. `right` and `forward` are relative to the camera. */
typedef struct PlayerInput {
    double right, forward;
    double yaw, pitch; /* degrees */
    bool rewind;
    NamedInput named[MOST_NAMED];
    size_t named_count;
} PlayerInput;

/* Runs the scene. Fails and complains only if no edit could mend the fault. Call game_close either
 * way. */
bool game_open(Game *game, const Setup *setup);
void game_close(Game *game);

/* Starts to play, and to record, the scene that has just run. `player` may be null. */
void game_begin(Game *game, lope_mover player);

/* Runs one frame of `elapsed` real seconds. */
void game_update(Game *game, const PlayerInput *input, double elapsed);

/* Runs one tick, paused or not. */
void game_step(Game *game, const PlayerInput *input);

/* If the scene fails, the game goes on as it was and shows the error. */
void game_restart(Game *game);

/* Every change to the world goes through this, so that a recording has them all. */
bool game_execute(Game *game, HostCommand command, lope_error *error);

/* Shows the notes of a restore, and takes ownership of the list. */
void game_show_differences(Game *game, const RestoreNotes *differences);

/* In rewind.c. Call rewind_keep after each tick, and rewind_by in each frame of a rewind. */
void rewind_keep(Game *game);
void rewind_by(Game *game, double seconds);

/* These are in player.c. */
void player_find(Game *game);
void player_pick(Game *game, lope_mover mover);
void player_pick_next(Game *game, bool backward);
void player_zoom(Game *game, double factor);
void player_press(Game *game, const PlayerInput *input); /* once in each frame */
void player_drive(Game *game, const PlayerInput *input);
void player_send(Game *game, lope_point from, lope_point toward);
void player_mark_trail(Game *game);

typedef struct DisplayName {
    char text[128];
} DisplayName;

DisplayName name_of(const Game *game, lope_mover mover);
double setting_of(const Game *game, lope_mover mover, const char *key);
double height_of(const Game *game, lope_mover mover); /* allows for a crouch */
uint32_t mask_of(const Game *game, lope_mover mover); /* its collides_with */
const lope_facts *facts_of(const Game *game, lope_mover mover);

#endif
