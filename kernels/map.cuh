// The flat and the strided map: a block takes a tile of neighbouring packs.

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS) run(const Arguments a) {
    const index_t count = (index_t)a.launch.outer_count, end = count / WIDTH * WIDTH;
    const index_t step = BLOCK_THREADS * WIDTH;
    const index_t position = (index_t)blockIdx.x * step * UNROLL + (index_t)threadIdx.x * WIDTH;
    if (position + (UNROLL - 1) * step < end)
        visit_several<0, OUTER_AXES>(a, Offsets(), position, step, nullptr);
    else
        visit_rest<0, OUTER_AXES>(a, Offsets(), position, step, end, nullptr);

    // Only a single axis may leave elements that fill no pack.
    if (OUTER_AXES == 1 && WIDTH > 1 && blockIdx.x == 0 && (index_t)threadIdx.x < count - end)
        visit<1>(a, locate_outer(a, end + (index_t)threadIdx.x), nullptr);
}
