// Operations are first listed with a value of their own each, which then get slots.
#include "backend/cuda/tape/steps.h"

#include <string.h>

// A value is the number of the operation that gives it, or SCALAR plus a word of the scalars.
enum { SCALAR = 256, NO_OPERAND = -1, COSTLIEST_COMPLEX = 4 };

typedef struct {
    int16_t operands[3], last_read;
    uint8_t words; // of its result
} Flow;

typedef struct {
    const Kernel *kernel;
    Steps *steps;
    bool has_failed;
    int16_t values[KERNEL_MAX_INSTRUCTIONS]; // of each instruction, where it was last computed
    Flow flows[STEPS_MAX_OPERATIONS];
} Translation;

bool steps_have_op(ScalarOp op, DType type) {
    const ScalarOpInfo *info = scalar_op_info(op);
    if (dtype_is_complex(type))
        return info->is_complex && info->cost <= COSTLIEST_COMPLEX && op != SCALAR_sqrt;
    return dtype_is_inexact(type) ? info->is_real : info->is_integer;
}

static u8 width_of(DType dtype) {
    return (u8)(dtype_size(dtype) | (dtype_kind(dtype) == KIND_SIGNED ? TAPE_SIGNED : 0));
}

// Returns its value. `result` is DTYPE_NONE for a store.
static int16_t add(Translation *self, TapeOperation operation, DType result, int a, int b, int c) {
    const int index = self->steps->operation_count;
    if (index == STEPS_MAX_OPERATIONS) {
        self->has_failed = true;
        return 0;
    }
    self->steps->operations[self->steps->operation_count++] = operation;
    Flow *flow = &self->flows[index];
    *flow = (Flow){{(int16_t)a, (int16_t)b, (int16_t)c},
                   (int16_t)index,
                   result == DTYPE_NONE ? 0 : 1 + (result == DTYPE_COMPLEX128)};
    for (int i = 0; i < 3; i++)
        if (flow->operands[i] >= 0 && flow->operands[i] < SCALAR)
            self->flows[flow->operands[i]].last_read = (int16_t)index;
    return (int16_t)index;
}

// The operations from `first` on may run again, so what they read from before them must last.
static void close_repeated(Translation *self, int first) {
    for (int i = 0; i < first; i++)
        if (self->flows[i].last_read >= first)
            self->flows[i].last_read = (int16_t)(self->steps->operation_count - 1);
}

static TapeCast choose_cast(DType from, DType to) {
    const bool is_double = from == DTYPE_FLOAT64;
    if (to == DTYPE_BOOL)
        return dtype_is_inexact(from) ? CAST_BOOL_FROM_F32 + is_double : CAST_BOOL_FROM_I64;
    if (from == DTYPE_FLOAT16 || to == DTYPE_FLOAT16)
        return to == DTYPE_FLOAT16 ? CAST_F16_FROM_F32 + is_double : CAST_F32_FROM_F16;
    if (!dtype_is_inexact(from))
        return (from == DTYPE_UINT64 ? CAST_F32_FROM_U64 : CAST_F32_FROM_I64) +
               (to == DTYPE_FLOAT64);
    return (to == DTYPE_UINT64                        ? CAST_U64_FROM_F32
            : to == DTYPE_INT64 || to == DTYPE_UINT32 ? CAST_I64_FROM_F32
                                                      : CAST_I32_FROM_F32) +
           is_double;
}

static int16_t add_cast(Translation *self, int value, DType from, DType to) {
    const bool is_whole = !dtype_is_inexact(from) && dtype_is_integer(to);
    if (from == to || (is_whole && dtype_size(to) == sizeof(u64)))
        return (int16_t)value;
    const TapeOperation cast = {is_whole                                       ? TAPE_NARROW
                                : from == DTYPE_FLOAT32 && to == DTYPE_FLOAT64 ? TAPE_F64_FROM_F32
                                : from == DTYPE_FLOAT64 && to == DTYPE_FLOAT32 ? TAPE_F32_FROM_F64
                                                                               : TAPE_CAST,
                                .c = (u8)choose_cast(from, to), .width = width_of(to)};
    return add(self, cast, to, value, NO_OPERAND, NO_OPERAND);
}

