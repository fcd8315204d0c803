// The reduction of many rows of SPAN elements, which is laid out like a map: a thread takes a pack
// of results.

FN void reduce_pack(const Arguments &a, const Offsets &origin) {
    State states[WIDTH];
    Row row;
    start_all<WIDTH>(states);
    visit_run<SPAN>(a, origin, row, states);
    finish<WIDTH>(a, origin, row, states);
}

FN void work(const Arguments &a) {
    const index_t count = (index_t)a.launch.outer_count, end = count / WIDTH * WIDTH;
    const index_t position = (own_tile(a) * BLOCK_THREADS + (index_t)threadIdx.x) * WIDTH;
    if (position < end)
        reduce_pack(a, locate_outer(a, position));

    // Only a single outer axis may leave results that fill no pack.
    if (OUTER_AXES == 1 && WIDTH > 1 && own_tile(a) == 0 && (index_t)threadIdx.x < count - end) {
        const Offsets origin = locate_outer(a, end + (index_t)threadIdx.x);
        State state;
        Row row;
        start(state);
#pragma unroll 1
        for (int k = 0; k < SPAN; k++)
            visit_one(a, locate_inner(a, origin, k), row, &state);
        finish<1>(a, origin, row, &state);
    }
}
