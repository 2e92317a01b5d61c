#include "play/controls.h"

#include "play/overlays.h"

#define MOUSE_TURN 0.25  /* degrees a pixel */
#define STICK_TURN 140.0 /* degrees/s */
#define DEAD_ZONE 0.2    /* of a stick's travel */
#define ZOOM_STEP 1.15

enum { CLICK_SLACK = 4 /* pixels: a longer move is a drag */, SLOWER = 4, SLOWEST = 16 };

static const KeyHint hints[] = {
    {"WASD", "move"},         {"Space", "jump"}, {"C", "crouch"},
    {"Shift", "sprint"},      {"X", "back up"},  {"Click", "go there"},
    {"Drag, arrows", "look"}, {"Wheel", "zoom"}, {"Tab", "next mover"},
    {"P", "pause"},           {"N", "step"},     {"T", "slow motion"},
    {"Backspace", "rewind"},  {"R", "restart"},  {"H", "help"},
    {"Esc", "quit"},
};

bool controls_hint(size_t index, KeyHint *hint) {
    size_t overlay = index - COUNT(hints);
    if (index < COUNT(hints)) {
        *hint = hints[index];
    } else if (overlay < overlay_count) {
        *hint = (KeyHint){{(char)('1' + overlay)}, overlays[overlay].name};
    }
    return index < COUNT(hints) + overlay_count;
}

/* The input of one frame, while it is being read. */
typedef struct InputReader {
    InputDevices *controls;
    Game *game;
    const CameraView *view;
    PlayerInput input;
    int steps;
} InputReader;

/* Pauses at once, so that a later key in the same frame can unpause. */
static void ask_step(InputReader *reader) {
    reader->game->paused = true;
    reader->steps++;
}

/* Held keys are matched by scancode (their position), and commands by keycode (their letter). */
static void press_key(InputReader *reader, const SDL_KeyboardEvent *key) {
    Game *game = reader->game;
    if (key->keysym.sym == SDLK_n) ask_step(reader);
    if (key->repeat) return;
    size_t overlay = (size_t)key->keysym.scancode - SDL_SCANCODE_1;
    if (overlay < overlay_count) game->hidden_overlays ^= 1U << overlay;
    switch (key->keysym.sym) {
    case SDLK_SPACE: reader->input.jump = true; break;
    case SDLK_BACKSPACE: reader->input.rewind = true; break;
    case SDLK_TAB: player_pick_next(game, key->keysym.mod & KMOD_SHIFT); break;
    case SDLK_p: game->paused = !game->paused; break;
    case SDLK_t: game->slowness = game->slowness < SLOWEST ? game->slowness * SLOWER : 1; break;
    case SDLK_r: game_restart(game); break;
    case SDLK_h: game->help_hidden = !game->help_hidden; break;
    case SDLK_ESCAPE: reader->controls->quit = true; break;
    default: break;
    }
}

static void press_button(InputReader *reader, SDL_GameControllerButton button) {
    Game *game = reader->game;
    switch (button) {
    case SDL_CONTROLLER_BUTTON_A: reader->input.jump = true; break;
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER: player_pick_next(game, true); break;
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER: player_pick_next(game, false); break;
    case SDL_CONTROLLER_BUTTON_START: game->paused = !game->paused; break;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT: ask_step(reader); break;
    case SDL_CONTROLLER_BUTTON_BACK: game_restart(game); break;
    default: break;
    }
}

static void drag(InputReader *reader, const SDL_MouseMotionEvent *motion) {
    if (!motion->state) return;
    reader->controls->dragged += abs(motion->xrel) + abs(motion->yrel);
    if (reader->controls->dragged <= CLICK_SLACK) return;
    reader->input.yaw -= MOUSE_TURN * motion->xrel;
    reader->input.pitch -= MOUSE_TURN * motion->yrel;
}

