#include "checks.h"

#include "base/memory.h"
#include "base/trig.h"
#include "base/vec.h"
#include "formats/number.h"
#include "formats/triangulate.h"

#include <lope/obj.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

enum { MOST_CORNERS = 1024, GRID = 9 };

static lope_obj *read_mesh(const char *bytes, size_t size, lope_mesh_def *mesh) {
    lope_error error;
    lope_obj *obj = lope_obj_read(bytes, size, "a.obj", NULL, &error);
    if (!obj) fail_msg("%s", error.message);
    lope_obj_fill(obj, mesh);
    return obj;
}

/* Twice the area, along the normal. */
static lope_vec area_of(Polygon polygon) {
    lope_point origin = polygon.vertices[polygon.corners[0]];
    lope_vec sum = VEC_ZERO;
    for (size_t i = 2; i < polygon.count; i++) {
        sum = vec_add(sum, vec_cross(vec_sub(polygon.vertices[polygon.corners[i - 1]], origin),
                                     vec_sub(polygon.vertices[polygon.corners[i]], origin)));
    }
    return sum;
}

/* How often the outline goes round a point, seen along the normal. */
static double windings(Polygon polygon, lope_vec normal, lope_point point) {
    double angle = 0;
    for (size_t i = 0; i < polygon.count; i++) {
        lope_vec a = vec_sub(polygon.vertices[polygon.corners[i]], point);
        lope_vec b = vec_sub(polygon.vertices[polygon.corners[(i + 1) % polygon.count]], point);
        angle += atan2(vec_dot(vec_cross(a, b), normal), vec_dot(vec_flatten(a, normal), b));
    }
    return angle / (2 * LP_PI);
}

/* The triangles face one way, have the polygon's area, and lie inside it. */
static void assert_filled(Polygon polygon, const uint32_t *triangles) {
    lope_vec normal = vec_unit(area_of(polygon));
    double whole = vec_length(area_of(polygon)), sum = 0;
    for (const uint32_t *t = triangles; t < triangles + 3 * (polygon.count - 2); t += 3) {
        double area = vec_dot(area_of((Polygon){polygon.vertices, t, 3}), normal);
        sum += fabs(area);
        if (area < 1e-6 * whole || polygon.count > MOST_CORNERS) continue;
        lope_point edge = vec_lerp(polygon.vertices[t[0]], polygon.vertices[t[1]], 0.4831);
        assert_near(windings(polygon, normal, vec_lerp(edge, polygon.vertices[t[2]], 0.3179)), 1,
                    1e-6);
    }
    assert_near(sum, whole, 1e-8 * whole);
}

