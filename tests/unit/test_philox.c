#include "unit.h"

#include "kernels/prelude.h"

#include "kernels/philox.h"

#include <curand.h>

// Past 2^16 blocks the counter's other words come into use.
enum { WORDS = 3 << 18 };

TEST(words_are_those_of_curand) {
    static const u64 seeds[] = {0, 42, 0xFEDCBA9876543210};
    static unsigned expected[WORDS];
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        curandGenerator_t generator;
        assert_int_equal(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10), 0);
        assert_int_equal(curandSetPseudoRandomGeneratorSeed(generator, seeds[i]), 0);
        assert_int_equal(curandGenerate(generator, expected, WORDS), 0);
        curandDestroyGenerator(generator);
        for (u64 block = 0; block < WORDS / 4; block++) {
            const Philox words = philox_block(seeds[i], block);
            assert_memory_equal(&words, expected + 4 * block, sizeof words);
        }
    }
}

TEST(extreme_words_stay_in_range) {
    assert_true(philox_unit_f32(0) == 0 && philox_unit_f32(~0U) < 1);
    assert_true(philox_unit_f64(0, 0) == 0 && philox_unit_f64(~0U, ~0U) < 1);
    assert_true(philox_level_f32(0) > 0 && philox_level_f32(~0U) <= 1);
    assert_true(philox_level_f64(~0U, ~0U) > 0 && philox_level_f64(0, 0) <= 1);
}

RUN_TESTS(cmocka_unit_test(words_are_those_of_curand),
          cmocka_unit_test(extreme_words_stay_in_range))
