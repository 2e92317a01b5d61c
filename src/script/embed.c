/* A build tool: embed OUTPUT LIST FILE... writes Lua files as the C array of Embedded named LIST.
 * It writes numbers, because C promises no string longer than 4,095 bytes. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool write_bytes(FILE *out, int index, const char *path) {
    FILE *in = fopen(path, "rb");
    if (!in) return perror(path), false;
    (void)fprintf(out, "static const unsigned char text%d[] = {\n", index);
    for (int byte; (byte = fgetc(in)) != EOF;) {
        (void)fprintf(out, "%d,%s", byte, byte == '\n' ? "\n" : "");
    }
    (void)fprintf(out, "};\n");
    bool ok = !ferror(in);
    return fclose(in) == 0 && ok;
}

static void write_row(FILE *out, int index, const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1])) name--;
    (void)fprintf(out, "{\"%.*s\", text%d, sizeof text%d},\n", (int)strcspn(name, "."), name, index,
                  index);
}

int main(int argc, char **argv) {
    enum { OUTPUT = 1, LIST, FILES };
    if (argc < FILES) return (void)fputs("usage: embed OUTPUT LIST FILE...\n", stderr), 2;
    FILE *out = fopen(argv[OUTPUT], "w");
    if (!out) return perror(argv[OUTPUT]), 1;
    bool ok = true;
    (void)fprintf(out, "#include \"script/runtime.h\"\n");
    for (int i = FILES; ok && i < argc; i++) ok = write_bytes(out, i, argv[i]);
    (void)fprintf(out, "const Embedded %s[] = {\n", argv[LIST]);
    for (int i = FILES; i < argc; i++) write_row(out, i, argv[i]);
    (void)fprintf(out, "{0}};\n");
    ok = ok && !ferror(out);
    return fclose(out) == 0 && ok ? 0 : 1;
}
