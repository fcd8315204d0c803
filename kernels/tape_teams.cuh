// How the threads that share a row of a tape's step reduce or scan it. Warps that have no row only
// keep the barriers.

// Any reducer's state.
struct State {
    u64 words[4];
};

__shared__ State of_warps[TAPE_THREADS / WARP];

#define DEFINE_REDUCER(name, Type)                                                                 \
    struct alignas(8) name##_of_##Type {                                                           \
        name##_state_##Type state;                                                                 \
    };                                                                                             \
    FN void start(name##_of_##Type &own) {                                                         \
        name##_start_##Type(&own.state);                                                           \
    }                                                                                              \
    FN void add(name##_of_##Type &own, u64 word, u64 index) {                                      \
        name##_add_##Type(&own.state, value_of<Type>(word), (i64)index);                           \
    }                                                                                              \
    FN void merge(name##_of_##Type &own, const name##_of_##Type &other) {                          \
        name##_merge_##Type(&own.state, &other.state);                                             \
    }                                                                                              \
    FN u64 result(const name##_of_##Type &own) {                                                   \
        return word_of(name##_result_##Type(&own.state));                                          \
    }
REDUCERS(DEFINE_REDUCER)

template <typename S> FN S state_from(const State &from) {
    S own;
    memcpy(&own, &from, sizeof own);
    return own;
}

template <typename S> FN void keep_state(State &to, const S &own) {
    memcpy(&to, &own, sizeof own);
}

template <typename S> FN void take(State &state, bool is_first, bool is_active, u64 a, u64 b) {
    S own = state_from<S>(state);
    if (is_first)
        start(own);
    if (is_active)
        add(own, a, b);
    keep_state(state, own);
}

// The result is right in the team's first thread, and in all of them if it is `shared`.
template <typename S> FN u64 total(const State &state, int team, bool warp_has_row, bool shared) {
    S own = state_from<S>(state);
    const int member = threadIdx.x & (team - 1), in_warp = team < WARP ? team : WARP;
    if (warp_has_row)
        merge_in_warp(own, in_warp);
    if (team > WARP) {
        if (threadIdx.x % WARP == 0)
            keep_state(of_warps[threadIdx.x / WARP], own);
        __syncthreads();
        if (warp_has_row && (member < WARP || shared)) {
            own = state_from<S>(of_warps[(threadIdx.x - member) / WARP + member % (team / WARP)]);
            merge_in_warp(own, team / WARP);
        }
    }
    return shared && warp_has_row ? state_of(result(own), 0, in_warp) : result(own);
}

// Takes in one trip of a serial loop, and gives the result so far.
CHOOSING_FN u64 take_trip(u32 reducer, State &state, bool is_first, u64 a, u64 b) {
#define TRIP_CASE(name, Type)                                                                      \
    case TAPE_##name##_##Type:                                                                     \
        take<name##_of_##Type>(state, is_first, true, a, b);                                       \
        return result(state_from<name##_of_##Type>(state));
    switch (reducer) { REDUCERS(TRIP_CASE) }
    return 0;
}

// The running result at this thread's element. `carried` has the team's earlier passes.
template <typename S>
FN u64 run_on(State &carried, bool is_first, bool is_active, u64 word, int team,
              bool warp_has_row) {
    const int lane = threadIdx.x % WARP, member = threadIdx.x & (team - 1);
    S carry = state_from<S>(carried), own;
    start(own);
    if (is_first)
        start(carry);
    if (is_active)
        add(own, word, 0);
    S before = carry;
    if (team <= WARP && warp_has_row)
        before = advance(carry, own, member, team);
    if (team > WARP) {
        const int warps = team / WARP;
        S of_warp;
        start(of_warp);
        const S in_warp = advance(of_warp, own, lane, WARP);
        if (lane == 0)
            keep_state(of_warps[threadIdx.x / WARP], of_warp);
        __syncthreads();
        const S other = state_from<S>(of_warps[(threadIdx.x - member) / WARP + lane % warps]);
        before = state_of(advance(carry, other, lane % warps, warps), member / WARP, warps);
        merge(before, in_warp);
        __syncthreads();
    }
    keep_state(carried, carry);
    add(before, word, 0);
    return result(before);
}
