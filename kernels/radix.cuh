// The radix sort, for long rows of real keys: after one launch that counts all digits, a launch for
// each byte from the lowest moves every key once (Adinets and Merrill, 2022). A block ranks a tile
// of UNROLL keys a thread, and learns from the tiles before it where its keys of each digit go.
// Blocks take tiles in the order that they start in, so none waits for one that is not running.
//
// `carried` has each row's counts, and `partials` a word for each tile and digit; the host has
// cleared both. Between launches, positions have 32 bits.

#define TILE (BLOCK_THREADS * UNROLL)
#define WARPS (BLOCK_THREADS / WARP)
#define PASSES ((int)sizeof(T))
#define FULL_WARP 0xFFFFFFFFU
#define LOOK_BACK 8 // tiles whose words are read at once

// A word is a count below two bits that tell what it counts. They go round with the passes, so that
// what the last pass left reads as nothing yet.
#define COUNT_BITS 30
enum { NOTHING_YET, OWN_COUNT, COUNT_SO_FAR };

static_assert(RADIX_DIGITS == BLOCK_THREADS, "a thread looks after each digit");

#define HIGH_BIT ((Bits)1 << (8 * sizeof(T) - 1))
#define IS_SIGNED ((T)-1 < 0)

// Bits that are in NumPy's order: both zeros are one, and all NaNs are one and last.
FN Bits ordered(T key) {
    const T plain = key + (T)0;
    Bits bits;
    memcpy(&bits, &plain, sizeof bits);
    if (!NAN_PARTS)
        return bits ^ (IS_SIGNED ? HIGH_BIT : 0);
    return key != key ? (Bits)-1 : bits ^ (bits & HIGH_BIT ? (Bits)-1 : HIGH_BIT);
}

FN u32 digit_of(T key, int pass) {
    return (u32)(ordered(key) >> 8 * pass) % RADIX_DIGITS;
}

// Fills a row's last tile, and stays behind every key.
FN T padding() {
    const Bits bits = (Bits)(IS_SIGNED ? HIGH_BIT - 1 : -1);
    T key;
    memcpy(&key, &bits, sizeof key);
    return key;
}

struct Shared {
    union {
        T keys[TILE];
        u32 positions[POSITIONS ? TILE : 1];
    };
    u32 counts[WARPS][RADIX_DIGITS]; // by warp; while all digits are counted, by pass
    u32 shifts[RADIX_DIGITS];        // from a place in the tile to one in the row
    u32 of_warp[WARPS];
    u32 ticket;
};

// An element of one of the arrays. The compiler would work its address out again under each
// condition.
template <typename E> FN E *element_of(const Arguments &a, int array, i64 index) {
    E *element = (E *)a.bases[array] + index;
#ifdef __CUDA_ARCH__
    asm volatile("" : "+l"(element));
    __builtin_assume(__isGlobal(element));
#endif
    return element;
}

FN void clear_counts(Shared &shared) {
#pragma unroll
    for (int w = 0; w < WARPS; w++)
        shared.counts[w][threadIdx.x] = 0;
    __syncthreads();
}

FN u32 *row_counts(const Arguments &a, i64 row, int pass) {
    return (u32 *)a.launch.carried + (row * PASSES + pass) * RADIX_DIGITS + threadIdx.x;
}

// Blocks with the same x count one row.
FN void count_digits(const Arguments &a, Shared &shared) {
    const int length = (int)a.launch.inner_end;
    clear_counts(shared);
    for (int first = blockIdx.y * TILE + threadIdx.x; first < length; first += gridDim.y * TILE) {
        const T *const in = element_of<T>(a, SORT_KEYS_IN, (i64)blockIdx.x * length + first);
        T keys[UNROLL];
#pragma unroll
        for (int i = 0; i < UNROLL; i++)
            keys[i] = i * BLOCK_THREADS < length - first ? in[i * BLOCK_THREADS] : padding();
#pragma unroll
        for (int i = 0; i < UNROLL * PASSES; i++)
            atomicAdd(&shared.counts[i % PASSES][digit_of(keys[i / PASSES], i % PASSES)], 1U);
    }
    __syncthreads();
    for (int pass = 0; pass < PASSES; pass++)
        atomicAdd(row_counts(a, blockIdx.x, pass), shared.counts[pass][threadIdx.x]);
}

