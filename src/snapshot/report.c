/* The messages that say how a snapshot differs from the world that it is restored into. */
#include "snapshot/save.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LONGEST_NAME = 64, /* bytes of a name that a message quotes */
    LONGEST_TEXT = 600,
    MOST_NAMES = 5, /* of movers, in one message */
    LOOK_BACK = 64  /* earlier messages that are searched for an equal one */
};

static double to_millimetres(double metres) {
    return round(metres * 1000) / 1000 + 0; /* the sum turns -0 into 0 */
}

Title lp_place_text(lope_point place) {
    Title title;
    (void)snprintf(title.text, sizeof title.text, "(%.20s, %.20s, %.20s)",
                   lp_number(to_millimetres(place.x)).text, lp_number(to_millimetres(place.y)).text,
                   lp_number(to_millimetres(place.z)).text);
    return title;
}

static int shown(Excerpt text) {
    return text.length < LONGEST_NAME ? (int)text.length : LONGEST_NAME;
}

static const char *noun_for(lope_object_kind kind, const Identity *identity) {
    static const char *const kinds[] = {
        "solid", "volume", "gravity field", "mover", "camera", "navigation surface", "link"};
    static const char *const solids[] = {"box",  "plane",        "sphere or capsule",
                                         "mesh", "height field", "hull"};
    bool by_type = kind == LOPE_OBJECT_SOLID && !identity->name.bytes;
    return by_type && identity->type < LP_COUNT(solids) ? solids[identity->type] : kinds[kind];
}

Title lp_title(lope_object_kind kind, const Identity *identity) {
    Title title;
    const char *noun = noun_for(kind, identity);
    Excerpt name = identity->name, archetype = identity->archetype;
    Title place =
        lp_place_text((lope_point){identity->place[0], identity->place[1], identity->place[2]});
    char *text = title.text;
    if (name.bytes) {
        (void)snprintf(text, sizeof title.text, "%s '%.*s'", noun, shown(name), name.bytes);
    } else if (kind == LOPE_OBJECT_CAMERA || kind == LOPE_OBJECT_SURFACE) {
        (void)snprintf(text, sizeof title.text, "a %s", noun);
    } else if (archetype.bytes) {
        (void)snprintf(text, sizeof title.text, "the %s (%.*s) at %.70s", noun, shown(archetype),
                       archetype.bytes, place.text);
    } else {
        (void)snprintf(text, sizeof title.text, "the %s at %.70s", noun, place.text);
    }
    return title;
}

Title lp_camera_title(const lope_world *world, const Identity *identity) {
    const Blueprint *target =
        lp_blueprint_find(&world->scene, LOPE_OBJECT_MOVER, identity->target, NULL);
    Title title = lp_title(LOPE_OBJECT_CAMERA, identity);
    if (target)
        (void)snprintf(title.text, sizeof title.text, "the camera of %.180s",
                       lp_title(LOPE_OBJECT_MOVER, &target->identity).text);
    return title;
}

/* ---- Noting ---- */

typedef enum About { ABOUT_OTHER, ABOUT_NAMED_MOVER, ABOUT_UNNAMED_MOVER } About;

static bool keep_text(Loader *loader, const char *text, size_t *place) {
    Report *report = &loader->report;
    size_t size = strlen(text) + 1;
    if (!lp_reserve(loader->source.allocator, &report->letters, report->letters.count + size))
        return false;
    *place = report->letters.count;
    memcpy(report->letters.items + *place, text, size);
    report->letters.count += size;
    return true;
}

static Difference *shared_with(const Report *report, const char *text, bool has_name) {
    size_t count = report->differences.count;
    for (size_t i = count; i > 0 && i + LOOK_BACK > count; i--) {
        Difference *earlier = &report->differences.items[i - 1];
        bool has_room = earlier->movers > 0 && earlier->lists_names == has_name &&
                        (!has_name || earlier->movers < MOST_NAMES);
        if (has_room && strcmp(report->letters.items + earlier->text, text) == 0) return earlier;
    }
    return NULL;
}

