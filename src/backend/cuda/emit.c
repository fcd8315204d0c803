#include "backend/cuda/emit.h"

#include "backend/cuda/body.h"
#include "backend/cuda/sources.h"
#include "backend/cuda/statement.h"

void emit_file(Text *out, const char *name) {
    const KernelSource *source = kernel_sources;
    while (source->name && strcmp(source->name, name) != 0)
        source++;
    text_format(out, "#line 1 \"%s\"\n", name);
    text_add(out, source->name ? source->text : "#error this file was not embedded\n");
}

static bool compares(const Instruction *instruction) {
    return (instruction->code == CODE_REDUCE || instruction->code == CODE_SCAN ||
            instruction->code == CODE_LOOP) &&
           (instruction->op == REDUCER_min || instruction->op == REDUCER_max ||
            reducer_takes_index(instruction->op));
}

void emit_type(Text *out, DType dtype, bool is_ordered) {
    text_format(out, "#define T %s\n", dtype_kernel_type(dtype));
    emit_file(out, dtype_is_complex(dtype)   ? "complex.h"
                   : dtype_is_inexact(dtype) ? "real.h"
                                             : "integer.h");
    if (is_ordered)
        emit_file(out, "order.h");
    text_add(out, "#undef T\n");
}

// Only the types in use get their functions, which keeps compiles short.
static void emit_scalar_functions(Text *out, const Kernel *kernel) {
    bool used[DTYPE_COUNT] = {false}, ordered[DTYPE_COUNT] = {false}, special = false;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        const DType dtype = instruction->dtype;
        used[dtype == DTYPE_BOOL ? DTYPE_UINT8 : dtype] = true;
        used[dtype_part(dtype)] = true;
        special |= instruction->code == CODE_APPLY && scalar_op_info(instruction->op)->is_special;
        if (compares(instruction)) {
            const DType reduced = statement_reduced_dtype(kernel, instruction);
            used[reduced] = ordered[reduced] = true;
        }
    }
    if (special) {
        emit_file(out, "philox.h");
        emit_file(out, "sampling.h");
        emit_file(out, "special.h");
    }
    if (used[DTYPE_COMPLEX64] || used[DTYPE_COMPLEX128])
        emit_file(out, "complex_math.h");
    for (DType dtype = DTYPE_INT8; dtype < DTYPE_COUNT; dtype++)
        if (used[dtype] && dtype != DTYPE_FLOAT16)
            emit_type(out, dtype, ordered[dtype]);
}

static void emit_parameters(Text *out, const Kernel *kernel, const Variant *variant) {
    text_format(
        out,
        "typedef %s index_t;\ntypedef %s position_t;\n#define OUTER_AXES %d\n#define "
        "INNER_AXES %d\n"
        "#define FAST_AXIS %d\n#define WIDTH %d\n#define SPAN %d\n#define ACCESSES %d\n"
        "#define SCALAR_WORDS %d\n#define UNIT 0x%XU\n#define PACKED 0x%XU\n"
        "#define BROADCAST 0x%XU\n#define STILL 0x%XU\n#define COMMON 0x%XU\n"
        "#define CROSSWISE 0x%XU\n#define STRIP %d\n#define SKEWED %d\n#define REORDERS %d\n",
        variant->wide_indices ? "i64" : "i32", variant->wide_indices ? "i64" : "u32",
        variant->outer_axes, variant->inner_axes, variant->fast_axis, variant->width, variant->span,
        kernel->access_count, MAX(kernel->scalar_words, 1), variant->unit, variant->packed,
        variant->broadcast, variant->still, variant->common, variant->crosswise, variant->strip,
        variant->skewed, variant->reorders);
    if (variant->method == METHOD_TILE)
        text_format(out, "#define GATHERS %d\n",
                    kernel_find(kernel, CODE_GATHER) && variant->unroll > 1);
    text_format(out, "#define LOOP_AXES %d\n#define LOADS(X)", kernel->loop_axes);
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *load = &kernel->instructions[i];
        if (variant_preloads(variant, load) && !load->loop)
            text_format(out, " X(%s, p%d, %d)", dtype_kernel_type(load->dtype), i, load->access);
    }
    text_add(out, "\n#define LOOP_LOADS(X)");
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *load = &kernel->instructions[i];
        if (variant_preloads(variant, load) && load->loop)
            text_format(out, " X(%s, p%d, %d, 0x%X, %d)", dtype_kernel_type(load->dtype), i,
                        load->access, load->loop, (int)kernel_count_trips(kernel, load->loop));
    }
    text_add(out, "\n");
}

