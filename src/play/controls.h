/* The keyboard, the mouse and a gamepad, turned into what the player wants. */
#ifndef PLAY_CONTROLS_H
#define PLAY_CONTROLS_H

#include "game.h"
#include "view.h"

#include <SDL.h>

typedef struct Controls {
    SDL_GameController *pad; /* the one that was plugged in last, or NULL */
    int dragged;             /* pixels since a mouse button went down */
    bool quit;
} Controls;

/* Takes the events that are waiting, and carries out the commands among them. `view` is what the
 * player was looking at. */
Intent controls_read(Controls *controls, Game *game, const View *view, double elapsed);

typedef struct Hint {
    char key[16];
    const char *meaning;
} Hint;

/* The help, in order. False past its end. */
bool controls_hint(size_t index, Hint *hint);

#endif
