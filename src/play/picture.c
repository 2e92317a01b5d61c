#include "picture.h"

#include <stdlib.h>

void picture_compose(Picture *picture, const Game *game, int width, int height) {
    picture->view = view_through(game->stage.world, game->camera, width, height);
    for (Layer layer = LAYER_SOLID; layer < LAYER_COUNT; layer++)
        mesh_restart(&picture->layers[layer], picture->view.eye);
    panels_clear(&picture->panels);
    picture->surface.shown = false;
    draw_level(picture, game);
    draw_bodies(picture, game);
    draw_overlays(picture, game);
    draw_captions(picture, game);
}

void picture_free(Picture *picture) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) free(picture->layers[layer].vertices.at);
    panels_clear(&picture->panels);
    free(picture->panels.at);
    free(picture->level.vast.at);
}
