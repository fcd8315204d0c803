// The caching allocator, on streams that pass an event only when they are waited for.
#include "backend/cuda/allocator.h"
#include "standin.h"
#include "tests/unit/unit.h"

#define MEBIBYTE ((size_t)1 << 20)

typedef struct {
    Allocator allocator;
    cudaStream_t first, second;
    size_t limit;
} Bench;

static int set_up(void **state) {
    Bench *bench = *state = test_calloc(1, sizeof *bench);
    bench->limit = SIZE_MAX;
    return cudaSetDevice(1) || cudaStreamCreateWithPriority(&bench->first, 0, 0) ||
           cudaStreamCreateWithPriority(&bench->second, 0, 0);
}

static int tear_down(void **state) {
    Bench *bench = *state;
    allocator_trim(&bench->allocator, 0);
    assert_int_equal(allocator_reserved(&bench->allocator), 0);
    cudaStreamDestroy(bench->first);
    cudaStreamDestroy(bench->second);
    test_free(bench);
    assert_int_equal(standin_held(), 0);
    return 0;
}

static void *take(Bench *bench, cudaStream_t stream, size_t bytes) {
    void *memory = NULL;
    assert_int_equal(allocator_take(&bench->allocator, stream, bytes, bench->limit, &memory), 0);
    standin_require(memory, bytes, __func__);
    return memory;
}

static void *give(Bench *bench, cudaStream_t stream, void *memory) {
    assert_int_equal(allocator_return(&bench->allocator, stream, memory), 0);
    return memory;
}

static void a_block_leaves_its_stream_only_after_the_free(void **state) {
    Bench *bench = *state;
    void *block = give(bench, bench->first, take(bench, bench->first, 1000));
    void *others[] = {take(bench, bench->second, 1000), take(bench, NULL, 1000)};
    assert_true(others[0] != block && others[1] != block);
    assert_ptr_equal(give(bench, bench->first, take(bench, bench->first, 1000)), block);
    cudaStreamSynchronize(bench->first);
    assert_ptr_equal(give(bench, NULL, take(bench, bench->second, 1000)), block);
    assert_ptr_equal(give(bench, NULL, take(bench, bench->first, 1000)), block);
    give(bench, NULL, others[0]);
    give(bench, bench->second, others[1]);
}

static void the_closest_block_serves_unless_it_is_much_larger(void **state) {
    Bench *bench = *state;
    void *closer = take(bench, NULL, 34 * MEBIBYTE), *larger = take(bench, NULL, 36 * MEBIBYTE);
    give(bench, NULL, closer);
    give(bench, NULL, larger);
    assert_ptr_equal(give(bench, NULL, take(bench, NULL, 32 * MEBIBYTE - 5)), closer);
    assert_ptr_equal(give(bench, NULL, take(bench, NULL, 34 * MEBIBYTE + 1)), larger);
    assert_int_equal(allocator_reserved(&bench->allocator), 70 * MEBIBYTE);
    give(bench, NULL, take(bench, NULL, 30 * MEBIBYTE));
    assert_int_equal(allocator_reserved(&bench->allocator), 100 * MEBIBYTE);
}

static void idle_blocks_stay_within_their_limits(void **state) {
    Bench *bench = *state;
    bench->limit = 50 * MEBIBYTE;
    for (size_t size = 2; size <= 40; size += 2) {
        give(bench, bench->first, take(bench, bench->first, size * MEBIBYTE));
        assert_in_range(allocator_reserved(&bench->allocator), size * MEBIBYTE, bench->limit);
    }
    void *blocks[ALLOCATOR_IDLE_BLOCKS + 100];
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = take(bench, NULL, 8);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        give(bench, NULL, blocks[i]);
    assert_int_equal(allocator_reserved(&bench->allocator), ALLOCATOR_IDLE_BLOCKS * 512);
}

static void a_full_device_gets_the_idle_blocks_back(void **state) {
    Bench *bench = *state;
    void *blocks[4], *refused;
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = take(bench, bench->first, STANDIN_MEMORY / 4 - 2 * MEBIBYTE);
    assert_int_equal(allocator_take(&bench->allocator, NULL, 100 * MEBIBYTE, SIZE_MAX, &refused),
                     cudaErrorMemoryAllocation);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        give(bench, bench->first, blocks[i]);
    give(bench, NULL, take(bench, bench->second, 100 * MEBIBYTE));
    assert_int_equal(allocator_reserved(&bench->allocator), 100 * MEBIBYTE);
}

int main(void) {
#define ON_BENCH(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        ON_BENCH(a_block_leaves_its_stream_only_after_the_free),
        ON_BENCH(the_closest_block_serves_unless_it_is_much_larger),
        ON_BENCH(idle_blocks_stay_within_their_limits),
        ON_BENCH(a_full_device_gets_the_idle_blocks_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
