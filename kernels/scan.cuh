// The scan along rows. A group of up to a warp's threads takes a row from its start to its end, and
// all threads go round equally often, whatever their share.

FN void work(const Arguments &a) {
    const RowThread thread = own_row_thread(a);
    const int group = thread.group, member = thread.member;
    const index_t row = own_tile(a) * thread.rows + thread.row;
    const bool active = row < (index_t)a.launch.outer_count;
    const Offsets origin = locate_outer(a, active ? row : 0);
    const index_t length = (index_t)a.launch.inner_end, step = group * WIDTH;
    const index_t begin = active ? count_leading(origin) : 0;
    const index_t end = active ? length - (length - begin) % WIDTH : 0;
    const Edge first(a, origin, member, begin);
    const Edge last(a, origin, end + member, SKEWED && active ? length : 0);
    State carry;
    start(carry);
#pragma unroll 1
    for (index_t done = 0; done < length; done += step * UNROLL) {
        const auto position = [=](int u) { return begin + done + u * step + member * WIDTH; };
        Loaded<WIDTH> loaded[UNROLL];
#pragma unroll
        for (int u = 0; u < UNROLL; u++)
            if (position(u) < end)
                load_all(loaded[u], a, locate_inner(a, origin, position(u)));
        if (SKEWED && done == 0) {
            first.scan(a, carry, member);
            carry = state_of(carry, 0, group);
        }
#pragma unroll
        for (int u = 0; u < UNROLL; u++) {
            if (done + u * step >= length)
                break;
            const Offsets offsets = locate_inner(a, origin, position(u));
            State states[WIDTH];
            scan_pack(a, offsets, loaded[u], position(u) < end, states);
            const State before = advance(carry, states[WIDTH - 1], member, group);
            if (position(u) < end)
                put_after<WIDTH>(a, offsets, before, states);
        }
    }
    if (SKEWED)
        last.scan(a, carry, member);
}
