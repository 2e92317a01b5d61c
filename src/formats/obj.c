#include <lope/obj.h>

#include "base/error.h"
#include "base/memory.h"
#include "formats/number.h"
#include "formats/text.h"
#include "formats/triangulate.h"

#include <math.h>
#include <string.h>

enum { LONGEST_QUOTE = 40 }; /* bytes of the file in a message */

struct lope_obj {
    lope_allocator allocator;
    LP_ARRAY(lope_point) vertices;
    LP_ARRAY(uint32_t) indices;
};

/* Faces are filled at the end, because one may name a vertex that comes after it. */
typedef struct Face {
    size_t first, count; /* among the reader's corners */
    size_t line;
} Face;

typedef struct Reader {
    const char *name, *at;
    size_t line;
    bool run_on; /* a skipped statement goes on into this line */
    lope_obj *obj;
    const lope_allocator *allocator;
    LP_ARRAY(uint32_t) corners;
    LP_ARRAY(Face) faces;
    lope_error *error;
} Reader;

typedef struct Word {
    const char *start, *end;
} Word;

#define malformed(reader, format, ...)                                                             \
    lp_fail((reader)->error, LOPE_ERROR_FILE, "%s:%zu: " format, (reader)->name, (reader)->line,   \
            __VA_ARGS__)

/* A word is cut short only between characters. */
static bool bad_word(const Reader *reader, Word word, const char *complaint) {
    int length =
        word.end - word.start > LONGEST_QUOTE ? LONGEST_QUOTE : (int)(word.end - word.start);
    while (length > 0 && ((unsigned char)word.start[length] & 0xc0) == 0x80) length--;
    return malformed(reader, "'%.*s' %s", length, word.start, complaint);
}

