/* A saved game: Lope's snapshot, and which node stood for each object. docs/formats.md has the
 * layout. */
#include "hosts/godot/nodes/mover.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"
#include "hosts/godot/scene/scene.h"

#define FORMAT 1

static const lope_object_kind object_kinds[] = {[FIELDS] = LOPE_OBJECT_FIELD,
                                                [VOLUMES] = LOPE_OBJECT_VOLUME,
                                                [LINKS] = LOPE_OBJECT_LINK,
                                                [MOVERS] = LOPE_OBJECT_MOVER,
                                                [CAMERAS] = LOPE_OBJECT_CAMERA};

static int64_t this_run(void) {
    static int64_t run;
    if (!run) run = gd_to_int(gd_call(gd_new("RandomNumberGenerator"), "get_state")) | 1;
    return run;
}

static bool is_in_tree(Var node) {
    return gd_to_bool(gd_call(node, "is_inside_tree"));
}

static bool is_doomed(Var node) {
    for (; !gd_is_nil(node); node = gd_call(node, "get_parent"))
        if (gd_to_bool(gd_call(node, "is_queued_for_deletion"))) return true;
    return false;
}

/* ---- Saving ---- */

/* Where a node is, and the scene that it can be made from again. */
static Var origin_of(Var world, Var node) {
    Var origin = gd_empty(GD_TYPE(DICTIONARY)), owner = gd_call(node, "get_owner");
    Var root = gd_is_nil(owner) ? node : owner;
    gd_set(origin, "path", gd_call(world, "get_path_to", node));
    gd_set(origin, "class", gd_call(node, "get_class"));
    gd_set(origin, "scene", gd_call(root, "get_scene_file_path"));
    gd_set(origin, "inner", gd_call(root, "get_path_to", node));
    return origin;
}

static Var lineage_of(Var world, Var node) {
    Var lineage = gd_empty(GD_TYPE(ARRAY));
    do {
        gd_call(lineage, "push_front", origin_of(world, node));
        node = gd_call(node, "get_parent");
    } while (!gd_equal(node, world) && !gd_to_bool(gd_call(node, "is_ancestor_of", world)));
    return lineage;
}

static Var record_of(const World *world, const Member *member) {
    Var record = gd_empty(GD_TYPE(DICTIONARY));
    gd_set(record, "rank", gd_int(member->kind->rank));
    gd_set(record, "id", gd_int((int64_t)member->id));
    gd_set(record, "instance", gd_int((int64_t)gd_to_id(member->object.node)));
    gd_set(record, "lineage", lineage_of(world->object.node, member->object.node));
    const Mover *mover = (const Mover *)member;
    if (member->kind->rank != MOVERS || gd_is_nil(mover->paused_mode)) return record;
    Var velocity = gd_empty(GD_TYPE(ARRAY)); /* A Vector3 would round it. */
    gd_append(velocity, gd_float(mover->paused_velocity.x));
    gd_append(velocity, gd_float(mover->paused_velocity.y));
    gd_append(velocity, gd_float(mover->paused_velocity.z));
    gd_set(record, "mode", mover->paused_mode);
    gd_set(record, "velocity", velocity);
    return record;
}

static size_t save_core(void *core, void *bytes, size_t capacity, lope_error *error) {
    return lope_world_save(core, bytes, capacity, error);
}

static bool prepare(World *world, lope_error *error) {
    if (!is_in_tree(world->object.node)) return lg_refuse(error, "the world is not in the tree");
    return lg_prepare(world, 0) || lg_refuse(error, "the world is closed");
}

/* What the game has freed is not saved, though its node lasts to the end of the frame. */
static void drop_doomed(World *world) {
    if (is_doomed(world->object.node) || !lg_settle(world)) return;
    for (Rank rank = 0; rank < COUNT_OF(object_kinds); rank++)
        for (Each each = lg_each(world, rank); lg_next(&each);)
            if (is_doomed(each.member->object.node)) lg_leave(each.member);
}

