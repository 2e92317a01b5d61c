#include "play/mesh.h"

enum { RING_SIDES = 24 };

/* The faces round a quarter of a limb. */
enum { MOST_FACES = 20 };

/* Metres: about the size of the faces under the eye, times MOST_FACES, on a limb of any size. */
#define FINE_PATCH 6.0

void mesh_restart(DrawMesh *mesh, lope_point origin) {
    mesh->origin = origin;
    mesh->vertices.count = 0;
    mesh->uploaded = false;
}

static Vertex vertex_of(const MeshCorner *corner, lope_point origin) {
    lope_vec p = vec_sub(corner->position, origin), n = corner->normal, g = corner->uvw;
    Rgba c = corner->colour;
    return (Vertex){{(float)p.x, (float)p.y, (float)p.z},
                    {(float)n.x, (float)n.y, (float)n.z},
                    {(float)g.x, (float)g.y, (float)g.z},
                    {c >> 24, c >> 16 & 0xff, c >> 8 & 0xff, c & 0xff}};
}

static MeshCorner corner_at(const Brush *brush, lope_point position, lope_vec normal) {
    return (MeshCorner){position, normal, {PLAIN_UVW, PLAIN_UVW, PLAIN_UVW}, brush->colour};
}

static void add_corners(const Brush *brush, MeshCorner a, MeshCorner b, MeshCorner c) {
    MeshCorner corners[] = {a, b, c};
    DrawMesh *mesh = brush->mesh;
    if (brush->finish) brush->finish(brush->user, corners);
    for (size_t i = 0; i < 3; i++) LIST_ADD(mesh->vertices, vertex_of(&corners[i], mesh->origin));
}

void mesh_triangle(const Brush *brush, lope_point a, lope_point b, lope_point c) {
    lope_vec normal = vec_unit(vec_cross(vec_sub(b, a), vec_sub(c, a)));
    if (vec_length(normal) == 0) return;
    add_corners(brush, corner_at(brush, a, normal), corner_at(brush, b, normal),
                corner_at(brush, c, normal));
}

void mesh_quad(const Brush *brush, lope_point a, lope_point b, lope_point c, lope_point d) {
    mesh_triangle(brush, a, b, c);
    mesh_triangle(brush, a, c, d);
}

/* The rectangle's normal is u x v. */
static void rectangle(const Brush *brush, lope_point middle, lope_vec u, lope_vec v) {
    lope_point low = vec_sub(middle, v), high = vec_add(middle, v);
    mesh_quad(brush, vec_sub(low, u), vec_add(low, u), vec_add(high, u), vec_sub(high, u));
}

void mesh_box(const Brush *brush, lope_point center, lope_vec half_size, const lope_frame *frame) {
    const lope_vec axes[] = {vec_scale(frame->right, half_size.x),
                             vec_scale(frame->up, half_size.y),
                             vec_scale(frame->forward, -half_size.z)};
    for (size_t i = 0; i < 3; i++) {
        lope_vec u = axes[(i + 1) % 3], v = axes[(i + 2) % 3];
        rectangle(brush, vec_add(center, axes[i]), u, v);
        rectangle(brush, vec_sub(center, axes[i]), v, u);
    }
}

lope_point on_circle(lope_point center, const lope_frame *frame, double radius, double turns) {
    double angle = 2 * M_PI * turns;
    return vec_add_scaled(vec_add_scaled(center, frame->forward, radius * cos(angle)), frame->right,
                          -radius * sin(angle));
}

void mesh_ring(const Brush *brush, lope_point center, const lope_frame *frame, double inner,
               double outer) {
    for (int i = 0; i < RING_SIDES; i++) {
        double from = (double)i / RING_SIDES, to = (double)((i + 1) % RING_SIDES) / RING_SIDES;
        mesh_quad(brush, on_circle(center, frame, inner, from),
                  on_circle(center, frame, outer, from), on_circle(center, frame, outer, to),
                  on_circle(center, frame, inner, to));
    }
}

