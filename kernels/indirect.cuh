// Loads and stores whose place depends on data.

FN i64 bounded(Signals *signals, i64 index, i64 extent) {
    const i64 position = index < 0 ? index + extent : index;
    if ((u64)position < (u64)extent)
        return position;
    signals->index = index;
    signals->extent = extent;
    signals->fault = SIGNAL_BAD_INDEX;
    return 0;
}

template <typename T> FN void combine_replace(T *element, T value) {
    *element = value;
}

FN void combine_maximum(i64 *element, i64 value) {
    atomicMax((long long *)element, (long long)value);
}

FN void combine_add(i64 *element, i64 value) {
    atomicAdd((unsigned long long *)element, (unsigned long long)value);
}

FN void combine_add(f64 *element, f64 value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600
    atomicAdd(element, value);
#else
    unsigned long long *const word = (unsigned long long *)element;
    for (unsigned long long found = *word, expected = ~found; found != expected;) {
        unsigned long long wanted;
        f64 total;
        expected = found;
        memcpy(&total, &expected, sizeof total);
        total += value;
        memcpy(&wanted, &total, sizeof wanted);
        found = atomicCAS(word, expected, wanted);
    }
#endif
}
