#include "backend/scalar_op.h"

const ScalarOpInfo *scalar_op_info(ScalarOp op) {
#define SCALAR_OP_ROW(name, form, integer, real, complex, cost)                                    \
    {#name, FORM_##form, integer, real, complex, cost},
    static const ScalarOpInfo rows[] = {SCALAR_OPS(SCALAR_OP_ROW)};
    return &rows[op];
}

int scalar_op_arity(ScalarOp op) {
    const ScalarForm form = scalar_op_info(op)->form;
    return form == FORM_BINARY || form == FORM_COMPARE || form == FORM_JOIN ? 2 : 1;
}

DType scalar_op_type(ScalarOp op, DType operand) {
    return op == SCALAR_join ? dtype_of(KIND_COMPLEX, 2 * dtype_size(operand)) : operand;
}

DType scalar_op_result(ScalarOp op, DType operand) {
    const ScalarForm form = scalar_op_info(op)->form;
    if (form == FORM_TEST || form == FORM_COMPARE)
        return DTYPE_BOOL;
    return form == FORM_PART ? dtype_part(operand) : scalar_op_type(op, operand);
}

const char *reducer_name(Reducer reducer) {
#define REDUCER_NAME(name) #name,
    static const char *const names[] = {REDUCERS(REDUCER_NAME)};
    return names[reducer];
}

DType reducer_result(Reducer reducer, DType operand) {
    if (reducer_takes_index(reducer))
        return DTYPE_INT64;
    const bool widens = reducer == REDUCER_sum || reducer == REDUCER_spread;
    return widens && operand == DTYPE_FLOAT32 ? DTYPE_FLOAT64 : operand;
}

bool fault_report(Fault fault, Error *error) {
    if (fault == FAULT_NEGATIVE_POWER)
        return FAIL(error, ERROR_VALUE,
                    "integers to negative integer powers are not allowed; make the base a float");
    return FAIL(error, ERROR_INTERNAL, "a kernel raised the unknown fault %d", (int)fault);
}
