/* The extension's entry point, and its classes. */
#include "hosts/godot/nodes/tuned.h"
#include "hosts/godot/skeleton/modifier.h"

static const GdClass *const classes[] = {&lg_world_class,      &lg_field_class,   &lg_volume_class,
                                         &lg_link_class,       &lg_mover_class,   &lg_camera_class,
                                         &lg_navigation_class, &lg_modifier_class};

static void initialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    GdMark mark = gd_mark();
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        lg_list_settings(&lg_mover_settings);
        lg_list_settings(&lg_camera_settings);
        for (size_t i = 0; i < COUNT_OF(classes); i++) gd_register(classes[i]);
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR && gd_in_editor()) {
        Var name = gd_name(lg_plugin_class.name);
        gd_register(&lg_plugin_class);
        gd.editor_add_plugin(gd_inside(&name));
        gd_load_help();
    }
    gd_release(mark);
}

static void deinitialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    GdMark mark = gd_mark();
    if (level == GDEXTENSION_INITIALIZATION_EDITOR && gd_in_editor()) {
        Var name = gd_name(lg_plugin_class.name);
        gd.editor_remove_plugin(gd_inside(&name));
        gd_unregister(&lg_plugin_class);
    } else if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        lg_forget_arrivals();
        for (size_t i = COUNT_OF(classes); i-- > 0;) gd_unregister(classes[i]);
        lg_free_settings(&lg_mover_settings);
        lg_free_settings(&lg_camera_settings);
        gd_unload();
    }
    gd_release(mark);
}

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED GDExtensionBool lope_godot_init(GDExtensionInterfaceGetProcAddress find,
                                         GDExtensionClassLibraryPtr library,
                                         GDExtensionInitialization *initialization);

GDExtensionBool lope_godot_init(GDExtensionInterfaceGetProcAddress find,
                                GDExtensionClassLibraryPtr library,
                                GDExtensionInitialization *initialization) {
    gd_load(find, library);
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialize, deinitialize};
    return true;
}