static u8 choose_apply(ScalarOp op, DType type) {
    _Static_assert(SCALAR_add == 0 && SCALAR_divide == 3, "in the order of the tape's codes");
    switch (type) {
    case DTYPE_FLOAT64:
        return (u8)(TAPE_ADD_F64 + op <= TAPE_DIVIDE_F64 ? TAPE_ADD_F64 + op : TAPE_APPLY_F64);
    case DTYPE_FLOAT32:
        return (u8)(TAPE_ADD_F32 + op <= TAPE_DIVIDE_F32 ? TAPE_ADD_F32 + op : TAPE_APPLY_F32);
    case DTYPE_COMPLEX64:
        return TAPE_APPLY_C64;
    case DTYPE_COMPLEX128:
        return TAPE_APPLY_C128;
    default:
        return type == DTYPE_UINT64 ? TAPE_APPLY_U64 : TAPE_APPLY_I64;
    }
}

// The type in which a reducer takes its terms.
static DType find_term_type(const Kernel *kernel, const Instruction *reduction) {
    const DType dtype = kernel_operand_dtype(kernel, reduction);
    if (dtype == DTYPE_FLOAT32)
        return reduction->op == REDUCER_sum ? dtype : DTYPE_FLOAT64;
    return dtype_is_inexact(dtype) || dtype == DTYPE_UINT64 ? dtype : DTYPE_INT64;
}

