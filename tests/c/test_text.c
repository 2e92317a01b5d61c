#include "checks.h"

#include "formats/text.h"

/* A literal may hold zeros, so its size goes with it. */
#define BYTES(literal) literal, sizeof(literal) - 1

static void assert_decodes(const char *bytes, size_t size, const char *expected) {
    Text text;
    lope_error error;
    if (!lp_text_decode(&text, bytes, size, "a.lua", NULL, &error)) fail_msg("%s", error.message);
    assert_string_equal(text.bytes, expected);
    assert_int_equal(text.length, strlen(expected));
    lp_text_free(&text, NULL);
}

static void assert_refused(const char *bytes, size_t size, const char *message) {
    Text text;
    lope_error error;
    assert_false(lp_text_decode(&text, bytes, size, "a.lua", NULL, &error));
    assert_error(&error, LOPE_ERROR_FILE, message);
    assert_null(text.bytes);
}

static void every_line_end_becomes_a_newline(void **state) {
    (void)state;
    assert_decodes(BYTES("a\r\nb\rc\n\r\n\td"), "a\nb\nc\n\n\td");
    assert_decodes(BYTES("a\r\n\x1a"), "a\n");
    assert_decodes(NULL, 0, "");
}

static void marks_are_dropped(void **state) {
    (void)state;
    assert_decodes(BYTES("\xef\xbb\xbfx\n\xef\xbb\xbfy"), "x\ny");
    assert_decodes(BYTES("\xff\xfe"), "");
}

static void unmarked_bytes_pass_through(void **state) {
    (void)state;
    assert_decodes(BYTES("é € 🐎"), "é € 🐎");
    assert_decodes(BYTES("caf\xe9 é \xe9"), "caf\xe9 é \xe9");
    assert_decodes(BYTES("\xe0\x80\xaf \xed\xa1\xa1"), "\xe0\x80\xaf \xed\xa1\xa1");
}

static const char little[] = "\xff\xfex\0=\0\xe9\0\xac\x20\x3d\xd8\x0e\xdc\r\0\n\0";
static const char big[] = "\xfe\xff\0x\0=\0\xe9\x20\xac\xd8\x3d\xdc\x0e\0\r\0\n";

static void a_mark_names_the_encoding(void **state) {
    (void)state;
    assert_decodes(BYTES(little), "x=é€🐎\n");
    assert_decodes(BYTES(big), "x=é€🐎\n");
    assert_decodes(BYTES("\xff\xfe\xac\x20\xac\x20\xac\x20"), "€€€"); /* the most growth */
    assert_decodes(BYTES("\xff\xfe\0\0x\0\0\0\x0e\xf4\x01\0"), "x🐎");
    assert_decodes(BYTES("\0\0\xfe\xff\0\0\0x\0\x01\xf4\x0e"), "x🐎");
}

static void wide_text_with_no_mark_is_refused_by_name(void **state) {
    (void)state;
    const char *cause = "a.lua:1: byte 0x00 is not text; this is a binary file, or UTF-16 or "
                        "UTF-32 with no byte-order mark; save it as UTF-8";
    assert_refused(little + 2, sizeof little - 3, cause);
    assert_refused(big + 2, sizeof big - 3, cause);
    assert_refused(BYTES("x\0\0\0y\0\0\0"), cause);
}

static void what_is_not_text_is_refused(void **state) {
    (void)state;
    assert_refused(BYTES("\xff\xfex\0\n\0y"), "a.lua:2: cannot convert this from UTF-16LE");
    assert_refused(BYTES("\xff\xfe\x3d\xd8x\0"), "a.lua:1: cannot convert this from UTF-16LE");
    assert_refused(BYTES("\xfe\xff\xdc\x0e\xdc\x0e"), "a.lua:1: cannot convert this from UTF-16BE");
    assert_refused(BYTES("x = 1\r\ny = 2\r\nz\0"), "a.lua:3: byte 0x00 is not text");
    assert_refused(BYTES("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "binary file");
    assert_refused(BYTES("\0\0\0\0\0\0\0\0"), "binary file");
}

static void decoding_twice_changes_nothing(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        unsigned char bytes[24];
        for (size_t k = 0; k < sizeof bytes; k++)
            bytes[k] = (unsigned char)(32 + random_below(&seed, 222));
        Text text;
        assert_true(lp_text_decode(&text, bytes, sizeof bytes, "a.lua", NULL, NULL));
        assert_decodes(text.bytes, text.length, text.bytes);
        lp_text_free(&text, NULL);
    }
}

static void memory_comes_from_the_allocator(void **state) {
    (void)state;
    Budget budget = {.grants = 1};
    lope_allocator allocator = budget_allocator(&budget);
    Text text;
    lope_error error;
    assert_true(lp_text_decode(&text, BYTES("x\r\n"), "a.lua", &allocator, &error));
    lp_text_free(&text, &allocator);
    assert_false(lp_text_decode(&text, BYTES("x"), "a.lua", &allocator, &error));
    assert_error(&error, LOPE_ERROR_MEMORY, "out of memory");
    lp_text_free(&text, &allocator);
    assert_int_equal(budget.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_end_becomes_a_newline),
        cmocka_unit_test(marks_are_dropped),
        cmocka_unit_test(unmarked_bytes_pass_through),
        cmocka_unit_test(a_mark_names_the_encoding),
        cmocka_unit_test(wide_text_with_no_mark_is_refused_by_name),
        cmocka_unit_test(what_is_not_text_is_refused),
        cmocka_unit_test(decoding_twice_changes_nothing),
        cmocka_unit_test(memory_comes_from_the_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
