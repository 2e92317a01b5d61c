/* Triangles to draw, and the shapes that are made of them. Nothing here knows OpenGL. */
#ifndef LOPE_PLAY_MESH_H
#define LOPE_PLAY_MESH_H

#include "support/geometry.h"
#include "support/list.h"

#include <lope/lope.h>

typedef uint32_t Rgba; /* 0xRRGGBBAA */

/* The middle of a square of the checker: a surface that stays there has no pattern. */
#define PLAIN_UVW 0.5

typedef struct Vertex {
    float position[3], normal[3];
    float uvw[3]; /* its place in the checker, in metres */
    uint8_t colour[4];
} Vertex;

/* Vertices are floats, so they count from an origin near the eye. */
typedef struct DrawMesh {
    lope_point origin;
    LIST(Vertex) vertices;
    bool uploaded; /* the renderer has these very vertices */
} DrawMesh;

void mesh_restart(DrawMesh *mesh, lope_point origin);

typedef struct MeshCorner {
    lope_point position;
    lope_vec normal, uvw;
    Rgba colour;
} MeshCorner;

typedef struct Brush {
    DrawMesh *mesh;
    Rgba colour;
    /* May be NULL. It may change each triangle on its way into the mesh. */
    void (*finish)(const void *user, MeshCorner corners[3]);
    const void *user;
} Brush;

void mesh_triangle(const Brush *brush, lope_point a, lope_point b, lope_point c);
void mesh_quad(const Brush *brush, lope_point a, lope_point b, lope_point c, lope_point d);
void mesh_box(const Brush *brush, lope_point center, lope_vec half_size, const lope_frame *frame);

/* A flat ring round the frame's up; a disc if `inner` is 0. */
void mesh_ring(const Brush *brush, lope_point center, const lope_frame *frame, double inner,
               double outer);

/* A capsule whose ends may differ in radius. */
typedef struct Limb {
    lope_point from, to;
    double from_radius, to_radius;
} Limb;

/* Its faces stay within about `tolerance` metres of the true surface. */
void mesh_limb(const Brush *brush, Limb limb, double tolerance);

/* For one as large as a planet: its faces are smallest where it is nearest to the eye. */
void mesh_limb_near(const Brush *brush, Limb limb, lope_point eye);

/* The axes of a rotation, and some axes round an up. */
lope_frame frame_of(lope_quat rotation);
lope_frame frame_round(lope_vec up);

/* The point of a circle round the frame's up, so many turns to the left of its forward. */
lope_point on_circle(lope_point center, const lope_frame *frame, double radius, double turns);

#endif
