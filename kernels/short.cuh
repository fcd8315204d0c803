// The reduction of many rows of SPAN elements, which is laid out like a map: a thread takes a pack
// of results. A CROSSWISE load has the pack's rows in one aligned run of memory.

template <typename T, int ACCESS>
FN void load_run(Loaded<WIDTH> (&loaded)[SPAN], Fetched<T, WIDTH, ACCESS> Loaded<WIDTH>::*member,
                 const Arguments &a, const Offsets &origin) {
    const int count = WIDTH * SPAN, per_word = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    const T *const first = address_of<T>(a, origin, ACCESS, 0);
    if constexpr (per_word > 1 && count % per_word == 0) {
        const auto run = *(const Pack<u32, count / per_word> *)first;
#pragma unroll
        for (int i = 0; i < count; i++)
            (loaded[i % SPAN].*member).words.at[i / SPAN] =
                run.at[i / per_word] >> 8 * sizeof(T) * (i % per_word);
    } else {
        const auto run = *(const Pack<T, count> *)first;
#pragma unroll
        for (int i = 0; i < count; i++)
            (loaded[i % SPAN].*member).words.at[i / SPAN] = run.at[i];
    }
}

FN void reduce_pack(const Arguments &a, const Offsets &origin) {
    Loaded<WIDTH> loaded[SPAN];
#pragma unroll
    for (int k = 0; k < SPAN; k++)
        load_all<~CROSSWISE>(loaded[k], a, locate_inner(a, origin, k));
#define LOAD_RUN(T, name, access)                                                                  \
    if constexpr (CROSSWISE >> access & 1)                                                         \
        load_run(loaded, &Loaded<WIDTH>::name, a, origin);
    LOADS(LOAD_RUN)
#undef LOAD_RUN
    State states[WIDTH];
    Row row;
#pragma unroll
    for (int i = 0; i < WIDTH; i++)
        start(states[i]);
#pragma unroll
    for (int k = 0; k < SPAN; k++)
        compute(a, locate_inner(a, origin, k), loaded[k], row, states);
    finish<WIDTH>(a, origin, row, states);
}

FN void work(const Arguments &a) {
    const index_t count = (index_t)a.launch.outer_count, end = count / WIDTH * WIDTH;
    const index_t position = (own_tile(a) * BLOCK_THREADS + (index_t)threadIdx.x) * WIDTH;
    if (position < end)
        reduce_pack(a, locate_outer(a, position));

    // Only a single outer axis may leave results that fill no pack.
    if (OUTER_AXES == 1 && WIDTH > 1 && own_tile(a) == 0 && (index_t)threadIdx.x < count - end) {
        const Offsets origin = locate_outer(a, end + (index_t)threadIdx.x);
        State state;
        Row row;
        start(state);
#pragma unroll 1
        for (int k = 0; k < SPAN; k++)
            visit_one(a, locate_inner(a, origin, k), row, &state);
        finish<1>(a, origin, row, &state);
    }
}
