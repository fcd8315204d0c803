#include "backend/cpu/routine.h"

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
    case CODE_LOOP:
        step->reducer = loops->reducer(instruction->op, kernel_operand_dtype(kernel, instruction));
        return step->reducer != NULL;
    case CODE_SELECT:
        step->select = loops->select(step->size);
        return true;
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

// Runs the statement after it for each `operand` of an instruction, which is at `side`.
#define FOR_EACH_OPERAND(instruction)                                                              \
    for (int side = 0, operand;                                                                    \
         side < 3 && (operand = (instruction)->operands[side]) != KERNEL_UNUSED; side++)

static bool is_broadcast(const Step *step) {
    if (!step->walk || step->instruction->code != CODE_LOAD)
        return false;
    for (int axis = 0; axis < step->walk->axes; axis++)
        if (step->walk->strides[axis] == 0)
            return step->instruction->scope == SCOPE_ELEMENT;
    return false;
}

static bool is_invariant(const Step *steps, const Step *step) {
    const Instruction *instruction = step->instruction;
    const Code code = instruction->code;
    bool is =
        code == CODE_SCALAR ||
        (!instruction->loop && (code == CODE_LOAD || code == CODE_APPLY || code == CODE_CAST));
    for (int axis = 0; step->walk && axis < step->walk->axes; axis++)
        is &= step->walk->strides[axis] == 0;
    FOR_EACH_OPERAND(instruction) {
        is &= steps[operand].is_invariant;
    }
    return is;
}

static bool is_often_uniform(const Step *step) {
    return step->is_invariant || step->instruction->code == CODE_REPEAT ||
           (is_broadcast(step) && walk_stride(step->walk) == 0);
}

// A block filled with one value costs a loop, and room in the first cache.
static void find_uniform_loops(const Kernel *kernel, Step *steps) {
    for (int i = 0; i < kernel->instruction_count; i++) {
        Step *step = &steps[i];
        const Instruction *instruction = step->instruction;
        step->may_be_uniform = is_often_uniform(step);
        FOR_EACH_OPERAND(instruction) {
            if (instruction->code == CODE_APPLY && !step->uniform_loop &&
                is_often_uniform(&steps[operand])) {
                step->uniform_side = side;
                step->uniform_loop = loops_for_this_processor()->apply_uniform(
                    instruction->op, steps[operand].instruction->dtype, side);
            }
            // An invariant's block is filled once, whoever reads it.
            if (!steps[operand].is_invariant)
                steps[operand].may_be_uniform &= step->uniform_loop && step->uniform_side == side;
        }
    }
}

// A costly value that several passes read is held for the whole row, while the rows fit in the
// second cache. Its operands are then needed in the first of those passes alone.
static void hold_rows(const Routine *routine, Step *steps) {
    enum { LEAST_COST = 4, MOST_BYTES = 1 << 19 };
    size_t room = MOST_BYTES;
    for (int i = routine->kernel->instruction_count - 1; i >= 0; i--) {
        Step *step = &steps[i];
        const Instruction *instruction = step->instruction;
        unsigned passes = step->passes;
        if (__builtin_popcount(passes) > 1 && step_computes(step) && !instruction->loop &&
            !step->is_invariant &&
            kernel_instruction_cost(routine->kernel, instruction) >= LEAST_COST &&
            (size_t)routine->length <= room / step->size) {
            room -= (size_t)routine->length * step->size;
            step->holding = HOLDING_ROW;
            passes &= -passes;
        }
        FOR_EACH_OPERAND(instruction) {
            if (steps[operand].instruction->scope == SCOPE_ELEMENT)
                steps[operand].passes |= (uint8_t)passes;
        }
    }
}

static int64_t count_blocks(const Routine *routine, const Step *step) {
    if (step->holding == HOLDING_REMEMBERED)
        return kernel_count_trips(routine->kernel, step->instruction->loop);
    return step->holding == HOLDING_ROW ? divide_up(routine->length, BLOCK_ELEMENTS) : 1;
}

