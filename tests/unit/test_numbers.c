#include "unit.h"

#include "base/numbers.h"

TEST(a_logarithm_rounds_up_just_past_each_power_of_two) {
    for (int bits = 0; bits < 63; bits++) {
        assert_int_equal(log2_up(INT64_C(1) << bits), bits);
        assert_int_equal(log2_up((INT64_C(1) << bits) + 1), bits + 1);
    }
    assert_int_equal(log2_up(INT64_MAX), 63);
}

RUN_TESTS(cmocka_unit_test(a_logarithm_rounds_up_just_past_each_power_of_two))
