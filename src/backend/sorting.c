#include "backend/sorting.h"

static size_t aligned(size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

int sorting_count_merges(const Kernel *kernel, int64_t first_run) {
    int passes = 1;
    for (int64_t run = first_run; run < kernel_inner_count(kernel); run *= 2)
        passes++;
    return passes;
}

bool sorting_open(Sorting *sorting, Lane *lane, Context *context, const Kernel *kernel,
                  void *const *addresses, int passes, size_t extra_bytes) {
    *sorting = (Sorting){kernel->instructions[0].dtype, kernel_outer_count(kernel),
                         kernel_inner_count(kernel), passes, addresses[0]};
    const bool gives_positions = kernel_find(kernel, CODE_SORT)->op,
               alternates = sorting->passes > 1;
    const size_t count = (size_t)(sorting->rows * sorting->length);
    const size_t key_bytes = aligned(count * dtype_size(sorting->dtype));
    void **const parts[] = {&sorting->keys[0], &sorting->keys[1], &sorting->positions[1],
                            &sorting->extra};
    const size_t sizes[] = {gives_positions ? key_bytes : 0, alternates ? key_bytes : 0,
                            alternates && gives_positions ? aligned(count * sizeof(i64)) : 0,
                            extra_bytes};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        sorting->scratch_bytes += sizes[i];
    char *next = NULL;
    if (sorting->scratch_bytes && !(next = sorting->scratch = device_allocate(
                                        lane->device, lane, context, sorting->scratch_bytes)))
        return false;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i]) {
            *parts[i] = next;
            next += sizes[i];
        }
    *(gives_positions ? sorting->positions : sorting->keys) = addresses[1];
    return true;
}

void sorting_close(const Sorting *sorting, Lane *lane, Context *context) {
    if (sorting->scratch)
        device_free(lane->device, lane, context, sorting->scratch, sorting->scratch_bytes);
}

void sorting_arrays(const Sorting *sorting, int pass, void **arrays) {
    const int written = (sorting->passes - 1 - pass) % 2;
    arrays[SORT_KEYS_IN] = pass ? sorting->keys[!written] : sorting->source;
    arrays[SORT_POSITIONS_IN] = pass ? sorting->positions[!written] : NULL;
    arrays[SORT_KEYS_OUT] = sorting->keys[written];
    arrays[SORT_POSITIONS_OUT] = sorting->positions[written];
}
