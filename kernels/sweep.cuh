// The loop that every schedule is built on. The emitter defines before this file:
//   Loaded<W>, load_all(loaded, a, offsets)     the loads of one pack
//   compute(a, offsets, loaded, states)         its arithmetic, and its stores or accumulation
//   State, with start, merge and settle         the reducers, together
//   finish(a, offsets, state)                   what follows them, for one result

template <int W> FN void visit(const Arguments &a, const Offsets &offsets, State *states) {
    Loaded<W> loaded;
    load_all(loaded, a, offsets);
    compute(a, offsets, loaded, states);
}

// Visits UNROLL packs, `step` positions apart among COUNT axes from FIRST, with all of their loads
// in flight before the first is used.
template <int FIRST, int COUNT>
FN void visit_several(const Arguments &a, const Offsets &from, index_t position, index_t step,
                      State *states) {
    Offsets offsets[UNROLL];
    Loaded<WIDTH> loaded[UNROLL];
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
        offsets[u] = locate<FIRST, COUNT>(a, from, position + u * step);
        load_all(loaded[u], a, offsets[u]);
    }
#pragma unroll
    for (int u = 0; u < UNROLL; u++)
        compute(a, offsets[u], loaded[u], states);
}

// The same where the packs may run past `end`.
template <int FIRST, int COUNT>
FN void visit_rest(const Arguments &a, const Offsets &from, index_t position, index_t step,
                   index_t end, State *states) {
#pragma unroll 1
    for (int u = 1; u < UNROLL && position < end; u++, position += step)
        visit<WIDTH>(a, locate<FIRST, COUNT>(a, from, position), states);
}
