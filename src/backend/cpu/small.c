#include "backend/cpu/small.h"

bool small_fits(const Kernel *kernel) {
    const int axes = kernel->outer_axes + kernel->inner_axes;
    return axes <= 2 && kernel->loop_axes == 0 &&
           kernel->instruction_count <= SMALL_MAX_INSTRUCTIONS &&
           kernel->extents[0] * (axes == 2 ? kernel->extents[1] : 1) <= BLOCK_ELEMENTS;
}

bool small_prepare(const Kernel *kernel, SmallStep *steps) {
    const Loops *loops = loops_for_this_processor();
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        const Code code = instruction->code;
        if (code == CODE_LOAD || code == CODE_SCALAR || code == CODE_STORE || code == CODE_SELECT)
            continue;
        if (code != CODE_APPLY && code != CODE_CAST &&
            (code != CODE_REDUCE || reducer_takes_index(instruction->op)))
            return false;
        const DType type = kernel_operand_dtype(kernel, instruction);
        if (code == CODE_REDUCE)
            steps[i].reducer = loops->reducer(instruction->op, type);
        else
            steps[i].loop = code == CODE_CAST ? loops->cast(type, instruction->dtype)
                                              : loops->apply(instruction->op,
                                                             scalar_op_type(instruction->op, type));
    }
    return true;
}

// An access as `runs` runs of `length` elements.
typedef struct {
    char *memory;
    int64_t runs, length, jump, stride;
} Runs;

static Runs lay_out(const Kernel *kernel, const Instruction *user, void *const *addresses,
                    size_t size) {
    const Access *access = &kernel->accesses[user->access];
    char *memory = (char *)addresses[user->access] + access->offset * (int64_t)size;
    if (user->scope == SCOPE_ROW || kernel->outer_axes + kernel->inner_axes == 1)
        return (Runs){memory, 1, kernel->extents[0], 0, access->strides[0]};
    return (Runs){memory, kernel->extents[0], kernel->extents[1],
                  access->strides[0] * (int64_t)size, access->strides[1]};
}

static const char *load(Runs from, size_t size, char *out) {
    if (from.runs == 1 && (from.stride == 1 || from.length == 1))
        return from.memory;
    for (int64_t run = 0; run < from.runs; run++)
        copy_strided(out + (size_t)(run * from.length) * size, 1, from.memory + run * from.jump,
                     from.stride, (size_t)from.length, size);
    return out;
}

// A load that was left in memory may be stored onto itself.
static void store(Runs to, size_t size, const char *values) {
    for (int64_t run = 0; run < to.runs && values != to.memory; run++)
        copy_strided(to.memory + run * to.jump, to.stride,
                     values + (size_t)(run * to.length) * size, 1, (size_t)to.length, size);
}

void small_run(const Kernel *kernel, const SmallStep *steps, void *const *addresses,
               SmallScratch *scratch) {
    const size_t rows = (size_t)kernel->extents[0],
                 length =
                     kernel->outer_axes + kernel->inner_axes == 2 ? (size_t)kernel->extents[1] : 1;
    const char *values[SMALL_MAX_INSTRUCTIONS] = {NULL};
    char *out = scratch->bytes;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        const size_t size = dtype_size(instruction->dtype),
                     count = instruction->scope == SCOPE_ROW ? rows : rows * length;
        const int16_t *operands = instruction->operands;
        const char *a = values[MAX(operands[0], 0)], *b = values[MAX(operands[1], 0)];
        values[i] = out;
        switch (instruction->code) {
        case CODE_LOAD:
            values[i] = load(lay_out(kernel, instruction, addresses, size), size, out);
            break;
        case CODE_STORE:
            store(lay_out(kernel, instruction, addresses, size), size, a);
            break;
        case CODE_SCALAR:
            copy_strided(out, 1, &kernel->scalars[instruction->scalar], 0, count, size);
            break;
        case CODE_SELECT:
            loops_for_this_processor()->select(size)(out, (const u8 *)a, b, values[operands[2]],
                                                     count);
            break;
        case CODE_REDUCE: {
            char *states = scratch->bytes + sizeof scratch->bytes - rows * REDUCER_STATE_BYTES;
            steps[i].reducer->start(states, rows);
            steps[i].reducer->add_rows(states, a, (const void *)a, rows, length);
            steps[i].reducer->result(out, states, rows);
            break;
        }
        default:
            steps[i].loop(out, a, b, count);
        }
        out += (count * size + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
    }
}
