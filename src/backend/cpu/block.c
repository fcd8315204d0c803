#include "backend/cpu/block.h"

#include "backend/cpu/indirect.h"

static bool find_loop(const Kernel *kernel, Step *step) {
    const Loops *loops = loops_for_this_processor();
    const Instruction *instruction = step->instruction;
    switch (instruction->code) {
    case CODE_APPLY:
        step->loop = loops->apply(
            instruction->op,
            scalar_op_type(instruction->op, kernel_operand_dtype(kernel, instruction)));
        return step->loop != NULL;
    case CODE_CAST:
        step->loop = loops->cast(kernel_operand_dtype(kernel, instruction), instruction->dtype);
        return step->loop != NULL;
    case CODE_REDUCE:
    case CODE_SCAN:
        step->reducer = loops->reducer(instruction->op, kernel_operand_dtype(kernel, instruction));
        return step->reducer != NULL;
    case CODE_RANDOM:
        step->draw = loops->draw(instruction->op, instruction->dtype);
        return true;
    default:
        return true;
    }
}

static const Walk *create_walk(Context *context, const Kernel *kernel, const Instruction *user) {
    int order[KERNEL_MAX_AXES];
    const int axes = kernel->outer_axes + (user->scope == SCOPE_ROW ? 0 : kernel->inner_axes);
    const bool moves = axes > kernel->outer_axes && kernel_runs_across_rows(kernel);
    const int moved = moves ? kernel->outer_axes - 1 : axes - 1;
    for (int i = 0; i < axes; i++)
        order[i] = i == axes - 1 ? moved : i + (i >= moved);
    Walk *walk = context_allocate(context, 1, sizeof *walk);
    if (walk)
        walk_init(walk, kernel, &kernel->accesses[user->access], order, axes);
    return walk;
}

// An element's block is given to a later instruction once it has been read for the last time, which
// keeps a kernel in the first cache. Returns the bytes of all blocks.
static size_t place_blocks(const Kernel *kernel, Step *steps) {
    const int count = kernel->instruction_count;
    int last_reader[KERNEL_MAX_INSTRUCTIONS]; // `count` for a block that stays
    size_t bytes = 0;
    for (int i = 0; i < count; i++) {
        const Instruction *reader = &kernel->instructions[i];
        const bool stays =
            reader->scope == SCOPE_ROW || reader->code == CODE_SCALAR || steps[i].is_deferred;
        last_reader[i] = stays ? count : i;
        for (int k = 0; k < 3 && reader->operands[k] != KERNEL_UNUSED; k++) {
            int *last = &last_reader[reader->operands[k]];
            *last =
                reader->code == CODE_REDUCE || reader->code == CODE_CHECK ? count : MAX(*last, i);
        }
    }
    for (int i = 0; i < count; i++) {
        int spent = last_reader[i] == count ? -1 : i - 1;
        while (spent >= 0 && (last_reader[spent] >= i || steps[spent].size != steps[i].size))
            spent--;
        steps[i].scratch = spent >= 0 ? steps[spent].scratch : bytes;
        if (spent >= 0)
            last_reader[spent] = count;
        else // The extra cache line keeps blocks from sharing cache sets.
            bytes += steps[i].size * BLOCK_ELEMENTS + 64;
    }
    return bytes;
}

const Routine *routine_create(Context *context, const Kernel *kernel) {
    Routine *routine = context_allocate(context, 1, sizeof *routine);
    Step *steps = context_allocate(context, (size_t)kernel->instruction_count, sizeof *steps);
    if (!routine || !steps)
        return NULL;
    *routine = (Routine){.kernel = kernel, .steps = steps, .length = kernel_inner_count(kernel)};
    kernel_find_passes(kernel, &routine->passes);
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        Step *step = &steps[i];
        *step = (Step){instruction, dtype_size(instruction->dtype), .stored_by = KERNEL_UNUSED,
                       .is_deferred = instruction->code == CODE_INDEX};
        for (int k = 0; k < 3 && instruction->operands[k] != KERNEL_UNUSED; k++)
            steps[instruction->operands[k]].is_deferred &=
                instruction->code == CODE_REDUCE && k == 1;
        if (instruction->access != KERNEL_UNUSED &&
            !(step->walk = create_walk(context, kernel, instruction)))
            return NULL;
        if (!find_loop(kernel, step)) {
            error_set(&context->error, ERROR_INTERNAL, "the CPU has no loop for instruction %d.%d",
                      instruction->code, instruction->op);
            return NULL;
        }
        if (instruction->code == CODE_STORE)
            steps[instruction->operands[0]].stored_by = i;
        struct Reductions *own = &routine->reductions[__builtin_ctz(routine->passes.of[i])];
        if (instruction->code == CODE_REDUCE)
            own->of[own->count++] = i;
    }
    routine->scratch_bytes = place_blocks(kernel, steps);
    return routine;
}

