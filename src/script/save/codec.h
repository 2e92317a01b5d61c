/* Lua values as bytes; docs/formats.md lists the tags. Equal values give equal bytes. */
#ifndef LOPE_SCRIPT_CODEC_H
#define LOPE_SCRIPT_CODEC_H

#include "base/bytes.h"
#include "script/world.h"

/* A file holds these numbers. */
typedef enum Tag {
    TAG_NIL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_STRING,
    TAG_AGAIN, /* a string, table, frame or path that came before, by its number from 1 */
    TAG_TABLE,
    TAG_FROZEN,
    TAG_VEC,
    TAG_FRAME,
    TAG_PATH,
    TAG_WORLD,
    TAG_SELF, /* the mover whose state it is in */
    TAG_MOVER,
    TAG_SOLID,
    TAG_VOLUME,
    TAG_FIELD,
    TAG_CAMERA,
    TAG_SURFACE
} Tag;

enum { DEEPEST_TABLE = 64 };

typedef struct Encoder {
    lua_State *L;
    const World *world;
    Writer writer;
    int seen;          /* the stack index of a table: value -> its number */
    lua_Integer count; /* of those */
    const Mover *owner;
    /* For messages: "the state of 'hunt'", and what a path into it starts with. */
    const char *what, *behaviour, *root;
    int depth;
    struct {
        const void *table;
        int key; /* its stack index; 0 for an item of the list: */
        lua_Integer index;
    } trail[DEEPEST_TABLE];
} Encoder;

/* All raise for what cannot be saved. A tree shares no tables, so reading it is never more work
 * than its bytes. */
void lp_encode(Encoder *encoder, int index);
void lp_encode_tree(Encoder *encoder, int index);

/* Names a value that came before. */
void lp_encode_again(Encoder *encoder, lua_Integer number);

typedef struct Decoder {
    lua_State *L;
    World *world;
    Reader reader;
    int seen; /* the stack index of a table: number -> value; false while it is being read */
    lua_Integer count;
    lope_mover owner;
    int params; /* the stack index of the params that a frozen table may be part of, or 0 */
    int depth;
    size_t promised; /* keys that room has been made for */
} Decoder;

/* All push one value, or raise. */
void lp_decode(Decoder *decoder);
void lp_decode_tree(Decoder *decoder);
const char *lp_decode_string(Decoder *decoder);

_Noreturn void lp_decode_damaged(const Decoder *decoder, const char *what);

static inline void decoder_expects(const Decoder *decoder, bool rule, const char *what) {
    if (!rule || decoder->reader.ran_out) lp_decode_damaged(decoder, what);
}

/* Raises a message with no place in front. The format is lua_pushfstring's. */
_Noreturn void lp_raise_plain(lua_State *L, const char *format, ...);

/* Pushes "mover 'wolf'", or "mover #7". */
const char *lp_push_mover_title(lua_State *L, const World *world, lope_mover mover);

#endif
