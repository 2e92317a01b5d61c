/* OBJ files. One that is accepted is added to a world, and walked on. */
#include "fuzz.h"

#include <math.h>

enum { MOST_WALKED = 200 }; /* triangles; more would only be slower */

static void check_mesh(const lope_mesh_def *mesh) {
    PROMISE(mesh->triangle_count > 0);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        PROMISE(mesh->indices[i] < mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        PROMISE(isfinite(mesh->vertices[i].x + mesh->vertices[i].y + mesh->vertices[i].z));
}

static void walk_on(lope_world *world, const lope_mesh_def *mesh) {
    PROMISE(lope_world_add_mesh(world, mesh, &fault).id);
    lope_mover_def def = lope_mover_defaults();
    def.position = mesh->vertices[mesh->indices[0]];
    lope_mover mover = lope_world_add_mover(world, &def, &fault);
    PROMISE(lope_mover_go_to(world, mover, mesh->vertices[mesh->indices[1]], NULL, &fault));
    run_soundly(world, 3);
}

static void take(Input input) {
    Game game;
    open_world(&game);
    lope_obj *obj = lope_obj_read(input.at, input.size, "input.obj", &game.allocator, &fault);
    if (obj) {
        lope_mesh_def mesh = lope_mesh_defaults();
        lope_obj_fill(obj, &mesh);
        check_mesh(&mesh);
        if (mesh.triangle_count <= MOST_WALKED) walk_on(game.world, &mesh);
    } else {
        check_refusal();
    }
    lope_obj_destroy(obj);
    close_game(&game);
}

static void sow(SeedFn *seed) {
    static const char concave[] = "# a notch\no a\nv 0 0 0\nv 4 0 0 1\nv 4 0 4\nv 2 0 1e0\n"
                                  "v 0 .5 \\\n4\nvt 0 0\nvn 0 1 0\nf 1/1/1 2//1 3/1 -2 -1\r\n";
    unsigned char wide[2 * sizeof concave] = {0xff, 0xfe};
    for (size_t i = 1; i < sizeof concave; i++) wide[2 * i] = (unsigned char)concave[i - 1];
    seed((Input){(const unsigned char *)concave, sizeof concave - 1});
    seed((Input){wide, sizeof wide});
}

const Target obj_target = {"obj", take, sow, false};
