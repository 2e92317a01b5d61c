/* What watching files costs a frame, and how soon a save is taken. It runs in real time. */
#include "support.h"

#include <lope/script.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FILES = 200, FRAMES = 120, SAVES = 20 };

typedef struct Name {
    char text[16];
} Name;

static Name name_of(int file) {
    Name name;
    snprintf(name.text, sizeof name.text, "%d.lua", file);
    return name;
}

static void save(int file, int mass) {
    FILE *stream = fopen(name_of(file).text, "w");
    if (!stream || fprintf(stream, "mass = %d\n", mass) < 0 || fclose(stream)) die("cannot write");
}

static void wait_a_frame(void) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(TICK * 1e9)}, NULL);
}

static size_t poll_files(lope_script *script) {
    lope_error error;
    size_t taken;
    require(lope_script_poll(script, &taken, &error), &error);
    return taken;
}

static size_t stat_every_file(lope_script *script) {
    (void)script;
    struct stat status;
    for (int file = 0; file < FILES; file++) stat(name_of(file).text, &status);
    return 0;
}

static void time_frames(const char *title, size_t (*look)(lope_script *), lope_script *script) {
    double sum = 0;
    for (int frame = -FRAMES / 4; frame < FRAMES; frame++) {
        wait_a_frame();
        double start = processor_ns();
        look(script);
        if (frame >= 0) sum += processor_ns() - start;
    }
    printf("%-24s %6.0f us a frame, %.2f%% of it\n", title, sum / FRAMES / 1e3,
           100 * sum / FRAMES / (TICK * 1e9));
}

static double wall_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void time_saves(lope_script *script) {
    double sum = 0, worst = 0;
    for (int i = 0; i < SAVES; i++) {
        save(i * 37 % FILES, i + 2);
        double start = wall_ms();
        while (!poll_files(script)) wait_a_frame();
        sum += wall_ms() - start;
        worst = fmax(worst, wall_ms() - start);
    }
    printf("A save is taken after %.0f ms on average, and %.0f ms at worst\n", sum / SAVES, worst);
}

int main(void) {
    char folder[] = "/tmp/lope-bench-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder)) die("cannot make a folder");
    lope_error error;
    lope_world *world = lope_world_create(NULL, &error);
    lope_script *script = world ? lope_script_create(world, NULL, &error) : NULL;
    require(script, &error);
    for (int file = 0; file < FILES; file++) {
        save(file, 1);
        require(lope_script_add_mover(script, name_of(file).text, NULL, &error).id, &error);
    }
    printf("\nWatching %d files at 60 frames a second\n", FILES);
    time_frames("stat of each, each frame", stat_every_file, script);
    time_frames("Lope", poll_files, script);
    time_saves(script);
    lope_script_destroy(script);
    lope_world_destroy(world);
    for (int file = 0; file < FILES; file++) unlink(name_of(file).text);
    return rmdir(folder);
}
