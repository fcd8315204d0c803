// A pack at COUNT neighbouring positions of the one reduced axis. A CROSSWISE load has them all in
// one run of memory, row after row or, if it is UNIT, pack after pack. Narrow elements' runs may
// begin anywhere, and are PACKED where they are aligned; others always are.

template <typename T, int ACCESS, int COUNT>
FN void load_run(Loaded<WIDTH> (&loaded)[COUNT], Fetched<T, WIDTH, ACCESS> Loaded<WIDTH>::*member,
                 const Arguments &a, const Offsets &first) {
    if constexpr (sizeof(T) < 4) {
        const bool by_packs = UNIT >> ACCESS & 1;
        const int pack_step = by_packs ? WIDTH : 1, element_step = by_packs ? 1 : COUNT;
        Words<T, WIDTH * COUNT, ACCESS> run;
        run.load(a, first);
#pragma unroll
        for (int i = 0; i < WIDTH * COUNT; i++)
            (loaded[i / pack_step % COUNT].*member).words.at[i / element_step % WIDTH] = run[i];
    } else {
        const auto run = *(const Pack<T, WIDTH * COUNT> *)address_of<T>(a, first, ACCESS, 0);
#pragma unroll
        for (int i = 0; i < WIDTH * COUNT; i++)
            (loaded[i % COUNT].*member).words.at[i / COUNT] = run.at[i];
    }
}

template <int COUNT>
FN void visit_run(const Arguments &a, const Offsets &first, const Row &row, State *states) {
    Loaded<WIDTH> loaded[COUNT];
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        load_all<~CROSSWISE>(loaded[k], a, locate_inner(a, first, k));
#define LOAD_RUN(T, name, access)                                                                  \
    if constexpr (CROSSWISE >> access & 1)                                                         \
        load_run(loaded, &Loaded<WIDTH>::name, a, first);
    LOADS(LOAD_RUN)
#undef LOAD_RUN
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        compute(a, locate_inner(a, first, k), loaded[k], row, states);
}
