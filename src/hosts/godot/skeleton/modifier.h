/* LopeSkeletonModifier. */
#ifndef LOPE_GODOT_MODIFIER_H
#define LOPE_GODOT_MODIFIER_H

#include "hosts/godot/bridge/classes.h"

extern const GdClass lg_modifier_class;

#endif