void frame_start(Frame *frame, size_t longest) {
    const Kernel *kernel = frame->routine->kernel;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Step *step = &frame->routine->steps[i];
        frame->values[i] = frame->scratch + step->scratch;
        for (int k = 0; step->instruction->code == CODE_STORE && k < step->instruction->access; k++)
            frame->overwrites |= frame->addresses[k] == frame->addresses[step->instruction->access];
        if (step->instruction->code == CODE_SCALAR)
            copy_strided(frame->scratch + step->scratch, 1,
                         &kernel->scalars[step->instruction->scalar], 0,
                         MIN(longest, BLOCK_ELEMENTS), step->size);
    }
}

// The memory of a load or store for these positions, if it is contiguous there; else NULL.
static void *in_place(const Frame *frame, const Step *step, int64_t first, size_t count) {
    int64_t element;
    if (!walk_is_contiguous(step->walk, first, count, &element))
        return NULL;
    return (char *)frame->addresses[step->instruction->access] + element * (int64_t)step->size;
}

// Neighbouring indices share a Philox block, so each block is computed once for a run of them.
static void draw(const Frame *frame, const Step *step, int64_t first, size_t count, char *out) {
    const u64 key = frame->routine->kernel->scalars[step->instruction->scalar];
    const size_t size = step->size, shift = size == 4 ? 2 : 1, mask = (1U << shift) - 1;
    int64_t indices[BLOCK_ELEMENTS];
    u64 blocks[DRAW_MAX_BLOCKS];
    Scalar values[DRAW_MAX_BLOCKS];
    int64_t start;
    if (walk_is_contiguous(step->walk, first, count, &start) &&
        (((size_t)start | count) & mask) == 0) {
        for (size_t done = 0, used; done < count; done += used << shift) {
            used = MIN((count - done) >> shift, DRAW_MAX_BLOCKS);
            for (size_t i = 0; i < used; i++)
                blocks[i] = (((u64)start + done) >> shift) + i;
            step->draw(out + done * size, key, blocks, used);
        }
        return;
    }
    walk_indices(step->walk, first, count, indices);
    for (size_t done = 0, end = 0; done < count;) {
        size_t used = 0;
        for (; end < count && used < DRAW_MAX_BLOCKS; end++) {
            const u64 index = (u64)indices[end];
            if (used == 0 || blocks[used - 1] != index >> shift)
                blocks[used++] = index >> shift;
            indices[end] = (int64_t)(((used - 1) << shift) + (index & mask));
        }
        step->draw(values, key, blocks, used);
        for (; done < end; done++)
            memcpy(out + done * size, (char *)values + (size_t)indices[done] * size, size);
    }
}

#define SELECT_AS(Word)                                                                            \
    for (size_t i = 0; i < count; i++) {                                                           \
        Word x, y;                                                                                 \
        memcpy(&x, yes + i * sizeof x, sizeof x);                                                  \
        memcpy(&y, no + i * sizeof y, sizeof y);                                                   \
        x = conditions[i] ? x : y;                                                                 \
        memcpy(out + i * sizeof x, &x, sizeof x);                                                  \
    }

static void choose(char *restrict out, const u8 *conditions, const char *yes, const char *no,
                   size_t count, size_t size) {
    if (size == 1) {
        SELECT_AS(u8)
    } else if (size == 2) {
        SELECT_AS(u16)
    } else if (size == 4) {
        SELECT_AS(u32)
    } else if (size == 8) {
        SELECT_AS(u64)
    } else {
        SELECT_AS(UnsignedInteger)
    }
}