static void emit_loop_parameters(Text *out, const Kernel *kernel, const Variant *variant) {
    text_format(out, "#define LOOP_UNROLL %d\n#define TRIP_RUN %d\n#define TRIPS {",
                variant->loop_unroll, variant->trip_run);
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        text_format(out, "%s%d", axis ? ", " : "", variant->trips[axis]);
    text_add(out, "}\n#define UNIT_STEPS {");
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        text_format(out, "%s0x%XU", axis ? ", " : "", variant->unit_steps[axis]);
    text_add(out, "}\n");
}

static void emit_fused(Text *out, const Kernel *kernel, const Variant *variant) {
    emit_scalar_functions(out, kernel);
    emit_parameters(out, kernel, variant);
    emit_file(out, "access.cuh");
    if (kernel->loop_axes) {
        emit_loop_parameters(out, kernel, variant);
        emit_file(out, "loop.cuh");
    }
    emit_file(out, "load.cuh");
    for (int i = 0; i < kernel->instruction_count; i++)
        if (statement_takes_pack(&kernel->instructions[i])) {
            emit_file(out, "rounded.cuh");
            break;
        }
    if (kernel_find(kernel, CODE_RANDOM)) {
        emit_file(out, "philox.h");
        emit_file(out, "draw.cuh");
        emit_file(out, "draw_pack.cuh");
    }
    if (kernel_find(kernel, CODE_BOUND) || kernel_find(kernel, CODE_SCATTER))
        emit_file(out, "indirect.cuh");
    if (kernel->inner_axes || kernel->loop_axes) {
        emit_file(out, "accumulate.h");
        emit_file(out, "states.cuh");
    }
    body_emit(out, kernel, variant);
}

static void emit_keys(Text *out, const Kernel *kernel) {
    const DType dtype = kernel->instructions[0].dtype;
    text_format(
        out, "#define T %s\n#define Bits u%zu\n#define NAN_PARTS %d\n#define POSITIONS %d\n",
        dtype_kernel_type(dtype), 8 * dtype_size(dtype),
        dtype_is_inexact(dtype) + dtype_is_complex(dtype), kernel_find(kernel, CODE_SORT)->op);
}

void emit_kernel(Text *source, const Kernel *kernel, const Variant *variant) {
    static const char *const files[][6] = {
        [METHOD_MAP] = {"sweep.cuh", "map.cuh"},
        [METHOD_TILE] = {"tile.cuh"},
        [METHOD_ROW] = {"sweep.cuh", "warp.cuh", "reduce.cuh", "row_thread.cuh", "row.cuh"},
        [METHOD_COLUMN] = {"sweep.cuh", "run.cuh", "reduce.cuh", "column_thread.cuh", "column.cuh"},
        [METHOD_SHORT] = {"sweep.cuh", "run.cuh", "short.cuh"},
        [METHOD_RESIDENT] = {"sweep.cuh", "warp.cuh", "reduce.cuh", "row_thread.cuh",
                             "resident.cuh"},
        [METHOD_SCAN] = {"warp.cuh", "running.cuh", "skew.cuh", "row_thread.cuh", "scan.cuh"},
        [METHOD_COLUMN_SCAN] = {"running.cuh", "column_thread.cuh", "column_scan.cuh"},
        [METHOD_CHAIN] = {"warp.cuh", "running.cuh", "skew.cuh", "chain.cuh"},
        [METHOD_MERGE] = {"sort.h", "sort.cuh", "merge.cuh"},
        [METHOD_RADIX] = {"sort.cuh", "radix.cuh"},
    };
    emit_file(source, "prelude.h");
    emit_file(source, "launch.h");
    text_format(source, "#define UNROLL %d\n#define RESIDENT_BLOCKS %d\n", variant->unroll,
                variant->resident_blocks);
    if (variant_sorts(variant))
        emit_keys(source, kernel);
    else
        emit_fused(source, kernel, variant);
    for (const char *const *name = files[variant->method]; *name; name++)
        emit_file(source, *name);
    emit_file(source, "entry.cuh");
}
