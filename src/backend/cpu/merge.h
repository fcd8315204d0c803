// The part of sort.c that is read once for each type T.
#include "kernels/sort.h"

// Writes the keys from `taken` to `end` of the merge of two runs that begin at `first`.
FN void TYPED(merge_pair)(const Pass *pass, i64 first, i64 left, i64 right, i64 taken, i64 end) {
    const T *keys = (const T *)pass->arrays[SORT_KEYS_IN] + first;
    const i64 *positions = pass->arrays[SORT_POSITIONS_IN];
    T *merged = (T *)pass->arrays[SORT_KEYS_OUT] + first;
    i64 *merged_positions = pass->arrays[SORT_POSITIONS_OUT];
    const i64 in_row = merged_positions && !positions ? first % pass->length : 0;
    i64 a = TYPED(split_runs)(keys, left, right, taken), b = left + taken - a;
    for (; taken < end; taken++) {
        const i64 takes_right =
            a < left && b < left + right ? TYPED(before)(keys[b], keys[a]) : a == left;
        const i64 from = a + ((b - a) & -takes_right);
        merged[taken] = keys[from];
        if (merged_positions)
            merged_positions[first + taken] = positions ? positions[first + from] : in_row + from;
        a += 1 - takes_right;
        b += takes_right;
    }
}

static void TYPED(merge)(const Pass *pass, i64 at, i64 end) {
    const i64 length = pass->length, width = pass->width;
    for (i64 in_row = at % length; at < end;) {
        const i64 taken = in_row & (2 * width - 1), rest = length - (in_row - taken);
        const i64 left = MIN(width, rest), right = MIN(width, rest - left);
        const i64 count = MIN(left + right - taken, end - at);
        TYPED(merge_pair)(pass, at - taken, left, right, taken, taken + count);
        at += count;
        in_row = in_row + count == length ? 0 : in_row + count;
    }
}

#undef T