static void click(InputReader *reader, const SDL_MouseButtonEvent *button) {
    const CameraView *view = reader->view;
    if (button->button != SDL_BUTTON_LEFT || reader->controls->dragged > CLICK_SLACK) return;
    int width = 0; /* on a dense screen the window has fewer points than pixels */
    SDL_GetWindowSize(SDL_GetWindowFromID(button->windowID), &width, NULL);
    if (width <= 0) return;
    double density = view->width / width;
    lope_vec ray = view_ray(view, (button->x + 0.5) * density, (button->y + 0.5) * density);
    player_send(reader->game, view->eye, vec_add_scaled(view->eye, ray, view->far));
}

static void find_pad(InputDevices *controls) {
    SDL_GameControllerClose(controls->pad);
    controls->pad = NULL;
    for (int i = SDL_NumJoysticks() - 1; i >= 0 && !controls->pad; i--)
        if (SDL_IsGameController(i)) controls->pad = SDL_GameControllerOpen(i);
}

static void take_event(InputReader *reader, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: reader->controls->quit = true; break;
    case SDL_KEYDOWN: press_key(reader, &event->key); break;
    case SDL_MOUSEBUTTONDOWN: reader->controls->dragged = 0; break;
    case SDL_MOUSEMOTION: drag(reader, &event->motion); break;
    case SDL_MOUSEBUTTONUP: click(reader, &event->button); break;
    case SDL_MOUSEWHEEL: player_zoom(reader->game, pow(ZOOM_STEP, -event->wheel.y)); break;
    case SDL_CONTROLLERBUTTONDOWN: press_button(reader, event->cbutton.button); break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED: find_pad(reader->controls); break;
    default: break;
    }
}

static void hold_keys(PlayerInput *input, double elapsed) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    input->right += held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A];
    input->forward += held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S];
    input->yaw += (held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT]) * STICK_TURN * elapsed;
    input->pitch += (held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN]) * STICK_TURN * elapsed / 2;
    input->rise = held[SDL_SCANCODE_SPACE];
    input->crouch = held[SDL_SCANCODE_C];
    input->back = held[SDL_SCANCODE_X];
    input->rewind |= held[SDL_SCANCODE_BACKSPACE];
    input->sprint = held[SDL_SCANCODE_LSHIFT] || held[SDL_SCANCODE_RSHIFT];
}

static double axis_of(SDL_GameController *pad, SDL_GameControllerAxis axis) {
    return (double)SDL_GameControllerGetAxis(pad, axis) / SDL_JOYSTICK_AXIS_MAX;
}

/* A radial dead zone, rescaled so that the output starts from 0 at its edge. */
static lope_vec past_dead_zone(double x, double y) {
    lope_vec stick = {x, y, 0};
    return vec_scale(vec_unit(stick),
                     clamp((vec_length(stick) - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1));
}

static void hold_pad(PlayerInput *input, SDL_GameController *pad, double elapsed) {
    lope_vec move = past_dead_zone(axis_of(pad, SDL_CONTROLLER_AXIS_LEFTX),
                                   axis_of(pad, SDL_CONTROLLER_AXIS_LEFTY));
    lope_vec look = past_dead_zone(axis_of(pad, SDL_CONTROLLER_AXIS_RIGHTX),
                                   axis_of(pad, SDL_CONTROLLER_AXIS_RIGHTY));
    lope_vec trigger = past_dead_zone(axis_of(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT), 0);
    input->right += move.x;
    input->forward -= move.y;
    input->yaw -= look.x * STICK_TURN * elapsed;
    input->pitch -= look.y * STICK_TURN * elapsed / 2;
    input->rise |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_A);
    input->crouch |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_B);
    input->back |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_X);
    input->rewind |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    input->sprint = fmax(input->sprint, trigger.x);
}

PlayerInput controls_read(InputDevices *controls, Game *game, const CameraView *view,
                          double elapsed) {
    InputReader reader = {.controls = controls, .game = game, .view = view};
    for (SDL_Event event; SDL_PollEvent(&event);) take_event(&reader, &event);
    hold_keys(&reader.input, elapsed);
    if (controls->pad) hold_pad(&reader.input, controls->pad, elapsed);
    while (reader.steps-- > 0) game_step(game, &reader.input);
    return reader.input;
}
