// Just enough of CUDA to run a kernel on the host. A block's threads are coroutines that take turns
// at each exchange within a warp, and wait for all others at a barrier; blocks run one after
// another.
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
#define __syncwarp take_turns
#define __popc __builtin_popcount
#define sincospi(turn, sine, cosine) sincos((turn)*F64_PI, sine, cosine)

// The C header alone: libstdc++'s takes most of a second to read.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS

enum { THREADS = 1024, STACK_BYTES = 1 << 17 };

static struct { unsigned x, y; } threadIdx, blockIdx, blockDim, gridDim;
static void *scheduler[5], *threads[THREADS][5];
static enum { RUNNING, AT_BARRIER, FINISHED } states[THREADS];
static void (*thread_body)();

// swapcontext would make a system call each time.
[[gnu::noinline]] static void resume(void **place) {
    __builtin_longjmp(place, 1);
}
#define SWITCH(from, to) (__builtin_setjmp(from) ? (void)0 : resume(to))

static void take_turns() {
    SWITCH(threads[threadIdx.x], scheduler);
}

static void __syncthreads() {
    states[threadIdx.x] = AT_BARRIER;
    take_turns();
}

static unsigned __shfl_sync(unsigned, unsigned value, int from, int width) {
    static unsigned values[THREADS];
    values[threadIdx.x] = value;
    take_turns();
    value = values[threadIdx.x / width * width + from % width];
    take_turns();
    return value;
}

static unsigned __shfl_up_sync(unsigned mask, unsigned value, int distance) {
    const int lane = threadIdx.x % 32;
    return __shfl_sync(mask, value, lane >= distance ? lane - distance : lane, 32);
}

// Two tables take turns, so that one exchange is enough.
static unsigned __ballot_sync(unsigned, bool vote) {
    static unsigned votes[2][THREADS / 32];
    static unsigned char turns[THREADS];
    unsigned &word = votes[turns[threadIdx.x]++ % 2][threadIdx.x / 32];
    word = (threadIdx.x % 32 ? word : 0) | (unsigned)vote << threadIdx.x % 32;
    take_turns();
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
        take_turns();
        thread_body();
        states[threadIdx.x] = FINISHED;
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

// False if none was running.
static bool run_each_once() {
    bool has_run = false;
    for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++)
        if (states[threadIdx.x] == RUNNING) {
            SWITCH(scheduler, threads[threadIdx.x]);
            has_run = true;
        }
    return has_run;
}

static void run_block() {
    for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) {
        if (!threads[threadIdx.x][0])
            start_thread();
        states[threadIdx.x] = RUNNING;
    }
    while (run_each_once()) {
        while (run_each_once()) {
        }
        for (auto &state : states)
            state = state == AT_BARRIER ? RUNNING : state;
    }
}

// Any word of the arguments may be an address. Those of a tape may be stale beyond its end.
#define DEFINE_GRID                                                                                \
    extern "C" void grid(const Arguments *given, unsigned blocks, unsigned splits, unsigned count, \
                         void (*check)(const void *, const char *)) {                              \
        static Arguments arguments;                                                                \
        arguments = *given;                                                                        \
        for (unsigned long i = 0; i < count_words(given); i++)                                     \
            check(((const void *const *)given)[i], "a kernel");                                    \
        thread_body = [] { run(arguments); };                                                      \
        blockDim = {count, 1};                                                                     \
        gridDim = {blocks, splits};                                                                \
        for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++)                                    \
            for (blockIdx.y = 0; blockIdx.y < splits; blockIdx.y++)                                \
                run_block();                                                                       \
    }

template <typename A> static unsigned long count_words(const A *arguments) {
    if constexpr (requires { arguments->used; })
        return 2 + arguments->used;
    else
        return sizeof *arguments / 8;
}
