/* How the scene that a snapshot was saved in differs from the world's. */
#include "snapshot/matching.h"
#include "snapshot/save.h"

/* An item's slot, generation and length, and an identity's marks. */
enum { LEAST_IDENTITY_BYTES = 25 };

typedef struct Comparison {
    Loader *loader;
    lope_object_kind kind;
    Matches *matches;
    SceneObjects saved, present;
    LP_ARRAY(Keyed)
    displaced;       /* the saved ids of the solids or fields that play has moved, sorted */
    bool is_earlier; /* the snapshot is of this very world, before its scene was complete */
} Comparison;

static size_t place_of(const Comparison *comparison, const SceneObject *present) {
    const Scene *scene = &comparison->loader->world->scene;
    return (size_t)(lp_blueprint_find(scene, comparison->kind, present->identity.id, NULL) -
                    scene->blueprints[comparison->kind].items);
}

/* ---- The two sides ---- */

static bool make_room(Loader *loader, SceneObjects *side, size_t count) {
    side->items = count ? lp_alloc(loader->source.allocator, count, sizeof(SceneObject)) : NULL;
    side->count = side->items ? count : 0;
    return side->count == count || loader_starves(loader);
}

/* The id in this world of a mover of the saved scene, or a dead one. */
static uint64_t present_mover(const Loader *loader, uint64_t id) {
    const Matches *movers = &loader->matches[LOPE_OBJECT_MOVER];
    if (!id || !movers->compared) return id;
    const Keyed *found = lp_find_key(movers->places.items, movers->places.count, id);
    if (!found || found->value == NO_MATCH) return id | DEAD_SLOT;
    return loader->world->scene.blueprints[LOPE_OBJECT_MOVER].items[found->value].identity.id;
}

static bool read_saved(Comparison *comparison, Excerpt bytes) {
    Loader *loader = comparison->loader;
    SavedList list;
    if (!bytes.bytes) return true;
    if (!lp_saved_list_read(&loader->source, bytes, &list)) return false;
    Source items = source_within(&loader->source, list.items);
    if (!source_holds(&items, list.count <= list.items.length / LEAST_IDENTITY_BYTES,
                      "it ends too soon") ||
        !make_room(loader, &comparison->saved, (size_t)list.count))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        Identity *identity = &comparison->saved.items[i].identity;
        Item item;
        if (!item_read(&items, &item) || !lp_identity_read(&items, item.record, identity))
            return false;
        identity->id = item.id;
        identity->target = present_mover(loader, identity->target);
    }
    return lp_source_end(&items);
}

static bool list_present(Comparison *comparison) {
    const Blueprints *all = &comparison->loader->world->scene.blueprints[comparison->kind];
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) count += !all->items[i].discarded;
    if (!make_room(comparison->loader, &comparison->present, count)) return false;
    for (size_t i = 0, next = 0; i < all->count; i++) {
        const Blueprint *blueprint = &all->items[i];
        if (blueprint->discarded) continue;
        comparison->present.items[next++] =
            (SceneObject){blueprint->identity, blueprint->size, .match = NULL};
    }
    return true;
}

static bool note_displaced(Comparison *comparison, uint64_t id) {
    return lp_push(comparison->loader->source.allocator, &comparison->displaced,
                   (Keyed){id & ~OWN_ID, 0}) ||
           loader_starves(comparison->loader);
}

static bool list_displaced_solids(Comparison *comparison) {
    const Loader *loader = comparison->loader;
    for (Source all = source_within(&loader->source, loader->saved.platforms);
         bytes_left(&all.reader) > 0;) {
        SavedPlatform saved;
        Excerpt record = read_excerpt(&all.reader);
        if (!source_holds(&all, true, "") || !lp_saved_platform_read(&all, record, &saved) ||
            (saved.displaced && !note_displaced(comparison, saved.solid)))
            return false;
    }
    return true;
}

static bool list_displaced_fields(Comparison *comparison) {
    const Loader *loader = comparison->loader;
    SavedList list;
    if (!lp_saved_list_read(&loader->source, loader->saved.lists[LOPE_OBJECT_FIELD], &list))
        return false;
    for (Source all = source_within(&loader->source, list.items); bytes_left(&all.reader) > 0;) {
        Item item;
        SavedField saved;
        if (!item_read(&all, &item) || !lp_saved_field_read(&all, item.record, &saved) ||
            (saved.changed & FIELD_CHANGED_PLACE && !note_displaced(comparison, item.id)))
            return false;
    }
    return true;
}

