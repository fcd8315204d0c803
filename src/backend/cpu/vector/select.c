// Loops that take each element from one of two blocks.
#include "backend/cpu/vector/vector.h"

// An element is `parts` words. Masks vectorise where a branch would not.
#define LOOP(bytes, Word, parts)                                                                   \
    static void loop_##bytes(void *restrict out, const u8 *conditions, const void *yes,            \
                             const void *no, size_t count) {                                       \
        for (size_t i = 0; i < count; i++) {                                                       \
            const Word mask = (Word)(conditions[i] ? -1 : 0);                                      \
            for (size_t k = i * (parts); k < (i + 1) * (parts); k++) {                             \
                Word x, y;                                                                         \
                memcpy(&x, (const char *)yes + k * sizeof x, sizeof x);                            \
                memcpy(&y, (const char *)no + k * sizeof y, sizeof y);                             \
                x = (Word)((x & mask) | (y & ~mask));                                              \
                memcpy((char *)out + k * sizeof x, &x, sizeof x);                                  \
            }                                                                                      \
        }                                                                                          \
    }
LOOP(1, u8, 1)
LOOP(2, u16, 1)
LOOP(4, u32, 1)
LOOP(8, u64, 1)
LOOP(16, u64, 2)

SelectLoop FOR_SET(find_select)(size_t size) {
    static const SelectLoop loops[] = {loop_1, loop_2, loop_4, loop_8, loop_16};
    return loops[__builtin_ctzl(size)];
}
