#include "unit.h"

#include "backend/ir/overlap.h"

#include <stdlib.h>

enum { ELEMENTS = 512 };

// Three axes of any strides. `marks` gets the elements that they visit.
static Footprint random_footprint(unsigned *seed, bool *marks) {
    const int64_t first = 200 + rand_r(seed) % 20;
    Footprint footprint = {0, first, first};
    int strides[3], counts[3];
    for (int axis = 0; axis < 3; axis++) {
        strides[axis] = rand_r(seed) % 41 - 20;
        counts[axis] = 1 + rand_r(seed) % 3;
        footprint_repeat(&footprint, 0, strides[axis], counts[axis]);
    }
    for (int i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        int64_t element = first;
        for (int axis = 0, rest = i; axis < 3; rest /= counts[axis++])
            element += (int64_t)(rest % counts[axis]) * strides[axis];
        marks[element] = true;
    }
    return footprint;
}

TEST(no_common_element_is_missed_and_few_are_imagined) {
    unsigned seed = 1;
    int apart = 0, imagined = 0;
    for (int turn = 0; turn < 50000; turn++) {
        bool of_a[ELEMENTS] = {false}, of_b[ELEMENTS] = {false}, meet = false;
        const Footprint a = random_footprint(&seed, of_a), b = random_footprint(&seed, of_b);
        for (int i = 0; i < ELEMENTS; i++)
            meet |= of_a[i] && of_b[i];
        const bool found = footprints_overlap(&a, &b);
        assert_true(found || !meet);
        apart += !meet;
        imagined += found && !meet;
    }
    assert_true(apart > 10000 && imagined < apart / 20);
}

RUN_TESTS(cmocka_unit_test(no_common_element_is_missed_and_few_are_imagined))
