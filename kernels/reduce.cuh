// What the row and the column reduction share. Blocks with the same x work on the same results, and
// split the reduced positions between them along y.

// A thread looks at the host's stop signal once in this many rounds of its loop.
#define ROUNDS_PER_POLL 256

struct Pace {
    u32 rounds;
    bool stopped;
};

// Takes into STATES states the share of one of `members` threads, which stand `unit` positions
// apart, of the reduced positions before `end`.
template <int STATES>
FN void accumulate(const Arguments &a, const Offsets &row, int member, int members, int unit,
                   index_t end, State *states, Pace &pace) {
    const index_t step = members * unit;
    index_t position =
        (index_t)a.launch.inner_begin + (index_t)blockIdx.y * step * UNROLL + member * unit;
    for (u32 round = 1; position + (UNROLL - 1) * step < end && !pace.stopped; round++) {
        visit_several<OUTER_AXES, INNER_AXES>(a, row, position, step, states);
        position += (index_t)gridDim.y * step * UNROLL;
        if ((round & (round - 1)) == 0) {
#pragma unroll
            for (int i = 0; i < STATES; i++)
                settle(states[i]);
        }
        if (++pace.rounds % ROUNDS_PER_POLL == 0)
            pace.stopped = a.launch.signals->stop;
    }
    visit_rest<OUTER_AXES, INNER_AXES>(a, row, position, step, end, states);
}

// Gives a result its value, or keeps its state for the reduction's next launch.
FN void conclude(const Arguments &a, index_t result, State state) {
    State *carried = (State *)a.launch.carried;
    if (a.launch.inner_begin > 0)
        merge(state, carried[result]);
    if (a.launch.is_last)
        finish(a, locate_outer(a, result), state);
    else
        carried[result] = state;
}

// Call when this block's partial states are written. True in the last block of the tile to get
// here, which then sees those of all the others.
FN bool arrives_last(const Arguments &a) {
    __shared__ bool last;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        last = atomicInc(a.launch.tickets + blockIdx.x, gridDim.y - 1) == gridDim.y - 1;
        __threadfence();
    }
    __syncthreads();
    return last;
}

// Reads past the first-level cache, which does not see other blocks' writes.
FN State read_partial(const State *partial) {
    u64 words[sizeof(State) / 8];
#pragma unroll
    for (int i = 0; i < (int)(sizeof(State) / 8); i++)
        words[i] = ((const volatile u64 *)partial)[i];
    State state;
    memcpy(&state, words, sizeof state);
    return state;
}

// Merges every `members`-th of gridDim.y partial states that lie `step` apart.
FN void gather_partials(State &state, const State *partials, int step, int member, int members) {
    start(state);
    for (int split = member; split < (int)gridDim.y; split += members)
        merge(state, read_partial(partials + (i64)split * step));
}
