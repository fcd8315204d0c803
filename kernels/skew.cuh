// Rows that are not whole packs. If SKEWED, a row's packs begin where its store is aligned, and the
// PACKED loads are aligned there too. That leaves a few elements at either edge.

// The elements before the row's first pack.
FN index_t count_leading(const Offsets &origin) {
    return SKEWED ? -origin.of[ACCESSES - 1] & (WIDTH - 1) : 0;
}

// The elements of an edge, one for each of a group's first threads.
struct Edge {
    Offsets offsets;
    bool present;
    Loaded<1> loaded;

    METHOD Edge(const Arguments &a, const Offsets &origin, index_t position, index_t end)
        : offsets(locate_inner(a, origin, position)), present(position < end) {
        if (present)
            load_all(loaded, a, offsets);
    }

    // Every thread of the warp must call it.
    METHOD void scan(const Arguments &a, State &carry, int member) const {
        State state;
        scan_pack(a, offsets, loaded, present, &state);
        const State before = advance(carry, state, member % WIDTH, WIDTH);
        if (present)
            put_after<1>(a, offsets, before, &state);
    }
};