// The sum of `value` in the threads before this one. Every thread of the block must call it.
FN u32 sum_before(Shared &shared, u32 value) {
    u32 sum = value;
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        const u32 earlier = __shfl_up_sync(FULL_WARP, sum, distance);
        sum += (int)threadIdx.x % WARP >= distance ? earlier : 0;
    }
    if (threadIdx.x % WARP == WARP - 1)
        shared.of_warp[threadIdx.x / WARP] = sum;
    __syncthreads();
#pragma unroll
    for (int w = 0; w < WARPS - 1; w++)
        sum += w < (int)threadIdx.x / WARP ? shared.of_warp[w] : 0;
    return sum - value;
}

// The threads of the warp that have this digit.
FN u32 find_peers(u32 digit) {
    u32 peers = FULL_WARP;
#pragma unroll
    for (u32 bit = 1; bit < RADIX_DIGITS; bit *= 2) {
#ifdef __CUDA_ARCH__
        // Written in C, this takes twice the instructions.
        asm volatile("{.reg .pred p; .reg .b32 v; setp.ne.u32 p, %1, 0;"
                     "vote.sync.ballot.b32 v, p, 0xFFFFFFFF; @!p not.b32 v, v; and.b32 %0, %0, v;}"
                     : "+r"(peers)
                     : "r"(digit & bit));
#else
        const u32 votes = __ballot_sync(FULL_WARP, digit & bit);
        peers &= digit & bit ? votes : ~votes;
#endif
    }
    return peers;
}

// How many keys with this digit the warp has counted before this one.
FN u32 rank_in_warp(u32 *counts, u32 digit) {
    const u32 peers = find_peers(digit), earlier = peers & ((1U << threadIdx.x % WARP) - 1);
    const u32 before = counts[digit];
    __syncwarp();
    if (earlier == 0)
        counts[digit] = before + __popc(peers);
    __syncwarp();
    return before + __popc(earlier);
}

// Where the keys with this thread's digit begin, for a tile that is not its row's first.
FN u32 look_back(const volatile u32 *word, int tile, int pass) {
    u32 sum = 0;
    for (int back = 1;;) {
        u32 words[LOOK_BACK];
#pragma unroll
        for (int i = 0; i < LOOK_BACK; i++)
            words[i] = word[-(back + i < tile ? back + i : tile) * RADIX_DIGITS];
#pragma unroll
        for (int i = 0; i < LOOK_BACK; i++, back++) {
            const u32 kind = ((words[i] >> COUNT_BITS) - 2 * pass) % 4;
            if (kind == NOTHING_YET)
                break;
            sum += words[i] % (1U << COUNT_BITS);
            if (kind == COUNT_SO_FAR)
                return sum;
        }
    }
}

// Writes the ranked tile to its row, and notes where this thread's keys went.
template <bool IS_WHOLE>
FN void write_keys(const Arguments &a, const Shared &shared, i64 begin, int left, u32 *targets) {
    const int pass = (int)a.launch.pass;
    T *const out = element_of<T>(a, SORT_KEYS_OUT, begin);
#pragma unroll
    for (int i = 0; i < UNROLL; i++) {
        const T key = shared.keys[i * BLOCK_THREADS + threadIdx.x];
        targets[i] = shared.shifts[digit_of(key, pass)] + i * BLOCK_THREADS + threadIdx.x;
        if ((IS_WHOLE || i * BLOCK_THREADS < left) && !(POSITIONS && pass == PASSES - 1))
            out[targets[i]] = key;
    }
}

