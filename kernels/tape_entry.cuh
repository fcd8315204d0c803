// The function that the host launches with a tape. A barrier ends each step, so that the next one
// sees what it stored.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 &&                                              \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1107
#define IN_PLACE __grid_constant__
// The constant cache would serve a warp one word at a time.
FN u64 read_word(const Tape &tape, u32 index) {
    const u64 *address = &tape.words[index];
    u64 word;
    asm volatile("mov.u64 %0, %0;" : "+l"(address));
    asm volatile("ld.u64 %0, [%1];" : "=l"(word) : "l"(address));
    return word;
}
#else
#define IN_PLACE
FN u64 read_word(const Tape &tape, u32 index) {
    return tape.words[index];
}
#endif

extern "C" __global__ void __launch_bounds__(TAPE_THREADS, 1) run(const IN_PLACE Arguments tape) {
    u64 slots[TAPE_SLOTS + 1];
    State states[LOOP_STATE + 1];
    Thread thread = {tape.signals, 0, {0}, slots, states};
    for (u32 i = threadIdx.x; i < tape.used; i += blockDim.x)
        words[i] = read_word(tape, i);
    __syncthreads();
#pragma unroll 1
    while (thread.step < tape.used) {
        run_body(thread);
        thread.step += step_of(thread).words;
        __syncthreads();
    }
    if (tape.announces && threadIdx.x == 0) {
        __threadfence_system();
        tape.signals->finished = 1;
    }
}
