// The column reduction: memory runs along the results. A block is a tile `group` packs wide; its
// threads stand in layers that share the reduced positions. Few columns are split between blocks.

// Leaves each column's total in the first layer. Every thread of the block must call it.
FN void merge_layers(State *states, int group, int layer, int layers) {
    __shared__ State of_thread[BLOCK_THREADS];
    if (layers == 1)
        return;
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
#pragma unroll 1
        for (int left = layers; left > 1; left = (left + 1) / 2) {
            const int half = (left + 1) / 2;
            if (layer >= half && layer < left)
                of_thread[threadIdx.x] = states[i];
            __syncthreads();
            if (layer + half < left)
                merge(states[i], of_thread[threadIdx.x + half * group]);
        }
        __syncthreads();
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, RESIDENT_BLOCKS)
    run(const Arguments a) {
    const int group = (int)a.launch.group, layers = BLOCK_THREADS / group;
    const int layer = threadIdx.x / group, place = threadIdx.x - layer * group;
    const index_t packs = (index_t)a.launch.outer_count / WIDTH;
    Pace pace = {0, false};

    for (index_t first = (index_t)blockIdx.x * group; first < packs;
         first += (index_t)gridDim.x * group) {
        const bool active = first + place < packs && layer < layers;
        const index_t column = active ? (first + place) * WIDTH : 0;
        State states[WIDTH];
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            start(states[i]);
        if (active)
            accumulate<WIDTH>(a, locate_outer(a, column), layer, layers, 1,
                              (index_t)a.launch.inner_end, states, pace);
        merge_layers(states, group, layer, layers);

        // Split columns have a block to each part and a tile of their own.
        if (gridDim.y > 1) {
            const int step = group * WIDTH;
            State *partials =
                (State *)a.launch.partials + (i64)blockIdx.x * gridDim.y * step + place * WIDTH;
#pragma unroll
            for (int i = 0; i < WIDTH; i++)
                if (layer == 0)
                    partials[(i64)blockIdx.y * step + i] = states[i];
            if (!arrives_last(a))
                return;
#pragma unroll
            for (int i = 0; i < WIDTH; i++)
                if (active)
                    gather_partials(states[i], partials + i, step, layer, layers);
            merge_layers(states, group, layer, layers);
        }
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            if (active && layer == 0)
                conclude(a, column + i, states[i]);
    }
}
