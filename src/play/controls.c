#include "controls.h"

#include "overlays.h"

#define MOUSE_TURN 0.25  /* degrees a pixel */
#define STICK_TURN 140.0 /* degrees/s */
#define DEAD_ZONE 0.2    /* of a stick's travel */
#define ZOOM_STEP 1.15

enum { CLICK_SLACK = 4 /* pixels: a longer move is a drag */, SLOWER = 4, SLOWEST = 16 };

static const Hint hints[] = {
    {"WASD", "move"},         {"Space", "jump"}, {"C", "crouch"},
    {"Shift", "sprint"},      {"X", "back up"},  {"Click", "go there"},
    {"Drag, arrows", "look"}, {"Wheel", "zoom"}, {"Tab", "next mover"},
    {"P", "pause"},           {"N", "step"},     {"T", "slow motion"},
    {"Backspace", "rewind"},  {"R", "restart"},  {"H", "help"},
    {"Esc", "quit"},
};

bool controls_hint(size_t index, Hint *hint) {
    size_t overlay = index - COUNT(hints);
    if (index < COUNT(hints)) {
        *hint = hints[index];
    } else if (overlay < overlay_count) {
        *hint = (Hint){{(char)('1' + overlay)}, overlays[overlay].name};
    }
    return index < COUNT(hints) + overlay_count;
}

/* One frame's reading. */
typedef struct Reading {
    Controls *controls;
    Game *game;
    const View *view;
    Intent intent;
    int steps;
} Reading;

/* It pauses at once, so that a later key in the same frame can undo that. */
static void ask_step(Reading *reading) {
    reading->game->paused = true;
    reading->steps++;
}

/* What is held goes by its place on the keyboard, and a command by its letter. */
static void press_key(Reading *reading, const SDL_KeyboardEvent *key) {
    Game *game = reading->game;
    if (key->keysym.sym == SDLK_n) ask_step(reading);
    if (key->repeat) return;
    size_t overlay = (size_t)key->keysym.scancode - SDL_SCANCODE_1;
    if (overlay < overlay_count) game->hidden_overlays ^= 1U << overlay;
    switch (key->keysym.sym) {
    case SDLK_SPACE: reading->intent.jump = true; break;
    case SDLK_BACKSPACE: reading->intent.rewind = true; break;
    case SDLK_TAB: player_pick_next(game, key->keysym.mod & KMOD_SHIFT); break;
    case SDLK_p: game->paused = !game->paused; break;
    case SDLK_t: game->slowness = game->slowness < SLOWEST ? game->slowness * SLOWER : 1; break;
    case SDLK_r: game_restart(game); break;
    case SDLK_h: game->help_hidden = !game->help_hidden; break;
    case SDLK_ESCAPE: reading->controls->quit = true; break;
    default: break;
    }
}

static void press_button(Reading *reading, SDL_GameControllerButton button) {
    Game *game = reading->game;
    switch (button) {
    case SDL_CONTROLLER_BUTTON_A: reading->intent.jump = true; break;
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER: player_pick_next(game, true); break;
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER: player_pick_next(game, false); break;
    case SDL_CONTROLLER_BUTTON_START: game->paused = !game->paused; break;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT: ask_step(reading); break;
    case SDL_CONTROLLER_BUTTON_BACK: game_restart(game); break;
    default: break;
    }
}

static void drag(Reading *reading, const SDL_MouseMotionEvent *motion) {
    if (!motion->state) return;
    reading->controls->dragged += abs(motion->xrel) + abs(motion->yrel);
    if (reading->controls->dragged <= CLICK_SLACK) return;
    reading->intent.yaw -= MOUSE_TURN * motion->xrel;
    reading->intent.pitch -= MOUSE_TURN * motion->yrel;
}

