/* Which world a node belongs to, and when it gets and loses its object. */
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/world.h"
#include "hosts/godot/scene/scene.h"

#include <stdlib.h>
#include <string.h>

/* Groups of the scene tree. */
#define WORLDS "_lope_worlds"
#define MEMBERS "_lope_members"

/* An Array of the nodes that have yet to find their world; nil for none. Nodes enter the tree on
 * the main thread alone. */
static Var arrivals;

static Each start_visit(Member **held, size_t count) {
    for (size_t i = 0; i < count; i++) gd_hold(&held[i]->object);
    return (Each){held, 0, count, gd_mark(), NULL};
}

static Each each_of(Var nodes) {
    size_t size = gd_size(nodes), count = 0;
    Member **held = gd_scratch(size, sizeof(Member *));
    for (size_t i = 0; i < size; i++)
        count += (held[count] = lg_member_of(gd_at(nodes, i))) != NULL;
    return start_visit(held, count);
}

Each lg_each(const World *world, Rank rank) {
    const Roll *roll = &world->members[rank];
    Member **held = gd_scratch(roll->count, sizeof(Member *));
    for (size_t i = 0; i < roll->count; i++) held[i] = roll->items[i];
    return start_visit(held, roll->count);
}

bool lg_next(Each *each) {
    gd_release(each->mark);
    do {
        if (each->member) gd_drop(&each->member->object);
        each->member = each->index < each->count ? each->held[each->index++] : NULL;
    } while (each->member && each->member->object.freed);
    return each->member != NULL;
}

static void enrol(Roll *roll, Member *member) {
    if (roll->count == roll->capacity) {
        roll->capacity = 2 * roll->capacity + 8;
        roll->items = realloc(roll->items, roll->capacity * sizeof(Member *));
        if (!roll->items) abort();
    }
    roll->items[roll->count++] = member;
}

static void strike_off(Roll *roll, const Member *member) {
    size_t index = roll->count - 1;
    while (roll->items[index] != member) index--;
    memmove(roll->items + index, roll->items + index + 1,
            (--roll->count - index) * sizeof(Member *));
}

Var lg_node_of(const World *world, Rank rank, uint64_t id) {
    return gd_lookup(world->owners[rank], gd_int((int64_t)id));
}

const char *lg_name_of(const Member *member) {
    const char *name = gd_to_text(gd_call(member->object.node, "get_name"));
    return name[0] == '@' ? NULL : name;
}

/* ---- Objects ---- */

void lg_bind(Member *member, uint64_t id) {
    member->id = id;
    member->gone = false;
    gd_keep(&member->failure, GD_NIL);
    gd_store(member->world->owners[member->kind->rank], gd_int((int64_t)id), member->object.node);
}

void lg_unbind(Member *member) {
    if (!member->id) return;
    World *world = member->world;
    Var id = gd_int((int64_t)member->id);
    if (member->kind->rank == MOVERS) lg_scene_drop_mover(world->scene, member);
    if (member->kind->rank == VOLUMES) gd_store(world->old_volumes, id, member->object.node);
    gd_call(world->owners[member->kind->rank], "erase", id);
    member->id = 0;
}

void lg_renew(Member *member) {
    if (member->id) member->kind->remove(member);
    lg_unbind(member);
    gd_keep(&member->failure, GD_NIL);
    if (member->world) member->world->unsettled = true;
}

void lg_leave(Member *member) {
    if (!member->world) return;
    lg_renew(member);
    strike_off(&member->world->members[member->kind->rank], member);
    member->world = NULL;
}

static void free_if_gone(void *user) {
    Member *member = user;
    if (!member->gone) return;
    gd_call(member->object.node, "queue_free");
    if (member->kind->rank == MOVERS) gd_emit(member->object.node, "removed");
}

void lg_lose(Member *member) {
    lg_unbind(member);
    if (member->gone) return;
    member->gone = true;
    gd_call(gd_callback(member->object.node, free_if_gone, member), "call_deferred");
}

void lg_note_failure(Member *member, const lope_error *error) {
    Var message = gd_string(error->message);
    if (!gd_equal(message, member->failure)) lg_report(&member->object, error->message);
    gd_keep(&member->failure, message);
}

static void add_object(Member *member) {
    member->placed = gd_to_transform(gd_call(member->object.node, "get_global_transform"));
    const World *world = member->world;
    member->of_level = !world->played && !(world->marked && member->kind->rank == CAMERAS);
    lope_error error;
    if (!member->kind->add(member, &error)) lg_note_failure(member, &error);
}

void lg_add_objects(World *world, bool retry) {
    for (Rank rank = 0; rank < RANKS; rank++) {
        if (gd_size(world->owners[rank]) == world->members[rank].count) continue;
        for (Each each = lg_each(world, rank); lg_next(&each);) {
            Member *member = each.member;
            bool waits = member->world && !member->id && member->in_tree && !member->gone;
            if (waits && (retry || gd_is_nil(member->failure))) add_object(member);
        }
    }
}

bool lg_ready(Member *member) {
    lg_place_arrivals();
    if (!member->world || !lg_settle(member->world) || !member->id) return false;
    lg_follow_node(member);
    return member->id != 0;
}

static const char *why_not_ready(const Member *member) {
    if (!member->in_tree) return "the node is not in the scene tree";
    if (!member->world) return "there is no LopeWorld in the scene tree";
    return "the node's object has been removed";
}

bool lg_ready_for(const GdCall *call) {
    Member *member = call->self;
    if (lg_ready(member)) return true;
    /* A failure has been reported, and a call in each frame would bury that. */
    if (!gd_is_nil(member->failure) || member->gone || gd_in_editor()) return false;
    lope_error error;
    lg_outcome(call, lg_refuse(&error, why_not_ready(member)), &error);
    return false;
}

