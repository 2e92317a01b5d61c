/* Triangles to draw, and the shapes that are made of them. Nothing here knows OpenGL. */
#ifndef LOPE_PLAY_MESH_H
#define LOPE_PLAY_MESH_H

#include "support/geometry.h"
#include "support/list.h"

#include <lope/lope.h>

typedef uint32_t Rgba; /* 0xRRGGBBAA */

/* A checker coordinate in the middle of a square. A surface held there shows no pattern. */
#define PLAIN_UVW 0.5

typedef struct Vertex {
    float position[3], normal[3];
    float uvw[3]; /* checker coordinates, in metres */
    uint8_t colour[4];
} Vertex;

/* Vertices are floats, so their positions are relative to an origin near the eye. */
typedef struct DrawMesh {
    lope_point origin;
    LIST(Vertex) vertices;
    bool uploaded; /* the GPU's copy is up to date */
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
    /* An optional hook that can change each triangle before it is added. */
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

/* The faces stay within about `tolerance` metres of the true surface. */
void mesh_limb(const Brush *brush, Limb limb, double tolerance);

/* For a limb as large as a planet: the faces are smallest nearest to the eye. */
void mesh_limb_near(const Brush *brush, Limb limb, lope_point eye);

/* frame_of gives the axes of a rotation; frame_round gives any frame with this up. */
lope_frame frame_of(lope_quat rotation);
lope_frame frame_round(lope_vec up);

/* The point of a circle round the frame's up, so many turns to the left of its forward. */
lope_point on_circle(lope_point center, const lope_frame *frame, double radius, double turns);

#endif
