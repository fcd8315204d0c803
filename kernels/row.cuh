// The row reduction: memory runs along the reduced axes. A group of threads takes a row; the group
// is a thread, part of a warp, several warps or a block, and a long row is split between blocks.

#define WARP 32

FN void merge_in_warp(State &state, int members) {
#pragma unroll 1
    for (int distance = 1; distance < members; distance *= 2) {
        u32 words[sizeof(State) / 4];
        memcpy(words, &state, sizeof state);
#pragma unroll
        for (int i = 0; i < (int)(sizeof(State) / 4); i++)
            words[i] = __shfl_down_sync(0xFFFFFFFFU, words[i], distance);
        State other;
        memcpy(&other, words, sizeof other);
        merge(state, other);
    }
}

// Leaves the group's total in its first thread. Every thread of the block must call it.
FN void merge_in_group(State &state, int group) {
    __shared__ State of_warp[BLOCK_THREADS / WARP];
    merge_in_warp(state, group < WARP ? group : WARP);
    if (group <= WARP)
        return;
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = state;
    __syncthreads();
    state = of_warp[(threadIdx.x / WARP + threadIdx.x % WARP) % (BLOCK_THREADS / WARP)];
    __syncthreads();
    merge_in_warp(state, group / WARP);
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, RESIDENT_BLOCKS)
    run(const Arguments a) {
    const int group = (int)a.launch.group, member = threadIdx.x & (group - 1);
    const int group_bits = __ffs(group) - 1, rows_per_block = BLOCK_THREADS >> group_bits;
    const index_t rows = (index_t)a.launch.outer_count, length = (index_t)a.launch.inner_end;
    const index_t end = length / WIDTH * WIDTH;
    Pace pace = {0, false};

    for (index_t first = (index_t)blockIdx.x * rows_per_block; first < rows;
         first += (index_t)gridDim.x * rows_per_block) {
        const index_t row = first + (threadIdx.x >> group_bits);
        const Offsets origin = locate_outer(a, row < rows ? row : 0);
        State state;
        start(state);
        if (row < rows) {
            accumulate<1>(a, origin, member, group, WIDTH, end, &state, pace);
            // Only a single reduced axis may leave elements that fill no pack.
            if (INNER_AXES == 1 && WIDTH > 1 && blockIdx.y == 0) {
#pragma unroll 1
                for (index_t position = end + member; position < length; position += group)
                    visit<1>(a, locate_inner(a, origin, position), &state);
            }
        }
        merge_in_group(state, group);

        // A split row has a block to each part and a tile of its own.
        if (gridDim.y > 1) {
            State *partials = (State *)a.launch.partials + (i64)blockIdx.x * gridDim.y;
            if (member == 0)
                partials[blockIdx.y] = state;
            if (!arrives_last(a))
                return;
            gather_partials(state, partials, 1, member, group);
            merge_in_group(state, group);
        }
        if (member == 0 && row < rows)
            conclude(a, row, state);
    }
}
