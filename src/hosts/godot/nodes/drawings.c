/* What behaviours draw, as a mesh of lines and labels in a hidden child of the world's node. */
#include "hosts/godot/nodes/world.h"

#include <lope/draw.h>

#include <math.h>

/* The children of that node. The rest are a Label3D for each text. */
enum { LINES, SCREEN, FIRST_LABEL };

enum { CIRCLE_SIDES = 32, SCREEN_MARGIN = 8 };

#define MARK_SIZE 0.15 /* m: half of a point's cross, and the head of an arrow */

typedef struct Sketch {
    lope_world *core;
    Var node, points, colours, screen;
    int64_t labels; /* that are in use */
} Sketch;

/* ---- The nodes ---- */

static Var child_at(Var node, int64_t index) {
    return gd_call(node, "get_child", gd_int(index));
}

static Var new_lines(void) {
    Var lines = gd_new("MeshInstance3D"), material = gd_new("StandardMaterial3D");
    gd_set(material, "shading_mode", gd_int(0));
    gd_set(material, "transparency", gd_int(1)); /* so that it is drawn after what is solid */
    gd_set(material, "no_depth_test", gd_bool(true));
    gd_set(material, "vertex_color_use_as_albedo", gd_bool(true));
    gd_set(material, "vertex_color_is_srgb", gd_bool(true));
    gd_set(lines, "material_override", material);
    gd_set(lines, "cast_shadow", gd_int(0));
    gd_set(lines, "mesh", gd_new("ArrayMesh"));
    return lines;
}

static Var new_screen(void) {
    enum { FULL_RECT = 15, MINIMUM_SIZE = 0, RIGHT = 2, IGNORE_MOUSE = 2 };
    Var screen = gd_new("RichTextLabel");
    gd_set(screen, "horizontal_alignment", gd_int(RIGHT));
    gd_set(screen, "mouse_filter", gd_int(IGNORE_MOUSE));
    gd_set(screen, "scroll_active", gd_bool(false));
    gd_call(screen, "set_anchors_and_offsets_preset", gd_int(FULL_RECT), gd_int(MINIMUM_SIZE),
            gd_int(SCREEN_MARGIN));
    return screen;
}

static Var new_label(void) {
    Var label = gd_new("Label3D");
    gd_set(label, "billboard", gd_int(1));
    gd_set(label, "no_depth_test", gd_bool(true));
    gd_set(label, "fixed_size", gd_bool(true));
    gd_set(label, "pixel_size", gd_float(0.0015));
    return label;
}

static Var new_node(Var parent) {
    enum { INTERPOLATION_OFF = 2, INTERNAL = 2 };
    Var node = gd_new("Node3D");
    gd_set(node, "top_level", gd_bool(true));
    gd_set(node, "physics_interpolation_mode", gd_int(INTERPOLATION_OFF));
    gd_call(node, "add_child", new_lines());
    gd_call(node, "add_child", new_screen());
    gd_call(parent, "add_child", node, gd_bool(false), gd_int(INTERNAL));
    return node;
}

/* ---- The drawings ---- */

static Var colour_of(const lope_drawing *drawing) {
    uint32_t rgba = drawing->colour ? drawing->colour : UINT32_MAX;
    float parts[4];
    for (int i = 0; i < 4; i++) parts[i] = (float)(rgba >> (24 - 8 * i) & 255) / 255;
    return gd_from(GD_TYPE(COLOR), parts);
}

static void add_line(const Sketch *sketch, lope_point from, lope_point to, Var colour) {
    gd_append(sketch->points, gd_vector(from));
    gd_append(sketch->points, gd_vector(to));
    gd_append(sketch->colours, colour);
    gd_append(sketch->colours, colour);
}

/* Lines from a point to each corner of a ring, or with no `apex` the ring's sides. */
static void add_ring(const Sketch *sketch, lope_point centre, lope_vec axis, double radius,
                     const lope_point *apex, Var colour) {
    int corners = apex ? 4 : CIRCLE_SIDES;
    lope_vec aside = fabs(axis.x) < 0.5 ? (lope_vec){1, 0, 0} : (lope_vec){0, 1, 0};
    lope_vec arm = lope_vec_scale(lope_vec_unit(lope_vec_cross(axis, aside)), radius);
    for (int i = 0; i < corners; i++) {
        lope_vec next = lope_vec_rotate(arm, axis, 360.0 / corners);
        add_line(sketch, apex ? *apex : lope_vec_add(centre, arm), lope_vec_add(centre, next),
                 colour);
        arm = next;
    }
}