static void click(Reading *reading, const SDL_MouseButtonEvent *button) {
    const View *view = reading->view;
    if (button->button != SDL_BUTTON_LEFT || reading->controls->dragged > CLICK_SLACK) return;
    int width = 0; /* on a dense screen the window has fewer points than pixels */
    SDL_GetWindowSize(SDL_GetWindowFromID(button->windowID), &width, NULL);
    if (width <= 0) return;
    double density = view->width / width;
    lope_vec ray = view_ray(view, (button->x + 0.5) * density, (button->y + 0.5) * density);
    player_send(reading->game, view->eye, along(view->eye, ray, view->far));
}

static void find_pad(Controls *controls) {
    SDL_GameControllerClose(controls->pad);
    controls->pad = NULL;
    for (int i = SDL_NumJoysticks() - 1; i >= 0 && !controls->pad; i--)
        if (SDL_IsGameController(i)) controls->pad = SDL_GameControllerOpen(i);
}

static void take_event(Reading *reading, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: reading->controls->quit = true; break;
    case SDL_KEYDOWN: press_key(reading, &event->key); break;
    case SDL_MOUSEBUTTONDOWN: reading->controls->dragged = 0; break;
    case SDL_MOUSEMOTION: drag(reading, &event->motion); break;
    case SDL_MOUSEBUTTONUP: click(reading, &event->button); break;
    case SDL_MOUSEWHEEL: player_zoom(reading->game, pow(ZOOM_STEP, -event->wheel.y)); break;
    case SDL_CONTROLLERBUTTONDOWN: press_button(reading, event->cbutton.button); break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED: find_pad(reading->controls); break;
    default: break;
    }
}

static void hold_keys(Intent *intent, double elapsed) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    intent->right += held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A];
    intent->forward += held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S];
    intent->yaw += (held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT]) * STICK_TURN * elapsed;
    intent->pitch += (held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN]) * STICK_TURN * elapsed / 2;
    intent->rise = held[SDL_SCANCODE_SPACE];
    intent->crouch = held[SDL_SCANCODE_C];
    intent->back = held[SDL_SCANCODE_X];
    intent->rewind |= held[SDL_SCANCODE_BACKSPACE];
    intent->sprint = held[SDL_SCANCODE_LSHIFT] || held[SDL_SCANCODE_RSHIFT];
}

static double axis_of(SDL_GameController *pad, SDL_GameControllerAxis axis) {
    return (double)SDL_GameControllerGetAxis(pad, axis) / SDL_JOYSTICK_AXIS_MAX;
}

/* The dead zone is round, and the stick starts from nothing at its edge. */
static lope_vec past_dead_zone(double x, double y) {
    lope_vec stick = {x, y, 0};
    return times(unit(stick), clamp((length(stick) - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1));
}

static void hold_pad(Intent *intent, SDL_GameController *pad, double elapsed) {
    lope_vec move = past_dead_zone(axis_of(pad, SDL_CONTROLLER_AXIS_LEFTX),
                                   axis_of(pad, SDL_CONTROLLER_AXIS_LEFTY));
    lope_vec look = past_dead_zone(axis_of(pad, SDL_CONTROLLER_AXIS_RIGHTX),
                                   axis_of(pad, SDL_CONTROLLER_AXIS_RIGHTY));
    lope_vec trigger = past_dead_zone(axis_of(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT), 0);
    intent->right += move.x;
    intent->forward -= move.y;
    intent->yaw -= look.x * STICK_TURN * elapsed;
    intent->pitch -= look.y * STICK_TURN * elapsed / 2;
    intent->rise |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_A);
    intent->crouch |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_B);
    intent->back |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_X);
    intent->rewind |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    intent->sprint = fmax(intent->sprint, trigger.x);
}

Intent controls_read(Controls *controls, Game *game, const View *view, double elapsed) {
    Reading reading = {.controls = controls, .game = game, .view = view};
    for (SDL_Event event; SDL_PollEvent(&event);) take_event(&reading, &event);
    hold_keys(&reading.intent, elapsed);
    if (controls->pad) hold_pad(&reading.intent, controls->pad, elapsed);
    while (reading.steps-- > 0) game_step(game, &reading.intent);
    return reading.intent;
}
