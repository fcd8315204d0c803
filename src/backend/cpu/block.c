#include "backend/cpu/block.h"

#include "backend/cpu/indirect.h"

static const void *find_invariant(const Frame *frame, const Step *step, Scalar *computed) {
    const Instruction *instruction = step->instruction;
    if (instruction->code == CODE_SCALAR)
        return &frame->routine->kernel->scalars[instruction->scalar];
    if (instruction->code == CODE_LOAD)
        return (const char *)frame->addresses[instruction->access] +
               step->walk->offset * (int64_t)step->size;
    step->loop(computed, frame->values[instruction->operands[0]],
               frame->values[MAX(instruction->operands[1], 0)], 1);
    return computed;
}

void frame_start(Frame *frame, size_t longest) {
    const Kernel *kernel = frame->routine->kernel;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Step *step = &frame->routine->steps[i];
        frame->values[i] = frame->scratch + step->scratch;
        for (int k = 0; step->instruction->code == CODE_STORE && k < step->instruction->access; k++)
            frame->overwrites |= frame->addresses[k] == frame->addresses[step->instruction->access];
        frame->is_uniform[i] = step->is_invariant;
        if (step->is_invariant) {
            Scalar computed;
            copy_strided(frame->scratch + step->scratch, 1, find_invariant(frame, step, &computed),
                         0, MIN(longest, BLOCK_ELEMENTS), step->size);
        }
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
static void draw(const Frame *frame, const Step *step, const Walk *walk, int64_t first,
                 size_t count, char *out) {
    const u64 key = frame->routine->kernel->scalars[step->instruction->scalar];
    const size_t size = step->size, shift = size == 4 ? 2 : 1, mask = (1U << shift) - 1;
    int64_t indices[BLOCK_ELEMENTS];
    u64 blocks[DRAW_MAX_BLOCKS];
    Scalar values[DRAW_MAX_BLOCKS];
    int64_t start;
    if (walk_is_contiguous(walk, first, count, &start)) {
        for (size_t done = 0, taken; done < count; done += taken) {
            const size_t skipped = ((size_t)start + done) & mask;
            taken = MIN(count - done, ((size_t)DRAW_MAX_BLOCKS << shift) - skipped);
            const size_t used = (skipped + taken + mask) >> shift;
            for (size_t i = 0; i < used; i++)
                blocks[i] = (((u64)start + done) >> shift) + i;
            const bool is_whole = taken == used << shift;
            step->draw(is_whole ? out + done * size : (char *)values, key, blocks, used);
            if (!is_whole)
                memcpy(out + done * size, (char *)values + skipped * size, taken * size);
        }
        return;
    }
    walk_indices(walk, first, count, indices);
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

static const void *repeat(Frame *frame, const Step *step, const char *of_rows, int64_t first,
                          size_t count, char *out) {
    const size_t length = (size_t)frame->routine->length, size = step->size;
    size_t run = length - (size_t)first % length;
    of_rows += ((size_t)first / length - (size_t)frame->first_row) * size;
    if ((frame->is_uniform[step - frame->routine->steps] = step->may_be_uniform && count <= run))
        return of_rows;
    for (size_t done = 0; done < count; done += run, run = length, of_rows += size)
        copy_strided(out + done * size, 1, of_rows, 0, MIN(run, count - done), size);
    return out;
}

// The row-major number of the present trip along a set of loop axes.
static unsigned find_trip(const Frame *frame, unsigned axes) {
    int64_t trip = 0;
    for (; axes; axes &= axes - 1) {
        const int axis = __builtin_ctz(axes);
        trip = trip * frame->routine->kernel->trips[axis] + frame->counters[axis];
    }
    return (unsigned)trip;
}

static const void *load(Frame *frame, const Step *step, const Walk *walk, int64_t first,
                        size_t count, char *out) {
    const char *memory = frame->addresses[step->instruction->access];
    int64_t element;
    const bool is_run = walk_is_run(walk, first, count, &element);
    const bool is_uniform = frame->is_uniform[step - frame->routine->steps] =
        is_run && step->may_be_uniform;
    if (is_uniform || (is_run && (walk_stride(walk) == 1 || count == 1)))
        return memory + element * (int64_t)step->size;
    if (step->holding == HOLDING_REMEMBERED) {
        struct Gathered *held = &frame->gathered[step->instruction->access];
        const int64_t from = is_run ? element - walk->offset : walk_phase(walk, first);
        const unsigned trip = find_trip(frame, step->instruction->loop);
        out += trip * step->size * BLOCK_ELEMENTS;
        if (held->step != step || held->is_run != is_run || held->from != from ||
            held->count < count)
            *held = (struct Gathered){step, is_run, from, count};
        if (held->trips >> trip & 1)
            return out;
        held->trips |= 1U << trip;
    }
    walk_gather(walk, first, count, step->size, memory, out);
    return out;
}

// The step's walk in the present trips of the loops around it. `moved` is room for that.
static const Walk *find_walk(const Frame *frame, const Step *step, Walk *moved) {
    if (!step->instruction->loop || !step->walk)
        return step->walk;
    const Kernel *kernel = frame->routine->kernel;
    *moved = *step->walk;
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        moved->offset +=
            frame->counters[axis] * kernel->accesses[step->instruction->access].steps[axis];
    return moved;
}

// Counts on along a set of loop axes. After the last trip it is false, and the counters are 0
// again.
static bool begin_next_trip(Frame *frame, unsigned axes) {
    for (int axis = KERNEL_MAX_LOOP_AXES - 1; axis >= 0; axis--) {
        if (!(axes >> axis & 1))
            continue;
        if (++frame->counters[axis] < frame->routine->kernel->trips[axis])
            return true;
        frame->counters[axis] = 0;
    }
    return false;
}

static const void *run_step(Frame *frame, const Step *step, int64_t first, size_t count);

// Each trip runs the body over the whole block, so the work vectorises across the block's elements.
static void run_loop(Frame *frame, const Step *step, int64_t first, size_t count, void *out) {
    const int16_t *operands = step->instruction->operands;
    void *states = frame->scratch + step->serial.states;
    step->reducer->start(states, count);
    do {
        for (int i = 0; i < step->serial.count; i++) {
            const int index = step->serial.body[i];
            frame->values[index] = run_step(frame, &frame->routine->steps[index], first, count);
        }
        step->reducer->add_columns(states, frame->values[operands[0]],
                                   frame->values[MAX(operands[1], 0)], 1, count);
    } while (begin_next_trip(frame, step->instruction->over));
    step->reducer->result(out, states, count);
}

// Returns where the step's values are.
static const void *run_step(Frame *frame, const Step *step, int64_t first, size_t count) {
    const Instruction *instruction = step->instruction;
    const void *operands[3];
    for (int i = 0; i < 3; i++)
        operands[i] = frame->values[MAX(instruction->operands[i], 0)];
    void *out = frame->scratch + step->scratch;
    if (step->holding == HOLDING_ROW) {
        out = (char *)out + (size_t)(first - frame->first_element) * step->size;
        if (frame->pass > __builtin_ctz(step->passes))
            return out;
    } else if (step->stored_by != KERNEL_UNUSED && !frame->overwrites) {
        void *memory = in_place(frame, &frame->routine->steps[step->stored_by], first, count);
        out = memory ? memory : out;
    }

    Walk moved;
    const Walk *walk = find_walk(frame, step, &moved);
    switch (instruction->code) {
    case CODE_LOOP:
        run_loop(frame, step, first, count, out);
        break;
    case CODE_LOAD:
        return load(frame, step, walk, first, count, out);
    case CODE_STORE:
        if (in_place(frame, step, first, count) != operands[0])
            walk_scatter(step->walk, first, count, step->size,
                         frame->addresses[instruction->access], operands[0]);
        break;
    case CODE_INDEX:
        walk_indices(walk, first, count, out);
        break;
    case CODE_RANDOM:
        draw(frame, step, walk, first, count, out);
        break;
    case CODE_SELECT:
        step->select(out, operands[0], operands[1], operands[2], count);
        break;
    case CODE_CHECK:
        if (memchr(operands[1], 1, count))
            __atomic_store_n(&frame->signals->fault, instruction->op, __ATOMIC_RELAXED);
        return operands[0];
    case CODE_BOUND:
        indirect_bound(out, operands[0], operands[1], count, frame->signals);
        break;
    case CODE_GATHER:
        indirect_gather(walk, first, count, step->size, frame->addresses[instruction->access],
                        operands[0], out);
        break;
    case CODE_SCATTER:
        indirect_scatter(step->walk, first, count, instruction,
                         frame->addresses[instruction->access], operands[1], operands[0]);
        break;
    case CODE_REPEAT:
        return repeat(frame, step, operands[0], first, count, out);
    case CODE_SCAN:
        step->reducer->scan(out, frame->scan.states, operands[0], count / frame->scan.columns,
                            frame->scan.columns, frame->scan.by_columns);
        break;
    default:
        if (step->uniform_loop && frame->is_uniform[instruction->operands[step->uniform_side]])
            step->uniform_loop(out, operands[0], operands[1], count);
        else
            step->loop(out, operands[0], operands[1], count);
    }
    return out;
}

void frame_run(Frame *frame, Scope scope, int64_t first, size_t count) {
    if (scope == SCOPE_ROW)
        frame->first_row = first;
    const struct RoutinePass *pass = &frame->routine->passes[frame->pass];
    for (int i = 0; i < pass->step_counts[scope]; i++) {
        const int index = pass->order[scope][i];
        const Step *step = &frame->routine->steps[index];
        frame->values[index] = run_step(frame, step, first, count);
        if (frame->lookahead.count > 0 && scope == SCOPE_ELEMENT && step_computes(step))
            lookahead_advance(&frame->lookahead);
    }
}

const i64 *frame_indices(Frame *frame, int instruction, int64_t first, size_t count) {
    const Step *step = &frame->routine->steps[instruction];
    return step->is_deferred ? run_step(frame, step, first, count) : frame->values[instruction];
}
