// The function that the host launches. The schedule's file has defined `work`.

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, RESIDENT_BLOCKS)
    run(const Arguments a) {
    work(a);
    if (a.launch.announces) {
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence_system();
            a.launch.signals->finished = 1;
        }
    }
}
