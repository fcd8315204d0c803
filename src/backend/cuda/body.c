#include "backend/cuda/body.h"

#include "backend/cuda/statement.h"

// One of the functions that kernels/sweep.cuh and running.cuh ask for.
typedef struct {
    Text *out;
    const Kernel *kernel;
    const Variant *variant;
    const Passes *passes;
    int pass;
    Scope scope;
    int first, end; // its instructions lie between these
} Function;

static bool in_pass(const Function *function, int index) {
    return function->passes->of[index] >> function->pass & 1;
}

static bool computes(const Function *function, int index) {
    const Instruction *instruction = &function->kernel->instructions[index];
    return instruction->scope == function->scope && !instruction->loop &&
           in_pass(function, index) && index >= function->first && index < function->end;
}

static bool accumulates(const Function *function, int index) {
    const Code code = function->kernel->instructions[index].code;
    return (code == CODE_REDUCE || code == CODE_SCAN) && in_pass(function, index);
}

// Calls each of the pass's reducers' function `part`, with the states of `state` and of `other`.
static void emit_calls(const Function *function, const char *part, bool with_other) {
    Text *out = function->out;
    text_format(out, "FN void %s(State%d &state", part, function->pass);
    if (with_other)
        text_format(out, ", const State%d &other", function->pass);
    text_add(out, ") {\n");
    for (int i = 0; i < function->kernel->instruction_count; i++) {
        if (!accumulates(function, i))
            continue;
        statement_reducer_name(out, function->kernel, i, part);
        text_format(out, "(&state.r%d", i);
        if (with_other)
            text_format(out, ", &other.r%d", i);
        text_add(out, ");\n");
    }
    text_add(out, "}\n");
}

static void emit_state(const Function *function) {
    const Kernel *kernel = function->kernel;
    Text *out = function->out;
    bool ends_in_row = false;
    text_format(out, "struct State%d : WholeWords {\n", function->pass);
    for (int i = 0; i < kernel->instruction_count; i++) {
        ends_in_row |= kernel->instructions[i].scope == SCOPE_ROW &&
                       !kernel->instructions[i].loop && in_pass(function, i);
        if (accumulates(function, i)) {
            statement_reducer_name(out, kernel, i, "state");
            text_format(out, " r%d;\n", i);
        }
    }
    text_format(out, "static const bool ends_in_row = %d, is_last = %d;\n};\n", ends_in_row,
                function->pass == function->passes->count - 1);
    emit_calls(function, "start", false);
    emit_calls(function, "merge", true);
    text_format(out, "FN void settle(State%d &state) {\n", function->pass);
    for (int i = 0; i < kernel->instruction_count; i++)
        if (accumulates(function, i) && kernel->instructions[i].op == REDUCER_spread)
            text_format(out, "spread_settle(&state.r%d);\n", i);
    text_add(out, "}\n");
}

// Whether its value is in Row, for the passes after its own.
static bool is_kept_in_row(const Kernel *kernel, const Passes *passes, int index) {
    const Instruction *instruction = &kernel->instructions[index];
    return passes->count > 1 && instruction->scope == SCOPE_ROW && !instruction->loop;
}

static void emit_row(Text *out, const Kernel *kernel, const Passes *passes) {
    text_add(out, "struct Row {\n");
    for (int i = 0; i < kernel->instruction_count; i++)
        if (is_kept_in_row(kernel, passes, i))
            text_format(out, "%s v%d;\n", dtype_kernel_type(kernel->instructions[i].dtype), i);
    text_add(out, "};\n#define PASSES(X)");
    for (int pass = 0; pass < passes->count; pass++)
        text_format(out, " X(State%d)", pass);
    text_add(out, "\n");
}

#define OPEN_LOOP "#pragma unroll\nfor (int i = 0; i < W; i++) {\n"

static void emit_statement(const Function *function, int index);

// Whether a loop is for sum_trip_f32 of kernels/loop.cuh. One that is the same for all of a pack's
// elements is not, since the compiler could no longer run it once for them all.
static bool widens_both_ways(const Function *function, const Instruction *loop, const uint8_t *body,
                             int count) {
    const Kernel *kernel = function->kernel;
    bool varies = false;
    for (int i = 0; i < count; i++) {
        const Instruction *load = &kernel->instructions[body[i]];
        varies |= load->code == CODE_LOAD && !(function->variant->broadcast >> load->access & 1);
    }
    return varies && loop->op == REDUCER_sum && kernel_operand_dtype(kernel, loop) == DTYPE_FLOAT32;
}

