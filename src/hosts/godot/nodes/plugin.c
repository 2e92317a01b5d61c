/* An editor plugin that needs no switching on. It only starts editor/plugin.gd. */
#include "hosts/godot/nodes/world.h"

static void notify(void *self, int what) {
    if (what != GD_READY) return;
    void *library;
    gd.get_library_path(gd.library, &library);
    Var path = gd_call(gd_singleton("ProjectSettings"), "localize_path",
                       gd_from(GD_TYPE(STRING), &library));
    gd.variant_get_ptr_destructor(GD_TYPE(STRING))(&library);
    Var folder = gd_call(gd_call(path, "get_base_dir"), "get_base_dir");
    Var script = gd_call(gd_singleton("ResourceLoader"), "load",
                         gd_call(folder, "path_join", gd_string("editor/plugin.gd")));
    if (!gd_is_nil(script)) gd_call(((GdObject *)self)->node, "add_child", gd_call(script, "new"));
}

const GdClass lg_plugin_class = {.name = "LopeEditorPlugin",
                                 .parent = "EditorPlugin",
                                 .size = sizeof(GdObject),
                                 .notify = notify};
