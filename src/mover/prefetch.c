#include "base/prefetch.h"
#include "mover/mover.h"

void lp_mover_prefetch(const Mover *mover) {
    prefetch(&mover->steering, offsetof(Mover, input.scales) - offsetof(Mover, steering));
    prefetch(&mover->held, offsetof(Input, scales));
    prefetch(&mover->cache, sizeof mover->cache);
    prefetch(&mover->happenings, 1);
    prefetch(&mover->order, 1);
    prefetch(&mover->reported, offsetof(Reported, inside.items));
    prefetch(&mover->medium, offsetof(Medium, inside.items));
    prefetch(&mover->medium.crossed, 1);
    prefetch(&mover->tuning.settings, offsetof(Settings, gaits));
}

void lp_mover_prefetch_input(const Mover *mover) {
    prefetch(&mover->input, offsetof(Input, values));
    prefetch(&mover->held, offsetof(Input, values));
    prefetch(&mover->steering, offsetof(Mover, velocity) - offsetof(Mover, steering));
    prefetch(&mover->order, 1);
    prefetch(&mover->trouble.cramped, 1);
    prefetch(&mover->tuning.settings, offsetof(Settings, gaits));
}
