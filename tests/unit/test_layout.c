#include "unit.h"

#include "array/layout.h"

#include <stdlib.h>

static int64_t element_at(const Layout *layout, const Shape *shape, int64_t position) {
    int64_t element = layout->offset;
    for (int axis = shape->axes - 1; axis >= 0; position /= shape->extents[axis--])
        element += position % shape->extents[axis] * layout->strides[axis];
    return element;
}

// Any strides, with the offset that keeps them at or above 0. Returns the highest element.
static int64_t random_view(unsigned *seed, Shape *shape, Layout *layout) {
    int64_t extents[3], highest = 0;
    *layout = (Layout){.offset = rand_r(seed) % 3};
    for (int axis = 0; axis < 3; axis++) {
        extents[axis] = 1 + rand_r(seed) % 4;
        layout->strides[axis] = rand_r(seed) % 13 - 4;
        const int64_t reach = layout->strides[axis] * (extents[axis] - 1);
        *(reach < 0 ? &layout->offset : &highest) += llabs(reach);
    }
    assert_true(shape_make(shape, 3, extents, &(Error){0}));
    return layout->offset + highest;
}

TEST(a_composed_view_visits_the_same_elements) {
    unsigned seed = 1;
    int composed = 0, refused = 0;
    for (int trial = 0; trial < 200000; trial++) {
        Shape shape, middle;
        Layout outer, inner, both;
        random_view(&seed, &middle, &inner);
        if (random_view(&seed, &shape, &outer) >= middle.size)
            continue;
        const bool ok = layout_compose(&outer, &shape, &inner, &middle, &both);
        ++*(ok ? &composed : &refused);
        for (int64_t i = 0; ok && i < shape.size; i++)
            assert_int_equal(element_at(&both, &shape, i),
                             element_at(&inner, &middle, element_at(&outer, &shape, i)));
    }
    assert_true(composed > 1000 && refused > 1000);
}

TEST(no_size_overflows) {
    Shape shape;
    const int64_t huge = INT64_C(1) << 32;
    assert_false(shape_make(&shape, 2, (int64_t[]){huge, huge}, &(Error){0}));
    assert_false(shape_make(&shape, 3, (int64_t[]){0, huge, huge}, &(Error){0}));
    assert_false(shape_make(&shape, 1, (int64_t[]){SHAPE_MAX_SIZE + 1}, &(Error){0}));
    assert_true(shape_make(&shape, 1, (int64_t[]){SHAPE_MAX_SIZE}, &(Error){0}));
}

RUN_TESTS(cmocka_unit_test(a_composed_view_visits_the_same_elements),
          cmocka_unit_test(no_size_overflows))
