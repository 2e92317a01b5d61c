/* The public calls on packets. A packet is a byte of format and kind, its contents, and a
 * CRC-32. */
#include "net/link.h"

enum { PACKET_FORMAT = 1, KIND_BITS = 2 };

static const char *const kind_names[] = {"an input", "a state", "a pose"};

static const char *role_of(const Mover *mover) {
    static const char *const names[] = {"an authority with a client", "predicted", "remote"};
    return mover->link ? names[mover->link->role] : "an authority with no client";
}

static bool has_role(const Mover *mover, lope_role role) {
    return mover->link && mover->link->role == role;
}

static bool may_write(const Mover *mover, lope_packet kind) {
    if (kind == LOPE_PACKET_POSE) return !mover->link || has_role(mover, LOPE_ROLE_AUTHORITY);
    return has_role(mover, kind == LOPE_PACKET_INPUT ? LOPE_ROLE_PREDICTED : LOPE_ROLE_AUTHORITY);
}

size_t lope_mover_write_packet(lope_world *world, lope_mover handle, lope_packet kind, void *bytes,
                               size_t capacity, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover) return 0;
    if (kind > LOPE_PACKET_POSE) return lp_refuse(error, "the packet is of no known kind");
    if (!may_write(mover, kind))
        return lp_fail(error, LOPE_ERROR_STATE, "the mover is %s, so it cannot write %s packet",
                       role_of(mover), kind_names[kind]);
    if (!lp_world_begin_call(world, "sent", error)) return 0;
    Writer writer = {bytes, bytes ? capacity : 0, 0};
    write_whole(&writer, PACKET_FORMAT << KIND_BITS | kind, 1);
    if (kind == LOPE_PACKET_INPUT) lp_predicted_write(mover, &writer);
    if (kind == LOPE_PACKET_POSE) lp_pose_sample_write(world, mover, &writer);
    bool good = kind != LOPE_PACKET_STATE || lp_authority_write(world, mover, &writer, error);
    lp_seal_end(&writer);
    lp_world_end_call(world);
    return good ? writer.size : 0;
}

static bool open_packet(Source *source, const Mover *mover, const void *bytes, size_t size) {
    static const lope_packet taken[] = {LOPE_PACKET_INPUT, LOPE_PACKET_STATE, LOPE_PACKET_POSE};
    lope_error *error = source->error;
    Reader tail = {bytes, size, size - PACKET_TAIL, false};
    if (!bytes || size <= PACKET_TAIL ||
        read_whole(&tail, PACKET_TAIL) != lp_crc32(bytes, size - PACKET_TAIL))
        return lp_fail(error, LOPE_ERROR_FILE,
                       "the packet is cut short or damaged: its checksum is wrong");
    source->reader = (Reader){bytes, size - PACKET_TAIL, 0, false};
    uint64_t head = read_whole(&source->reader, 1), kind = head % (1 << KIND_BITS);
    if (head >> KIND_BITS != PACKET_FORMAT || kind > LOPE_PACKET_POSE)
        return lp_fail(error, LOPE_ERROR_FILE, "the packet is not from this release of Lope");
    return kind == taken[mover->link->role] ||
           lp_fail(error, LOPE_ERROR_FILE, "the mover is %s, so it cannot take %s packet",
                   role_of(mover), kind_names[kind]);
}

bool lope_mover_read_packet(lope_world *world, lope_mover handle, const void *bytes, size_t size,
                            lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover) return false;
    if (!mover->link)
        return lp_fail(error, LOPE_ERROR_STATE,
                       "the mover is %s, so it takes no packets; set its role first",
                       role_of(mover));
    if (!lp_world_begin_call(world, "received", error)) return false;
    Source source = {.what = "packet", .allocator = &world->allocator, .error = error};
    lope_role role = mover->link->role;
    bool good = open_packet(&source, mover, bytes, size) &&
                (role == LOPE_ROLE_AUTHORITY   ? lp_authority_read(world, mover, &source)
                 : role == LOPE_ROLE_PREDICTED ? lp_predicted_read(world, mover, &source)
                                               : lp_remote_read(world, mover, &source));
    lp_world_end_call(world);
    return good;
}