static void add_arrow_head(const Sketch *sketch, const lope_drawing *arrow, Var colour) {
    double size = fmin(MARK_SIZE, lope_vec_distance(arrow->position, arrow->to) / 2);
    if (size == 0) return;
    lope_vec back = lope_vec_unit(lope_vec_sub(arrow->position, arrow->to));
    add_ring(sketch, lope_vec_add(arrow->to, lope_vec_scale(back, size)), back, size / 2,
             &arrow->to, colour);
}

static void add_cross(const Sketch *sketch, lope_point at, Var colour) {
    static const lope_vec arms[] = {{MARK_SIZE, 0, 0}, {0, MARK_SIZE, 0}, {0, 0, MARK_SIZE}};
    for (size_t i = 0; i < COUNT_OF(arms); i++)
        add_line(sketch, lope_vec_sub(at, arms[i]), lope_vec_add(at, arms[i]), colour);
}

static void add_circle(const Sketch *sketch, const lope_drawing *circle, Var colour) {
    lope_vec gravity = lope_world_gravity_at(sketch->core, circle->position);
    lope_vec axis = lope_vec_length(gravity) > 0 ? lope_vec_unit(gravity) : (lope_vec){0, 1, 0};
    add_ring(sketch, circle->position, axis, circle->radius, NULL, colour);
}

static void add_label(Sketch *sketch, const lope_drawing *text, Var colour) {
    int64_t index = FIRST_LABEL + sketch->labels++;
    if (index == gd_to_int(gd_call(sketch->node, "get_child_count")))
        gd_call(sketch->node, "add_child", new_label());
    Var label = child_at(sketch->node, index);
    gd_set(label, "text", gd_string(text->text));
    gd_set(label, "modulate", colour);
    gd_set(label, "position", gd_vector(text->position));
}

static void add_screen_text(const Sketch *sketch, const lope_drawing *text, Var colour) {
    gd_call(sketch->screen, "push_color", colour);
    gd_call(sketch->screen, "add_text", gd_string(gd_format("%s\n", text->text)));
    gd_call(sketch->screen, "pop");
}

static void add_drawing(Sketch *sketch, const lope_drawing *drawing) {
    GdMark mark = gd_mark();
    Var colour = colour_of(drawing);
    switch (drawing->kind) {
    case LOPE_DRAW_ARROW: add_arrow_head(sketch, drawing, colour); /* fall through */
    case LOPE_DRAW_LINE: add_line(sketch, drawing->position, drawing->to, colour); break;
    case LOPE_DRAW_POINT: add_cross(sketch, drawing->position, colour); break;
    case LOPE_DRAW_CIRCLE: add_circle(sketch, drawing, colour); break;
    case LOPE_DRAW_TEXT: add_label(sketch, drawing, colour); break;
    case LOPE_DRAW_SCREEN_TEXT: add_screen_text(sketch, drawing, colour); break;
    }
    gd_release(mark);
}

static void show_lines(const Sketch *sketch) {
    enum { VERTICES = 0, COLOURS = 3, ARRAYS = 13, PRIMITIVE_LINES = 1 };
    Var mesh = gd_get(child_at(sketch->node, LINES), "mesh"), arrays = gd_empty(GD_TYPE(ARRAY));
    gd_call(mesh, "clear_surfaces");
    if (gd_size(sketch->points) == 0) return;
    gd_call(arrays, "resize", gd_int(ARRAYS));
    gd_store(arrays, gd_int(VERTICES), sketch->points);
    gd_store(arrays, gd_int(COLOURS), sketch->colours);
    gd_call(mesh, "add_surface_from_arrays", gd_int(PRIMITIVE_LINES), arrays);
}

static void show(lope_world *core, Var node) {
    Sketch sketch = {core,
                     node,
                     gd_empty(GD_TYPE(PACKED_VECTOR3_ARRAY)),
                     gd_empty(GD_TYPE(PACKED_COLOR_ARRAY)),
                     child_at(node, SCREEN),
                     0};
    gd_call(sketch.screen, "clear");
    for (size_t i = 0; lope_world_drawing(core, i); i++)
        add_drawing(&sketch, lope_world_drawing(core, i));
    show_lines(&sketch);
    int64_t count = gd_to_int(gd_call(node, "get_child_count"));
    while (count > FIRST_LABEL + sketch.labels) gd_call(child_at(node, --count), "free");
}

void lg_show_drawings(World *world) {
    Var node = gd_object_by_id(world->sketch);
    if (lope_world_keeps_drawings(world->core)) {
        if (gd_is_nil(node)) node = new_node(world->object.node);
        world->sketch = gd_to_id(node);
        show(world->core, node);
    } else if (!gd_is_nil(node)) {
        gd_call(node, "queue_free");
    }
}