static u8 choose_reducer(Translation *self, const Instruction *reduction) {
    enum {
        OF_f32 = DTYPE_FLOAT32,
        OF_f64 = DTYPE_FLOAT64,
        OF_i64 = DTYPE_INT64,
        OF_u64 = DTYPE_UINT64
    };
    const int type = (int)find_term_type(self->kernel, reduction);
#define CHOOSE(name, T)                                                                            \
    if (reduction->op == REDUCER_##name && type == OF_##T)                                         \
        return TAPE_##name##_##T;
    TAPE_REDUCERS(CHOOSE)
    self->has_failed = true;
    return TAPE_NO_REDUCER;
}

static int operand_of(const Translation *self, const Instruction *instruction, int k) {
    return instruction->operands[k] == KERNEL_UNUSED ? NO_OPERAND
                                                     : self->values[instruction->operands[k]];
}

static int16_t add_terms(Translation *self, const Instruction *reduction) {
    return add_cast(self, operand_of(self, reduction, 0),
                    kernel_operand_dtype(self->kernel, reduction),
                    find_term_type(self->kernel, reduction));
}

static int16_t add_result(Translation *self, const Instruction *reduction, int total) {
    if (reduction->dtype == DTYPE_FLOAT32)
        return add_cast(self, total, DTYPE_FLOAT64, DTYPE_FLOAT32);
    return (int16_t)total;
}

static void translate(Translation *self, int index);

static int16_t add_loop(Translation *self, const Instruction *loop) {
    uint8_t body[KERNEL_MAX_INSTRUCTIONS];
    const int first = self->steps->operation_count,
              count = kernel_find_loop_body(self->kernel, loop, body);
    for (int i = 0; i < count; i++)
        translate(self, body[i]);
    const int terms = add_terms(self, loop);
    const TapeOperation end = {TAPE_LOOP, .c = choose_reducer(self, loop),
                               .access = (u16)(self->steps->operation_count - first)};
    const int total = add(self, end, DTYPE_FLOAT64, terms, operand_of(self, loop, 1), NO_OPERAND);
    close_repeated(self, first);
    return add_result(self, loop, total);
}

static u8 choose_store(const Instruction *store) {
    if (store->code == CODE_STORE || store->op == COMBINE_REPLACE)
        return TAPE_STORE;
    return store->op == COMBINE_MAXIMUM    ? TAPE_RAISE_I64
           : store->dtype == DTYPE_FLOAT64 ? TAPE_ADD_TO_F64
                                           : TAPE_ADD_TO_I64;
}

static u8 choose_draw(const Instruction *draw) {
    if (draw->dtype == DTYPE_UINT64)
        return TAPE_uniform_u64;
    return (u8)((draw->op == DISTRIBUTION_NORMAL ? TAPE_normal_f32 : TAPE_uniform_f32) +
                (draw->dtype == DTYPE_FLOAT64));
}

static int16_t find_value(Translation *self, const Instruction *instruction) {
    const Kernel *kernel = self->kernel;
    const int a = operand_of(self, instruction, 0), b = operand_of(self, instruction, 1);
    const DType dtype = instruction->dtype;
    const size_t access_word =
        sizeof(TapeStep) / sizeof(u64) + (size_t)kernel->scalar_words +
        (size_t)MAX(instruction->access, 0) * sizeof(TapeAccess) / sizeof(u64);
    TapeOperation operation = {
        .c = instruction->op, .width = width_of(dtype), .access = (u16)access_word};
    switch (instruction->code) {
    case CODE_SCALAR:
        return (int16_t)(SCALAR + instruction->scalar);
    case CODE_REPEAT:
        return (int16_t)a;
    case CODE_CAST:
        return add_cast(self, a, kernel_operand_dtype(kernel, instruction), dtype);
    case CODE_LOOP:
        return add_loop(self, instruction);
    case CODE_RANDOM:
        operation.code = TAPE_RANDOM;
        operation.c = choose_draw(instruction);
        return add(self, operation, dtype, SCALAR + instruction->scalar, b, NO_OPERAND);
    case CODE_STORE:
    case CODE_SCATTER:
        operation.code = choose_store(instruction);
        operation.c = instruction->code == CODE_SCATTER;
        return add(self, operation, DTYPE_NONE, a, b, NO_OPERAND);
    case CODE_LOAD:
    case CODE_GATHER:
        operation.code = TAPE_LOAD;
        operation.c = instruction->code == CODE_GATHER;
        break;
    case CODE_APPLY: {
        const DType type =
            scalar_op_type(instruction->op, kernel_operand_dtype(kernel, instruction));
        self->has_failed |= !steps_have_op(instruction->op, type);
        operation.code = choose_apply(instruction->op, type);
        break;
    }
    default:
        self->has_failed |= instruction->code == CODE_SORT;
        operation.code = instruction->code == CODE_INDEX    ? TAPE_INDEX
                         : instruction->code == CODE_SELECT ? TAPE_SELECT
                         : instruction->code == CODE_CHECK  ? TAPE_CHECK
                                                            : TAPE_BOUND;
    }
    return add(self, operation, dtype, a, b, operand_of(self, instruction, 2));
}

static void translate(Translation *self, int index) {
    self->values[index] = find_value(self, &self->kernel->instructions[index]);
}

typedef enum { RUN_NONE, RUN_LOADS, RUN_BEFORE, RUN_JOINS, RUN_AFTER } Run;

static Run choose_run(const Instruction *instruction, bool follows_scan) {
    const size_t size = dtype_size(instruction->dtype);
    if (instruction->loop)
        return RUN_NONE;
    if (instruction->code == CODE_REDUCE || instruction->code == CODE_SCAN)
        return RUN_JOINS;
    if (instruction->code == CODE_LOAD && (size == sizeof(u32) || size == sizeof(u64)))
        return RUN_LOADS;
    return instruction->scope == SCOPE_ROW || follows_scan ? RUN_AFTER : RUN_BEFORE;
}

// Returns how many operations have been added since `*mark`, which it moves on.
static u8 end_run(const Translation *self, int *mark) {
    const int count = self->steps->operation_count - *mark;
    *mark += count;
    return (u8)count;
}

static void translate_run(Translation *self, const uint8_t *runs, Run run) {
    for (int i = 0; i < self->kernel->instruction_count; i++)
        if (runs[i] == run)
            translate(self, i);
}

static struct StepRuns translate_pass(Translation *self, const uint8_t *runs) {
    const Instruction *instructions = self->kernel->instructions;
    int joins[KERNEL_MAX_REDUCTIONS], terms[KERNEL_MAX_REDUCTIONS], count = 0;
    const int first = self->steps->operation_count;
    int mark = first;
    struct StepRuns found;
    translate_run(self, runs, RUN_LOADS);
    found.loads = end_run(self, &mark);
    translate_run(self, runs, RUN_BEFORE);
    for (int i = 0; i < self->kernel->instruction_count && count < KERNEL_MAX_REDUCTIONS; i++)
        if (runs[i] == RUN_JOINS) {
            terms[count] = add_terms(self, &instructions[i]);
            joins[count++] = i;
        }
    found.before = end_run(self, &mark);
    for (int k = 0; k < count; k++) {
        const Instruction *join = &instructions[joins[k]];
        self->values[joins[k]] =
            add(self, (TapeOperation){choose_reducer(self, join)}, DTYPE_FLOAT64, terms[k],
                operand_of(self, join, 1), NO_OPERAND);
    }
    close_repeated(self, mark);
    found.joins = end_run(self, &mark);
    for (int k = 0; k < count; k++)
        self->values[joins[k]] = add_result(self, &instructions[joins[k]], self->values[joins[k]]);
    translate_run(self, runs, RUN_AFTER);
    found.after = end_run(self, &mark);
    close_repeated(self, first);
    self->has_failed |= found.after > 0 && found.joins == 0;
    return found;
}

static u8 slot_of(const Steps *steps, int value) {
    return (u8)(value >= SCALAR ? value - SCALAR + TAPE_SLOTS
                : value >= 0    ? steps->operations[value].out
                                : 0);
}

// A result gets the lowest slots that are free, and none that its own operands leave.
static bool assign_slots(const Translation *self) {
    Steps *steps = self->steps;
    u64 taken = 0, freed_after[STEPS_MAX_OPERATIONS];
    memset(freed_after, 0, (size_t)steps->operation_count * sizeof *freed_after);
    for (int i = 0; i < steps->operation_count; i++) {
        const Flow *flow = &self->flows[i];
        TapeOperation *operation = &steps->operations[i];
        const u64 fitting = flow->words == 2 ? ~taken & ~taken >> 1 : ~taken;
        if (!fitting)
            return false;
        operation->out = (u8)(flow->words ? __builtin_ctzl(fitting) : TAPE_SLOTS);
        operation->a = slot_of(steps, flow->operands[0]);
        operation->b = slot_of(steps, flow->operands[1]);
        if (flow->operands[2] != NO_OPERAND)
            operation->c = slot_of(steps, flow->operands[2]);
        const u64 own = flow->words ? ((1UL << flow->words) - 1) << operation->out : 0;
        freed_after[flow->last_read] |= own;
        taken = (taken | own) & ~freed_after[i];
    }
    return true;
}

bool steps_translate(const Kernel *kernel, Steps *steps) {
    Translation self;
    self.kernel = kernel;
    self.steps = steps;
    self.has_failed = false;
    Passes passes;
    passes.count = 1;
    if (kernel->inner_axes > 0 && kernel_find(kernel, CODE_REPEAT))
        kernel_find_passes(kernel, &passes);
    steps->count = passes.count;
    steps->operation_count = 0;
    steps->scans = false;
    for (int pass = 0; pass < passes.count; pass++) {
        uint8_t runs[KERNEL_MAX_INSTRUCTIONS] = {0};
        for (int i = 0; i < kernel->instruction_count; i++) {
            const bool is_due = passes.count == 1 || passes.of[i] >> pass & 1;
            runs[i] = (u8)(is_due ? choose_run(&kernel->instructions[i], steps->scans) : RUN_NONE);
            steps->scans |= kernel->instructions[i].code == CODE_SCAN;
        }
        steps->runs[pass] = translate_pass(&self, runs);
    }
    const size_t words =
        (size_t)steps->count * steps_head_words(kernel) + (size_t)steps->operation_count;
    return !self.has_failed && words <= TAPE_WORDS && assign_slots(&self);
}