static bool list_displaced(Comparison *comparison) {
    if ((comparison->kind == LOPE_OBJECT_SOLID && !list_displaced_solids(comparison)) ||
        (comparison->kind == LOPE_OBJECT_FIELD && !list_displaced_fields(comparison)))
        return false;
    lp_sort(comparison->displaced.items, comparison->displaced.count);
    return true;
}

/* A scene only grows, so an earlier version of it is a prefix of the present one. */
static void match_in_order(const Comparison *comparison) {
    for (size_t i = 0; i < comparison->saved.count && i < comparison->present.count; i++) {
        SceneObject *saved = &comparison->saved.items[i], *present = &comparison->present.items[i];
        saved->match = present;
        present->match = saved;
    }
}

/* ---- Saying what differs ---- */

/* Cameras, surfaces and links are no part of the layout, so they may differ even in a level with no
 * name.
 */
static bool differs(const Comparison *comparison, const Identity *identity, const char *text) {
    Loader *loader = comparison->loader;
    Title title = comparison->kind == LOPE_OBJECT_CAMERA ? lp_camera_title(loader->world, identity)
                                                         : lp_title(comparison->kind, identity);
    if (comparison->kind < LOPE_OBJECT_CAMERA)
        return lp_layout_differs(loader, "%s %s", title.text, text);
    return lp_differs(loader, NULL, "%s %s", title.text, text);
}

static unsigned edits_between(const Identity *saved, const Identity *present) {
    return (saved->pose != present->pose || saved->target != present->target ? EDIT_MOVED : 0) |
           (saved->shape != present->shape || saved->type != present->type ? EDIT_RESHAPED : 0) |
           (saved->dynamic != present->dynamic ? EDIT_DYNAMIC : 0);
}

/* Whether a hot reload, in either world, accounts for the two meshes being different. */
static bool is_reloaded(const Identity *saved, const Identity *present) {
    return saved->shape != present->shape &&
           (saved->first_shape == present->first_shape || saved->first_shape == present->shape ||
            saved->shape == present->first_shape);
}

static void add_clause(lope_error *text, const char *clause, const char *more) {
    lp_set_error(text, LOPE_ERROR_FILE, "%.400s%s%s%s", text->message,
                 *text->message ? " and " : "was ", clause, more);
}

/* Such as "was moved to (1, 0, 2) and reshaped"; empty for no edit. The shape of a mover or a
 * camera is its settings, which tunings.c and cameras.c report on. */
static void describe_edits(const Comparison *comparison, const Identity *saved,
                           const Identity *present, unsigned edits, lope_error *text) {
    lope_object_kind kind = comparison->kind;
    bool stays = lp_find_key(comparison->displaced.items, comparison->displaced.count, saved->id);
    const float *to = present->place;
    bool is_elsewhere =
        to[0] != saved->place[0] || to[1] != saved->place[1] || to[2] != saved->place[2];
    text->message[0] = '\0';
    if (!excerpts_equal(saved->name, present->name))
        add_clause(text, "renamed, and is now ", lp_title(kind, present).text);
    if (kind == LOPE_OBJECT_SURFACE && edits) {
        add_clause(text, "built for another body or range", "");
        return;
    }
    if (kind == LOPE_OBJECT_CAMERA) {
        if (edits & EDIT_MOVED) add_clause(text, "given another target by the scene", "");
        return;
    }
    if (edits & EDIT_MOVED && is_elsewhere)
        add_clause(text, stays || kind == LOPE_OBJECT_MOVER ? "given a new start at " : "moved to ",
                   lp_place_text((lope_point){to[0], to[1], to[2]}).text);
    if (edits & EDIT_MOVED && !is_elsewhere) add_clause(text, "turned or moved", "");
    if (edits & EDIT_RESHAPED && kind != LOPE_OBJECT_MOVER)
        add_clause(text,
                   kind == LOPE_OBJECT_SOLID  ? "reshaped"
                   : kind == LOPE_OBJECT_LINK ? "given another kind"
                                              : "given another shape or contents",
                   "");
    if (edits & EDIT_DYNAMIC) add_clause(text, "made ", present->dynamic ? "dynamic" : "static");
    if (edits & EDIT_MOVED && stays)
        lp_set_error(text, LOPE_ERROR_FILE, "%.500s, but stays where play left it", text->message);
}

