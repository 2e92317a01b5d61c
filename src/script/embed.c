/* A build tool: embed OUTPUT LIST COMMENTS FILE... writes Lua files as the array of Embedded, LIST.
 * COMMENTS is "keep", or "drop" to leave out indentation and the lines that are only a comment.
 * It writes numbers, because C promises no string longer than 4,095 bytes. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool write_bytes(FILE *out, int index, const char *path, bool drops) {
    FILE *in = fopen(path, "rb");
    if (!in) return perror(path), false;
    (void)fprintf(out, "static const unsigned char text%d[] = {\n", index);
    for (char line[1024]; fgets(line, sizeof line, in);) {
        const char *code = drops ? line + strspn(line, " ") : line;
        for (const char *at = drops && strncmp(code, "--", 2) == 0 ? "\n" : code; *at; at++)
            (void)fprintf(out, "%d,%s", (unsigned char)*at, *at == '\n' ? "\n" : "");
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
    enum { OUTPUT = 1, LIST, COMMENTS, FILES };
    if (argc < FILES) return (void)fputs("usage: embed OUTPUT LIST keep|drop FILE...\n", stderr), 2;
    FILE *out = fopen(argv[OUTPUT], "w");
    if (!out) return perror(argv[OUTPUT]), 1;
    bool ok = true, drops = strcmp(argv[COMMENTS], "drop") == 0;
    (void)fprintf(out, "#include \"script/runtime.h\"\n");
    for (int i = FILES; ok && i < argc; i++) ok = write_bytes(out, i, argv[i], drops);
    (void)fprintf(out, "const Embedded %s[] = {\n", argv[LIST]);
    for (int i = FILES; i < argc; i++) write_row(out, i, argv[i]);
    (void)fprintf(out, "{0}};\n");
    ok = ok && !ferror(out);
    return fclose(out) == 0 && ok ? 0 : 1;
}
