#include "backend/cuda/emit.h"

#include "backend/cuda/sources.h"

static void include(Text *out, const char *name) {
    const KernelSource *source = kernel_sources;
    while (source->name && strcmp(source->name, name) != 0)
        source++;
    text_format(out, "#line 1 \"%s\"\n", name);
    text_add(out, source->name ? source->text : "#error this file was not embedded\n");
}

// Only the types in use get their functions, which keeps compiles short.
static void emit_scalar_functions(Text *out, const Kernel *kernel) {
    bool used[DTYPE_COUNT] = {false}, special = false;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const DType dtype = kernel->instructions[i].dtype;
        used[dtype == DTYPE_BOOL ? DTYPE_UINT8 : dtype] = true;
        used[dtype_part(dtype)] = true;
        special |= kernel->instructions[i].code == CODE_APPLY &&
                   scalar_op_info(kernel->instructions[i].op)->is_special;
    }
    if (special) {
        include(out, "philox.h");
        include(out, "sampling.h");
        include(out, "special.h");
    }
    if (used[DTYPE_COMPLEX64] || used[DTYPE_COMPLEX128])
        include(out, "complex_math.h");
    for (DType dtype = DTYPE_INT8; dtype < DTYPE_COUNT; dtype++) {
        if (!used[dtype] || dtype == DTYPE_FLOAT16)
            continue;
        text_format(out, "#define T %s\n", dtype_kernel_type(dtype));
        include(out, dtype_is_complex(dtype)   ? "complex.h"
                     : dtype_is_inexact(dtype) ? "real.h"
                                               : "integer.h");
        if (kernel->inner_axes)
            include(out, "order.h");
        text_add(out, "#undef T\n");
    }
}

static void emit_parameters(Text *out, const Kernel *kernel, const Variant *variant) {
    text_format(out,
                "typedef %s index_t;\n#define OUTER_AXES %d\n#define INNER_AXES %d\n"
                "#define FAST_AXIS %d\n#define WIDTH %d\n#define UNROLL %d\n#define ACCESSES %d\n"
                "#define SCALAR_WORDS %d\n#define PACKED 0x%XU\n#define BROADCAST 0x%XU\n"
                "#define STILL 0x%XU\n#define RESIDENT_BLOCKS %d\n",
                variant->wide_indices ? "i64" : "i32", variant->outer_axes, variant->inner_axes,
                variant->fast_axis, variant->width, variant->unroll, kernel->access_count,
                MAX(kernel->scalar_words, 1), variant->packed, variant->broadcast, variant->still,
                variant->resident_blocks);
}

// Such as "sum_add_f32".
static void emit_reducer_name(Text *out, const Kernel *kernel, const Instruction *reduce,
                              const char *part) {
    text_format(out, "%s_%s_%s", reducer_name(reduce->op), part,
                dtype_kernel_type(kernel_operand_dtype(kernel, reduce)));
}

static void emit_state(Text *out, const Kernel *kernel) {
    Text members = {0}, start = {0}, merge = {0}, settle = {0};
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *reduce = &kernel->instructions[i];
        if (reduce->code != CODE_REDUCE && reduce->code != CODE_SCAN)
            continue;
        emit_reducer_name(&members, kernel, reduce, "state");
        text_format(&members, " r%d; ", i);
        emit_reducer_name(&start, kernel, reduce, "start");
        text_format(&start, "(&state.r%d); ", i);
        emit_reducer_name(&merge, kernel, reduce, "merge");
        text_format(&merge, "(&state.r%d, &other.r%d); ", i, i);
        if (reduce->op == REDUCER_spread)
            text_format(&settle, "spread_settle(&state.r%d); ", i);
    }
    text_format(out,
                "struct State : WholeWords { %s};\nFN void start(State &state) { %s}\n"
                "FN void merge(State &state, const State &other) { %s}\n"
                "FN void settle(State &state) { %s}\n",
                text_span(&members).data, text_span(&start).data, text_span(&merge).data,
                text_span(&settle).data);
    Text *const parts[] = {&members, &start, &merge, &settle};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        out->failed |= parts[i]->failed;
        text_free(parts[i]);
    }
}

static void emit_cast(Text *out, DType from, DType to, int operand) {
    const bool truncates = dtype_is_inexact(from) && dtype_is_integer(to);
    if (to == DTYPE_BOOL)
        text_format(out, "v%d != 0", operand);
    else if (truncates || from == DTYPE_FLOAT16 || to == DTYPE_FLOAT16)
        text_format(out, "%s_from_%s(v%d)", dtype_kernel_type(to), dtype_kernel_type(from),
                    operand);
    else
        text_format(out, "(%s)v%d", dtype_kernel_type(to), operand);
}

