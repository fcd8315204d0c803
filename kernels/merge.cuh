// The merge sort, for short rows and for keys without digits. The first launch
// sorts tiles on chip; a tile is several short rows, or a part of a long one. Then, until a run is
// a whole row, one launch finds where each tile of the output begins in two runs, and the next
// merges. A few keys would leave most of the GPU idle that way, so they are ranked by counting.

#define TILE SORT_TILE(sizeof(T))
#define ITEMS (TILE / BLOCK_THREADS)

struct Tile {
    T keys[TILE];
    i64 positions[POSITIONS ? TILE : 1];
};

// Where the key in `slot` goes when the runs from `begin` to `middle` and on to `end` are merged.
FN int find_place(const Tile &tile, int slot, int begin, int middle, int end) {
    const T key = tile.keys[slot];
    const bool is_left = slot < middle;
    int low = is_left ? middle : begin, high = is_left ? end : middle;
    while (low < high) {
        const int probe = (low + high) / 2;
        const T other = tile.keys[probe];
        if (is_left ? TYPED(before)(other, key) : !TYPED(before)(key, other))
            low = probe + 1;
        else
            high = probe;
    }
    return slot + low - middle;
}

// Moves the first `count` slots to their places. Every thread of the block must call it.
FN void rearrange(Tile &tile, const int *places, int count) {
    T keys[ITEMS];
    i64 positions[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        const int slot = i * BLOCK_THREADS + threadIdx.x;
        if (slot < count) {
            keys[i] = tile.keys[slot];
            positions[i] = POSITIONS ? tile.positions[slot] : 0;
        }
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        if (i * BLOCK_THREADS + (int)threadIdx.x < count) {
            tile.keys[places[i]] = keys[i];
            if (POSITIONS)
                tile.positions[places[i]] = positions[i];
        }
    }
    __syncthreads();
}

FN void write_tile(const Arguments &a, const Tile &tile, i64 first, int count) {
    for (int slot = threadIdx.x; slot < count; slot += BLOCK_THREADS) {
        ((T *)a.bases[SORT_KEYS_OUT])[first + slot] = tile.keys[slot];
        if (POSITIONS)
            ((i64 *)a.bases[SORT_POSITIONS_OUT])[first + slot] = tile.positions[slot];
    }
}

FN void sort_tile(const Arguments &a, Tile &tile) {
    const i64 length = a.launch.inner_end, per_row = (length + TILE - 1) / TILE;
    const int piece = (int)least(length, TILE), abreast = TILE / piece;
    const i64 row = blockIdx.x / per_row * abreast, start = blockIdx.x % per_row * TILE;
    const i64 first = row * length + start;
    const int count =
        (int)(least(abreast, a.launch.outer_count - row) * least(piece, length - start));
    int row_begins[ITEMS], places[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        const int slot = i * BLOCK_THREADS + threadIdx.x;
        row_begins[i] = slot / piece * piece;
        if (slot < count) {
            tile.keys[slot] = ((const T *)a.bases[SORT_KEYS_IN])[first + slot];
            if (POSITIONS)
                tile.positions[slot] = start + slot - row_begins[i];
        }
    }
    __syncthreads();
    for (int width = 1; width < piece; width *= 2) {
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            const int slot = i * BLOCK_THREADS + threadIdx.x;
            const int begin = row_begins[i] + ((slot - row_begins[i]) & -(2 * width));
            const int row_end = row_begins[i] + piece < count ? row_begins[i] + piece : count;
            const int middle = begin + width < row_end ? begin + width : row_end;
            const int end = middle + width < row_end ? middle + width : row_end;
            places[i] = slot < count ? find_place(tile, slot, begin, middle, end) : 0;
        }
        rearrange(tile, places, count);
    }
    write_tile(a, tile, first, count);
}

// The two runs that a tile of the output comes from, and how many of their keys come before it.
struct Pair {
    i64 first, left, right, taken;
};

FN Pair find_pair(const Arguments &a, i64 tile) {
    const i64 length = a.launch.inner_end, width = a.launch.segment;
    const i64 per_row = (length + TILE - 1) / TILE, row = tile / per_row;
    const i64 start = (tile - row * per_row) * TILE, begin = start & -(2 * width);
    const i64 left = least(width, length - begin);
    return {row * length + begin, left, least(width, length - begin - left), start - begin};
}

FN void split_pairs(const Arguments &a) {
    const i64 tile = (i64)blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (tile >= a.launch.outer_count * ((a.launch.inner_end + TILE - 1) / TILE))
        return;
    const Pair pair = find_pair(a, tile);
    ((i64 *)a.launch.partials)[tile] = TYPED(split_runs)(
        (const T *)a.bases[SORT_KEYS_IN] + pair.first, pair.left, pair.right, pair.taken);
}

FN void merge_tile(const Arguments &a, Tile &tile) {
    const Pair pair = find_pair(a, blockIdx.x);
    const i64 *const splits = (const i64 *)a.launch.partials + blockIdx.x;
    const i64 rest = pair.left + pair.right - pair.taken, from_left = splits[0];
    const int count = (int)least(rest, TILE);
    const int middle = (int)((rest > TILE ? splits[1] : pair.left) - from_left);
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        const int slot = i * BLOCK_THREADS + threadIdx.x;
        const i64 source =
            pair.first + (slot < middle ? from_left + slot
                                        : pair.left + pair.taken - from_left + (slot - middle));
        if (slot < count) {
            tile.keys[slot] = ((const T *)a.bases[SORT_KEYS_IN])[source];
            if (POSITIONS)
                tile.positions[slot] = ((const i64 *)a.bases[SORT_POSITIONS_IN])[source];
        }
    }
    __syncthreads();
    int places[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
        const int slot = i * BLOCK_THREADS + threadIdx.x;
        places[i] = slot < count ? find_place(tile, slot, 0, middle, count) : 0;
    }
    rearrange(tile, places, count);
    write_tile(a, tile, pair.first + pair.taken, count);
}

// A warp counts the keys of its row that come before its own.
FN void rank_key(const Arguments &a) {
    const int length = (int)a.launch.inner_end, lane = threadIdx.x % WARP;
    const int own = (blockIdx.x * BLOCK_THREADS + threadIdx.x) / WARP;
    const bool present = own < length;
    const i64 first = (i64)blockIdx.y * length;
    const T *const keys = (const T *)a.bases[SORT_KEYS_IN] + first;
    const T key = keys[present ? own : 0];
    u32 rank = 0;
#pragma unroll 8
    for (int other = lane; other < length; other += WARP)
        rank += other < own ? !TYPED(before)(key, keys[other]) : TYPED(before)(keys[other], key);
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2)
        rank += __shfl_sync(0xFFFFFFFFU, rank, lane ^ distance, WARP);
    if (!present || lane > 0)
        return;
    if (POSITIONS)
        ((i64 *)a.bases[SORT_POSITIONS_OUT])[first + rank] = own;
    else
        ((T *)a.bases[SORT_KEYS_OUT])[first + rank] = key;
}

FN void work(const Arguments &a) {
    __shared__ Tile tile;
    if (a.launch.pass == SORT_TILES)
        sort_tile(a, tile);
    else if (a.launch.pass == SORT_RANK)
        rank_key(a);
    else if (a.launch.pass == SORT_SPLIT)
        split_pairs(a);
    else
        merge_tile(a, tile);
}