static Var save(const GdCall *call) {
    World *world = call->self;
    lope_error error;
    drop_doomed(world);
    lg_mark_level(world);
    Var snapshot = prepare(world, &error) ? lg_saved_bytes(save_core, world->core, &error) : GD_NIL;
    if (gd_is_nil(snapshot)) return lg_outcome(call, false, &error), GD_NIL;
    Var saved = gd_empty(GD_TYPE(DICTIONARY)), records = gd_empty(GD_TYPE(ARRAY));
    for (Rank rank = 0; rank < COUNT_OF(object_kinds); rank++)
        for (Each each = lg_each(world, rank); lg_next(&each);)
            if (each.member->id) gd_append(records, record_of(world, each.member));
    gd_set(saved, "format", gd_int(FORMAT));
    gd_set(saved, "snapshot", snapshot);
    gd_set(saved, "run", gd_int(this_run()));
    gd_set(saved, "nodes", records);
    return gd_var_to_bytes(saved);
}

/* ---- Checking ---- */

static bool has(Var table, const char *key, GDExtensionVariantType type) {
    return gd_type(table) == GD_TYPE(DICTIONARY) && gd_type(gd_get(table, key)) == type;
}

static bool is_record(Var record) {
    if (!has(record, "rank", GD_TYPE(INT)) || !has(record, "lineage", GD_TYPE(ARRAY))) return false;
    Var lineage = gd_get(record, "lineage");
    for (size_t i = 0; i < gd_size(lineage); i++) {
        Var origin = gd_at(lineage, i);
        if (!has(origin, "path", GD_TYPE(NODE_PATH)) || !has(origin, "inner", GD_TYPE(NODE_PATH)) ||
            !has(origin, "class", GD_TYPE(STRING)) || !has(origin, "scene", GD_TYPE(STRING)))
            return false;
    }
    return (uint64_t)gd_to_int(gd_get(record, "rank")) < COUNT_OF(object_kinds) &&
           gd_size(lineage) > 0;
}

static bool check(Var saved, lope_error *error) {
    if (has(saved, "format", GD_TYPE(INT)) && gd_to_int(gd_get(saved, "format")) > FORMAT)
        return lg_refuse(error, "the game was saved by a later release of Lope");
    bool whole =
        has(saved, "snapshot", GD_TYPE(PACKED_BYTE_ARRAY)) && has(saved, "nodes", GD_TYPE(ARRAY));
    Var records = whole ? gd_get(saved, "nodes") : GD_NIL;
    for (size_t i = 0; whole && i < gd_size(records); i++) whole = is_record(gd_at(records, i));
    return whole || lg_refuse(error, "the bytes are damaged, or are not from LopeWorld.save");
}

/* ---- Making nodes again ---- */

static void disown(Var node, Var owner) {
    Var nodes = gd_call(node, "find_children", gd_string("*"), gd_string(""));
    gd_append(nodes, node);
    for (size_t i = 0; i < gd_size(nodes); i++)
        if (gd_equal(gd_call(gd_at(nodes, i), "get_owner"), owner))
            gd_call(gd_at(nodes, i), "set_owner", GD_NIL);
}

/* A node as its scene has it; nil if the project has no such scene or node. */
static Var take_from_scene(Var file, Var inner) {
    Var loader = gd_singleton("ResourceLoader");
    bool known = gd_to_bool(gd_call(file, "begins_with", gd_string("res://"))) &&
                 !gd_to_bool(gd_call(file, "contains", gd_string(".."))) &&
                 gd_to_bool(gd_call(loader, "exists", file, gd_string("PackedScene")));
    Var scene = known ? gd_call(loader, "load", file) : GD_NIL;
    Var root = gd_is_class(scene, "PackedScene") ? gd_call(scene, "instantiate") : GD_NIL;
    if (gd_is_nil(root)) return GD_NIL;
    Var node = gd_call(root, "get_node_or_null", inner);
    if (gd_equal(node, root)) return root;
    if (!gd_is_nil(node)) {
        disown(node, root);
        gd_call(gd_call(node, "get_parent"), "remove_child", node);
    }
    gd_call(root, "free");
    return node;
}

static Var make_node(Var origin) {
    Var node = take_from_scene(gd_get(origin, "scene"), gd_get(origin, "inner"));
    if (!gd_is_nil(node)) return node;
    Var name = gd_get(origin, "class");
    bool ours =
        gd_to_bool(gd_call(name, "begins_with", gd_string("Lope"))) &&
        gd_to_bool(gd_call(gd_singleton("ClassDB"), "is_parent_class", name, gd_name("Node3D")));
    return gd_new(ours ? gd_to_text(name) : "Node3D");
}

