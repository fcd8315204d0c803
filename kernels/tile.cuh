// The tiled map: a block takes a tile of the last two axes, SPAN elements wide, and a thread UNROLL
// elements of one of its columns. So a stencil finds its neighbouring rows in the cache. The
// CROSSWISE loads run down the columns: the tile is then square, and they are turned on chip.
// GATHERS says that a thread has several elements, and gathers for each.

#define SLOW_AXIS (FAST_AXIS - 1)
#define HEIGHT (BLOCK_THREADS / SPAN * UNROLL)

// Square shells round the corner, in which each tile is followed by its mirror image. The second of
// the two finds its data in the cache.
FN void find_in_shell(u32 tile, u32 &down, u32 &across) {
    u32 shell = (u32)sqrtf((f32)tile);
    shell -= shell * shell > tile;
    shell += (shell + 1) * (shell + 1) <= tile;
    const u32 rest = tile - shell * shell;
    down = rest % 2 ? rest / 2 : shell;
    across = rest % 2 ? shell : rest / 2;
}

FN void work(const Arguments &a) {
    const index_t height = (index_t)a.axes[SLOW_AXIS].extent;
    const index_t width = (index_t)a.axes[FAST_AXIS].extent;
    const u32 abreast = (u32)((width - 1) / SPAN + 1);
    const u32 tiles = abreast * (u32)((height - 1) / HEIGHT + 1);
    const u32 plane = OUTER_AXES == 2 ? 0 : (u32)own_tile(a) / tiles;
    const u32 tile = (u32)own_tile(a) - plane * tiles;
    u32 down = tile / abreast, across = tile - down * abreast;
    if (CROSSWISE && a.launch.mirrored)
        find_in_shell(tile, down, across);
    const index_t top = (index_t)down * HEIGHT, left = (index_t)across * SPAN;
    const index_t rows = height - top, columns = width - left; // from the corner on
    const Offsets corner =
        moved(a, moved(a, locate<0, OUTER_AXES - 2>(a, Offsets(), plane), SLOW_AXIS, top),
              FAST_AXIS, left);
    const int x = threadIdx.x % SPAN, y = threadIdx.x / SPAN * UNROLL;
    const Offsets own = moved(a, moved(a, corner, FAST_AXIS, x), SLOW_AXIS, y);
    const Offsets turned = moved(a, moved(a, corner, SLOW_AXIS, x), FAST_AXIS, y);

    Loaded<1> loaded[UNROLL];
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
        if (x < rows && y + u < columns)
            load_all<CROSSWISE>(loaded[u], a, moved(a, turned, FAST_AXIS, u));
        if (x < columns && y + u < rows)
            load_all<~CROSSWISE>(loaded[u], a, moved(a, own, SLOW_AXIS, u));
    }
#define TURN(T, name, access)                                                                      \
    if constexpr (CROSSWISE >> access & 1) {                                                       \
        __shared__ T staged[SPAN][SPAN + 1];                                                       \
        _Pragma("unroll") for (int u = 0; u < UNROLL; u++) staged[y + u][x] =                      \
            loaded[u].name.words.at[0];                                                            \
        __syncthreads();                                                                           \
        _Pragma("unroll") for (int u = 0; u < UNROLL; u++) loaded[u].name.words.at[0] =            \
            staged[x][y + u];                                                                      \
    }
    LOADS(TURN)
#undef TURN
    State none;
    // Without a test between them, a thread's gathers are all in flight at once.
    if (GATHERS && x < columns && y + UNROLL <= rows) {
#pragma unroll
        for (int u = 0; u < UNROLL; u++)
            compute(a, moved(a, own, SLOW_AXIS, u), loaded[u], Row(), &none);
        return;
    }
#pragma unroll
    for (int u = 0; u < UNROLL; u++)
        if (x < columns && y + u < rows)
            compute(a, moved(a, own, SLOW_AXIS, u), loaded[u], Row(), &none);
}
