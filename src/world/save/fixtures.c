/* Volumes, gravity fields and cameras in a snapshot. Each is read into a new object, which is
 * copied over the world's own with the same handle, because hosts hold pointers into those. */
#include "gravity/frame.h"
#include "world/save/save.h"

#define RECORD_TYPE lope_volume_def
RECORD(volume, AS_VEC(center, LOPE_MAX_COORDINATE), AS_VEC(extent, LOPE_MAX_COORDINATE),
       AS_FRAME(frame), AS_FLAG(water), AS_VEC(flow, LOPE_MAX_COORDINATE));
#undef RECORD_TYPE

#define RECORD_TYPE lope_gravity_def
RECORD(field, AS_WHOLE(kind, LOPE_GRAVITY_UNIFORM), AS_SIGNED(strength, LARGEST),
       AS_SIGNED(priority, LARGEST), AS_SIGNED(range, LARGEST), AS_SIGNED(fade, LARGEST),
       AS_SIGNED(radius, LARGEST), AS_VEC(center, INFINITY), AS_VEC(from, INFINITY),
       AS_VEC(to, INFINITY), AS_VEC(extent, INFINITY), AS_FRAME(frame),
       AS_VEC(direction, INFINITY));
#undef RECORD_TYPE

#define AS_SHOT(member)                                                                            \
    AS_POINT(member.feet), AS_AXIS(member.up), AS_VEC(member.trail, FASTEST),                      \
        AS_SIGNED(member.slack, FARTHEST)
#define AS_SETTING(name, unit, least, most, ...) AS_NUMBER(settings.name, least, most),

#define RECORD_TYPE Camera
RECORD(camera_settings, LP_CAMERA_SETTINGS(AS_SETTING));
RECORD(camera, AS_ID(target.id), AS_ID(placings), AS_POINT(subject.feet), AS_UNIT(subject.up),
       AS_VEC(subject.velocity, LARGEST), AS_NUMBER(subject.middle, 0, 1e4),
       AS_NUMBER(subject.roll_rate, 0, 1e6), AS_FLAG(subject.rolling), AS_POINT(followed),
       AS_FLAG(given_up), AS_FRAME(frame), AS_FLAG(rolling), AS_SIGNED(pitch, 90),
       AS_NUMBER(since_orbit, 0, INFINITY), AS_NUMBER(middle, 0, 1e4), AS_SHOT(now),
       AS_SHOT(earlier));
#undef RECORD_TYPE

/* ---- Each kind ---- */

typedef struct Fixture {
    size_t size;
    void (*write)(Writer *writer, const void *object);
    bool (*read)(Source *source, void *object);
    /* Leaves in `made` what is to be freed. */
    void (*take)(void *own, void *made);
    void (*free)(lope_world *world, void *object);
} Fixture;

static void write_volume(Writer *writer, const void *object) {
    const Volume *volume = object;
    lp_record_write(writer, &volume_record, &volume->def);
    lp_text_write(writer, volume->def.name);
}

static bool read_volume(Source *source, void *object) {
    Volume *volume = object;
    lope_volume_def *def = &volume->def;
    Excerpt name;
    char *copy;
    def->size = sizeof *def;
    if (!lp_record_read(source, &volume_record, def) || !lp_frame_is_sound(source, &def->frame) ||
        !source_holds(source, lp_check_extent(def->extent, NULL), "a volume has no size") ||
        !lp_text_read(source, &name) || !lp_text_copy(source, name, &copy))
        return false;
    def->name = copy;
    volume->bounds = lp_volume_bounds(def);
    return true;
}

static void take_volume(void *own, void *made) {
    Volume *volume = own, *other = made, old = *volume;
    *volume = *other;
    bool same = old.def.name && other->def.name && strcmp(old.def.name, other->def.name) == 0;
    *(same ? &volume->def.name : &other->def.name) = old.def.name;
}

static void free_volume(lope_world *world, void *object) {
    lp_world_free_volume(world, object);
}

static void write_field(Writer *writer, const void *object) {
    lp_record_write(writer, &field_record, &((const GravityField *)object)->def);
}

/* The check works on a copy, since it rounds the direction again. */
static bool read_field(Source *source, void *object) {
    lope_gravity_def *def = &((GravityField *)object)->def;
    def->size = sizeof *def;
    if (!lp_record_read(source, &field_record, def)) return false;
    lope_gravity_def checked = *def;
    return source_holds(source,
                        lp_field_prepare(&checked, NULL) &&
                            vec_equal(checked.center, def->center) &&
                            (def->kind != LOPE_GRAVITY_UNIFORM ||
                             vec_distance(checked.direction, def->direction) < 1e-6),
                        "a gravity field is wrong");
}

static void take_field(void *own, void *made) {
    *(GravityField *)own = *(GravityField *)made;
}

