// Giulietti's Schubfach method, for any binary format up to float64.
#include "format/decimal.h"

#include <pthread.h>

enum { LEAST_POWER = -292, MOST_POWER = 324, LIMBS = 20 };

// The leading 128 bits of each power of ten, rounded up. Written once.
static UnsignedInteger powers[MOST_POWER - LEAST_POWER + 1];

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

static void compute_powers(void) {
    uint64_t rising[LIMBS] = {0, 0, 1}, falling[LIMBS] = {[LIMBS - 1] = UINT64_C(1) << 63};
    for (int power = 0; power <= MOST_POWER; power++) {
        powers[power - LEAST_POWER] = leading_bits(rising, true);
        if (power > 0 && -power >= LEAST_POWER)
            powers[-power - LEAST_POWER] = leading_bits(falling, false);
        UnsignedInteger carry = 0, rest = 0;
        for (int i = 0; i < LIMBS; i++) {
            carry = (carry >> 64) + (UnsignedInteger)rising[i] * 5;
            rising[i] = (uint64_t)carry;
            rest = rest % 5 << 64 | falling[LIMBS - 1 - i];
            falling[LIMBS - 1 - i] = (uint64_t)(rest / 5);
        }
    }
}

// The top 64 bits of the product, made odd if it is not exact.
static uint64_t scale(UnsignedInteger power, uint64_t factor) {
    const UnsignedInteger product =
        (power >> 64) * factor + ((UnsignedInteger)(uint64_t)power * factor >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

// The shortest decimal among those that round to significand * 2^exponent, and of these the
// nearest.
static Decimal shorten(uint64_t significand, int exponent, bool closer_below) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_powers);
    const int tens = (exponent * 1262611 - (closer_below ? 524031 : 0)) >> 22;
    const int shift = exponent + ((-tens * 1741647) >> 19) + 1;
    const UnsignedInteger power = powers[-tens - LEAST_POWER];
    // All three are in quarters of 10^tens. An odd significand does not own its interval's ends.
    const uint64_t value = scale(power, 4 * significand << shift);
    const uint64_t low =
        scale(power, (4 * significand - 2 + closer_below) << shift) + significand % 2;
    const uint64_t high = scale(power, (4 * significand + 2) << shift) - significand % 2;

    const uint64_t whole = value / 4, coarse = whole / 10;
    const bool coarse_below = low <= 40 * coarse, coarse_above = 40 * coarse + 40 <= high;
    if (whole >= 10 && coarse_below != coarse_above)
        return (Decimal){coarse + coarse_above, tens + 1};
    const bool below = low <= 4 * whole, above = 4 * whole + 4 <= high;
    const bool nearer_above = value > 4 * whole + 2 || (value == 4 * whole + 2 && whole % 2);
    return (Decimal){whole + (below != above ? above : nearer_above), tens};
}

char *decimal_write_unsigned(char *out, uint64_t value) {
    char digits[20], *const end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    return mempcpy(out, first, (size_t)(end - first));
}

static char *write_zeros(char *out, int count) {
    return (char *)memset(out, '0', (size_t)count) + count;
}

static char *write_decimal(char *out, Decimal decimal) {
    for (; decimal.digits % 10 == 0; decimal.exponent++)
        decimal.digits /= 10;
    char digits[20];
    const int count = (int)(decimal_write_unsigned(digits, decimal.digits) - digits);
    const int point = count + decimal.exponent;
    if (point > 16 || point < -3) {
        *out++ = digits[0];
        if (count > 1)
            out = mempcpy(stpcpy(out, "."), digits + 1, (size_t)count - 1);
        out = stpcpy(out, point > 0 ? "e+" : point > -9 ? "e-0" : "e-");
        return decimal_write_unsigned(out, (uint64_t)(point > 0 ? point - 1 : 1 - point));
    }
    if (point <= 0)
        return mempcpy(write_zeros(stpcpy(out, "0."), -point), digits, (size_t)count);
    if (point >= count)
        return stpcpy(write_zeros(mempcpy(out, digits, (size_t)count), point - count), ".0");
    out = mempcpy(out, digits, (size_t)point);
    return mempcpy(stpcpy(out, "."), digits + point, (size_t)(count - point));
}

char *decimal_write_float(char *out, DType dtype, const void *element) {
    const int size = (int)dtype_size(dtype), width = size == 8 ? 52 : size == 4 ? 23 : 10;
    const int exponent_width = 8 * size - 1 - width, bias = (1 << (exponent_width - 1)) - 1 + width;
    uint64_t bits = 0;
    memcpy(&bits, element, (size_t)size);
    const uint64_t fraction = bits & ((UINT64_C(1) << width) - 1);
    const int exponent = (int)(bits >> width & ((1U << exponent_width) - 1));
    if (bits >> (8 * size - 1))
        *out++ = '-';
    if (exponent == 0 && fraction == 0)
        return stpcpy(out, "0.0");
    const uint64_t significand = exponent ? fraction | UINT64_C(1) << width : fraction;
    return write_decimal(
        out, shorten(significand, MAX(exponent, 1) - bias, fraction == 0 && exponent > 1));
}
