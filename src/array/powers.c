#include "array/powers.h"

enum { LIMBS = 20 };

UnsignedInteger powers_of_ten[MOST_POWER - LEAST_POWER + 1];

static UnsignedInteger leading_bits(const uint64_t *limbs, bool exact) {
    int top = LIMBS - 1;
    while (limbs[top] == 0)
        top--;
    const int shift = __builtin_clzl(limbs[top]);
    const UnsignedInteger low = (UnsignedInteger)limbs[top - 2] << shift;
    exact &= (uint64_t)low == 0;
    for (int i = 0; i < top - 2; i++)
        exact &= limbs[i] == 0;
    return (((UnsignedInteger)limbs[top] << 64 | limbs[top - 1]) << shift | low >> 64) + !exact;
}

__attribute__((constructor)) static void compute_powers(void) {
    uint64_t rising[LIMBS] = {0, 0, 1}, falling[LIMBS] = {[LIMBS - 1] = UINT64_C(1) << 63};
    for (int power = 0; power <= MAX(MOST_POWER, -LEAST_POWER); power++) {
        if (power <= MOST_POWER)
            powers_of_ten[power - LEAST_POWER] = leading_bits(rising, true);
        if (power > 0 && -power >= LEAST_POWER)
            powers_of_ten[-power - LEAST_POWER] = leading_bits(falling, false);
        UnsignedInteger carry = 0;
        uint64_t rest = 0;
        for (int i = 0; i < LIMBS; i++) {
            carry = (carry >> 64) + (UnsignedInteger)rising[i] * 5;
            rising[i] = (uint64_t)carry;
            // 2^64 is 5 * (UINT64_MAX / 5) + 1, which spares a division of 128 bits.
            uint64_t *limb = &falling[LIMBS - 1 - i];
            const uint64_t left = *limb % 5 + rest;
            *limb = rest * (UINT64_MAX / 5) + *limb / 5 + left / 5;
            rest = left % 5;
        }
    }
}
