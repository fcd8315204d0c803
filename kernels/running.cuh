// What the scans share. The emitter defines before this file:
//   compute(a, offsets, loaded, states)     adds each element of a pack to a state of its own
//   put(a, offsets, states)                 stores the pack's results

// Gives each element of a pack the state of those up to it.
template <int W>
FN void scan_pack(const Arguments &a, const Offsets &offsets, const Loaded<W> &loaded, bool present,
                  State *states) {
    start_all<W>(states);
    if (present)
        compute(a, offsets, loaded, states);
#pragma unroll
    for (int i = 1; i < W; i++)
        merge(states[i], states[i - 1]);
}

template <int W>
FN void put_after(const Arguments &a, const Offsets &offsets, const State &before, State *states) {
#pragma unroll
    for (int i = 0; i < W; i++)
        merge(states[i], before);
    put<W>(a, offsets, states);
}

// Makes the compiler compute from these loads afresh, rather than keep wider values in registers.
FN void forget_results(Loaded<WIDTH> &loaded) {
#ifdef __CUDA_ARCH__
    u32 words[(sizeof loaded + 3) / 4] = {0};
    memcpy(words, &loaded, sizeof loaded);
#pragma unroll
    for (u32 &word : words)
        asm volatile("" : "+r"(word));
    memcpy(&loaded, words, sizeof loaded);
#endif
}