static void repeat(const Frame *frame, const char *of_rows, int64_t first, size_t count,
                   size_t size, char *out) {
    const size_t length = (size_t)frame->routine->length;
    of_rows += ((size_t)first / length - (size_t)frame->first_row) * size;
    for (size_t done = 0, run = length - (size_t)first % length; done < count;
         done += run, run = length, of_rows += size)
        copy_strided(out + done * size, 1, of_rows, 0, MIN(run, count - done), size);
}

// Returns where the step's values are.
static const void *run_step(const Frame *frame, const Step *step, int64_t first, size_t count) {
    const Instruction *instruction = step->instruction;
    const void *operands[3];
    for (int i = 0; i < 3; i++)
        operands[i] = frame->values[MAX(instruction->operands[i], 0)];
    void *out = NULL;
    if (step->stored_by != KERNEL_UNUSED && !frame->overwrites)
        out = in_place(frame, &frame->routine->steps[step->stored_by], first, count);
    if (!out)
        out = frame->scratch + step->scratch;

    switch (instruction->code) {
    case CODE_LOAD: {
        const void *memory = in_place(frame, step, first, count);
        if (memory)
            return memory;
        walk_gather(step->walk, first, count, step->size, frame->addresses[instruction->access],
                    out);
        break;
    }
    case CODE_STORE:
        if (in_place(frame, step, first, count) != operands[0])
            walk_scatter(step->walk, first, count, step->size,
                         frame->addresses[instruction->access], operands[0]);
        break;
    case CODE_INDEX:
        walk_indices(step->walk, first, count, out);
        break;
    case CODE_RANDOM:
        draw(frame, step, first, count, out);
        break;
    case CODE_SELECT:
        choose(out, operands[0], operands[1], operands[2], count, step->size);
        break;
    case CODE_CHECK:
        if (memchr(operands[1], 1, count))
            __atomic_store_n(&frame->signals->fault, instruction->op, __ATOMIC_RELAXED);
        return operands[0];
    case CODE_BOUND:
        indirect_bound(out, operands[0], operands[1], count, frame->signals);
        break;
    case CODE_GATHER:
        indirect_gather(step->walk, first, count, step->size, frame->addresses[instruction->access],
                        operands[0], out);
        break;
    case CODE_SCATTER:
        indirect_scatter(step->walk, first, count, instruction,
                         frame->addresses[instruction->access], operands[1], operands[0]);
        break;
    case CODE_REPEAT:
        repeat(frame, operands[0], first, count, step->size, out);
        break;
    case CODE_SCAN:
        step->reducer->scan(out, frame->scan.states, operands[0], count / frame->scan.columns,
                            frame->scan.columns, frame->scan.by_columns);
        break;
    default:
        step->loop(out, operands[0], operands[1], count);
    }
    return out;
}

void frame_run(Frame *frame, Scope scope, int64_t first, size_t count) {
    if (scope == SCOPE_ROW)
        frame->first_row = first;
    for (int i = 0; i < frame->routine->kernel->instruction_count; i++) {
        const Step *step = &frame->routine->steps[i];
        const Code code = step->instruction->code;
        if (step->instruction->scope == scope && frame->routine->passes.of[i] >> frame->pass & 1 &&
            code != CODE_SCALAR && code != CODE_REDUCE && !step->is_deferred)
            frame->values[i] = run_step(frame, step, first, count);
    }
}

const i64 *frame_indices(Frame *frame, int instruction, int64_t first, size_t count) {
    const Step *step = &frame->routine->steps[instruction];
    return step->is_deferred ? run_step(frame, step, first, count) : frame->values[instruction];
}

void frame_prefetch(const Frame *frame, int64_t first, size_t count) {
    enum { LINE_BYTES = 64 };
    for (int i = 0; i < frame->routine->kernel->instruction_count; i++) {
        const Step *step = &frame->routine->steps[i];
        const bool loads =
            step->instruction->code == CODE_LOAD && step->instruction->scope == SCOPE_ELEMENT;
        const char *memory = loads ? in_place(frame, step, first, count) : NULL;
        for (size_t at = 0; memory && at < count * step->size; at += LINE_BYTES)
            __builtin_prefetch(memory + at, 0, 2);
    }
}