/* Materials are no part of the layout either. Routes depend on them, so the exact part is stale. */
static bool report_materials(const Comparison *comparison, const Identity *saved) {
    comparison->loader->uses_exact = false;
    return lp_differs(comparison->loader, NULL, "%s was given another material%s",
                      lp_title(comparison->kind, saved).text,
                      comparison->kind == LOPE_OBJECT_SOLID ? " or other layers" : "");
}

static bool report_pair(const Comparison *comparison, const Identity *saved,
                        const Identity *present, unsigned edits) {
    Loader *loader = comparison->loader;
    lope_object_kind kind = comparison->kind;
    if (kind == LOPE_OBJECT_SOLID && is_reloaded(saved, present)) {
        loader->reshaped = true;
        if (edits == EDIT_RESHAPED || comparison->is_earlier)
            return lp_differs(loader, NULL, "%s was reshaped", lp_title(kind, saved).text);
    }
    if (saved->materials != present->materials && !(edits & EDIT_RESHAPED) &&
        !report_materials(comparison, saved))
        return false;
    if (comparison->is_earlier) return true;
    lope_error text;
    if (kind == LOPE_OBJECT_CAMERA && edits & EDIT_MOVED) loader->uses_exact = false;
    describe_edits(comparison, saved, present, edits, &text);
    if (*text.message) return differs(comparison, saved, text.message);
    /* In a named level, the changes to the mover's settings and behaviours are reported instead. */
    bool retuned =
        kind == LOPE_OBJECT_MOVER && !excerpts_equal(saved->archetype, present->archetype);
    return !retuned || loader->named || differs(comparison, saved, "has another tuning");
}

static bool report_unmatched(const Comparison *comparison, const Identity *identity, bool is_new) {
    bool may_be_another = comparison->kind == LOPE_OBJECT_MOVER && !identity->name.bytes;
    if (is_new) return differs(comparison, identity, "is new in the scene");
    return differs(comparison, identity,
                   may_be_another ? "is no longer in the scene, or has no name and was moved or "
                                    "changed too much to be known again; its state is dropped"
                                  : "is no longer in the scene");
}

/* Objects that are added in another order have other handles, and break ties otherwise. */
static bool report_order(const Comparison *comparison, bool reordered, bool explained) {
    static const char *const kinds[] = {
        "solids", "volumes", "gravity fields", "movers", "cameras", "navigation surfaces", "links"};
    Loader *loader = comparison->loader;
    const char *what = kinds[comparison->kind];
    if (reordered && comparison->kind < LOPE_OBJECT_CAMERA)
        return lp_layout_differs(loader, "the scene adds its %s in another order", what);
    return (explained && !reordered) || !loader->rosters[comparison->kind].renumbering.active ||
           lp_differs(loader, NULL, "the scene gives its %s other handles", what);
}

/* ---- One kind ---- */

static bool take_saved(const Comparison *comparison, const SceneObject *saved) {
    Matches *matches = comparison->matches;
    const SceneObject *present = saved->match;
    uint64_t place = present ? place_of(comparison, present) : NO_MATCH;
    matches->places.items[matches->places.count++] = (Keyed){saved->identity.id, place};
    if (!present || present->identity.id != saved->identity.id)
        comparison->loader->rosters[comparison->kind].renumbering.active = true;
    if (!present) return report_unmatched(comparison, &saved->identity, false);
    unsigned edits = edits_between(&saved->identity, &present->identity);
    const float *from = saved->identity.place, *to = present->identity.place;
    matches->shifts.items[place] =
        (lope_vec){(double)to[0] - from[0], (double)to[1] - from[1], (double)to[2] - from[2]};
    matches->edits.items[place] = (uint8_t)(comparison->is_earlier ? edits & EDIT_RESHAPED : edits);
    return report_pair(comparison, &saved->identity, &present->identity, edits);
}

static bool take_newcomer(const Comparison *comparison, const SceneObject *present) {
    comparison->matches->edits.items[place_of(comparison, present)] =
        comparison->is_earlier ? EDIT_LATER : EDIT_NEW;
    if (comparison->is_earlier) return true;
    comparison->loader->rosters[comparison->kind].renumbering.active = true;
    return report_unmatched(comparison, &present->identity, true);
}

