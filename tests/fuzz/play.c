/* The targets without a fuzzer.
 *
 *     fuzz-play                        lists them
 *     fuzz-play --test                 plays the seeds and kept cases of each, as TAP
 *     fuzz-play --sow TARGET FOLDER    writes its seeds there
 *     fuzz-play TARGET FILE...         plays those; with LOPE_FUZZ_LOG set, it shows the log */
#include "fuzz.h"

#include <glob.h>
#include <stdio.h>

static const char *seed_folder;

static void write_seed(Input seed) {
    static int count;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/seed-%d", seed_folder, ++count);
    FILE *file = fopen(path, "wb");
    PROMISE(file && fwrite(seed.at, 1, seed.size, file) == seed.size && fclose(file) == 0);
}

static void play(const Target *target, const char *path) {
    Buffer bytes = read_file(path);
    if (!bytes.at) perror(path), exit(EXIT_FAILURE);
    target->take(input_of(bytes));
    free(bytes.at);
}

static void pass(const Target *target, const char *what) {
    static int count;
    printf("ok %d - %s: %s\n", ++count, target->name, what);
    (void)fflush(stdout);
}

static void test(const Target *target) {
    char pattern[4096];
    glob_t kept = {0};
    target->sow(target->take);
    pass(target, "its seeds");
    (void)snprintf(pattern, sizeof pattern, "%s/tests/fuzz/kept/%s/*", PROJECT, target->name);
    if (glob(pattern, 0, NULL, &kept) != 0) return;
    for (size_t i = 0; i < kept.gl_pathc; i++) {
        play(target, kept.gl_pathv[i]);
        pass(target, strrchr(kept.gl_pathv[i], '/') + 1);
    }
    globfree(&kept);
}

int main(int count, char **words) {
    if (count == 1) {
        for (size_t i = 0; target_at(i); i++) puts(target_at(i)->name);
    } else if (count == 2 && strcmp(words[1], "--test") == 0) {
        for (size_t i = 0; target_at(i); i++) test(target_at(i));
    } else if (count == 4 && strcmp(words[1], "--sow") == 0 && target_named(words[2])) {
        seed_folder = words[3];
        target_named(words[2])->sow(write_seed);
    } else if (target_named(words[1])) {
        for (int i = 2; i < count; i++) play(target_named(words[1]), words[i]);
    } else {
        (void)fputs("usage: fuzz-play [--test | --sow TARGET FOLDER | TARGET FILE...]\n", stderr);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
