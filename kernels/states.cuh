// The states of a thread that has several: one for each element of its pack.

template <int COUNT, typename S> FN void start_all(S *states) {
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        start(states[i]);
}

// After rounds 1, 2, 4 and so on.
template <int COUNT, typename S> FN void settle_now_and_then(S *states, u32 round) {
    if ((round & (round - 1)) == 0) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            settle(states[i]);
    }
}
