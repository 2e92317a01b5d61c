/* A window with an OpenGL 3.3 context. */
#ifndef LOPE_PLAY_WINDOW_H
#define LOPE_PLAY_WINDOW_H

#include <SDL.h>
#include <stdbool.h>

typedef struct Window {
    SDL_Window *handle;
    SDL_GLContext context;
} Window;

/* One that is not `watched` may do without a display. Complains if it fails. Close it either way.
 */
bool window_open(Window *window, bool watched);
void window_close(Window *window);

#endif
