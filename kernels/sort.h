// NumPy's order for sorting the type T, in which NaN comes last. NAN_PARTS says how many parts
// of a T may be NaN. Both backends sort by merging runs, which is stable.

#if NAN_PARTS == 2
FN bool TYPED(before)(T a, T b) {
    const int a_nan = 2 * (a.re != a.re) + (a.im != a.im);
    const int b_nan = 2 * (b.re != b.re) + (b.im != b.im);
    return a_nan != b_nan ? a_nan < b_nan : a.re < b.re || (!(b.re < a.re) && a.im < b.im);
}
#elif NAN_PARTS == 1
FN bool TYPED(before)(T a, T b) {
    return (a < b) | ((b != b) & (a == a));
}
#else
FN bool TYPED(before)(T a, T b) {
    return a < b;
}
#endif

// Two sorted runs are neighbours in `keys`. Gives how many of the first `taken` of their merge come
// from the left one.
FN i64 TYPED(split_runs)(const T *keys, i64 left, i64 right, i64 taken) {
    i64 low = taken > right ? taken - right : 0, high = taken < left ? taken : left;
    while (low < high) {
        const i64 middle = (low + high) / 2;
        if (TYPED(before)(keys[left + taken - 1 - middle], keys[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
