/* loader FIRST local|global PLUGIN WORD... loads a library and then a plug-in, as an engine would,
 * and calls the plug-in's game_main with the words. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    int scope = strcmp(argv[2], "global") == 0 ? RTLD_GLOBAL : RTLD_LOCAL;
    void *plugin = dlopen(argv[1], RTLD_NOW) ? dlopen(argv[3], RTLD_NOW | scope) : NULL;
    int (*game_main)(int, char **) = NULL;
    if (plugin) *(void **)&game_main = dlsym(plugin, "game_main");
    if (game_main) return game_main(argc - 3, argv + 3);
    (void)fprintf(stderr, "%s\n", dlerror());
    return 2;
}