/* Finds the node of a lineage, and makes those of it that are missing. `made` has the nodes that
 * this restore has made, by path, since Godot does not take back a name that it made up. */
static Var find_or_make(Var world, Var lineage, Var made) {
    Var above = gd_call(
        gd_call(gd_convert(GD_TYPE(STRING), gd_get(gd_at(lineage, 0), "path")), "get_base_dir"),
        "path_join", gd_string("."));
    Var node = gd_call(world, "get_node_or_null", above);
    if (gd_is_nil(node)) node = world;
    for (size_t i = 0; i < gd_size(lineage) && !gd_is_nil(node); i++) {
        Var origin = gd_at(lineage, i), path = gd_get(origin, "path"), parent = node;
        Var name = gd_call(gd_convert(GD_TYPE(STRING), path), "get_file");
        node = gd_lookup(made, path);
        if (gd_is_nil(node)) node = gd_call(parent, "get_node_or_null", name);
        if (!gd_is_nil(node) && !is_doomed(node)) continue;
        if (!gd_is_nil(node)) gd_call(node, "set_name", gd_name("Freed"));
        node = make_node(origin);
        if (gd_to_bool(name) && gd_to_text(name)[0] != '@') gd_call(node, "set_name", name);
        gd_store(made, path, node);
        gd_call(parent, "add_child", node);
    }
    return node;
}

/* ---- Binding ---- */

typedef struct Restoring {
    World *world;
    Var saved;
    bool exact;
    Var differences;
    Var found; /* the node of each record that has one, by the record's index */
    Var made;
} Restoring;

static bool is_free(const World *world, Var node, Rank rank) {
    const Member *member = lg_member_of(node);
    return member && member->kind->rank == rank && member->world == world && !member->id &&
           !is_doomed(node);
}

/* The node that a record names, if that is still there. */
static Var find_node(const Restoring *restoring, Var record, Rank rank) {
    const World *world = restoring->world;
    Var node = GD_NIL;
    if (gd_to_int(gd_get(restoring->saved, "run")) == this_run())
        node = gd_object_by_id((uint64_t)gd_to_int(gd_get(record, "instance")));
    if (is_free(world, node, rank)) return node;
    Var path = gd_get(gd_call(gd_get(record, "lineage"), "back"), "path");
    node = gd_call(world->object.node, "get_node_or_null", path);
    return is_free(world, node, rank) ? node : GD_NIL;
}

/* The level's own objects keep their handles. Those of any other mean nothing now. */
static void unbind_others(World *world) {
    for (Rank rank = 0; rank < COUNT_OF(object_kinds); rank++) {
        for (Each each = lg_each(world, rank); lg_next(&each);) {
            Member *member = each.member;
            if (member->id && !(member->of_level && member->kind->valid(member) &&
                                !is_doomed(member->object.node)))
                lg_lose(member);
        }
    }
    gd_call(world->old_volumes, "clear");
}

static bool exists(World *world, Rank rank, uint64_t id) {
    static const Kind *const kinds[] = {&lg_field_kind, &lg_volume_kind, &lg_link_kind,
                                        &lg_mover_kind, &lg_camera_kind};
    return kinds[rank]->valid(&(Member){.world = world, .id = id});
}

/* Returns false if the record's object is in the world, but has no node. */
static bool bind_record(const Restoring *restoring, size_t index) {
    World *world = restoring->world;
    Var record = gd_at(gd_get(restoring->saved, "nodes"), index);
    Rank rank = (Rank)gd_to_int(gd_get(record, "rank"));
    uint64_t id = lope_world_restored_id(world->core, object_kinds[rank],
                                         (uint64_t)gd_to_int(gd_get(record, "id")));
    if (!exists(world, rank, id)) return true;
    Member *member = lg_member_of(lg_node_of(world, rank, id));
    if (!member) {
        Var node = gd_lookup(restoring->found, gd_int((int64_t)index));
        member =
            lg_member_of(is_free(world, node, rank) ? node : find_node(restoring, record, rank));
        if (!member) return false;
        member->of_level = false;
        lg_bind(member, id);
    }
    if (rank != MOVERS) return true;
    Mover *mover = (Mover *)member;
    Var velocity = gd_get(record, "velocity");
    gd_keep(&mover->paused_mode, gd_get(record, "mode"));
    mover->paused_velocity =
        (lope_vec){gd_to_float(gd_at(velocity, 0)), gd_to_float(gd_at(velocity, 1)),
                   gd_to_float(gd_at(velocity, 2))};
    lg_mover_adopted(member);
    return true;
}

