// How a kernel finds, loads and stores its elements. The emitter defines before this file:
//   index_t, position_t      int and unsigned where every position and offset fits, else long
//   OUTER_AXES, INNER_AXES   the kept and the reduced axes
//   FAST_AXIS                the axis along which a thread takes WIDTH neighbours at once: a pack
//   UNROLL                   packs that a thread loads before it uses the first
//   ACCESSES, SCALAR_WORDS, LOOP_AXES
// and bit masks of the accesses that
//   UNIT, PACKED             are contiguous along the fast axis; and aligned too
//   BROADCAST                do not move along the fast axis
//   STILL                    do not move along the inner axes
//   COMMON                   are the same for all rows, so the cache has them when they are used
//   CROSSWISE                run across the fast axis, and are loaded in the schedule's own way

#define AXES (OUTER_AXES + INNER_AXES)

struct Arguments {
    Launch launch;
    Axis axes[AXES];
    i64 bases[ACCESSES]; // an address, or the first index of a generator
    i64 strides[ACCESSES][AXES];
#if LOOP_AXES
    i64 trips[LOOP_AXES], steps[ACCESSES][LOOP_AXES];
#endif
    u64 scalars[SCALAR_WORDS];
};

// A base that makes a struct's size and alignment multiples of 8.
struct alignas(8) WholeWords {};

// The position of each access, in elements from its base.
struct Offsets {
    index_t of[ACCESSES];
};

// It is aligned to the highest power of two that divides its size, up to the widest access.
template <typename T, int W> struct alignas((sizeof(T) * W | 16) & -(sizeof(T) * W | 16)) Pack {
    T at[W];
};

template <typename T> FN T scalar(const Arguments &a, int slot) {
    T value;
    const u64 words[2] = {a.scalars[slot], sizeof(T) > 8 ? a.scalars[slot + (sizeof(T) > 8)] : 0};
    memcpy(&value, words, sizeof value);
    return value;
}

FN constexpr bool is_packed(int access) {
    return PACKED >> access & 1;
}

FN index_t stride(const Arguments &a, int access, int axis) {
    if (axis == FAST_AXIS && (UNIT >> access & 1))
        return 1;
    if (axis == FAST_AXIS && (BROADCAST >> access & 1))
        return 0;
    if (axis >= OUTER_AXES && (STILL >> access & 1))
        return 0;
    return (index_t)a.strides[access][axis];
}

FN index_t own_tile(const Arguments &a) {
    return (index_t)a.launch.first_tile + (index_t)blockIdx.x;
}

FN int quotient(int n, const Axis &axis) {
    return (int)((__umulhi((u32)n, (u32)axis.magic) + (u32)n) >> (int)axis.shift);
}
FN i64 quotient(i64 n, const Axis &axis) {
    return (i64)((__umul64hi((u64)n, axis.magic) + (u64)n) >> (int)axis.shift);
}

FN Offsets moved(const Arguments &a, Offsets from, int axis, index_t steps) {
#pragma unroll
    for (int access = 0; access < ACCESSES; access++)
        from.of[access] += steps * stride(a, access, axis);
    return from;
}

// Moves `from` to the row-major `position` among COUNT axes that begin at FIRST.
template <int FIRST, int COUNT>
FN Offsets locate(const Arguments &a, Offsets from, index_t position) {
#pragma unroll
    for (int axis = FIRST + COUNT - 1; axis >= FIRST; axis--) {
        const index_t rest = axis == FIRST ? 0 : quotient(position, a.axes[axis]);
        from = moved(a, from, axis, position - rest * (index_t)a.axes[axis].extent);
        position = rest;
    }
    return from;
}
FN Offsets locate_outer(const Arguments &a, index_t position) {
    return locate<0, OUTER_AXES>(a, Offsets(), position);
}
FN Offsets locate_inner(const Arguments &a, const Offsets &row, index_t position) {
    return locate<OUTER_AXES, INNER_AXES>(a, row, position);
}

// The index that a generator gives the i-th element of a pack.
FN i64 index_at(const Arguments &a, const Offsets &offsets, int access, int i) {
    return a.bases[access] + (offsets.of[access] + i * stride(a, access, FAST_AXIS));
}

template <typename T> FN T *in_global_memory(T *pointer) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(pointer));
#endif
    return pointer;
}

template <typename T>
FN T *address_of(const Arguments &a, const Offsets &offsets, int access, int i) {
    return in_global_memory((T *)a.bases[access]) + offsets.of[access] +
           i * stride(a, access, FAST_AXIS);
}

// A kernel never writes what it gathers from. Told so, the compiler starts a gather before the
// stores that precede it.
template <typename T> FN T gathered(const T *element) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
        const auto bits =
            sizeof(T) == 4 ? __ldg((const u32 *)element) : __ldg((const u64 *)element);
        T value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
#endif
    return *element;
}

template <typename T, int W>
FN void store(const Pack<T, W> &pack, const Arguments &a, const Offsets &offsets, int access) {
    if (is_packed(access)) {
        *(Pack<T, W> *)address_of<T>(a, offsets, access, 0) = pack;
        return;
    }
#pragma unroll
    for (int i = 0; i < W; i++)
        *address_of<T>(a, offsets, access, i) = pack.at[i];
}

template <typename T> FN T checked(const Arguments &a, T value, u8 failed, u32 fault) {
    if (failed)
        a.launch.signals->fault = fault;
    return value;
}