FN void move_tile(const Arguments &a, Shared &shared) {
    if (threadIdx.x == 0)
        shared.ticket = atomicInc(a.launch.tickets, gridDim.x - 1);
    clear_counts(shared);
    const u32 ticket = shared.ticket, row = ticket / (u32)a.launch.tiles;
    const int tile = ticket - row * (u32)a.launch.tiles, pass = (int)a.launch.pass;
    const int count = (int)a.launch.inner_end - tile * TILE; // from the tile's first key on
    const int first = threadIdx.x / WARP * WARP * UNROLL + threadIdx.x % WARP;
    const i64 begin = row * a.launch.inner_end, own = begin + tile * TILE + first;
    u32 *const counts = shared.counts[threadIdx.x / WARP];

    const T *const in = element_of<T>(a, SORT_KEYS_IN, own);
    T keys[UNROLL];
    u32 places[UNROLL]; // at first, the rank in the warp and the digit
#pragma unroll
    for (int i = 0; i < UNROLL; i++)
        keys[i] = i * WARP < count - first ? in[i * WARP] : padding();
#pragma unroll
    for (int i = 0; i < UNROLL; i++) {
        const u32 digit = digit_of(keys[i], pass);
        places[i] = rank_in_warp(counts, digit) * RADIX_DIGITS + digit;
#ifdef __CUDA_ARCH__
        asm volatile("" : "+r"(places[i])); // or the two would stay in a register each
#endif
    }
    __syncthreads();

    volatile u32 *const word = (u32 *)a.launch.partials + (i64)ticket * RADIX_DIGITS + threadIdx.x;
    u32 total = 0;
#pragma unroll
    for (int w = 0; w < WARPS; w++)
        total += shared.counts[w][threadIdx.x];
    if (tile > 0)
        *word = (u32)(2 * pass + OWN_COUNT) << COUNT_BITS | total;
    const u32 in_tile = sum_before(shared, total);
#pragma unroll
    for (u32 w = 0, next = in_tile; w < WARPS; w++) {
        const u32 of_warp = shared.counts[w][threadIdx.x];
        shared.counts[w][threadIdx.x] = next;
        next += of_warp;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < UNROLL; i++) {
        places[i] = places[i] / RADIX_DIGITS + counts[places[i] % RADIX_DIGITS];
        shared.keys[places[i]] = keys[i];
    }
    const u32 in_row =
        tile > 0 ? look_back(word, tile, pass) : sum_before(shared, *row_counts(a, row, pass));
    *word = (u32)(2 * pass + COUNT_SO_FAR) << COUNT_BITS | (in_row + total);
    shared.shifts[threadIdx.x] = in_row - in_tile;
    __syncthreads();

    const bool is_last = pass == PASSES - 1;
    const int left = count - (int)threadIdx.x;
    u32 targets[UNROLL];
    if (count >= TILE)
        write_keys<true>(a, shared, begin, left, targets);
    else
        write_keys<false>(a, shared, begin, left, targets);
    if (!POSITIONS)
        return;

    const u32 *const earlier = element_of<u32>(a, SORT_POSITIONS_IN, own);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < UNROLL; i++)
        shared.positions[places[i]] = pass > 0 && i * WARP < count - first
                                          ? earlier[i * WARP]
                                          : tile * TILE + first + i * WARP;
    __syncthreads();
    i64 *const wide = element_of<i64>(a, SORT_POSITIONS_OUT, begin);
    u32 *const narrow = element_of<u32>(a, SORT_POSITIONS_OUT, begin);
#pragma unroll
    for (int i = 0; i < UNROLL && i * BLOCK_THREADS < left; i++) {
        const u32 position = shared.positions[i * BLOCK_THREADS + threadIdx.x];
        if (is_last)
            wide[targets[i]] = position;
        else
            narrow[targets[i]] = position;
    }
}

FN void work(const Arguments &a) {
    __shared__ Shared shared;
    if (a.launch.pass == RADIX_COUNT)
        count_digits(a, shared);
    else
        move_tile(a, shared);
}
