/* Lope's files, from Godot's file system: the project's folder, or an exported pack. */
#ifndef LOPE_GODOT_FILES_H
#define LOPE_GODOT_FILES_H

#include "hosts/godot/bridge/variant.h"

#include <lope/script.h>

/* A script that may name any file under res://. */
lope_script *lg_create_script(lope_world *core, bool watch, lope_error *error);

/* The path that a property or an argument names, also by uid://; NULL for "". */
const char *lg_file_path(Var text);

#endif