// The value of instruction `index` for element i of the pack.
static void emit_value(Text *out, const Kernel *kernel, int index) {
    const Instruction *instruction = &kernel->instructions[index];
    const int16_t *operands = instruction->operands;
    switch (instruction->code) {
    case CODE_INDEX:
        text_format(out, "index_at(a, offsets, %d, i)", instruction->access);
        break;
    case CODE_SCALAR:
        text_format(out, "scalar<%s>(a, %d)", dtype_kernel_type(instruction->dtype),
                    instruction->scalar);
        break;
    case CODE_APPLY: {
        const ScalarOp op = instruction->op;
        const DType type = scalar_op_type(op, kernel_operand_dtype(kernel, instruction));
        text_format(out, "%s_%s(v%d", scalar_op_info(op)->name, dtype_kernel_type(type),
                    operands[0]);
        if (scalar_op_arity(op) == 2)
            text_format(out, ", v%d", operands[1]);
        text_add(out, ")");
        break;
    }
    case CODE_CAST:
        emit_cast(out, kernel_operand_dtype(kernel, instruction), instruction->dtype, operands[0]);
        break;
    case CODE_SELECT:
        text_format(out, "v%d ? v%d : v%d", operands[0], operands[1], operands[2]);
        break;
    case CODE_CHECK:
        text_format(out, "checked(a, v%d, v%d, %d)", operands[0], operands[1], instruction->op);
        break;
    case CODE_REDUCE:
        emit_reducer_name(out, kernel, instruction, "result");
        text_format(out, "(&state.r%d)", index);
        break;
    case CODE_SCAN:
        emit_reducer_name(out, kernel, instruction, "result");
        text_format(out, "(&states[i].r%d)", index);
        break;
    case CODE_BOUND:
        text_format(out, "bounded(a, v%d, v%d)", operands[0], operands[1]);
        break;
    case CODE_GATHER:
        text_format(out, "address_of<%s>(a, offsets, %d, i)[v%d]",
                    dtype_kernel_type(instruction->dtype), instruction->access, operands[0]);
        break;
    case CODE_LOAD:
        text_format(out, "loaded.p%d.at[i]", index);
        break;
    default:
        text_format(out, "p%d.at[i]", index);
    }
}

// Prints for each instruction of this code and scope what its pack needs at that stage.
typedef enum { STAGE_DECLARE, STAGE_ACCESS } PackStage;

static void emit_packs(Text *out, const Kernel *kernel, Scope scope, Code code, PackStage stage) {
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        if (instruction->scope != scope || instruction->code != code)
            continue;
        const char *type = dtype_kernel_type(instruction->dtype);
        if (stage == STAGE_DECLARE)
            text_format(out, "    Pack<%s, W> p%d;\n", type, i);
        else if (code == CODE_LOAD)
            text_format(out, "    load(loaded.p%d, a, offsets, %d);\n", i, instruction->access);
        else if (code == CODE_STORE)
            text_format(out, "    store(p%d, a, offsets, %d);\n", i, instruction->access);
        else
            text_format(out,
                        "    draw<%s, %s_block_%s>(p%d, a, offsets, %d, scalar<u64>(a, %d));\n",
                        type, instruction->op == DISTRIBUTION_NORMAL ? "normal" : "uniform", type,
                        i, instruction->access, instruction->scalar);
    }
}

static void emit_accumulation(Text *out, const Kernel *kernel, int index, bool by_columns) {
    const Instruction *reduce = &kernel->instructions[index];
    text_add(out, "        ");
    emit_reducer_name(out, kernel, reduce, "add");
    text_format(out, "(&states[%s].r%d, v%d, ", by_columns ? "i" : "0", index, reduce->operands[0]);
    if (reducer_takes_index(reduce->op))
        text_format(out, "v%d);\n", reduce->operands[1]);
    else
        text_add(out, "0);\n");
}

static void emit_statement(Text *out, const Kernel *kernel, int index) {
    const Instruction *instruction = &kernel->instructions[index];
    const char *type = dtype_kernel_type(instruction->dtype);
    const int16_t *operands = instruction->operands;
    if (instruction->code == CODE_STORE) {
        text_format(out, "        p%d.at[i] = v%d;\n", index, operands[0]);
    } else if (instruction->code == CODE_SCATTER) {
        text_format(out,
                    "        if (v%d != NOWHERE)\n"
                    "            combine_%s(address_of<%s>(a, offsets, %d, i) + v%d, v%d);\n",
                    operands[1], combine_name(instruction->op), type, instruction->access,
                    operands[1], operands[0]);
    } else {
        text_format(out, "        const %s v%d = ", type, index);
        emit_value(out, kernel, index);
        text_add(out, ";\n");
    }
}

#define FOR_EACH_IN_PACK "#pragma unroll\n    for (int i = 0; i < W; i++) {\n"

