#include "base/sort.h"

static bool is_before(Keyed a, Keyed b) {
    return a.key != b.key ? a.key < b.key : a.value < b.value;
}

static void sift_down(Keyed *items, size_t count, size_t at, Keyed item) {
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * child + 1) {
        if (child + 1 < count && is_before(items[child], items[child + 1])) child++;
        if (!is_before(item, items[child])) break;
        items[at] = items[child];
    }
    items[at] = item;
}

/* Heapsort. */
void lp_sort(Keyed *items, size_t count) {
    for (size_t at = count / 2; at-- > 0;) sift_down(items, count, at, items[at]);
    while (count > 1) {
        Keyed last = items[--count];
        items[count] = items[0];
        sift_down(items, count, 0, last);
    }
}

const Keyed *lp_find_key(const Keyed *items, size_t count, uint64_t key) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        items[middle].key < key ? (low = middle + 1) : (high = middle);
    }
    return low < count && items[low].key == key ? &items[low] : NULL;
}