/* Reads the face lines again by other means, and checks each against its triangles. */
static void assert_faces_filled(char *text, const lope_mesh_def *mesh) {
    size_t seen = 0, used = 0;
    for (char *line = strtok(text, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        seen += strncmp(line, "v ", 2) == 0;
        if (strncmp(line, "f ", 2) != 0) continue;
        uint32_t corners[MOST_CORNERS] = {0};
        size_t count = 0;
        for (long index; (line = strchr(line, ' ')) && (index = strtol(line, &line, 10));) {
            corners[count++] = (uint32_t)(index < 0 ? (long)seen + index : index - 1);
        }
        assert_filled((Polygon){mesh->vertices, corners, count}, mesh->indices + 3 * used);
        used += count - 2;
    }
    assert_int_equal(mesh->vertex_count, seen);
    assert_int_equal(mesh->triangle_count, used);
}

static size_t check_file(const char *name) {
    size_t size;
    char *text = read_data(name, &size);
    lope_mesh_def mesh = {0};
    lope_obj *obj = read_mesh(text, size, &mesh);
    assert_faces_filled(text, &mesh);
    lope_obj_destroy(obj);
    free(text);
    return mesh.triangle_count;
}

static void files_from_other_tools_are_filled(void **state) {
    (void)state;
    size_t size, rows = 0;
    char *table = read_data("obj/expected.csv", &size), name[256];
    for (char *row = strchr(table, '\n'); row && row[1]; row = strchr(row + 1, '\n'), rows++) {
        int length = (int)strcspn(row + 1, ",");
        (void)snprintf(name, sizeof name, "obj/%.*s", length, row + 1);
        assert_int_equal(check_file(name), strtol(row + length + 2, NULL, 10));
    }
    assert_true(rows > 10);
    free(table);
}

static void real_levels_are_filled(void **state) {
    (void)state;
    assert_true(check_file("levels/dungeon.obj") > 1000);
    assert_true(check_file("levels/nav_test.obj") > 1000);
}

static void every_spelling_gives_the_same_square(void **state) {
    (void)state;
    static const char *const spellings[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f -4 -3 -2 -1\nv 9 9 9\n",
        SQUARE "f 1/1 2//2 3/3/3 +4/-1/ # top\n",
        SQUARE "f 1 2 \\\n 3\\ \r\n4\n",
        "f 1 2 3 4\n" SQUARE,
        "# C:\\\n" SQUARE "\tf\t1\xc2\xa0 2 3 4#\r",
        "mtllib C:\\art\\\n" SQUARE
        "l 1 \\\n2 \\\n3\np 1\ng caf\xe9\nvn nan 0 0\ncurv2 1\nf 1 2 3 4",
        "v 0 -0 .0 1\nv +1. 0e9 0 .2 .3 .4\nv .1E+001 100e-2 0\nv 0 1 0\nf 1 2 3 4",
    };
    static const uint32_t indices[] = {0, 1, 2, 2, 3, 0};
    static const lope_point points[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    for (size_t i = 0; i < LP_COUNT(spellings); i++) {
        lope_mesh_def mesh = {0};
        lope_obj *obj = read_mesh(spellings[i], strlen(spellings[i]), &mesh);
        assert_int_equal(mesh.triangle_count, 2);
        assert_memory_equal(mesh.indices, indices, sizeof indices);
        for (int k = 0; k < 4; k++) assert_true(vec_equal(mesh.vertices[k], points[k]));
        lope_obj_destroy(obj);
    }
}

static void faults_are_named_with_their_line(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {SQUARE "f 0 1 2", "a.obj:5: '0' names vertex 0"},
        {SQUARE "f 1 2 5\n\n", "a.obj:5: this face names vertex 5, but the file has only 4"},
        {SQUARE "f 1 2 -5\n" SQUARE, "a.obj:5: '-5' counts back past"},
        {SQUARE "f 1 2 4294967299", "a.obj:5: '4294967299' is too large"},
        {SQUARE "f 1 \\\n2 3.5", "a.obj:6: '3.5' is not a corner"},
        {SQUARE "f 1 2 3/1/1/1", "a.obj:5: '3/1/1/1' is not a corner"},
        {SQUARE "f 1 2 # 3", "a.obj:5: a face needs at least 3 corners, but this has 2"},
        {SQUARE "l 1 2", "a.obj:1: there are no faces"},
        {"\r\nv 1 2\r\n3", "a.obj:2: a vertex needs 3 coordinates, but this has 2"},
        {"v 1,5 2 3", "a.obj:1: '1,5' has a comma"},
        {"v 1 nan 3", "a.obj:1: 'nan' is not a finite number"},
        {"v 1 2 -1.#INF", "a.obj:1: '-1.#INF' is not a finite number"},
        {"v 1 2 3e", "a.obj:1: '3e' is not"},
        {"v 1 2 3 v 4 5 6", "a.obj:1: 'v' is not"},
        {"v 1 2 1e999", "a.obj:1: '1e999' is too large"},
        {"V 1 2 3", "a.obj:1: 'V' is not an OBJ statement"},
        {"v1 2 3", "a.obj:1: 'v1' is not an OBJ statement"},
        {"\n<html>", "a.obj:2: '<html>' is not an OBJ statement"},
        {"solid cube\nvertex 0 0 0\n", "is this an OBJ file?"},
        {"", "a.obj:1: there are no faces"},
        {"glTF\2", "a.obj:1: byte 0x02 is not text"},
    };
    for (size_t i = 0; i < LP_COUNT(faults); i++) {
        Budget budget = {.grants = SIZE_MAX};
        lope_allocator allocator = budget_allocator(&budget);
        lope_error error;
        assert_null(lope_obj_read(faults[i][0], strlen(faults[i][0]), "a.obj", &allocator, &error));
        assert_error(&error, LOPE_ERROR_FILE, faults[i][1]);
        assert_int_equal(budget.bytes, 0);
    }
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static const char text[] = SQUARE SQUARE SQUARE "f 1 2 3 4\nf 5 6 7\nf 9 10 11 12\n";
    Budget budget = {0};
    lope_allocator allocator = budget_allocator(&budget);
    lope_error error;
    lope_obj *obj;
    for (size_t grants = 1; !(obj = lope_obj_read(text, strlen(text), "", &allocator, &error));) {
        assert_error(&error, LOPE_ERROR_MEMORY, "out of memory");
        assert_int_equal(budget.bytes, 0);
        budget.grants = grants++;
    }
    lope_obj_destroy(obj);
    assert_int_equal(budget.bytes, 0);
}

static void a_damaged_file_is_refused_or_stays_in_range(void **state) {
    (void)state;
    static const char noise[] = "0123456789-+.e/\\# \n\rvf\xff";
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[] = SQUARE "v 2 .5 1\nf 1/1 2//1 5 3 -2\nf 4 2 1 3 2 5\n";
        for (int k = 0; k <= i % 3; k++) {
            int place = random_below(&seed, sizeof text - 1);
            text[place] = noise[random_below(&seed, sizeof noise)];
        }
        lope_error error;
        lope_mesh_def mesh = {0};
        lope_obj *obj = lope_obj_read(text, sizeof text - 1, "a.obj", NULL, &error);
        if (!obj) assert_error(&error, LOPE_ERROR_FILE, "a.obj:");
        lope_obj_fill(obj, &mesh);
        for (size_t k = 0; k < 3 * mesh.triangle_count; k++)
            assert_true(mesh.indices[k] < mesh.vertex_count);
        lope_obj_destroy(obj);
    }
}