// The statements of one scope, once its loads are in `loaded`.
static void emit_body(Text *out, const Kernel *kernel, const Variant *variant, Scope scope) {
    emit_packs(out, kernel, scope, CODE_RANDOM, STAGE_DECLARE);
    emit_packs(out, kernel, scope, CODE_RANDOM, STAGE_ACCESS);
    emit_packs(out, kernel, scope, CODE_STORE, STAGE_DECLARE);
    text_add(out, FOR_EACH_IN_PACK);
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        if (instruction->code == CODE_REDUCE && scope == SCOPE_ELEMENT)
            emit_accumulation(out, kernel, i, variant->schedule == SCHEDULE_COLUMN);
        if (instruction->scope == scope)
            emit_statement(out, kernel, i);
    }
    text_add(out, "    }\n");
    emit_packs(out, kernel, scope, CODE_STORE, STAGE_ACCESS);
    text_add(out, "}\n");
}

// What leads to the scan is the body of `compute`, and what follows it that of `put`.
static void emit_scan(Text *out, const Kernel *kernel) {
    const int scan = (int)(kernel_find(kernel, CODE_SCAN) - kernel->instructions);
    emit_packs(out, kernel, SCOPE_ELEMENT, CODE_RANDOM, STAGE_DECLARE);
    emit_packs(out, kernel, SCOPE_ELEMENT, CODE_RANDOM, STAGE_ACCESS);
    text_add(out, FOR_EACH_IN_PACK);
    for (int i = 0; i < scan; i++)
        emit_statement(out, kernel, i);
    emit_accumulation(out, kernel, scan, true);
    text_add(out,
             "    }\n}\ntemplate <int W>\n"
             "FN void put(const Arguments &a, const Offsets &offsets, const State *states) {\n");
    emit_packs(out, kernel, SCOPE_ELEMENT, CODE_STORE, STAGE_DECLARE);
    text_add(out, FOR_EACH_IN_PACK);
    for (int i = scan; i < kernel->instruction_count; i++)
        emit_statement(out, kernel, i);
    text_add(out, "    }\n");
    emit_packs(out, kernel, SCOPE_ELEMENT, CODE_STORE, STAGE_ACCESS);
    text_add(out, "}\n");
}

static void emit_functions(Text *out, const Kernel *kernel, const Variant *variant) {
    text_add(out, "#line 1 \"body\"\n");
    emit_state(out, kernel);
    text_add(out, "template <int W> struct Loaded {\n");
    emit_packs(out, kernel, SCOPE_ELEMENT, CODE_LOAD, STAGE_DECLARE);
    text_add(out, "};\ntemplate <int W>\n"
                  "FN void load_all(Loaded<W> &loaded, const Arguments &a, const Offsets &offsets) "
                  "{\n");
    emit_packs(out, kernel, SCOPE_ELEMENT, CODE_LOAD, STAGE_ACCESS);
    text_add(out,
             "}\ntemplate <int W>\nFN void compute(const Arguments &a, const Offsets &offsets, "
             "const Loaded<W> &loaded, State *states) {\n");
    if (variant->schedule == SCHEDULE_SCAN) {
        emit_scan(out, kernel);
        return;
    }
    emit_body(out, kernel, variant, SCOPE_ELEMENT);
    if (kernel->inner_axes == 0)
        return;
    text_add(out, "FN void finish(const Arguments &a, const Offsets &offsets, const State &state) "
                  "{\n    const int W = 1;\n    struct {\n");
    emit_packs(out, kernel, SCOPE_ROW, CODE_LOAD, STAGE_DECLARE);
    text_add(out, "    } loaded;\n");
    emit_packs(out, kernel, SCOPE_ROW, CODE_LOAD, STAGE_ACCESS);
    emit_body(out, kernel, variant, SCOPE_ROW);
}

static void emit_sort(Text *out, const Kernel *kernel) {
    const DType dtype = kernel->instructions[0].dtype;
    text_format(out, "#define T %s\n#define NAN_PARTS %d\n#define POSITIONS %d\n",
                dtype_kernel_type(dtype), dtype_is_inexact(dtype) + dtype_is_complex(dtype),
                kernel_find(kernel, CODE_SORT)->op);
    include(out, "sort.h");
    include(out, "sort.cuh");
}

void emit_kernel(Text *source, const Kernel *kernel, const Variant *variant) {
    include(source, "prelude.h");
    include(source, "launch.h");
    if (variant->schedule == SCHEDULE_SORT) {
        emit_sort(source, kernel);
        return;
    }
    emit_scalar_functions(source, kernel);
    emit_parameters(source, kernel, variant);
    include(source, "access.cuh");
    if (kernel_find(kernel, CODE_RANDOM)) {
        include(source, "philox.h");
        include(source, "draw.cuh");
    }
    if (kernel_find(kernel, CODE_BOUND) || kernel_find(kernel, CODE_SCATTER))
        include(source, "indirect.cuh");
    if (kernel->inner_axes)
        include(source, "accumulate.h");
    emit_functions(source, kernel, variant);
    if (variant->schedule == SCHEDULE_SCAN) {
        include(source, "scan.cuh");
        return;
    }
    include(source, "sweep.cuh");
    if (kernel->inner_axes == 0) {
        include(source, "map.cuh");
        return;
    }
    include(source, "reduce.cuh");
    include(source, variant->schedule == SCHEDULE_ROW ? "row.cuh" : "column.cuh");
}
