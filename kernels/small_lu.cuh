// LU with row pivoting for stacks of column-major matrices of order N, at most a warp. A team of
// TEAM threads takes one matrix, or with SOLVES one right-hand side, and each holds a row.

typedef struct {
    T *matrices, *sides;
    i32 *pivots, *statuses;
    i64 teams, columns;
} Arguments;

// LAPACK's measure of a pivot. NaN counts as the largest, so that the team agrees.
FN f64 size_of(f64 a) {
    return a == a ? fabs(a) : F64_INFINITY;
}
FN f32 size_of(f32 a) {
    return a == a ? fabsf(a) : (f32)F64_INFINITY;
}
FN f64 size_of(c128 a) {
    return size_of(a.re) + size_of(a.im);
}
FN f32 size_of(c64 a) {
    return size_of(a.re) + size_of(a.im);
}

// Exactly 1 for equal operands, so that a repeated row cancels and the matrix is found singular.
FN f32 ratio(f32 a, f32 b) {
    return a / b;
}
FN f64 ratio(f64 a, f64 b) {
    return a / b;
}
template <typename Z> FN Z ratio(Z a, Z b) {
    return a.re == b.re && a.im == b.im ? Z{1, 0} : TYPED(divide)(a, b);
}

FN T less_product(T a, T b, T c) {
    return TYPED(subtract)(a, TYPED(multiply)(b, c));
}

// Where a row is after those at `a` and `b` have changed places.
FN int exchanged(int place, int a, int b) {
    return place == a ? b : place == b ? a : place;
}

// Rows stay with their threads; an exchange only changes their `place`.
FN void factor(const Arguments &a, i64 item, int member, bool is_active) {
    T *matrix = a.matrices + item * (N * N), row[N];
#pragma unroll
    for (int j = 0; j < N; j++)
        row[j] = is_active ? matrix[j * N + member] : T{};
    int place = member, pivot = 0, status = 0;
#pragma unroll
    for (int j = 0; j < N; j++) {
        auto size = place >= j && member < N ? size_of(row[j]) : -1;
        int best = place * WARP + member;
#pragma unroll
        for (int distance = 1; distance < TEAM; distance *= 2) {
            const auto other_size = state_of(size, member ^ distance, TEAM);
            const int other = state_of(best, member ^ distance, TEAM);
            if (other_size > size || (other_size == size && other < best))
                size = other_size, best = other;
        }
        place = exchanged(place, j, best / WARP);
        pivot = member == j ? best / WARP + 1 : pivot;
        status = status == 0 && size == 0 ? j + 1 : status;
        const bool is_below = place > j && size != 0;
        const T divisor = state_of(row[j], best, TEAM);
        if (is_below)
            row[j] = ratio(row[j], divisor);
#pragma unroll
        for (int c = j + 1; c < N; c++) {
            const T above = state_of(row[c], best, TEAM);
            if (is_below)
                row[c] = less_product(row[c], row[j], above);
        }
    }
    if (!is_active)
        return;
#pragma unroll
    for (int j = 0; j < N; j++)
        matrix[j * N + place] = row[j];
    a.pivots[item * N + member] = pivot;
    if (member == 0)
        a.statuses[item] = status;
}

FN void solve(const Arguments &a, i64 team, int member, bool is_active) {
    const i64 item = a.columns == 1 ? team : team / a.columns;
    const T *matrix = a.matrices + item * (N * N);
    T *side = a.sides + team * N, row[N];
#pragma unroll
    for (int j = 0; j < N; j++)
        row[j] = is_active ? matrix[j * N + member] : T{};
    const int pivot = is_active ? a.pivots[item * N + member] - 1 : member;
    int source = member;
#pragma unroll
    for (int j = N - 1; j >= 0; j--)
        source = exchanged(source, j, state_of(pivot, j, TEAM));
    T x = is_active ? side[source] : T{};
#pragma unroll
    for (int j = 0; j < N; j++) {
        const T known = state_of(x, j, TEAM);
        if (member > j)
            x = less_product(x, row[j], known);
    }
#pragma unroll
    for (int j = N - 1; j >= 0; j--) {
        if (member == j && is_active)
            x = TYPED(divide)(x, row[j]);
        const T known = state_of(x, j, TEAM);
        if (member < j)
            x = less_product(x, row[j], known);
    }
    if (is_active)
        side[member] = x;
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS) run(const Arguments a) {
    const i64 team = ((i64)blockIdx.x * BLOCK_THREADS + threadIdx.x) / TEAM;
    const int member = threadIdx.x % TEAM;
    if (SOLVES)
        solve(a, team, member, team < a.teams && member < N);
    else
        factor(a, team, member, team < a.teams && member < N);
}