static void numbers_agree_with_the_c_library(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        char text[128];
        int digits = 1 + random_below(&seed, 30);
        double value = pow(10, random_between(&seed, -7, 9)) * (i % 3 ? 1 : -1);
        (void)snprintf(text, sizeof text, i % 2 ? "%.*e" : "%#.*g", digits - i % 2, value);
        assert_ptr_equal(lp_read_decimal(text, &value), text + strlen(text));
        assert_near(value, strtod(text, NULL), digits <= 15 ? 0 : 5e-16 * fabs(value));
    }
}

/* Fills an outline given in the plane z = 0: as it is, or tilted and 100 km away. */
static void check_outline(lope_point *points, size_t count, uint64_t *seed) {
    uint32_t *corners = calloc(4 * count, sizeof *corners), *triangles = corners + count;
    size_t start = (size_t)random_below(seed, (int)count);
    bool backward = random_below(seed, 2), moved = random_below(seed, 2);
    lope_vec axis = vec_unit((lope_vec){random_between(seed, -2, 2), 1, 0.3});
    for (size_t i = 0; i < count; i++) {
        corners[i] = (uint32_t)((start + (backward ? count - i : i)) % count);
        if (moved) points[i] = vec_add(lp_vec_rotate(points[i], axis, 77), (lope_vec){1e5, 0, 0});
    }
    lope_allocator allocator;
    assert_true(lp_allocator_take(&allocator, NULL, NULL));
    assert_true(lp_triangulate((Polygon){points, corners, count}, triangles, &allocator));
    assert_filled((Polygon){points, corners, count}, triangles);
    free(corners);
}

static void ragged_stars_are_filled_even_when_not_flat(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 1000; i++) {
        lope_point points[40];
        int count = 4 + 2 * random_below(&seed, 19);
        for (int k = 0; k < count / 2; k++) {
            double reach = random_between(&seed, 1, 9), angle = 2 * LP_PI * k / count;
            double z = i % 2 ? random_between(&seed, -2, 2) : 0;
            /* Opposite corners rise alike, so the normal stays along z. */
            points[k] = (lope_point){reach * cos(angle), reach * sin(angle), z};
            points[k + count / 2] = (lope_point){-points[k].x, -points[k].y, z};
        }
        check_outline(points, (size_t)count, &seed);
    }
}

typedef struct Tiling {
    bool taken[GRID][GRID];
    lope_point points[MOST_CORNERS];
    size_t count;
} Tiling;

