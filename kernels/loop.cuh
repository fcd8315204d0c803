// Serial loops, which a thread runs inside one pack. The emitter defines before this file:
//   TRIPS         for each loop axis, its number of trips if that is compiled in, or else 0
//   UNIT_STEPS    for each loop axis, a mask of the accesses that move by one element along it
//   LOOP_UNROLL   the trips that go together where their number is not compiled in
//   TRIP_RUN      the trips that one aligned access serves, in every load of a loop

FN constexpr int compiled_trips(int axis) {
    constexpr int trips[] = TRIPS;
    return trips[axis];
}

FN constexpr u32 unit_steps(int axis) {
    constexpr u32 masks[] = UNIT_STEPS;
    return masks[axis];
}

FN constexpr int first_axis(u32 axes) {
    return axes & 1 ? 0 : 1 + first_axis(axes >> 1);
}

template <int AXIS> FN Offsets stepped(const Arguments &a, Offsets from, int trip) {
    constexpr u32 unit = unit_steps(AXIS);
#pragma unroll
    for (int access = 0; access < ACCESSES; access++)
        from.of[access] += trip * (unit >> access & 1 ? 1 : (index_t)a.steps[access][AXIS]);
    return from;
}

// Calls body(offsets, trip) for each trip along the loop axes in the mask OVER, in row-major order.
// `trip` counts them, and is a constant if all their numbers are compiled in.
template <u32 OVER, typename Body>
FN void each_trip(const Arguments &a, const Offsets &from, const Body &body, int earlier = 0) {
    if constexpr (OVER == 0) {
        body(from, earlier);
    } else {
        constexpr u32 inner = OVER & (OVER - 1);
        constexpr int axis = first_axis(OVER), compiled = compiled_trips(axis);
        [[maybe_unused]] constexpr int together = compiled ? compiled : inner ? 1 : LOOP_UNROLL;
        const int trips = compiled ? compiled : (int)a.trips[axis] & -TRIP_RUN;
#pragma unroll together
        for (int trip = 0; trip < trips; trip++)
            each_trip<inner>(a, stepped<axis>(a, from, trip), body, earlier * trips + trip);
    }
}

// The bits of `b` in the mask, and those of `a` elsewhere. The compiler would take two
// instructions.
FN u32 mix_bits(u32 a, u32 b, u32 mask) {
#ifdef __CUDA_ARCH__
    asm("lop3.b32 %0, %0, %1, %2, 0xD8;" : "+r"(a) : "r"(b), "r"(mask));
    return a;
#else
    return (a & ~mask) | (b & mask);
#endif
}

// Adds a term of a float32 sum for the pack's element `i`, exactly as sum_add_f32 does. A GPU
// converts to float64 at an eighth of its rate of arithmetic, so every other element goes another
// way: the term's bits, moved to their places in a float64, are its value times 2^-896.
FN void sum_trip_f32(f64 *total, f32 term, int i) {
    if (i % 2 == 0) {
        *total += term;
        return;
    }
    const f32 nan_unless_finite = term * 0;
    i32 bits, mark;
    memcpy(&bits, &term, sizeof bits);
    memcpy(&mark, &nan_unless_finite, sizeof mark);
    const i64 moved = (i64)bits * (1 << 29);
    const u32 high = mix_bits((u32)(moved >> 32), (u32)mark, 0x70000000U);
    const u64 whole = (u64)high << 32 | (u32)moved;
    f64 scaled;
    memcpy(&scaled, &whole, sizeof scaled);
    *total = fma(scaled, 0x1p896, *total);
}