/* ---- Finding the world ---- */

static Var nodes_in(Var node, const char *group) {
    return gd_call(gd_call(node, "get_tree"), "get_nodes_in_group", gd_name(group));
}

static World *world_under(Var ancestor, Var worlds, Var space) {
    World *own = gd_instance(ancestor, &lg_world_class);
    if (own && !own->closed) return own;
    for (size_t i = 0, count = gd_size(worlds); i < count; i++) {
        World *world = gd_instance(gd_at(worlds, i), &lg_world_class);
        if (world && !world->closed &&
            gd_to_bool(gd_call(ancestor, "is_ancestor_of", world->object.node)) &&
            gd_equal(gd_call(world->object.node, "get_world_3d"), space))
            return world;
    }
    return NULL;
}

/* The world that shares the nearest ancestor with the node. */
static World *nearest_world(Var node) {
    Var worlds = nodes_in(node, WORLDS), space = gd_call(node, "get_world_3d");
    World *world = NULL;
    for (Var above = node; !world && !gd_is_nil(above); above = gd_call(above, "get_parent"))
        world = world_under(above, worlds, space);
    return world;
}

static void join(Member *member, World *world) {
    if (member->world != world) lg_leave(member);
    if (!world) return;
    if (!member->world) enrol(&world->members[member->kind->rank], member);
    member->world = world;
    member->depth = 0;
    for (Var above = member->object.node; !gd_is_nil(above = gd_call(above, "get_parent"));)
        member->depth += lg_member_of(above) != NULL;
    if (member->depth > world->deepest) world->deepest = member->depth;
    world->unsettled = true;
}

void lg_place_arrivals(void) {
    if (gd_type(arrivals) == GD_TYPE(NIL)) return;
    Each each = each_of(gd_copy(arrivals));
    lg_forget_arrivals();
    while (lg_next(&each))
        if (each.member->in_tree) join(each.member, nearest_world(each.member->object.node));
}

void lg_forget_arrivals(void) {
    gd_keep(&arrivals, GD_NIL);
}

static void arrive(const Member *member) {
    if (gd_in_editor()) return;
    if (gd_type(arrivals) == GD_TYPE(NIL)) gd_keep(&arrivals, gd_empty(GD_TYPE(ARRAY)));
    gd_append(arrivals, member->object.node);
}

void lg_world_arrives(World *world) {
    gd_call(world->object.node, "add_to_group", gd_name(WORLDS));
    for (Each each = each_of(nodes_in(world->object.node, MEMBERS)); lg_next(&each);) {
        arrive(each.member);
        gd_call(each.member->object.node, "update_configuration_warnings");
    }
}

void lg_world_leaves(World *world) {
    world->closed = true;
    for (Rank rank = 0; rank < RANKS; rank++) {
        for (Each each = lg_each(world, rank); lg_next(&each);) {
            lg_unbind(each.member);
            each.member->world = NULL;
            arrive(each.member);
        }
        world->members[rank].count = 0;
    }
}

/* ---- The node ---- */

void lg_member_create(Member *member, const Kind *kind) {
    member->kind = kind;
}

Member *lg_member_of(Var node) {
    GdObject *object = gd_instance(node, NULL);
    return object && object->type->notify == lg_member_notify ? (Member *)object : NULL;
}

void lg_set_property(Member *member, size_t property, Var value,
                     bool (*push)(Member *member, lope_error *error)) {
    Var *slot = &member->object.values[property], old = gd_copy(*slot);
    if (gd_equal(old, value)) return;
    gd_keep(slot, value);
    lope_error error;
    if (!member->id || !push) {
        lg_renew(member);
    } else if (!push(member, &error)) {
        gd_keep(slot, old);
        lg_report(&member->object, error.message);
    }
    if (!member->in_tree || !gd_in_editor()) return;
    gd_call(member->object.node, "update_configuration_warnings");
    gd_call(member->object.node, "update_gizmos");
}

void lg_member_destroy(void *self) {
    Member *member = self;
    gd_keep(&member->failure, GD_NIL);
}

void lg_member_notify(void *self, int what) {
    Member *member = self;
    if (what == GD_ENTER_TREE) {
        member->in_tree = true;
        gd_call(member->object.node, "add_to_group", gd_name(MEMBERS));
        arrive(member);
    } else if (what == GD_EXIT_TREE) {
        member->in_tree = false;
    } else if (what == GD_PREDELETE) {
        /* Scripts may still run as Godot takes the node from the tree. */
        member->in_tree = false;
        member->gone = true;
        lg_leave(member);
    }
}

void lg_member_warn(void *self, Var warnings) {
    const Member *member = self;
    Var node = member->object.node;
    /* A scene that is made to be instanced finds its world in the level. */
    if (!member->in_tree || nearest_world(node)) return;
    Var owner = gd_call(node, "get_owner");
    if (gd_is_nil(owner) || gd_instance(owner, NULL)) return;
    gd_append(warnings, gd_string("This node does nothing without a LopeWorld. Add one to this "
                                  "scene, or to the scene that instances it."));
}

static Var get_warnings(const GdCall *call) {
    Var warnings = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    ((GdObject *)call->self)->type->warn(call->self, warnings);
    return warnings;
}

static Var get_world(const GdCall *call) {
    const Member *member = call->self;
    lg_place_arrivals();
    return member->world ? member->world->object.node : GD_NIL;
}

const GdMethod lg_member_methods[] = {
    {"get_lope_world() -> LopeWorld", get_world, "The world that it belongs to, or null."},
    {"get_warnings() -> PackedStringArray", get_warnings,
     "The configuration warnings that the editor shows for it."},
    {0}};
