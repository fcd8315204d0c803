// How the threads of a group, whose size is a power of two, combine their states.

// The state of thread `from` in a group of up to a warp. Every thread of the warp must call it.
template <typename S> FN S state_of(const S &state, int from, int group) {
    u32 words[sizeof(S) / 4];
    memcpy(words, &state, sizeof state);
#pragma unroll
    for (int i = 0; i < (int)(sizeof(S) / 4); i++)
        words[i] = __shfl_sync(0xFFFFFFFFU, words[i], from & (group - 1), group);
    S other;
    memcpy(&other, words, sizeof other);
    return other;
}

// Leaves the total of each `members` threads in the first of them.
template <typename S> FN void merge_in_warp(S &state, int members) {
#pragma unroll 1
    for (int distance = 1; distance < members; distance *= 2)
        merge(state, state_of(state, threadIdx.x + distance, WARP));
}

// Leaves the group's total in the first thread of each of its warps. Every thread of the block must
// call it.
template <typename S> FN void merge_in_group(S &state, int group) {
    __shared__ S of_warp[BLOCK_THREADS / WARP];
    merge_in_warp(state, group < WARP ? group : WARP);
    if (group <= WARP)
        return;
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = state;
    __syncthreads();
    state = of_warp[((threadIdx.x & -group) / WARP + threadIdx.x % WARP) % (BLOCK_THREADS / WARP)];
    __syncthreads();
    merge_in_warp(state, group / WARP);
}

// Returns `carry` with the states of the threads before this one, and takes all of the group's into
// `carry`. The group is up to a warp, every thread of which must call it.
template <typename S> FN S advance(S &carry, S own, int member, int group) {
    S before = carry;
    if (group > 1) {
#pragma unroll
        for (int distance = 1; distance < WARP; distance *= 2) {
            if (distance < group) {
                S earlier = state_of(own, member - distance, group);
                merge(earlier, own);
                if (member >= distance)
                    own = earlier;
            }
        }
        const S earlier = state_of(own, member - 1, group);
        if (member > 0)
            merge(before, earlier);
        own = state_of(own, group - 1, group);
    }
    merge(carry, own);
    return before;
}