// An element's block is given to a later instruction once it has been read for the last time, which
// keeps a kernel in the first cache. Returns the bytes of all blocks.
static size_t place_blocks(const Routine *routine, Step *steps) {
    const int count = routine->kernel->instruction_count;
    int last_reader[KERNEL_MAX_INSTRUCTIONS]; // `count` for a block that stays
    size_t bytes = 0;
    for (int i = 0; i < count; i++) {
        const Instruction *reader = steps[i].instruction;
        last_reader[i] = steps[i].holding == HOLDING_BRIEF ? i : count;
        FOR_EACH_OPERAND(reader) {
            int *last = &last_reader[operand];
            const bool lasts =
                reader->code == CODE_REDUCE || reader->code == CODE_CHECK || reader->loop;
            *last = lasts ? count : MAX(*last, i);
        }
    }
    for (int i = 0; i < count; i++) {
        const int64_t blocks = count_blocks(routine, &steps[i]);
        int dead = last_reader[i] == count ? -1 : i - 1;
        while (dead >= 0 && (last_reader[dead] >= i || steps[dead].size != steps[i].size))
            dead--;
        steps[i].scratch = dead >= 0 ? steps[dead].scratch : bytes;
        if (dead >= 0)
            last_reader[dead] = count;
        else // The extra cache line keeps blocks from sharing cache sets.
            bytes += steps[i].size * BLOCK_ELEMENTS * (size_t)blocks + 64;
        if (steps[i].instruction->code == CODE_LOOP) {
            steps[i].serial.states = bytes;
            bytes += steps[i].reducer->state_bytes * BLOCK_ELEMENTS + 64;
        }
    }
    return bytes;
}

static bool is_stream(const Step *step) {
    enum { SHORTEST_RUN = BLOCK_ELEMENTS / 2, CACHED_BYTES = 1 << 20 };
    const Instruction *instruction = step->instruction;
    if (instruction->scope != SCOPE_ELEMENT || instruction->loop ||
        (instruction->code != CODE_LOAD && instruction->code != CODE_STORE))
        return false;
    const Walk *walk = step->walk;
    int64_t elements = 1;
    for (int axis = 0; axis < walk->axes; axis++)
        elements *= walk->strides[axis] ? walk->extents[axis] : 1;
    return walk_stride(walk) == 1 && walk->extents[walk->axes - 1] >= SHORTEST_RUN &&
           (size_t)elements >= CACHED_BYTES / step->size;
}

static void enlist(Routine *routine, int index) {
    const Step *step = &routine->steps[index];
    const Instruction *instruction = step->instruction;
    if (routine->stream_count < ROUTINE_MAX_STREAMS && is_stream(step))
        routine->streams[routine->stream_count++] = index;
    for (int p = 0; p < routine->pass_count; p++) {
        struct RoutinePass *pass = &routine->passes[p];
        if (!(step->passes >> p & 1) || step->is_invariant || step->is_deferred ||
            instruction->loop)
            continue;
        if (instruction->code == CODE_REDUCE)
            pass->reductions[pass->reduction_count++] = index;
        else
            pass->order[instruction->scope][pass->step_counts[instruction->scope]++] =
                (uint8_t)index;
        pass->computing_steps += instruction->scope == SCOPE_ELEMENT && step_computes(step);
    }
}

static const Step *find_sole_load(const Routine *routine) {
    const struct RoutinePass *pass = &routine->passes[0];
    const int index = pass->order[SCOPE_ELEMENT][0];
    bool is_sole = routine->pass_count == 1 && pass->step_counts[SCOPE_ELEMENT] == 1 &&
                   routine->steps[index].instruction->code == CODE_LOAD;
    for (int r = 0; r < pass->reduction_count; r++)
        is_sole &= routine->steps[pass->reductions[r]].instruction->operands[0] == index;
    return is_sole ? &routine->steps[index] : NULL;
}

static bool widens_an_integer(const Kernel *kernel, const Instruction *cast) {
    if (cast->code != CODE_CAST || (cast->dtype != DTYPE_INT64 && cast->dtype != DTYPE_UINT64))
        return false;
    const Instruction *source = &kernel->instructions[cast->operands[0]];
    return source->scope == SCOPE_ELEMENT &&
           (source->dtype == DTYPE_BOOL || dtype_is_integer(source->dtype));
}

// A sum takes integers from before the casts that widen them, which then need no block. The step
// gets a copy of its instruction with that operand.
static bool skip_widening(Context *context, const Kernel *kernel, Step *step) {
    const Instruction *sum = step->instruction;
    if ((sum->code != CODE_REDUCE && sum->code != CODE_SCAN) || sum->op != REDUCER_sum ||
        sum->dtype != DTYPE_UINT64)
        return true;
    int16_t source = sum->operands[0];
    while (widens_an_integer(kernel, &kernel->instructions[source]))
        source = kernel->instructions[source].operands[0];
    if (source == sum->operands[0])
        return true;
    const DType dtype = kernel->instructions[source].dtype;
    const ReducerLoops *reducer = loops_for_this_processor()->reducer(
        REDUCER_sum, dtype == DTYPE_INT64 ? DTYPE_UINT64 : dtype);
    if (!reducer)
        return true;
    Instruction *copy = context_allocate(context, 1, sizeof *copy);
    if (!copy)
        return false;
    *copy = *sum;
    copy->operands[0] = source;
    step->instruction = copy;
    step->reducer = reducer;
    return true;
}

