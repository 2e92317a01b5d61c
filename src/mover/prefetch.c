#include "base/prefetch.h"
#include "mover/mover.h"

void lp_mover_prefetch(const Mover *mover) {
    prefetch(&mover->steering, offsetof(Mover, pending.outcome) - offsetof(Mover, steering));
    prefetch(&mover->cache, sizeof mover->cache);
    prefetch(mover_tuned(mover), sizeof(Settings));
    if (mover->parts.errand) prefetch(mover->parts.errand, offsetof(Errand, order.detour));
    if (mover->parts.visits) prefetch(mover->parts.visits, sizeof(Visits));
}

void lp_mover_prefetch_input(const Mover *mover) {
    prefetch(&mover->input, offsetof(Mover, reported) - offsetof(Mover, input));
    prefetch(&mover->steering, offsetof(Mover, velocity) - offsetof(Mover, steering));
    prefetch(&mover->trouble.cramped, 1);
    prefetch(mover_tuned(mover), sizeof(Settings));
}