static bool take_matches(const Comparison *comparison) {
    Loader *loader = comparison->loader;
    Matches *matches = comparison->matches;
    size_t blueprints = loader->world->scene.blueprints[comparison->kind].count;
    if (!lp_reserve(loader->source.allocator, &matches->places, comparison->saved.count) ||
        !lp_reserve(loader->source.allocator, &matches->edits, blueprints) ||
        !lp_reserve(loader->source.allocator, &matches->shifts, blueprints))
        return loader_starves(loader);
    for (size_t i = 0; i < blueprints; i++)
        matches->edits.items[i] = 0, matches->shifts.items[i] = VEC_ZERO;
    matches->compared = true;
    const SceneObject *last = NULL;
    bool reordered = false, unmatched = false;
    for (size_t i = 0; i < comparison->saved.count; i++) {
        const SceneObject *saved = &comparison->saved.items[i];
        if (!take_saved(comparison, saved)) return false;
        reordered |= last && saved->match && saved->match < last;
        unmatched |= !saved->match;
        if (saved->match) last = saved->match;
    }
    for (size_t i = 0; i < comparison->present.count; i++) {
        const SceneObject *present = &comparison->present.items[i];
        if (!present->match && !take_newcomer(comparison, present)) return false;
        unmatched |= !present->match;
    }
    lp_sort(matches->places.items, matches->places.count);
    if (loader->rosters[comparison->kind].renumbering.active) loader->uses_exact = false;
    return report_order(comparison, reordered, unmatched);
}

static bool compare(Loader *loader, lope_object_kind kind, Excerpt list, bool is_earlier) {
    const lope_allocator *allocator = loader->source.allocator;
    Comparison comparison = {loader, kind, &loader->matches[kind], .is_earlier = is_earlier};
    bool good =
        read_saved(&comparison, list) && list_present(&comparison) && list_displaced(&comparison);
    if (good && is_earlier) match_in_order(&comparison);
    good = good &&
           (is_earlier || lp_match(kind, comparison.saved, comparison.present, allocator) ||
            loader_starves(loader)) &&
           take_matches(&comparison);
    lp_free(allocator, comparison.saved.items, comparison.saved.count, sizeof(SceneObject));
    lp_free(allocator, comparison.present.items, comparison.present.count, sizeof(SceneObject));
    lp_free_array(allocator, &comparison.displaced);
    return good;
}

/* ---- All of them ---- */

static bool check_level(Loader *loader) {
    const char *own = loader->world->scene.level;
    Excerpt saved = loader->saved.level;
    loader->named = own && saved.bytes;
    if (!loader->named || text_is(saved, own)) return true;
    return lp_fail(loader->source.error, LOPE_ERROR_FILE,
                   "the snapshot is from another level: it is of '%.*s', and this is '%.200s'",
                   saved.length < 200 ? (int)saved.length : 200, saved.bytes, own);
}

bool lp_edits_find(Loader *loader) {
    Excerpt saved = loader->saved.manifest, own = lp_scene_manifest(loader->world);
    SavedWorld manifest, present;
    if (!own.bytes) return loader_starves(loader);
    if (!source_holds(&loader->source, saved.bytes, "it has no scene") || !check_level(loader))
        return false;
    if (excerpts_equal(saved, own)) return true;
    bool is_earlier =
        lp_scene_was(&loader->world->scene, lp_digest_bytes(0, saved.bytes, saved.length));
    if (!lp_saved_world_read(&loader->source, saved, &manifest) ||
        !lp_saved_world_read(&loader->source, own, &present))
        return false;
    for (lope_object_kind kind = 0; kind < (int)OBJECT_KINDS; kind++) {
        /* The same bytes may name other targets, once the movers have other ids. */
        bool in_doubt =
            kind == LOPE_OBJECT_CAMERA && loader->rosters[LOPE_OBJECT_MOVER].renumbering.active;
        if ((in_doubt || !excerpts_equal(manifest.lists[kind], present.lists[kind])) &&
            !compare(loader, kind, manifest.lists[kind], is_earlier))
            return false;
    }
    return true;
}

void lp_edits_release(Loader *loader) {
    for (Matches *matches = loader->matches; matches < loader->matches + OBJECT_KINDS; matches++) {
        lp_free_array(loader->source.allocator, &matches->places);
        lp_free_array(loader->source.allocator, &matches->edits);
        lp_free_array(loader->source.allocator, &matches->shifts);
    }
}
