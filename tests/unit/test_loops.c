// The end-to-end tests see only this processor's loops. Here they meet those of the other
// instruction sets that it can run, and the scalar definitions.
#include "unit.h"

#include "backend/cpu/loops.h"

#include "kernels/philox.h"

extern const Loops loops_baseline, loops_avx2;

enum { MOST = 5000, COLUMNS = 77 };

static size_t list_sets(const Loops **sets) {
    size_t count = 0;
    sets[count++] = &loops_baseline;
    sets[count++] = loops_for_this_processor();
#ifdef __x86_64__
    if (strcmp(sets[1]->instruction_set, "avx512") == 0)
        sets[count++] = &loops_avx2;
#endif
    return count;
}

// Of many magnitudes, so that another order of additions gives other bits.
static void fill(void *values, DType dtype) {
    for (u64 i = 0; i < MOST; i++) {
        const Philox x = philox_block(1, i);
        const f64 value = ldexp(philox_turn_f64(x.a, x.b), (int)(x.c % 80));
        if (dtype == DTYPE_FLOAT32)
            ((f32 *)values)[i] = (f32)value;
        else
            ((f64 *)values)[i] = value;
    }
}

static void reduce(const ReducerLoops *loops, const void *values, size_t count, f64 *results) {
    Scalar states[COLUMNS + 1][REDUCER_STATE_BYTES / sizeof(Scalar)];
    loops->start(states, COLUMNS + 1);
    loops->add_grid(states, values, count / (COLUMNS + 3), COLUMNS, COLUMNS + 3);
    loops->add_rows((char *)states + COLUMNS * loops->state_bytes, values, values, 1, count);
    loops->result(results, states, COLUMNS + 1);
}

TEST(reductions_give_the_same_bits_in_every_instruction_set) {
    static const Reducer reducers[] = {REDUCER_sum, REDUCER_spread, REDUCER_min, REDUCER_max};
    static f64 values[MOST];
    const Loops *sets[3];
    const size_t set_count = list_sets(sets);
    for (DType dtype = DTYPE_FLOAT32; dtype <= DTYPE_FLOAT64; dtype++) {
        fill(values, dtype);
        for (size_t r = 0; r < sizeof reducers / sizeof *reducers; r++)
            for (size_t count = 83; count <= MOST; count += 491) {
                f64 results[3][COLUMNS + 1] = {0};
                for (size_t s = 0; s < set_count; s++) {
                    reduce(sets[s]->reducer(reducers[r], dtype), values, count, results[s]);
                    assert_memory_equal(results[s], results[0], sizeof results[0]);
                }
            }
    }
}

TEST(vectors_of_philox_blocks_are_the_scalar_ones) {
    const u64 key = 0xFEDCBA98F6543210; // both halves carry as the rounds add to them
    u64 blocks[DRAW_MAX_BLOCKS], wanted[2 * DRAW_MAX_BLOCKS], found[2 * DRAW_MAX_BLOCKS];
    for (size_t i = 0; i < DRAW_MAX_BLOCKS; i++) {
        blocks[i] = i * 0x9E3779B97F4A7C15;
        uniform_block_u64(key, blocks[i], wanted + 2 * i);
    }
    const Loops *sets[3];
    for (size_t s = 0, set_count = list_sets(sets); s < set_count; s++)
        for (size_t count = 1; count <= DRAW_MAX_BLOCKS; count++) {
            memset(found, 0, sizeof found);
            sets[s]->draw(DISTRIBUTION_UNIFORM, DTYPE_UINT64)(found, key, blocks, count);
            assert_memory_equal(found, wanted, 2 * count * sizeof *found);
        }
}

RUN_TESTS(cmocka_unit_test(reductions_give_the_same_bits_in_every_instruction_set),
          cmocka_unit_test(vectors_of_philox_blocks_are_the_scalar_ones))
