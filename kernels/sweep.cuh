// The loop that maps and reductions are built on. The emitter defines before this file:
//   State, with start, merge and settle         the reducers, together
//   Row                                         what a row's later passes take from earlier ones
//   compute(a, offsets, loaded, row, states)    a pack's arithmetic, and its stores or accumulation
//   finish<W>(a, offsets, row, states)          what follows the reducers, for a pack of results
// A row kept on chip has a type of state for each pass, and the functions are overloaded on it.

template <int W = 1, typename S>
FN void visit_one(const Arguments &a, const Offsets &offsets, const Row &row, S *states) {
    Loaded<W> loaded;
    load_all(loaded, a, offsets);
    compute(a, offsets, loaded, row, states);
}

// Where loads run along both of the last two reduced axes, each plane of those is taken in strips
// STRIP wide, so that a block's positions form a tile. Gives the row-major position.
FN index_t in_strips(const Arguments &a, index_t position) {
#if STRIP
    const Axis &down = a.axes[AXES - 2], &across = a.axes[AXES - 1];
    const index_t height = (index_t)down.extent, width = (index_t)across.extent;
    const index_t plane = quotient(quotient(position, across), down) * height * width;
    const index_t left = quotient((position - plane) / STRIP, down) * STRIP;
    const index_t rest = position - plane - left * height;
    const index_t breadth = width - left < STRIP ? width - left : STRIP;
    const index_t line = breadth == STRIP ? rest / STRIP : rest / breadth;
    return plane + left + line * (width - breadth) + rest;
#else
    return position;
#endif
}

// UNROLL packs, `step` positions apart among COUNT axes from FIRST, all of whose loads but the
// COMMON ones are in flight before the first is used. The first lies before `end`; others that do
// not are left out.
template <int FIRST, int COUNT> struct Several {
    Offsets offsets[UNROLL];
    bool present[UNROLL];
    Loaded<WIDTH> loaded[UNROLL];

    // `still` has the STILL loads.
    METHOD void load(const Arguments &a, const Offsets &from, const Loaded<WIDTH> &still,
                     index_t position, index_t step, index_t end) {
#pragma unroll
        for (int u = 0; u < UNROLL; u++) {
            loaded[u] = still;
            offsets[u] = locate<FIRST, COUNT>(a, from, in_strips(a, position + u * step));
            present[u] = u == 0 || position + u * step < end;
            if (present[u])
                load_all<~(STILL | COMMON)>(loaded[u], a, offsets[u]);
        }
    }

    template <typename S> METHOD void visit(const Arguments &a, const Row &row, S *states) const {
#pragma unroll
        for (int u = 0; u < UNROLL; u++)
            if (u == 0 || present[u]) {
                Loaded<WIDTH> all = loaded[u];
                load_all<COMMON>(all, a, offsets[u]);
                compute(a, offsets[u], all, row, states);
            }
    }
};
