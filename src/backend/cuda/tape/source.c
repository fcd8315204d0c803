#include "backend/cuda/tape/source.h"

#include "backend/cuda/emit.h"

// The first of a body's joins, and the operation after them.
static int find_joins(const Bodies *bodies, int body, int *end) {
    const struct StepRuns runs = bodies->bodies[body].runs;
    const int first = bodies->firsts[body] + runs.loads + runs.before;
    *end = first + runs.joins;
    return first;
}

enum { AS_JOIN = -1, AS_SCAN = -2 };

// Whether an operation has this code and this `c`; or, for those two codes, is a join by `c`.
static bool uses(const Bodies *bodies, int code, int c) {
    for (int body = 0; bodies && body < bodies->count; body++) {
        int end;
        const int first = find_joins(bodies, body, &end);
        const bool scans = bodies->bodies[body].scans;
        for (int i = bodies->firsts[body]; i < end + bodies->bodies[body].runs.after; i++) {
            const TapeOperation operation = bodies->operations[i];
            if (i >= first && i < end
                    ? operation.code == c && (code == AS_JOIN || (code == AS_SCAN && scans))
                    : operation.code == code && operation.c == c)
                return true;
        }
    }
    return !bodies;
}

// Returns how many there are.
static int emit_ops(Text *out, const Bodies *bodies, int code, DType dtype) {
    static const char *const forms[] = {"UNARY", "BINARY", "TEST", "COMPARE", "PART", "JOIN"};
    int count = 0;
    text_format(out, "#define OPS_%s(X)", dtype_kernel_type(dtype));
    for (ScalarOp op = 0; op < SCALAR_OP_COUNT; op++)
        if (steps_have_op(op, dtype) && uses(bodies, code, (int)op)) {
            text_format(out, " X(%d, %s, %s)", op, scalar_op_info(op)->name,
                        forms[scalar_op_info(op)->form]);
            count++;
        }
    text_add(out, "\n");
    return count;
}

// Only what is in use is listed, which keeps the compile short.
static void emit_lists(Text *out, const Bodies *bodies) {
#define ITEM(is_used, ...) text_add(out, (is_used) ? " X(" #__VA_ARGS__ ")" : "");
#define CAST(name, ...) ITEM(uses(bodies, TAPE_CAST, CAST_##name), name, __VA_ARGS__)
#define DRAW(name, T) ITEM(uses(bodies, TAPE_RANDOM, TAPE_##name##_##T), name, T)
#define TOTAL(name, T) ITEM(uses(bodies, AS_SCAN, TAPE_##name##_##T), name, T)
#define REDUCER(name, T)                                                                           \
    ITEM(uses(bodies, AS_JOIN, TAPE_##name##_##T) || uses(bodies, TAPE_LOOP, TAPE_##name##_##T),   \
         name, T)
    text_add(out, "#define CASTS(X)");
    TAPE_CASTS(CAST)
    text_add(out, "\n#define DRAWS(X)");
    TAPE_DRAWS(DRAW)
    text_add(out, "\n#define TOTALS(X)");
    TAPE_TOTALS(TOTAL)
    text_add(out, "\n#define REDUCERS(X)");
    TAPE_REDUCERS(REDUCER)
    text_format(out, "\n#define CHOOSING_FN %s\n", bodies ? "FN" : "LARGE_FN");
}

static void emit_operation(Text *out, TapeOperation operation) {
    text_format(out, "TapeOperation{%d, %d, %d, %d, %d, %d, %d}", operation.code, operation.out,
                operation.a, operation.b, operation.c, operation.width, operation.access);
}

// A TAPE_LOOP that is to go round again changes `next`.
static void emit_run(Text *out, const char *name, const TapeOperation *operations, int count) {
    text_format(out, "FN void %s(Thread &thread) {\nu32 next;\n", name);
    for (int i = 0; i < count; i++) {
        for (int end = i; end < count; end++)
            if (operations[end].code == TAPE_LOOP && end - operations[end].access == i)
                text_add(out, "do {\nnext = 0;\n");
        text_format(out, "thread.slots[%d] = execute(thread, ", operations[i].out);
        emit_operation(out, operations[i]);
        text_add(out, operations[i].code == TAPE_LOOP ? ", next);\n} while (next != 0);\n"
                                                      : ", next);\n");
    }
    text_add(out, "}\n");
}

static void emit_body(Text *out, const Bodies *bodies, int index) {
    const struct Body *body = &bodies->bodies[index];
    int end;
    const int first = bodies->firsts[index], joins = find_joins(bodies, index, &end);
    text_format(out,
                "struct Body%d {\nstatic const u32 axes = %d;\n"
                "static const bool has_teams = %d, has_joins = %d, scans = %d, repeats = %d;\n",
                index, body->axes, body->has_teams, end > joins, body->scans, body->repeats);
    emit_run(out, "before", bodies->operations + first, joins - first);
    text_add(out, "FN void join_all(const Thread &thread, const Member &member) {\n");
    for (int i = joins; i < end; i++) {
        text_add(out, "join(thread, member, ");
        emit_operation(out, bodies->operations[i]);
        text_format(out, ", %d, scans, repeats);\n", i - joins);
    }
    text_add(out, "}\n");
    emit_run(out, "after", bodies->operations + end, body->runs.after);
    text_add(out, "};\n");
}

static void emit_bodies(Text *out, const Bodies *bodies) {
    text_add(out, "#line 1 \"bodies\"\n");
    for (int i = 0; i < bodies->count; i++)
        emit_body(out, bodies, i);
    text_add(out, "FN void run_body(Thread &thread) {\nswitch (step_of(thread).body) {\n");
    for (int i = 0; i < bodies->count; i++)
        text_format(out, "case %d:\nreturn run_step(thread, Body%d());\n", i, i);
    text_add(out, "}\n}\n");
}

void tape_emit_source(Text *out, const Bodies *bodies) {
    static const DType types[] = {DTYPE_FLOAT64, DTYPE_FLOAT32,   DTYPE_INT64,
                                  DTYPE_UINT64,  DTYPE_COMPLEX64, DTYPE_COMPLEX128};
    static const char *const files[] = {"philox.h",        "draw.cuh",       "indirect.cuh",
                                        "accumulate.h",    "warp.cuh",       "tape.h",
                                        "tape_values.cuh", "tape_teams.cuh", "tape.cuh"};
    emit_file(out, "prelude.h");
    emit_file(out, "launch.h");
    emit_type(out, DTYPE_INT32, false);
    bool has_complex = false;
    for (int i = 0; i < (int)COUNT_OF(types); i++) {
        const bool is_used = emit_ops(out, bodies, TAPE_APPLY_F64 + i, types[i]) > 0,
                   is_complex = dtype_is_complex(types[i]);
        if (is_used && is_complex && !has_complex)
            emit_file(out, "complex_math.h");
        has_complex |= is_used && is_complex;
        if (is_used || !is_complex)
            emit_type(out, types[i], types[i] == DTYPE_INT64 || types[i] == DTYPE_FLOAT64);
    }
    emit_lists(out, bodies);
    if (bodies && !bodies->has_long_tapes)
        text_format(out, "#define TAPE_WORDS %d\n", BODIES_SHORT_WORDS);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        emit_file(out, files[i]);
    if (bodies)
        emit_bodies(out, bodies);
    else
        emit_file(out, "tape_interpreter.cuh");
    emit_file(out, "tape_entry.cuh");
}
