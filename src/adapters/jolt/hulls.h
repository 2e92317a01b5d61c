// Lope's hulls for Jolt's convex shapes. They are kept by their points, and not by their shapes, so
// the game may free a shape at any time, and equal shapes share one hull.
#ifndef LOPE_ADAPTERS_JOLT_HULLS_H
#define LOPE_ADAPTERS_JOLT_HULLS_H

#include "adapters/jolt/convert.h"

#include <lope/hull.h>

#include <Jolt/Core/HashCombine.h>
#include <Jolt/Core/STLAllocator.h>
#include <Jolt/Core/StaticArray.h>

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace lp {

// A cylinder has the most: two rings of 256.
using HullPoints = JPH::StaticArray<lope_point, 512>;

class Hulls {
  public:
    Hulls() = default;
    Hulls(const Hulls &) = delete;
    Hulls &operator=(const Hulls &) = delete;

    ~Hulls() {
        for (auto &entry : kept) lope_hull_release(entry.second.hull);
    }

    // `list` fills in the points of a hull that is not kept. Null if they make none.
    template <class List> const lope_hull *find(uint64_t key, List list) {
        {
            std::shared_lock<std::shared_mutex> reading(lock);
            auto found = kept.find(key);
            if (found != kept.end()) return found->second.used = true, found->second.hull;
        }
        HullPoints points;
        list(points);
        std::unique_lock<std::shared_mutex> writing(lock);
        Entry &entry = kept[key];
        if (!entry.hull)
            entry.hull = lope_hull_create(points.data(), points.size(), &allocator, nullptr);
        return entry.hull;
    }

    // Drops the hulls that nothing has asked for lately. Call it in each tick.
    void age() {
        if (++ticks % TICKS_KEPT) return;
        for (auto at = kept.begin(); at != kept.end();) {
            bool used = at->second.used.exchange(false);
            if (!used) lope_hull_release(at->second.hull);
            at = used ? std::next(at) : kept.erase(at);
        }
    }

  private:
    static constexpr unsigned TICKS_KEPT = 600;

    struct Entry {
        lope_hull *hull = nullptr;
        std::atomic<bool> used{true};
    };

    static void *reallocate(void *, void *memory, size_t old_size, size_t size) {
        if (size > 0) return JPH::Reallocate(memory, old_size, size);
        JPH::Free(memory);
        return nullptr;
    }

    lope_allocator allocator = {sizeof allocator, nullptr, reallocate};
    std::shared_mutex lock;
    std::map<uint64_t, Entry, std::less<>, JPH::STLAllocator<std::pair<const uint64_t, Entry>>>
        kept;
    unsigned ticks = 0;
};

} // namespace lp

#endif
