// The flat and the strided map: a block takes a run of neighbouring packs.

FN void work(const Arguments &a) {
    const index_t count = (index_t)a.launch.outer_count, end = count / WIDTH * WIDTH;
    const index_t step = BLOCK_THREADS * WIDTH;
    const index_t position = own_tile(a) * step * UNROLL + (index_t)threadIdx.x * WIDTH;
    State none;
    if (position < end) {
        Several<0, OUTER_AXES> packs;
        packs.load(a, Offsets(), Loaded<WIDTH>(), position, step, end);
        packs.visit(a, Row(), &none);
    }

    // Only a single axis may leave elements that fill no pack.
    if (OUTER_AXES == 1 && WIDTH > 1 && own_tile(a) == 0 && (index_t)threadIdx.x < count - end)
        visit_one(a, locate_outer(a, end + (index_t)threadIdx.x), Row(), &none);
}
