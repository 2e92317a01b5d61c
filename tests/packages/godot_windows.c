/* Loads the add-on's DLL and calls its entry point, as Godot does first. */
#include <gdextension_interface.h>
#include <stdio.h>
#include <windows.h>

/* Stands for each of Godot's functions. The entry point only looks them up, and their converters.
 */
static void *nothing(void) {
    return NULL;
}

static GDExtensionInterfaceFunctionPtr find(const char *name) {
    (void)name;
    return (GDExtensionInterfaceFunctionPtr)nothing;
}

int main(int count, char **arguments) {
    HMODULE library = count == 2 ? LoadLibraryA(arguments[1]) : NULL;
    FARPROC entry = library ? GetProcAddress(library, "lope_godot_init") : NULL;
    GDExtensionInitialization start = {0};
    if (!entry || !((GDExtensionInitializationFunction)(void (*)(void))entry)(find, NULL, &start))
        return 1;
    if (start.initialize && start.minimum_initialization_level == GDEXTENSION_INITIALIZATION_SCENE)
        puts("it starts with the scene");
    return !FreeLibrary(library);
}
