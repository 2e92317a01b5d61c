/* The keyboard, the mouse and a gamepad, turned into what the player wants. */
#ifndef LOPE_PLAY_CONTROLS_H
#define LOPE_PLAY_CONTROLS_H

#include "play/camera_view.h"
#include "play/game.h"

#include <SDL.h>

typedef struct InputDevices {
    SDL_GameController *pad; /* the one that was plugged in last, or NULL */
    int dragged;             /* pixels since a mouse button went down */
    bool quit;
} InputDevices;

/* Takes the events that are waiting, and carries out the commands among them. `view` is what the
 * player was looking at. */
PlayerInput controls_read(InputDevices *controls, Game *game, const CameraView *view,
                          double elapsed);

typedef struct KeyHint {
    char key[16];
    const char *meaning;
} KeyHint;

/* The help, in order. False past its end. */
bool controls_hint(size_t index, KeyHint *hint);

#endif
