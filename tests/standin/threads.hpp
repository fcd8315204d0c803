// Just enough of CUDA to run a kernel on the host. A block's threads are coroutines that take turns
// at each barrier; blocks run one after another.
#include <ucontext.h>

#define __global__
#define __launch_bounds__(...)
#define __shared__ static
#define __ffs __builtin_ffs
#define __umulhi(a, b) ((unsigned)((unsigned long)(a) * (b) >> 32))
#define __umul64hi(a, b) ((unsigned long)((unsigned __int128)(a) * (b) >> 64))
#define __threadfence()
#define sincospi(turn, sine, cosine) sincos((turn)*F64_PI, sine, cosine)

// The C header alone: libstdc++'s takes most of a second to read.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS

enum { THREADS = 256, STACK_BYTES = 1 << 17 };

static struct { unsigned x, y; } threadIdx, blockIdx, gridDim;
static ucontext_t scheduler, threads[THREADS];
static bool finished[THREADS];
static void (*thread_body)();

static void __syncthreads() {
    swapcontext(&threads[threadIdx.x], &scheduler);
}

static unsigned __shfl_down_sync(unsigned, unsigned value, int distance) {
    static unsigned values[THREADS];
    values[threadIdx.x] = value;
    __syncthreads();
    value = threadIdx.x % 32 + distance < 32 ? values[threadIdx.x + distance] : value;
    __syncthreads();
    return value;
}

static unsigned __shfl_sync(unsigned, unsigned value, int from, int width) {
    static unsigned values[THREADS];
    values[threadIdx.x] = value;
    __syncthreads();
    value = values[threadIdx.x / width * width + from % width];
    __syncthreads();
    return value;
}

static void atomicAdd(unsigned long long *word, unsigned long long value) {
    *word += value;
}

static void atomicMax(long long *word, long long value) {
    *word = *word < value ? value : *word;
}

static unsigned long long atomicCAS(unsigned long long *word, unsigned long long expected,
                                    unsigned long long wanted) {
    const unsigned long long old = *word;
    *word = old == expected ? wanted : old;
    return old;
}

static unsigned atomicInc(unsigned *counter, unsigned most) {
    const unsigned old = *counter;
    *counter = old >= most ? 0 : old + 1;
    return old;
}

static void run_thread() {
    thread_body();
    finished[threadIdx.x] = true;
}

static void run_block() {
    static char stacks[THREADS][STACK_BYTES];
    for (int i = 0; i < THREADS; i++) {
        finished[i] = false;
        getcontext(&threads[i]);
        threads[i].uc_stack = {stacks[i], 0, STACK_BYTES};
        threads[i].uc_link = &scheduler;
        makecontext(&threads[i], run_thread, 0);
    }
    for (bool running = true; running;) {
        running = false;
        for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++)
            if (!finished[threadIdx.x]) {
                swapcontext(&scheduler, &threads[threadIdx.x]);
                running = true;
            }
    }
}

#define DEFINE_GRID                                                                                \
    extern "C" void grid(const Arguments *given, unsigned blocks, unsigned splits,                 \
                         void (*check)(const void *, const char *)) {                              \
        static Arguments arguments;                                                                \
        arguments = *given;                                                                        \
        const void *pointers[] = {given->launch.partials, given->launch.tickets,                   \
                                  given->launch.signals, given->launch.carried};                   \
        for (const void *pointer : pointers)                                                       \
            check(pointer, "a kernel");                                                            \
        for (const i64 base : given->bases)                                                        \
            check((const void *)base, "a kernel");                                                 \
        thread_body = [] { run(arguments); };                                                      \
        gridDim = {blocks, splits};                                                                \
        for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++)                                    \
            for (blockIdx.y = 0; blockIdx.y < splits; blockIdx.y++)                                \
                run_block();                                                                       \
    }