static void free_field(lope_world *world, void *object) {
    lp_free(&world->allocator, object, 1, sizeof(GravityField));
}

static void write_camera(Writer *writer, const void *object) {
    lp_record_write(writer, &camera_settings_record, object);
    lp_record_write(writer, &camera_record, object);
}

static bool read_camera(Source *source, void *object) {
    const Camera *camera = object;
    return lp_record_read(source, &camera_settings_record, object) &&
           lp_record_read(source, &camera_record, object) &&
           lp_frame_is_sound(source, &camera->frame) &&
           source_holds(source,
                        camera->settings.min_pitch <= camera->settings.max_pitch &&
                            !(camera->given_up && vec_is_zero(camera->subject.up)),
                        "a camera is wrong");
}

static void take_camera(void *own, void *made) {
    *(Camera *)own = *(Camera *)made;
}

static void free_camera(lope_world *world, void *object) {
    lp_free(&world->allocator, object, 1, sizeof(Camera));
}

static const Fixture volumes = {sizeof(Volume), write_volume, read_volume, take_volume,
                                free_volume};
static const Fixture fields = {sizeof(GravityField), write_field, read_field, take_field,
                               free_field};
static const Fixture cameras = {sizeof(Camera), write_camera, read_camera, take_camera,
                                free_camera};

/* ---- Any kind ---- */

/* Each begins with its handle. */
static uint64_t *id_of(void *object) {
    return object;
}

static void write_one(Writer *writer, const Fixture *kind, void *object) {
    lp_roster_write_id(writer, *id_of(object));
    kind->write(writer, object);
}

static bool read_all(Source *source, const Fixture *kind, Roster *roster) {
    size_t count;
    if (!lp_roster_read(source, roster, &count)) return false;
    for (uint64_t id; roster->objects.count < count;) {
        if (!lp_roster_read_id(source, roster, &id)) return false;
        void *object = lp_alloc(source->allocator, 1, kind->size);
        if (!object) return lp_no_memory(source->error);
        *id_of(object) = id;
        lp_roster_put(roster, id, object);
        if (!kind->read(source, object)) return false;
    }
    return true;
}

/* Afterwards the roster's objects are the world's, and its slots hold those to be freed. */
static void commit_all(const Fixture *kind, Roster *roster, Slots *slots) {
    for (size_t i = 0; i < roster->objects.count; i++) {
        void *made = roster->objects.items[i], *own = slots_get(slots, *id_of(made));
        if (!own) continue;
        uint32_t index = (uint32_t)*id_of(made);
        kind->take(own, made);
        roster->objects.items[i] = roster->slots.slots.items[index].object = own;
        slots->slots.items[index].object = made;
    }
    lp_roster_commit(roster, slots);
}

static void release_all(lope_world *world, const Fixture *kind, Roster *roster) {
    for (size_t i = 0; i < roster->slots.slots.count; i++) {
        if (roster->slots.slots.items[i].object)
            kind->free(world, roster->slots.slots.items[i].object);
    }
    lp_roster_release(roster, &world->allocator);
}

/* The world's lists differ in type. */
#define WRITE(kind, slots, list)                                                                   \
    lp_slots_write(&saver->writer, &world->slots);                                                 \
    for (size_t i = 0; i < world->list.count; i++)                                                 \
    write_one(&saver->writer, &(kind), world->list.items[i])
#define READ_KIND(kind, list)                                                                      \
    (read_all(&loader->source, &(kind), &loader->kind) &&                                          \
     (lp_reserve(&world->allocator, &world->list, loader->kind.objects.count) ||                   \
      loader_starves(loader)))
#define COMMIT(kind, slots, list)                                                                  \
    commit_all(&(kind), &loader->kind, &world->slots);                                             \
    world->list.count = loader->kind.objects.count;                                                \
    for (size_t i = 0; i < world->list.count; i++)                                                 \
    world->list.items[i] = loader->kind.objects.items[i]

void lp_fixtures_write(Saver *saver) {
    const lope_world *world = saver->world;
    WRITE(volumes, volume_slots, volumes);
    WRITE(fields, field_slots, gravity.fields);
    WRITE(cameras, camera_slots, cameras);
}

bool lp_fixtures_read(Loader *loader) {
    lope_world *world = loader->world;
    return READ_KIND(volumes, volumes) && READ_KIND(fields, gravity.fields) &&
           READ_KIND(cameras, cameras);
}

void lp_fixtures_commit(Loader *loader) {
    lope_world *world = loader->world;
    COMMIT(volumes, volume_slots, volumes);
    COMMIT(fields, field_slots, gravity.fields);
    COMMIT(cameras, camera_slots, cameras);
}

void lp_fixtures_release(Loader *loader) {
    release_all(loader->world, &volumes, &loader->volumes);
    release_all(loader->world, &fields, &loader->fields);
    release_all(loader->world, &cameras, &loader->cameras);
}