static bool join(Loader *loader, Difference *shared, const char *subject) {
    char names[LONGEST_TEXT];
    shared->movers++;
    if (!shared->lists_names) return true;
    (void)snprintf(names, sizeof names, "%.390s, %.200s",
                   loader->report.letters.items + shared->subject, subject);
    return keep_text(loader, names, &shared->subject);
}

static bool note(Loader *loader, const char *subject, const char *text, About about) {
    Report *report = &loader->report;
    if (loader->def.exact) {
        report->refused = true;
        return lp_fail(loader->source.error, LOPE_ERROR_FILE,
                       "the snapshot does not fit exactly: %s%s%s", subject, *subject ? ": " : "",
                       text);
    }
    if (!loader->def.difference) return true;
    Difference fresh = {.movers = about != ABOUT_OTHER, .lists_names = about == ABOUT_NAMED_MOVER};
    Difference *shared = fresh.movers ? shared_with(report, text, fresh.lists_names) : NULL;
    report->refused = shared ? !join(loader, shared, subject)
                             : !keep_text(loader, subject, &fresh.subject) ||
                                   !keep_text(loader, text, &fresh.text) ||
                                   !lp_push(loader->source.allocator, &report->differences, fresh);
    return !report->refused || loader_starves(loader);
}

#define FORMAT_TEXT(text, format)                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    (void)vsnprintf(text, sizeof(text), format, arguments);                                        \
    va_end(arguments)

bool lp_differs(Loader *loader, const char *subject, const char *format, ...) {
    char text[LONGEST_TEXT];
    FORMAT_TEXT(text, format);
    return note(loader, subject ? subject : "", text, ABOUT_OTHER);
}

bool lp_layout_differs(Loader *loader, const char *format, ...) {
    char text[LONGEST_TEXT];
    FORMAT_TEXT(text, format);
    loader->uses_exact = false;
    if (loader->named) return note(loader, "", text, ABOUT_OTHER);
    return lp_fail(loader->source.error, LOPE_ERROR_FILE,
                   "the snapshot is from another scene: %s. Only a level that has a name, at both "
                   "the save and the restore, may be edited",
                   text);
}

static Identity mover_identity(const Loader *loader, const StagedMover *staged) {
    const Listed *listed = listed_as(loader, LOPE_OBJECT_MOVER, staged->state->handle.id);
    if (listed && listed->blueprint) return listed->blueprint->identity;
    lope_point feet = vec_at_most(staged->state->controller.stance.feet, FARTHEST);
    return (Identity){.name = excerpt_of(staged->renamed ? staged->name : staged->home->name),
                      .place = {(float)feet.x, (float)feet.y, (float)feet.z}};
}

bool lp_mover_differs(Loader *loader, const StagedMover *staged, const char *format, ...) {
    char text[LONGEST_TEXT];
    FORMAT_TEXT(text, format);
    Identity identity = mover_identity(loader, staged);
    return note(loader, lp_title(LOPE_OBJECT_MOVER, &identity).text, text,
                identity.name.bytes ? ABOUT_NAMED_MOVER : ABOUT_UNNAMED_MOVER);
}

/* ---- Afterwards ---- */

/* lp_set_error makes each line safe to show, whatever bytes the names hold. */
void lp_report_deliver(const Loader *loader) {
    const Report *report = &loader->report;
    for (size_t i = 0; i < report->differences.count; i++) {
        const Difference *difference = &report->differences.items[i];
        const char *subject = report->letters.items + difference->subject;
        const char *text = report->letters.items + difference->text;
        lope_error line;
        if (difference->movers > 1 && !difference->lists_names) {
            lp_set_error(&line, LOPE_ERROR_FILE, "%s and %zu more: %s", subject,
                         difference->movers - 1, text);
        } else {
            lp_set_error(&line, LOPE_ERROR_FILE, "%s%s%s", subject, *subject ? ": " : "", text);
        }
        loader->def.difference(loader->def.user, line.message);
    }
}

void lp_report_release(Loader *loader) {
    lp_free_array(loader->source.allocator, &loader->report.differences);
    lp_free_array(loader->source.allocator, &loader->report.letters);
}
