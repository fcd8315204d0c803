// Just enough of CUDA to run a kernel on the host. A block's threads are coroutines that take turns
// at each barrier; blocks run one after another.
#include <ucontext.h>

#define __global__
#define __device__
#define __forceinline__
#define __launch_bounds__(...)
#define __shared__ static
#define __ffs __builtin_ffs
#define __umulhi(a, b) ((unsigned)((unsigned long)(a) * (b) >> 32))
#define __umul64hi(a, b) ((unsigned long)((unsigned __int128)(a) * (b) >> 64))
#define __funnelshift_r(low, high, shift)                                                          \
    ((unsigned)(((unsigned long)(high) << 32 | (low)) >> (shift) % 32))
#define __threadfence()
#define __threadfence_system()
#define __syncwarp __syncthreads
#define __popc __builtin_popcount
#define sincospi(turn, sine, cosine) sincos((turn)*F64_PI, sine, cosine)

// The C header alone: libstdc++'s takes most of a second to read.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS

enum { THREADS = 256, STACK_BYTES = 1 << 17 };

static struct { unsigned x, y; } threadIdx, blockIdx, gridDim;
static void *scheduler[5], *threads[THREADS][5];
static bool finished[THREADS];
static void (*thread_body)();

// swapcontext would make a system call each time.
[[gnu::noinline]] static void resume(void **place) {
    __builtin_longjmp(place, 1);
}
#define SWITCH(from, to) (__builtin_setjmp(from) ? (void)0 : resume(to))

static void __syncthreads() {
    SWITCH(threads[threadIdx.x], scheduler);
}

static unsigned __shfl_sync(unsigned, unsigned value, int from, int width) {
    static unsigned values[THREADS];
    values[threadIdx.x] = value;
    __syncthreads();
    value = values[threadIdx.x / width * width + from % width];
    __syncthreads();
    return value;
}

static unsigned __shfl_up_sync(unsigned mask, unsigned value, int distance) {
    const int lane = threadIdx.x % 32;
    return __shfl_sync(mask, value, lane >= distance ? lane - distance : lane, 32);
}

// Two tables take turns, so that one barrier is enough.
static unsigned __ballot_sync(unsigned, bool vote) {
    static unsigned votes[2][THREADS / 32];
    static unsigned char turns[THREADS];
    unsigned &word = votes[turns[threadIdx.x]++ % 2][threadIdx.x / 32];
    word = (threadIdx.x % 32 ? word : 0) | (unsigned)vote << threadIdx.x % 32;
    __syncthreads();
    return word;
}

template <typename T> static void atomicAdd(T *word, T value) {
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
    for (;;) {
        __syncthreads();
        thread_body();
        finished[threadIdx.x] = true;
    }
}

static void start_thread() {
    static char stacks[THREADS][STACK_BYTES];
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stacks[threadIdx.x], 0, STACK_BYTES};
    makecontext(&context, run_thread, 0);
    if (!__builtin_setjmp(scheduler))
        setcontext(&context);
}

static void run_block() {
    for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++) {
        if (!threads[threadIdx.x][0])
            start_thread();
        finished[threadIdx.x] = false;
    }
    for (bool running = true; running;) {
        running = false;
        for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++)
            if (!finished[threadIdx.x]) {
                SWITCH(scheduler, threads[threadIdx.x]);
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