/* Remaps `share` within 0 to 1. A larger `crowding` packs more of the values near 0. */
static double crowded(double share, double crowding) {
    return crowding > 0 ? sinh(crowding * share) / sinh(crowding) : share;
}

/* A limb as rings round the frame's up, with `faces` to a quarter turn. With `crowding`, the faces
 * are smallest at the limb's waist and toward the frame's forward. */
typedef struct Lathe {
    Limb limb;
    lope_frame frame;
    int faces;
    double crowding;
    lope_vec spokes[4 * MOST_FACES + 1];
} Lathe;

/* Rings 0 to `faces` are the cap at `from`, and as many again are the cap at `to`. */
static void turn_ring(const Brush *brush, const Lathe *lathe, int ring, MeshCorner *corners) {
    bool first = ring <= lathe->faces;
    double share = (double)(ring - lathe->faces - !first) / lathe->faces;
    double angle = M_PI / 2 * crowded(share, lathe->crowding), out = cos(angle);
    lope_vec axial = vec_scale(lathe->frame.up, sin(angle));
    lope_point center = first ? lathe->limb.from : lathe->limb.to;
    double radius = first ? lathe->limb.from_radius : lathe->limb.to_radius;
    for (int i = 0; i <= 4 * lathe->faces; i++) {
        lope_vec normal = vec_add_scaled(axial, lathe->spokes[i], out);
        corners[i] = corner_at(brush, vec_add_scaled(center, normal, radius), normal);
    }
}

static void turn(const Brush *brush, Lathe *lathe) {
    int sides = 4 * lathe->faces;
    for (int i = 0; i < sides; i++) {
        double turns = crowded(2.0 * i / sides - 1, lathe->crowding) / 2;
        lathe->spokes[i] = on_circle((lope_point){0}, &lathe->frame, 1, turns);
    }
    lathe->spokes[sides] = lathe->spokes[0];
    MeshCorner rings[2][COUNT(lathe->spokes)];
    turn_ring(brush, lathe, 0, rings[0]);
    for (int ring = 1; ring <= 2 * lathe->faces + 1; ring++) {
        MeshCorner *low = rings[(ring - 1) % 2], *high = rings[ring % 2];
        turn_ring(brush, lathe, ring, high);
        for (int i = 0; i < sides; i++) {
            add_corners(brush, low[i], low[i + 1], high[i + 1]);
            add_corners(brush, low[i], high[i + 1], high[i]);
        }
    }
}

void mesh_limb(const Brush *brush, Limb limb, double tolerance) {
    /* A chord across the angle a falls short of its arc by r a^2 / 8. */
    double angle = sqrt(8 * tolerance / fmax(limb.from_radius, limb.to_radius));
    Lathe lathe = {limb, frame_round(vec_sub(limb.to, limb.from)),
                   .faces = (int)clamp(ceil(M_PI / 2 / angle), 1, MOST_FACES)};
    turn(brush, &lathe);
}

void mesh_limb_near(const Brush *brush, Limb limb, lope_point eye) {
    lope_vec to_eye = vec_sub(eye, limb.from), axis = vec_sub(limb.to, limb.from);
    if (vec_length(axis) == 0) axis = frame_round(to_eye).right;
    Lathe lathe = {limb, frame_round(axis), MOST_FACES,
                   .crowding = asinh(limb.from_radius / FINE_PATCH)};
    lope_frame_init(&lathe.frame, &axis, &to_eye, NULL);
    turn(brush, &lathe);
}

lope_frame frame_of(lope_quat rotation) {
    lope_frame own = lope_frame_identity();
    return (lope_frame){lp_quat_rotate(rotation, own.right), lp_quat_rotate(rotation, own.up),
                        lp_quat_rotate(rotation, own.forward)};
}

lope_frame frame_round(lope_vec up) {
    lope_frame frame = lope_frame_identity();
    lope_frame_init(&frame, &up, NULL, NULL);
    return frame;
}
