/* LopeLink. */
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/world.h"

enum { START, END, KIND, COST, ONE_WAY, ENABLED };

static lope_link handle_of(const Member *member) {
    return (lope_link){member->id};
}

static lope_point end_of(const Member *member, size_t property) {
    lope_frame frame = lg_frame(member->placed);
    lope_vec offset = lope_frame_to_world(&frame, gd_to_vector(member->object.values[property]));
    return lope_vec_add(lg_origin(member->placed), offset);
}

static lope_link_def def_of(const Member *member) {
    const Var *values = member->object.values;
    lope_link_def def = lope_link_defaults();
    def.from = end_of(member, START);
    def.to = end_of(member, END);
    def.kind = gd_to_text_or_null(values[KIND]);
    def.name = lg_name_of(member);
    def.cost = gd_to_float(values[COST]);
    def.one_way = gd_to_bool(values[ONE_WAY]);
    def.enabled = gd_to_bool(values[ENABLED]);
    return def;
}

static bool add(Member *member, lope_error *error) {
    lope_link_def def = def_of(member);
    lope_link link = lope_world_add_link(member->world->core, &def, error);
    if (link.id) lg_bind(member, link.id);
    return link.id != 0;
}

static void remove_link(Member *member) {
    lope_link_remove(member->world->core, handle_of(member), NULL);
}

static bool valid(const Member *member) {
    return lope_link_get(member->world->core, handle_of(member)) != NULL;
}

static bool push(Member *member, lope_error *error) {
    lope_link_def def = def_of(member);
    return lope_link_set(member->world->core, handle_of(member), &def, error);
}

static void moved(Member *member, GdTransform before) {
    (void)before;
    lope_error error;
    if (!push(member, &error)) lg_report(&member->object, error.message);
}

static void pull_end(Member *member, size_t property, lope_point end) {
    if (lope_vec_distance(end, end_of(member, property)) == 0) return;
    lope_frame frame = lg_frame(member->placed);
    lope_vec offset = lope_vec_sub(end, lg_origin(member->placed));
    gd_keep(&member->object.values[property], gd_vector(lope_frame_to_local(&frame, offset)));
}

static void pull(Member *member) {
    const lope_link_def *def = lope_link_get(member->world->core, handle_of(member));
    Var *values = member->object.values;
    pull_end(member, START, def->from);
    pull_end(member, END, def->to);
    gd_keep(&values[KIND], gd_string(def->kind));
    gd_keep(&values[COST], gd_float(def->cost));
    gd_keep(&values[ONE_WAY], gd_bool(def->one_way));
    gd_keep(&values[ENABLED], gd_bool(def->enabled));
}

const Kind lg_link_kind = {LINKS, add, remove_link, valid, moved, NULL, pull, NULL};

static void create(void *self) {
    lg_member_create(self, &lg_link_kind);
}

static void set(void *self, size_t property, Var value) {
    lg_set_property(self, property, value, push);
}

static void warn(void *self, Var warnings) {
    const Var *values = ((GdObject *)self)->values;
    lg_member_warn(self, warnings);
    lg_warn_of_scale(self, warnings);
    if (gd_equal(values[START], values[END]))
        gd_append(warnings, gd_string("The link ends where it starts."));
}

static const GdProperty properties[] = {
    [START] = {"start_position: Vector3 = Vector3(0, 0, 0)",
               "Where the feet are at one end, from the node.", 0, "suffix:m"},
    [END] = {"end_position: Vector3 = Vector3(0, 0, -2)",
             "Where the feet are at the other end, from the node.", 0, "suffix:m"},
    [KIND] = {"kind: String = \"\"",
              "Such as [code]ladder[/code], for behaviours and for [member LopeMover.costs]."},
    [COST] = {"cost: float = -1", "In metres of plain ground. At -1 it is the link's length.",
              GD_HINT_RANGE, "-1,100,0.01,or_greater,suffix:m"},
    [ONE_WAY] = {"one_way: bool = false", "Routes take it only from its start to its end."},
    [ENABLED] =
        {"enabled: bool = true",
         "Routes may take it. If it is switched off, movers on their way to it plan again."},
    {0}};

static const GdSignal signals[] = {
    {"mover_reached(mover: LopeMover)", "A mover's route has led to one of its ends."}, {0}};

const GdClass lg_link_class = {
    .name = "LopeLink",
    .parent = "Node3D",
    .brief = "A ladder, door, lift or teleporter that routes may take.",
    .help = "It joins two points that a body cannot walk between, and needs a [LopeNavigation]. A "
            "behaviour takes the mover across, or the game does: see [signal "
            "LopeMover.link_reached].",
    .size = sizeof(Member),
    .methods = (const GdMethod *const[]){lg_member_methods, NULL},
    .properties = properties,
    .signals = signals,
    .create = create,
    .destroy = lg_member_destroy,
    .notify = lg_member_notify,
    .set = set,
    .warn = warn};