static bool list_loop_body(Context *context, const Kernel *kernel, Step *step) {
    uint8_t *body = context_reserve(context, KERNEL_MAX_INSTRUCTIONS, sizeof *body);
    if (body)
        step->serial.count = kernel_find_loop_body(kernel, step->instruction, body);
    step->serial.body = body;
    return body != NULL;
}

// In a loop, that takes a block for each trip, so the loop must be short and no other may move it.
static bool is_remembered(const Kernel *kernel, const Step *step) {
    enum { MOST_TRIPS = 8 };
    const Instruction *load = step->instruction;
    return is_broadcast(step) && !step->is_invariant && step->stored_by == KERNEL_UNUSED &&
           kernel_count_trips(kernel, load->loop) <= MOST_TRIPS &&
           (kernel_moving_loop_axes(kernel, &kernel->accesses[load->access]) &
            ~(unsigned)load->loop) == 0;
}

static int64_t find_weight(const Kernel *kernel) {
    enum { PLAIN_COST = 64 };
    return kernel->loop_axes ? 1 + kernel_element_cost(kernel) / PLAIN_COST : 1;
}

static bool describe_step(Context *context, const Kernel *kernel, Step *steps, int index) {
    const Instruction *instruction = &kernel->instructions[index];
    Step *step = &steps[index];
    *step = (Step){instruction, dtype_size(instruction->dtype), .stored_by = KERNEL_UNUSED,
                   .is_deferred = instruction->code == CODE_INDEX};
    FOR_EACH_OPERAND(instruction) {
        steps[operand].is_deferred &= instruction->code == CODE_REDUCE && side == 1;
    }
    if (instruction->code == CODE_STORE)
        steps[instruction->operands[0]].stored_by = index;
    if (instruction->access != KERNEL_UNUSED &&
        !(step->walk = create_walk(context, kernel, instruction)))
        return false;
    step->is_invariant = is_invariant(steps, step);
    if (instruction->code == CODE_LOOP && !list_loop_body(context, kernel, step))
        return false;
    return find_loop(kernel, step) ||
           FAIL(&context->error, ERROR_INTERNAL, "the CPU has no loop for instruction %d.%d",
                instruction->code, instruction->op);
}

// A program may prepare many thousands of small kernels, so the lists take only the room they need.
static struct RoutinePass *create_passes(Context *context, int pass_count, int step_count) {
    struct RoutinePass *passes = context_allocate(context, (size_t)pass_count, sizeof *passes);
    uint8_t *lists = context_allocate(context, 2 * (size_t)pass_count, (size_t)step_count);
    for (int p = 0; passes && lists && p < pass_count; p++)
        for (int scope = 0; scope < 2; scope++, lists += step_count)
            passes[p].order[scope] = lists;
    return lists ? passes : NULL;
}

const Routine *routine_create(Context *context, const Kernel *kernel) {
    const int count = kernel->instruction_count;
    Passes passes;
    kernel_find_passes(kernel, &passes);
    Routine *routine = context_allocate(context, 1, sizeof *routine);
    Step *steps = context_allocate(context, (size_t)count, sizeof *steps);
    struct RoutinePass *lists = create_passes(context, passes.count, count);
    if (!routine || !steps || !lists)
        return NULL;
    *routine = (Routine){.kernel = kernel,
                         .steps = steps,
                         .length = kernel_inner_count(kernel),
                         .weight = find_weight(kernel),
                         .pass_count = passes.count,
                         .passes = lists};
    for (int i = 0; i < count; i++) {
        if (!describe_step(context, kernel, steps, i))
            return NULL;
        // The passes of an element that is read come from its readers, in hold_rows.
        steps[i].passes = passes.of[i];
        FOR_EACH_OPERAND(steps[i].instruction) {
            if (steps[operand].instruction->scope == SCOPE_ELEMENT)
                steps[operand].passes = 0;
        }
        if (!skip_widening(context, kernel, &steps[i]))
            return NULL;
    }
    for (Step *step = steps; step < steps + count; step++)
        if (is_remembered(kernel, step))
            step->holding = HOLDING_REMEMBERED;
        else if (step->instruction->scope == SCOPE_ROW || step->is_invariant || step->is_deferred ||
                 step->instruction->loop)
            step->holding = HOLDING_BLOCK;
    hold_rows(routine, steps);
    find_uniform_loops(kernel, steps);
    routine->scratch_bytes = place_blocks(routine, steps);
    for (int i = 0; i < count; i++)
        enlist(routine, i);
    routine->sole_load = find_sole_load(routine);
    return routine;
}
