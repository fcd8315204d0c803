// Packs on their way from memory. The emitter defines LOADS(X) as X(type, name, access) for each of
// the elements' loads outside serial loops. LOOP_LOADS(X) is X(type, name, access, loop axes,
// trips) for each load in a short loop that is made ahead, for all of its trips.

#define METHOD __device__ __forceinline__

// A pack is not taken apart before it is used, which would wait for it. So neighbours that are
// narrower than a register stay in the words that they came in.
enum Holding { AS_THEY_ARE, BY_WORDS, WORD_EACH };

FN constexpr Holding choose_holding(int size, int width, int access) {
    if (size >= 4)
        return AS_THEY_ARE;
    return (UNIT & ~CROSSWISE) >> access & 1 && size * width % 4 == 0 ? BY_WORDS : WORD_EACH;
}

template <typename T, int W, int ACCESS, Holding = choose_holding(sizeof(T), W, ACCESS)>
struct Fetched {
    Pack<T, W> words;

    METHOD void load(const Arguments &a, const Offsets &offsets) {
        if (is_packed(ACCESS)) {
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

template <typename T> FN T element_of(u32 word, int i) {
#ifdef __CUDA_ARCH__
    // One instruction, where a shift and a mask are two.
    if (sizeof(T) == 1 && (T)-1 > 0) {
        const u32 byte = __byte_perm(word, 0, 0x4440 + i);
        __builtin_assume(byte < 256);
        return (T)byte;
    }
#endif
    return (T)(word >> 8 * sizeof(T) * i);
}

// COUNT narrow neighbours, read as the words that they touch. Allocations end on a whole word.
template <typename T, int COUNT, int ACCESS> struct Words {
    static const int SIZE = sizeof(T), PER_WORD = 4 / SIZE, WORDS = (COUNT - 1) / PER_WORD + 1;
    static const bool SHIFTED = !is_packed(ACCESS) || COUNT % PER_WORD != 0;
    Pack<u32, WORDS + SHIFTED> words;
    u32 shift; // in bits, modulo 32

    METHOD void load(const Arguments &a, const Offsets &offsets) {
        if constexpr (SHIFTED) {
            const u32 *const base = in_global_memory((const u32 *)(a.bases[ACCESS] & -4));
            const index_t first = offsets.of[ACCESS] + (index_t)(a.bases[ACCESS] & 3) / SIZE;
            const u32 *const from = base + (first >> PER_WORD / 2);
            shift = 8 * SIZE * (u32)first;
#pragma unroll
            for (int i = 0; i < WORDS; i++)
                words.at[i] = from[i];
            words.at[WORDS] = base[(first + COUNT - 1) >> PER_WORD / 2];
        } else {
            words = *(const Pack<u32, WORDS> *)address_of<T>(a, offsets, ACCESS, 0);
        }
    }
    METHOD T operator[](int i) const {
        const int word = i / PER_WORD;
        const u32 bits = SHIFTED ? __funnelshift_r(words.at[word], words.at[word + SHIFTED], shift)
                                 : words.at[word];
        return element_of<T>(bits, i % PER_WORD);
    }
};

template <typename T, int W, int ACCESS>
struct Fetched<T, W, ACCESS, BY_WORDS> : Words<T, W, ACCESS> {};

template <typename T, int W, int ACCESS> struct Fetched<T, W, ACCESS, WORD_EACH> {
    Pack<u32, W> words;

    METHOD void load(const Arguments &a, const Offsets &offsets) {
#pragma unroll
        for (int i = 0; i < W; i++)
            words.at[i] = *address_of<T>(a, offsets, ACCESS, i);
    }
    METHOD T operator[](int i) const {
        return (T)words.at[i];
    }
};

#if LOOP_AXES
// One access, although each user takes a part of it. The compiler would load the parts.
template <typename P> FN P read_whole(const P *address) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(P) >= 8) {
        u64 words[sizeof(P) / 8];
        if constexpr (sizeof(P) == 8)
            asm("ld.global.u64 %0, [%1];" : "=l"(words[0]) : "l"(address));
#pragma unroll
        for (int i = 0; i + 1 < (int)sizeof(P) / 8; i += 2)
            asm("ld.global.v2.u64 {%0, %1}, [%2];"
                : "=l"(words[i]), "=l"(words[i + 1])
                : "l"((const u64 *)address + i));
        P whole;
        memcpy(&whole, words, sizeof whole);
        return whole;
    }
#endif
    return *address;
}

// For a load inside a loop. The trips of a run read the same place, which the compiler does once.
template <typename T, int W, int ACCESS>
FN void load_trip(Fetched<T, W, ACCESS> &pack, const Arguments &a, const Offsets &offsets,
                  int trip) {
    const int place = trip & (TRIP_RUN - 1);
    Offsets first = offsets;
    first.of[ACCESS] -= place;
#pragma unroll
    for (int i = 0; i < W; i++)
        pack.words.at[i] =
            read_whole((const Pack<T, TRIP_RUN> *)address_of<T>(a, first, ACCESS, i)).at[place];
}
#endif

template <int W> struct Loaded {
#define DECLARE(T, name, access) Fetched<T, W, access> name;
    LOADS(DECLARE)
#undef DECLARE
#define DECLARE(T, name, access, over, trips) Fetched<T, W, access> name[trips];
    LOOP_LOADS(DECLARE)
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
#define LOAD(T, name, access, over, trips)                                                         \
    if (WHICH >> access & 1)                                                                       \
        each_trip<over>(a, offsets,                                                                \
                        [&](const Offsets &at, int trip) { loaded.name[trip].load(a, at); });
    LOOP_LOADS(LOAD)
#undef LOAD
}
