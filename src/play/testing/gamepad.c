/* For the tests alone: the linker puts this before SDL_PollEvent. While there is a file named
 * "pad", one of SDL's virtual gamepads is plugged in. The file holds its state, as in "leftx -32768
 * a 1". */
#include <SDL.h>
#include <stdio.h>

int __real_SDL_PollEvent(SDL_Event *event);
int __wrap_SDL_PollEvent(SDL_Event *event);

static void set_control(SDL_Joystick *pad, const char *name, long value) {
    SDL_GameControllerAxis axis = SDL_GameControllerGetAxisFromString(name);
    if (axis != SDL_CONTROLLER_AXIS_INVALID) {
        SDL_JoystickSetVirtualAxis(pad, axis, (Sint16)value);
    } else {
        SDL_JoystickSetVirtualButton(pad, SDL_GameControllerGetButtonFromString(name), value != 0);
    }
}

int __wrap_SDL_PollEvent(SDL_Event *event) {
    static SDL_Joystick *pad;
    static int index;
    FILE *file = fopen("pad", "r");
    if (file && !pad) {
        index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
        pad = SDL_JoystickOpen(index);
    } else if (pad && !file) {
        SDL_JoystickClose(pad);
        SDL_JoystickDetachVirtual(index);
        pad = NULL;
    }
    for (char name[32], value[32]; file && fscanf(file, "%31s %31s", name, value) == 2;)
        set_control(pad, name, SDL_strtol(value, NULL, 10));
    if (file) (void)fclose(file);
    return __real_SDL_PollEvent(event);
}