static void note_difference(void *user, const char *message) {
    gd_append(((Restoring *)user)->differences, gd_string(message));
}

/* Appends to `missing` the index of each record whose object has no node. */
static bool restore_once(Restoring *restoring, Var missing, lope_error *error) {
    World *world = restoring->world;
    lope_restore_def def = lope_restore_defaults();
    def.exact = restoring->exact;
    def.difference = note_difference;
    def.user = restoring;
    size_t size;
    const void *bytes = gd_to_bytes(gd_get(restoring->saved, "snapshot"), &size);
    gd_call(restoring->differences, "clear");
    lg_mark_level(world);
    if (!prepare(world, error)) return false;
    lg_scene_rewind(world->scene);
    if (!lope_world_restore_with(world->core, bytes, size, &def, error)) return false;
    world->played = world->new_bodies = true;
    world->interpolates = false;
    unbind_others(world);
    for (size_t i = 0, count = gd_size(gd_get(restoring->saved, "nodes")); i < count; i++)
        if (!bind_record(restoring, i)) gd_append(missing, gd_int((int64_t)i));
    lg_pull_nodes(world, true);
    return true;
}

/* A new node's scripts may give orders as it enters the tree. So the world is restored again once
 * all are there. */
static bool restore_all(Restoring *restoring, lope_error *error) {
    Var missing = gd_empty(GD_TYPE(ARRAY)), records = gd_get(restoring->saved, "nodes");
    if (!restore_once(restoring, missing, error)) return false;
    size_t count = gd_size(missing);
    for (size_t i = 0; i < count && !restoring->world->closed; i++) {
        Var index = gd_at(missing, i);
        Var lineage = gd_get(gd_lookup(records, index), "lineage");
        gd_store(restoring->found, index,
                 find_or_make(restoring->world->object.node, lineage, restoring->made));
    }
    if (restoring->world->closed) return lg_refuse(error, "the world was freed");
    return count == 0 || restore_once(restoring, missing, error);
}

static Var restore(const GdCall *call) {
    Var bytes = call->arguments[0];
    Restoring restoring = {call->self,
                           gd_size(bytes) > 0 ? gd_bytes_to_var(bytes) : GD_NIL,
                           gd_to_bool(call->arguments[1]),
                           gd_empty(GD_TYPE(PACKED_STRING_ARRAY)),
                           gd_empty(GD_TYPE(DICTIONARY)),
                           gd_empty(GD_TYPE(DICTIONARY))};
    lope_error error;
    bool restored = check(restoring.saved, &error) && restore_all(&restoring, &error);
    if (restored) gd_emit(restoring.world->object.node, "restored", restoring.differences);
    return lg_outcome(call, restored, &error);
}

static Var get_hash(const GdCall *call) {
    World *world = call->self;
    uint64_t hash = 0;
    lope_error error;
    lg_outcome(call, prepare(world, &error) && lope_world_hash(world->core, &hash, &error), &error);
    return gd_int((int64_t)hash);
}

const GdMethod lg_save_methods[] = {
    {"save() -> PackedByteArray", save,
     "All that changes in the world, as a saved game or for a rollback. Godot's own bodies, and "
     "the variables of GDScript, are the game's to save."},
    {"restore(bytes: PackedByteArray, exact: bool = false) -> bool", restore,
     "Takes the world back to a save, also in a later run or after the level was edited. The node "
     "of an object that was added since is freed. One that was freed since is made again from its "
     "scene. With [param exact], any difference of the level is refused, and the same input then "
     "gives the same bits. A restore that fails changes nothing."},
    {"get_hash() -> int", get_hash, "Equal for equal states, on every machine."},
    {0}};
