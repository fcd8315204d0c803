#include "backend/cuda/statement.h"

DType statement_reduced_dtype(const Kernel *kernel, const Instruction *reduce) {
    const DType dtype = kernel_operand_dtype(kernel, reduce);
    return dtype_size(dtype) < sizeof(int32_t) ? DTYPE_INT32 : dtype;
}

void statement_reducer_name(Text *out, const Kernel *kernel, int index, const char *part) {
    const Instruction *reduce = &kernel->instructions[index];
    text_format(out, "%s_%s_%s", reducer_name(reduce->op), part,
                dtype_kernel_type(statement_reduced_dtype(kernel, reduce)));
}

static void emit_cast(Text *out, DType from, DType to, int operand) {
    const bool truncates = dtype_is_inexact(from) && dtype_is_integer(to);
    if (to == DTYPE_BOOL)
        text_format(out, "v%d[i] != 0", operand);
    else if (truncates || from == DTYPE_FLOAT16 || to == DTYPE_FLOAT16)
        text_format(out, "%s_from_%s(v%d[i])", dtype_kernel_type(to), dtype_kernel_type(from),
                    operand);
    else
        text_format(out, "(%s)v%d[i]", dtype_kernel_type(to), operand);
}

// The value of instruction `index` for element i of the pack.
static void emit_value(Text *out, const Kernel *kernel, const Variant *variant, int index) {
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
        text_format(out, "%s_%s(v%d[i]", scalar_op_info(op)->name, dtype_kernel_type(type),
                    operands[0]);
        if (scalar_op_arity(op) == 2)
            text_format(out, ", v%d[i]", operands[1]);
        text_add(out, ")");
        break;
    }
    case CODE_CAST:
        emit_cast(out, kernel_operand_dtype(kernel, instruction), instruction->dtype, operands[0]);
        break;
    case CODE_SELECT:
        text_format(out, "v%d[i] ? v%d[i] : v%d[i]", operands[0], operands[1], operands[2]);
        break;
    case CODE_CHECK:
        text_format(out, "checked(a, v%d[i], v%d[i], %d)", operands[0], operands[1],
                    instruction->op);
        break;
    case CODE_REPEAT:
        text_format(out, "row.v%d", operands[0]);
        break;
    case CODE_REDUCE:
    case CODE_SCAN:
        statement_reducer_name(out, kernel, index, "result");
        text_format(out, "(&states[i].r%d)", index);
        break;
    case CODE_LOOP:
        statement_reducer_name(out, kernel, index, "result");
        text_format(out, "(&r%d[i])", index);
        break;
    case CODE_BOUND:
        text_format(out, "bounded(a.launch.signals, v%d[i], v%d[i])", operands[0], operands[1]);
        break;
    case CODE_GATHER:
        text_format(out, "gathered(address_of<%s>(a, offsets, %d, i) + v%d[i])",
                    dtype_kernel_type(instruction->dtype), instruction->access, operands[0]);
        break;
    case CODE_LOAD:
        if (variant_preloads(variant, instruction))
            text_format(out, "loaded.p%d%s[i]", index, instruction->loop ? "[trip]" : "");
        else
            text_format(out, "p%d[i]", index);
        break;
    default:
        text_format(out, "p%d.at[i]", index);
    }
}

void statement_accumulate(Text *out, const Kernel *kernel, int index, bool state_each) {
    const Instruction *reduce = &kernel->instructions[index];
    // In a serial loop or along one axis, a thread meets its elements in order.
    const bool in_order =
        reducer_takes_index(reduce->op) && (reduce->code == CODE_LOOP || kernel->inner_axes == 1);
    statement_reducer_name(out, kernel, index, in_order ? "next" : "add");
    if (reduce->code == CODE_LOOP)
        text_format(out, "(&r%d[i], ", index);
    else
        text_format(out, "(&states[%s].r%d, ", state_each ? "i" : "0", index);
    text_format(out, "v%d[i], ", reduce->operands[0]);
    if (reducer_takes_index(reduce->op))
        text_format(out, "(position_t)v%d[i]);\n", reduce->operands[1]);
    else
        text_add(out, "0);\n");
}

bool statement_takes_pack(const Instruction *instruction) {
    return instruction->code == CODE_APPLY && instruction->dtype == DTYPE_FLOAT32 &&
           instruction->scope == SCOPE_ELEMENT &&
           (instruction->op == SCALAR_divide || instruction->op == SCALAR_sqrt);
}

void statement_between_loops(Text *out, const Kernel *kernel, int index) {
    const int16_t *operands = kernel->instructions[index].operands;
    if (kernel->instructions[index].op == SCALAR_sqrt)
        text_format(out, "sqrt_pack(v%d, v%d);\n", index, operands[0]);
    else
        text_format(out, "divide_pack(v%d, v%d, v%d);\n", index, operands[0], operands[1]);
}

void statement_in_loop(Text *out, const Kernel *kernel, const Variant *variant, int index) {
    const Instruction *instruction = &kernel->instructions[index];
    const char *type = dtype_kernel_type(instruction->dtype);
    const int16_t *operands = instruction->operands;
    if (instruction->code == CODE_STORE) {
        text_format(out, "p%d.at[i] = v%d[i];\n", index, operands[0]);
    } else if (instruction->code == CODE_SCATTER) {
        text_format(out,
                    "if (v%d[i] != NOWHERE)\n"
                    "    combine_%s(address_of<%s>(a, offsets, %d, i) + v%d[i], v%d[i]);\n",
                    operands[1], combine_name(instruction->op), type, instruction->access,
                    operands[1], operands[0]);
    } else {
        text_format(out, "v%d[i] = ", index);
        emit_value(out, kernel, variant, index);
        text_add(out, ";\n");
    }
}

void statement_before_loop(Text *out, const Kernel *kernel, const Variant *variant, int index) {
    const Instruction *instruction = &kernel->instructions[index];
    const char *type = dtype_kernel_type(instruction->dtype);
    if (instruction->code != CODE_STORE && instruction->code != CODE_SCATTER)
        text_format(out, "%s v%d[W];\n", type, index);
    if (instruction->code == CODE_RANDOM || instruction->code == CODE_STORE)
        text_format(out, "Pack<%s, W> p%d;\n", type, index);
    if (instruction->code == CODE_LOOP) {
        statement_reducer_name(out, kernel, index, "state");
        text_format(out, " r%d[W];\n", index);
    }
    if (instruction->code == CODE_LOAD && !variant_preloads(variant, instruction)) {
        text_format(out, "Fetched<%s, W, %d> p%d;\n", type, instruction->access, index);
        if (instruction->loop && variant->trip_run > 1)
            text_format(out, "load_trip(p%d, a, offsets, trip);\n", index);
        else
            text_format(out, "p%d.load(a, offsets);\n", index);
    }
    if (instruction->code == CODE_RANDOM)
        text_format(out, "draw<%s, %s_block_%s>(p%d, a, offsets, %d, scalar<u64>(a, %d));\n", type,
                    instruction->op == DISTRIBUTION_NORMAL ? "normal" : "uniform", type, index,
                    instruction->access, instruction->scalar);
}

void statement_after_loop(Text *out, const Kernel *kernel, int index) {
    const Instruction *instruction = &kernel->instructions[index];
    if (instruction->code == CODE_STORE)
        text_format(out, "store(p%d, a, offsets, %d);\n", index, instruction->access);
}