/* In bytes, or 0. Text copied from a web page has no-break spaces. */
static size_t blank_at(const char *at) {
    if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v') return 1;
    return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

static const char *past_blanks(const char *at) {
    while (blank_at(at)) at += blank_at(at);
    return at;
}

static bool ends_line(char c) {
    return c == '\n' || c == '\0';
}

/* A backslash at the end of a line joins the next line to it. */
static bool is_joint(const char *at) {
    return *at == '\\' && ends_line(*past_blanks(at + 1));
}

static void next_line(Reader *reader) {
    reader->at += strcspn(reader->at, "\n");
    if (*reader->at == '\0') return;
    reader->at++;
    reader->line++;
}

/* Not so in "1.#INF" and "1.#QNAN", which is how old Windows programs print what is not finite. */
static bool starts_comment(const char *word, const char *at) {
    return *at == '#' && !(at > word && at[-1] == '.' && at[1] >= 'A' && at[1] <= 'Z');
}

/* False at the end of the statement. */
static bool next_word(Reader *reader, Word *word) {
    for (reader->at = past_blanks(reader->at); is_joint(reader->at);
         reader->at = past_blanks(reader->at))
        next_line(reader);
    const char *end = reader->at;
    while (!ends_line(*end) && !starts_comment(reader->at, end) && !blank_at(end) && !is_joint(end))
        end++;
    *word = (Word){reader->at, end};
    reader->at = end;
    return word->end > word->start;
}

static bool read_number(const Reader *reader, Word word, double *value) {
    const char *end = lp_read_decimal(word.start, value);
    if (end == word.end) return true;
    return bad_word(reader, word,
                    end && *end == ','
                        ? "has a comma; write a decimal point, and spaces between numbers"
                        : "is not a finite number");
}

static bool too_many(const Reader *reader, const char *items) {
    return malformed(reader, "a mesh may have at most %d %s; simplify it, or split it",
                     LOPE_MAX_OBJ_ITEMS, items);
}

/* A weight or a colour may follow the coordinates. */
static bool read_vertex(Reader *reader) {
    double xyz[3];
    size_t count = 0;
    for (Word word; next_word(reader, &word); count++) {
        double value;
        if (!read_number(reader, word, &value)) return false;
        if (count >= 3) continue;
        if (fabs(value) > LOPE_MAX_COORDINATE)
            return bad_word(reader, word, "is too large; a coordinate may be at most 1e9");
        xyz[count] = value;
    }
    if (reader->obj->vertices.count == LOPE_MAX_OBJ_ITEMS) return too_many(reader, "vertices");
    if (count < 3)
        return malformed(reader, "a vertex needs 3 coordinates, but this has %zu", count);
    return lp_push(reader->allocator, &reader->obj->vertices,
                   (lope_point){xyz[0], xyz[1], xyz[2]}) ||
           lp_no_memory(reader->error);
}

/* Reads v, v/vt, v//vn or v/vt/vn, for its v. */
static bool parse_corner(Word word, double *index) {
    const char *at = lp_read_whole(word.start, index);
    for (int slashes = 0; at && *at == '/' && slashes < 2; slashes++) {
        double unused;
        const char *end = lp_read_whole(at + 1, &unused);
        at = end ? end : at + 1;
    }
    return at == word.end;
}

static bool read_corner(Reader *reader, Word word) {
    double index;
    if (!parse_corner(word, &index))
        return bad_word(reader, word, "is not a corner, such as 7, 7/2, 7//3 or 7/2/3");
    if (index == 0) return bad_word(reader, word, "names vertex 0, but vertices count from 1");
    index += index < 0 ? (double)reader->obj->vertices.count : -1;
    if (index < 0) return bad_word(reader, word, "counts back past the first vertex");
    if (index >= UINT32_MAX) return bad_word(reader, word, "is too large for a vertex's number");
    return lp_push(reader->allocator, &reader->corners, (uint32_t)index) ||
           lp_no_memory(reader->error);
}

static bool read_face(Reader *reader) {
    Face face = {.first = reader->corners.count, .line = reader->line};
    for (Word word; next_word(reader, &word); face.count++) {
        if (face.count == LOPE_MAX_OBJ_CORNERS)
            return malformed(reader, "a face may have at most %d corners", LOPE_MAX_OBJ_CORNERS);
        if (!read_corner(reader, word)) return false;
    }
    if (face.count < 3)
        return malformed(reader, "a face needs at least 3 corners, but this has %zu", face.count);
    /* A face of n corners gives n - 2 triangles. */
    if (reader->corners.count - 2 * (reader->faces.count + 1) > LOPE_MAX_OBJ_ITEMS)
        return too_many(reader, "triangles");
    return lp_push(reader->allocator, &reader->faces, face) || lp_no_memory(reader->error);
}

/* Skipping a mistyped vertex would shift every index after it, so "V" and "v1" are no keywords. */
static bool check_keyword(const Reader *reader, Word word) {
    size_t letters = strspn(word.start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    size_t digits = strspn(word.start + letters, "abcdefghijklmnopqrstuvwxyz_0123456789");
    if (letters == 1 && strchr("vVfF", *word.start)) {
        return bad_word(reader, word,
                        "is not an OBJ statement; write 'v' or 'f' in lower case, then a space");
    }
    return (letters > 0 && word.start + letters + digits == word.end) ||
           bad_word(reader, word, "is not an OBJ statement; is this an OBJ file?");
}

/* Only the one line is skipped: a final backslash may be the end of a Windows folder's name. */
static bool skip_statement(Reader *reader, Word keyword, bool run_on) {
    for (const char *at = reader->at; !ends_line(*at); at++) reader->run_on |= is_joint(at);
    return run_on || check_keyword(reader, keyword);
}

static bool read_statement(Reader *reader) {
    bool run_on = reader->run_on;
    reader->run_on = false;
    Word keyword;
    if (!next_word(reader, &keyword)) return true;
    bool one_letter = keyword.end - keyword.start == 1;
    if (one_letter && *keyword.start == 'v') return read_vertex(reader);
    if (one_letter && *keyword.start == 'f') return read_face(reader);
    return skip_statement(reader, keyword, run_on);
}

static bool fill_face(Reader *reader, Face face) {
    lope_obj *obj = reader->obj;
    Polygon polygon = {obj->vertices.items, reader->corners.items + face.first, face.count};
    reader->line = face.line;
    for (size_t i = 0; i < face.count; i++) {
        if (polygon.corners[i] < obj->vertices.count) continue;
        return malformed(reader, "this face names vertex %zu, but the file has only %zu",
                         (size_t)polygon.corners[i] + 1, obj->vertices.count);
    }
    size_t used = obj->indices.count, wanted = used + 3 * (face.count - 2);
    if (!lp_reserve(reader->allocator, &obj->indices, wanted) ||
        !lp_triangulate(polygon, obj->indices.items + used, reader->allocator)) {
        return lp_no_memory(reader->error);
    }
    obj->indices.count = wanted;
    return true;
}

static bool check_has_faces(Reader *reader) {
    if (reader->faces.count > 0) return true;
    reader->line = 1;
    return malformed(reader, "there are no faces ('f' lines)%s",
                     reader->obj->vertices.count > 0 ? "; export the mesh with them"
                                                     : " or vertices; is this an OBJ file?");
}

static bool read_mesh(Reader *reader) {
    for (; *reader->at; next_line(reader)) {
        if (!read_statement(reader)) return false;
    }
    for (size_t i = 0; i < reader->faces.count; i++) {
        if (!fill_face(reader, reader->faces.items[i])) return false;
    }
    return check_has_faces(reader);
}

static bool read_bytes(lope_obj *obj, const void *bytes, size_t size, const char *name,
                       lope_error *error) {
    Text text;
    if (size > LOPE_MAX_OBJ_BYTES) {
        return lp_fail(error, LOPE_ERROR_FILE, "%s:1: it is larger than %zu MB", name,
                       LOPE_MAX_OBJ_BYTES >> 20);
    }
    if (!lp_text_decode(&text, bytes, size, name, &obj->allocator, error)) return false;
    Reader reader = {.name = name,
                     .at = text.bytes,
                     .line = 1,
                     .obj = obj,
                     .allocator = &obj->allocator,
                     .error = error};
    bool read = read_mesh(&reader);
    lp_free_array(&obj->allocator, &reader.corners);
    lp_free_array(&obj->allocator, &reader.faces);
    lp_text_free(&text, &obj->allocator);
    return read;
}

lope_obj *lope_obj_read(const void *bytes, size_t size, const char *name,
                        const lope_allocator *allocator, lope_error *error) {
    lope_allocator memory;
    if (size > 0 && !lp_check_given(bytes, "bytes", error)) return NULL;
    if (!lp_allocator_take(&memory, allocator, error)) return NULL;
    lope_obj *obj = lp_alloc(&memory, 1, sizeof *obj);
    if (!obj) {
        (void)lp_no_memory(error);
        return NULL;
    }
    obj->allocator = memory;
    if (read_bytes(obj, bytes, size, name ? name : "mesh", error)) return obj;
    lope_obj_destroy(obj);
    return NULL;
}

void lope_obj_fill(const lope_obj *obj, lope_mesh_def *def) {
    if (!obj || !def) return;
    def->vertices = obj->vertices.items;
    def->vertex_count = obj->vertices.count;
    def->indices = obj->indices.items;
    def->triangle_count = obj->indices.count / 3;
}

void lope_obj_destroy(lope_obj *obj) {
    if (!obj) return;
    lp_free_array(&obj->allocator, &obj->vertices);
    lp_free_array(&obj->allocator, &obj->indices);
    lp_free(&obj->allocator, obj, 1, sizeof *obj);
}
