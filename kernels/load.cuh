// Packs on their way from memory. The emitter defines LOADS(X) as X(type, name, access) for each of
// the elements' loads.

#define METHOD __device__ __forceinline__

// It is not taken apart before it is used, which would wait for it. So elements narrower than a
// register stay in the words that they came in.
template <typename T, int W, int ACCESS, bool NARROW = (sizeof(T) < 4)> struct Fetched {
    Pack<T, W> words;

    METHOD void load(const Arguments &a, const Offsets &offsets) {
        if (PACKED >> ACCESS & 1) {
            words = *(const Pack<T, W> *)address_of<T>(a, offsets, ACCESS, 0);
            return;
        }
#pragma unroll
        for (int i = 0; i < W; i++)
            words.at[i] = *address_of<T>(a, offsets, ACCESS, i);
    }
    METHOD T operator[](int i) const {
        return words.at[i];
    }
};

template <typename T, int W, int ACCESS> struct Fetched<T, W, ACCESS, true> {
    static const int SIZE = sizeof(T);
    static const bool BY_WORDS = (UNIT & ~CROSSWISE) >> ACCESS & 1 && W *SIZE % 4 == 0;
    static const bool SHIFTED = BY_WORDS && !(PACKED >> ACCESS & 1);
    static const int COUNT = BY_WORDS ? W * SIZE / 4 : W;
    Pack<u32, COUNT + SHIFTED> words;
    u32 shift; // in bits

    // An unaligned pack is read as the words that it touches. Allocations end on a whole word.
    METHOD void load(const Arguments &a, const Offsets &offsets) {
        const T *const first = address_of<T>(a, offsets, ACCESS, 0);
        if constexpr (SHIFTED) {
            const u32 skipped = (u32)(u64)first % 4;
            const u32 *const from = (const u32 *)((const char *)first - skipped);
            shift = 8 * skipped;
#pragma unroll
            for (int i = 0; i <= COUNT; i++)
                words.at[i] = from[i - (i == COUNT && skipped == 0)];
        } else if constexpr (BY_WORDS) {
            words = *(const Pack<u32, COUNT> *)first;
        } else {
#pragma unroll
            for (int i = 0; i < W; i++)
                words.at[i] = *address_of<T>(a, offsets, ACCESS, i);
        }
    }
    METHOD T operator[](int i) const {
        if (!BY_WORDS)
            return (T)words.at[i];
        const int word = i * SIZE / 4;
        const u32 bits = SHIFTED ? __funnelshift_r(words.at[word], words.at[word + SHIFTED], shift)
                                 : words.at[word];
        return (T)(bits >> 8 * (i * SIZE % 4));
    }
};

template <int W> struct Loaded {
#define DECLARE(T, name, access) Fetched<T, W, access> name;
    LOADS(DECLARE)
#undef DECLARE
};

// Loads the accesses in the mask WHICH.
template <u32 WHICH = ~0U, int W>
FN void load_all(Loaded<W> &loaded, const Arguments &a, const Offsets &offsets) {
#define LOAD(T, name, access)                                                                      \
    if (WHICH >> access & 1)                                                                       \
        loaded.name.load(a, offsets);
    LOADS(LOAD)
#undef LOAD
}
