// The scan along the one inner axis. A group of up to a warp's threads takes a segment of a row
// from its start to its end. Where a row has several segments, three launches follow one another,
// so no block ever waits for another.

// Replaces the total of each of a row's segments by that of the segments before it.
FN void scan_totals(State *totals, int segments, bool active, int member, int group) {
    State carry;
    start(carry);
    for (int first = 0; first < segments; first += group) {
        const bool present = active && first + member < segments;
        State own;
        start(own);
        if (present)
            own = totals[first + member];
        const State before = advance(carry, own, member, group);
        if (present)
            totals[first + member] = before;
    }
}

// Takes the positions from `begin` to `end` into `carry`, and stores their results if WRITES. All
// threads go round equally often, whatever their share.
template <bool WRITES>
FN void scan_segment(const Arguments &a, const Offsets &row, index_t begin, index_t end,
                     State &carry, int member, int group) {
    const index_t step = group * WIDTH;
    for (index_t done = 0; done < (index_t)a.launch.segment; done += step * UNROLL) {
        const index_t position = begin + done + member * WIDTH;
        const index_t left = (index_t)a.launch.inner_end - done; // the same for all threads
        Offsets offsets[UNROLL];
        Loaded<WIDTH> loaded[UNROLL];
#pragma unroll
        for (int u = 0; u < UNROLL; u++) {
            // A pack past the end loads the row's first, and is then left out.
            offsets[u] = locate_inner(a, row, position + u * step < end ? position + u * step : 0);
            load_all(loaded[u], a, offsets[u]);
        }
#pragma unroll
        for (int u = 0; u < UNROLL; u++) {
            if (u * step >= left)
                break;
            const bool present = position + u * step < end;
            State states[WIDTH];
            scan_pack(a, offsets[u], loaded[u], present, states);
            if (!WRITES) {
                merge(carry, states[WIDTH - 1]);
                continue;
            }
            const State before = advance(carry, states[WIDTH - 1], member, group);
            if (present)
                put_after<WIDTH>(a, offsets[u], before, states);
        }
    }
}

FN void work(const Arguments &a) {
    const int group = (int)a.launch.group, member = threadIdx.x & (group - 1);
    const i64 unit = ((i64)blockIdx.x * BLOCK_THREADS + threadIdx.x) >> (__ffs(group) - 1);
    const i64 rows = a.launch.outer_count, length = a.launch.inner_end;
    const int segments = (int)((length - 1) / a.launch.segment + 1);
    const i64 segment = unit / rows, row = unit - segment * rows;
    State *const totals = (State *)a.launch.partials + row * segments;
    if (a.launch.pass == SCAN_CARRY) {
        scan_totals(totals, segments, segment == 0, member, group);
        return;
    }

    const bool active = segment < segments;
    const i64 begin = active ? segment * a.launch.segment : 0;
    const i64 end = !active ? 0 : segment == segments - 1 ? length : begin + a.launch.segment;
    const Offsets origin = locate_outer(a, (index_t)row);
    State carry;
    start(carry);
    if (a.launch.pass == SCAN_WRITE) {
        if (active && segments > 1)
            carry = totals[segment];
        scan_segment<true>(a, origin, (index_t)begin, (index_t)end, carry, member, group);
        return;
    }
    scan_segment<false>(a, origin, (index_t)begin, (index_t)end, carry, member, group);
    State total;
    start(total);
    advance(total, carry, member, group);
    if (active && member == 0)
        totals[segment] = total;
}