// The body is a function of the trip's offsets, with a loop over the pack's elements of its own.
static void emit_serial_loop(const Function *function, int index) {
    const Kernel *kernel = function->kernel;
    Text *out = function->out;
    uint8_t body[KERNEL_MAX_INSTRUCTIONS];
    const int count = kernel_find_loop_body(kernel, &kernel->instructions[index], body);
    statement_reducer_name(out, kernel, index, "start");
    text_format(
        out, "(&r%d[i]);\n}\neach_trip<0x%X>(a, offsets, [&](const Offsets &offsets, int trip) {\n",
        index, kernel->instructions[index].over);
    for (int i = 0; i < count; i++)
        statement_before_loop(out, kernel, function->variant, body[i]);
    text_add(out, OPEN_LOOP);
    for (int i = 0; i < count; i++)
        emit_statement(function, body[i]);
    if (widens_both_ways(function, &kernel->instructions[index], body, count))
        text_format(out, "sum_trip_f32(&r%d[i], v%d[i], i);\n", index,
                    kernel->instructions[index].operands[0]);
    else
        statement_accumulate(out, kernel, index, true);
    text_add(out, "}\n});\n" OPEN_LOOP);
}

// It begins and ends inside a loop over the pack's elements, which it may close and open again.
static void emit_statement(const Function *function, int index) {
    const Instruction *instruction = &function->kernel->instructions[index];
    Text *out = function->out;
    if (function->variant->width > 1 && statement_takes_pack(instruction)) {
        text_add(out, "}\n");
        statement_between_loops(out, function->kernel, index);
        text_add(out, OPEN_LOOP);
        return;
    }
    if (instruction->code == CODE_LOOP)
        emit_serial_loop(function, index);
    statement_in_loop(out, function->kernel, function->variant, index);
}

// The function's packs, its loop over their elements, and its stores.
static void emit_loop(const Function *function, bool state_each) {
    const Kernel *kernel = function->kernel;
    Text *out = function->out;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (computes(function, i))
            statement_before_loop(out, kernel, function->variant, i);
        else if (function->scope == SCOPE_ROW && is_kept_in_row(kernel, function->passes, i) &&
                 function->passes->of[i] < 1 << function->pass)
            text_format(out, "const decltype(row.v%d) v%d[] = {row.v%d};\n", i, i, i);
    text_add(out, OPEN_LOOP);
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        if (!computes(function, i)) {
            if (function->scope == SCOPE_ELEMENT && accumulates(function, i))
                statement_accumulate(out, kernel, i, state_each);
        } else {
            emit_statement(function, i);
            if (is_kept_in_row(kernel, function->passes, i) && instruction->code != CODE_STORE)
                text_format(out, "row.v%d = v%d[i];\n", i, i);
        }
    }
    text_add(out, "}\n");
    for (int i = 0; i < kernel->instruction_count; i++)
        if (computes(function, i))
            statement_after_loop(out, kernel, i);
    text_add(out, "}\n");
}

static void emit_head(const Function *function, const char *name, const char *middle) {
    text_format(function->out,
                "template <int W>\nFN void %s(const Arguments &a, const Offsets &offsets, "
                "%sState%d *states) {\n",
                name, middle, function->pass);
}

// What leads to the scan is the body of `compute`, and what follows it that of `put`.
static void emit_scan(Function function) {
    const Kernel *kernel = function.kernel;
    function.end = (int)(kernel_find(kernel, CODE_SCAN) - kernel->instructions);
    emit_head(&function, "compute", "const Loaded<W> &loaded, ");
    emit_loop(&function, true);
    function.first = function.end;
    function.end = kernel->instruction_count;
    emit_head(&function, "put", "const ");
    emit_loop(&function, true);
}

static void emit_pass(Function function) {
    emit_head(&function, "compute", "const Loaded<W> &loaded, const Row &row, ");
    emit_loop(&function, function.variant->fast_axis < function.variant->outer_axes);
    function.scope = SCOPE_ROW;
    emit_head(&function, "finish", "Row &row, const ");
    emit_loop(&function, true);
}

void body_emit(Text *out, const Kernel *kernel, const Variant *variant) {
    Passes passes;
    kernel_find_passes(kernel, &passes);
    text_add(out, "#line 1 \"body\"\n");
    emit_row(out, kernel, &passes);
    Function function = {out, kernel,        variant, &passes,
                         0,   SCOPE_ELEMENT, 0,       kernel->instruction_count};
    for (; function.pass < passes.count; function.pass++) {
        emit_state(&function);
        if (kernel_find(kernel, CODE_SCAN))
            emit_scan(function);
        else
            emit_pass(function);
    }
    text_format(out, "typedef State%d State;\n", passes.count - 1);
}
