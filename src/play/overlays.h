/* What is drawn over the level. To add one, add a row to `overlays`: its
 * key and its line of help follow from that. */
#ifndef LOPE_PLAY_OVERLAYS_H
#define LOPE_PLAY_OVERLAYS_H

#include "play/draw_list.h"

typedef struct Overlay {
    const char *name;
    void (*draw)(DrawList *draw_list, const Game *game);
} Overlay;

/* The first is on key 1, and in bit 0 of Game.hidden_overlays. */
extern const Overlay overlays[];
extern const size_t overlay_count;

#endif
