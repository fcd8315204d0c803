// The scan of long rows in one pass. A block holds a tile in its registers, publishes the tile's
// total, and adds up those before it. Tiles form groups of 32, and those groups again; each level
// is added in a fixed order, so the bits do not depend on which block was quicker. Blocks take
// tiles in the order that they start in, so none waits for one that is not running.

#define TILE (BLOCK_THREADS * WIDTH * UNROLL)
#define WARPS (BLOCK_THREADS / WARP)
#define WORDS ((int)sizeof(State) / 4)

// Each word of a state goes with a mark, so it needs no fence. The host has cleared them.
struct Published {
    u64 marked[WORDS];
};

FN void publish(volatile Published *slot, const State &state) {
    u32 words[WORDS];
    memcpy(words, &state, sizeof state);
#pragma unroll
    for (int i = 0; i < WORDS; i++)
        slot->marked[i] = (u64)1 << 32 | words[i];
}

FN State await(const volatile Published *slot) {
    u32 words[WORDS];
    for (u32 complete = 0; !complete;) {
        complete = 1;
#pragma unroll
        for (int i = 0; i < WORDS; i++) {
            const u64 marked = slot->marked[i];
            words[i] = (u32)marked;
            complete &= (u32)(marked >> 32);
        }
    }
    State state;
    memcpy(&state, words, sizeof state);
    return state;
}

// Gives the state of all that comes before this thread's warp in its row, which has twice as many
// `slots` as tiles. Warp number n adds up level n. Every thread of the block must call it.
FN State look_back(Published *slots, i64 tiles, i64 tile, const State &warp_total) {
    __shared__ State of_warp[WARPS], of_level[WARPS];
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const auto slot = [=](int level) {
        return slots + (2 * tiles - (2 * tiles >> level)) + (tile >> 5 * level);
    };
    const auto place = [=](int level) { return (int)(tile >> 5 * level) % WARP; };
    if (lane == 0)
        of_warp[warp] = warp_total;
    __syncthreads();
    State total, before, earlier;
    start(total), start(before), start(earlier);
#pragma unroll 1
    for (int w = 0; w < WARPS; w++) {
        if (w == warp)
            before = total;
        merge(total, of_warp[w]);
    }
    if (threadIdx.x == 0)
        publish(slot(0), total);

    if (lane < place(warp))
        earlier = await(slot(warp) - place(warp) + lane);
    merge_in_warp(earlier, WARP);
    if (lane == 0)
        of_level[warp] = earlier;
    // A group's total must not wait for that of the group before it.
    merge(total, earlier);
    if (threadIdx.x == 0 && place(0) == WARP - 1)
        publish(slot(1), total);
    __syncthreads();
    for (int level = 1; threadIdx.x == 0 && (~tile & ((WARP << 5 * level) - 1)) == 0; level++) {
        merge(total, of_level[level]);
        publish(slot(level + 1), total);
    }
    for (int level = 0; tile >> 5 * level; level++)
        merge(before, of_level[level]);
    return before;
}

FN void work(const Arguments &a) {
    __shared__ u32 ticket;
    if (threadIdx.x == 0)
        ticket = (u32)a.launch.first_tile + atomicInc(a.launch.tickets, gridDim.x - 1);
    __syncthreads();
    const u32 tiles = (u32)a.launch.tiles, row = ticket / tiles, tile = ticket - row * tiles;
    const int lane = threadIdx.x % WARP;
    const Offsets origin = locate_outer(a, row);
    const index_t length = (index_t)a.launch.inner_end, begin = count_leading(origin);
    const index_t end = length - (length - begin) % WIDTH;
    const index_t first =
        begin + (index_t)tile * TILE + (index_t)((threadIdx.x - lane) * UNROLL + lane) * WIDTH;
    const auto position = [=](int u) { return first + u * WARP * WIDTH; };

    Loaded<WIDTH> loaded[UNROLL];
#pragma unroll
    for (int u = 0; u < UNROLL; u++)
        if (position(u) < end)
            load_all(loaded[u], a, locate_inner(a, origin, position(u)));
    State states[WIDTH], befores[UNROLL], total;
    start(total);
    if (SKEWED) {
        Edge(a, origin, threadIdx.x, tile == 0 ? begin : 0).scan(a, total, lane);
        total = state_of(total, 0, WARP);
    }
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
        scan_pack(a, locate_inner(a, origin, position(u)), loaded[u], position(u) < end, states);
        befores[u] = advance(total, states[WIDTH - 1], lane, WARP);
    }

    const State before =
        look_back((Published *)a.launch.partials + (i64)row * 2 * tiles, tiles, tile, total);
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
        if (position(u) < end) {
            const Offsets offsets = locate_inner(a, origin, position(u));
            forget_results(loaded[u]);
            scan_pack(a, offsets, loaded[u], true, states);
            merge(befores[u], before);
            put_after<WIDTH>(a, offsets, befores[u], states);
        }
    }

    // The row's last thread takes the elements that fill no pack.
    merge(total, before);
    const bool is_last = WIDTH > 1 && tile == tiles - 1 && threadIdx.x == BLOCK_THREADS - 1;
#pragma unroll 1
    for (index_t at = end; is_last && at < length; at++) {
        const Offsets offsets = locate_inner(a, origin, at);
        Loaded<1> one;
        load_all(one, a, offsets);
        compute(a, offsets, one, &total);
        put<1>(a, offsets, &total);
    }
}