/* Lays a tile against one edge of the outline, if that place is free. Where the new tile meets
 * others the outline doubles back: that makes slits, keyholes and corners that touch. */
static void add_tile(Tiling *tiling, size_t edge) {
    lope_point a = tiling->points[edge], b = tiling->points[(edge + 1) % tiling->count];
    lope_vec out = {b.y - a.y, a.x - b.x, 0};
    lope_point middle = vec_lerp(a, vec_add(b, out), 0.5);
    int x = (int)floor(middle.x), y = (int)floor(middle.y);
    if (x < 0 || y < 0 || x >= GRID || y >= GRID || tiling->taken[x][y]) return;
    tiling->taken[x][y] = true;
    lope_point *gap = &tiling->points[edge + 1];
    memmove(gap + 2, gap, (tiling->count - edge - 1) * sizeof *gap);
    gap[0] = vec_add(a, out);
    gap[1] = vec_add(b, out);
    tiling->count += 2;
}

static void repeat_corner(Tiling *tiling, size_t corner) {
    lope_point *point = &tiling->points[corner];
    memmove(point + 1, point, (tiling->count++ - corner) * sizeof *point);
}

static void tiled_floors_with_keyholes_are_filled(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 1500; i++) {
        Tiling tiling = {.points = {{4, 4, 0}, {5, 4, 0}, {5, 5, 0}, {4, 5, 0}}, .count = 4};
        tiling.taken[4][4] = true;
        for (int k = 0; k < i % 150; k++)
            add_tile(&tiling, (size_t)random_below(&seed, (int)tiling.count));
        for (int k = 0; k < i % 4; k++)
            repeat_corner(&tiling, (size_t)random_below(&seed, (int)tiling.count));
        check_outline(tiling.points, tiling.count, &seed);
    }
}

static void a_bent_line_between_two_islands_stays_empty(void **state) {
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 100; i++) {
        lope_point points[] = {{0, 0, 0}, {5, 0, 0}, {5, 5, 0}, {7, 6, 0},  {5, 7, 0},
                               {5, 5, 0}, {5, 0, 0}, {0, 0, 0}, {-2, 0, 0}, {-1, -2, 0}};
        check_outline(points, LP_COUNT(points), &seed);
    }
}

/* A thin spiral has few ears at any time. A cubic method would take days over it. */
static void a_spiral_of_many_corners_is_filled(void **state) {
    (void)state;
    enum { HALF = 20000 };
    uint64_t seed = 5;
    lope_point *points = calloc(HALF, 2 * sizeof *points);
    for (int i = 0; i < HALF; i++) {
        double angle = i * 0.01, reach = 10 + angle;
        points[i] = (lope_point){reach * cos(angle), reach * sin(angle), 0};
        points[2 * HALF - 1 - i] = vec_scale(points[i], (reach - 1) / reach);
    }
    check_outline(points, (size_t)2 * HALF, &seed);
    free(points);
}

static void faces_with_no_inside_still_give_their_triangles(void **state) {
    (void)state;
    static const char text[] =
        SQUARE "v 2 0 0\nv 3 0 0\nf 1 1 1 1 1\nf 1 2 5 6\nf 1 3 2 4\nf 1 6 4 5 3 2\n";
    lope_mesh_def mesh = {0};
    lope_obj *obj = read_mesh(text, strlen(text), &mesh);
    assert_int_equal(mesh.triangle_count, 3 + 2 + 2 + 4);
    for (size_t i = 0; i < 3 * mesh.triangle_count; i++) assert_true(mesh.indices[i] < 6);
    lope_obj_destroy(obj);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_from_other_tools_are_filled),
        cmocka_unit_test(real_levels_are_filled),
        cmocka_unit_test(every_spelling_gives_the_same_square),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_damaged_file_is_refused_or_stays_in_range),
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(ragged_stars_are_filled_even_when_not_flat),
        cmocka_unit_test(tiled_floors_with_keyholes_are_filled),
        cmocka_unit_test(a_bent_line_between_two_islands_stays_empty),
        cmocka_unit_test(a_spiral_of_many_corners_is_filled),
        cmocka_unit_test(faces_with_no_inside_still_give_their_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
