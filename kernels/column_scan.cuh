// The scan down columns: memory runs across the scanned axis. A block is a tile `group` packs wide
// that moves down a segment of its columns. Its threads form layers, each of which takes UNROLL
// neighbouring rows in a round. Few columns have several segments, whose totals a launch finds
// first.

// Replaces a thread's `own` states by `carry` with those of the layers above it, and takes all the
// layers' into `carry`. Every thread of the block must call it.
FN void advance_layers(State *carry, State *own, const ColumnThread &thread) {
    __shared__ State down_to[WIDTH][BLOCK_THREADS];
#pragma unroll 1
    for (int distance = 1;; distance *= 2) {
        __syncthreads();
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            down_to[i][threadIdx.x] = own[i];
        __syncthreads();
        if (distance >= thread.layers)
            break;
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            if (thread.layer >= distance)
                merge(own[i], down_to[i][threadIdx.x - distance * thread.group]);
    }
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        own[i] = carry[i];
        if (thread.layer > 0)
            merge(own[i], down_to[i][threadIdx.x - thread.group]);
        merge(carry[i], down_to[i][(thread.layers - 1) * thread.group + thread.place]);
    }
}

// Takes a round's rows into `carry`. This thread has the first `rows` of UNROLL from `first`.
FN void scan_round(const Arguments &a, const Offsets &first, index_t rows,
                   const ColumnThread &thread, State *carry) {
    Loaded<WIDTH> loaded[UNROLL];
    State states[WIDTH];
    start_all<WIDTH>(states);
#pragma unroll
    for (int u = 0; u < UNROLL; u++)
        if (u < rows)
            load_all(loaded[u], a, locate_inner(a, first, u));
#pragma unroll
    for (int u = 0; u < UNROLL; u++)
        if (u < rows)
            compute(a, locate_inner(a, first, u), loaded[u], states);
    advance_layers(carry, states, thread);
    if (a.launch.pass != SCAN_WRITE)
        return;
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
        if (u >= rows)
            break;
        forget_results(loaded[u]);
        compute(a, locate_inner(a, first, u), loaded[u], states);
        put<WIDTH>(a, locate_inner(a, first, u), states);
    }
}

FN int own_segment(const Arguments &a) {
    return (int)a.launch.first_segment + (int)blockIdx.y;
}

// Takes the segments before this block's into `carry`. Each has a total for every column.
FN void gather_segments(const Arguments &a, const State *totals, bool active,
                        const ColumnThread &thread, State *carry) {
    const int share = (own_segment(a) - 1) / thread.layers + 1, first = thread.layer * share;
    State states[WIDTH];
    start_all<WIDTH>(states);
#pragma unroll 1
    for (int k = first; active && k < first + share && k < own_segment(a); k++)
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            merge(states[i], totals[k * a.launch.outer_count + i]);
    advance_layers(carry, states, thread);
}

// Takes a whole segment into `carry`, with neighbouring layers on neighbouring rows. That serves if
// the variant REORDERS, because no order of the terms can overflow.
FN void total_segment(const Arguments &a, const Offsets &origin, index_t begin, index_t end,
                      const ColumnThread &thread, State *carry) {
    State states[WIDTH];
    start_all<WIDTH>(states);
#pragma unroll 1
    for (index_t top = begin + thread.layer; top < end; top += thread.layers * UNROLL) {
        Loaded<WIDTH> loaded[UNROLL];
        const auto row = [&](int u) { return top + u * thread.layers; };
#pragma unroll
        for (int u = 0; u < UNROLL; u++)
            if (row(u) < end)
                load_all(loaded[u], a, locate_inner(a, origin, row(u)));
#pragma unroll
        for (int u = 0; u < UNROLL; u++)
            if (row(u) < end)
                compute(a, locate_inner(a, origin, row(u)), loaded[u], states);
    }
    advance_layers(carry, states, thread);
}

FN void work(const Arguments &a) {
    const ColumnThread thread = own_column_thread(a);
    const index_t column = (own_tile(a) * thread.group + thread.place) * WIDTH;
    const bool active = thread.layer < thread.layers && column < (index_t)a.launch.outer_count;
    const Offsets origin = locate_outer(a, active ? column : 0);
    const index_t begin = (index_t)(own_segment(a) * a.launch.segment);
    const index_t end =
        (index_t)(a.launch.inner_end - begin < a.launch.segment ? a.launch.inner_end
                                                                : begin + a.launch.segment);
    State *const totals = (State *)a.launch.partials + column;
    State carry[WIDTH];
    start_all<WIDTH>(carry);
    if (a.launch.pass == SCAN_WRITE && own_segment(a) > 0)
        gather_segments(a, totals, active, thread, carry);
    if (REORDERS && a.launch.pass == SCAN_TOTAL) {
        total_segment(a, origin, begin, active ? end : 0, thread, carry);
    } else {
#pragma unroll 1
        for (index_t top = begin; top < end; top += thread.layers * UNROLL) {
            const index_t position = top + thread.layer * UNROLL;
            scan_round(a, locate_inner(a, origin, position), active ? end - position : 0, thread,
                       carry);
        }
    }
    if (a.launch.pass == SCAN_TOTAL && active && thread.layer == 0)
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            totals[own_segment(a) * a.launch.outer_count + i] = carry[i];
}
