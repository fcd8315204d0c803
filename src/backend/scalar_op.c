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

bool fault_report(const Signals *signals, Error *error) {
    if (signals->fault == FAULT_NEGATIVE_POWER)
        return FAIL(error, ERROR_VALUE,
                    "integers to negative integer powers are not allowed; make the base a float");
    if (signals->fault == FAULT_BAD_POSITION)
        return FAIL(error, ERROR_VALUE, "a position is negative or lies beyond the array's size");
    if (signals->fault != FAULT_BAD_INDEX)
        return FAIL(error, ERROR_INTERNAL, "a kernel raised the unknown fault %u", signals->fault);
    // Where two checks fail at once, the index may be of one and the extent of the other.
    if (signals->index >= -signals->extent && signals->index < signals->extent)
        return FAIL(error, ERROR_INDEX, "several index arrays hold indices that are out of bounds");
    return FAIL(error, ERROR_INDEX, "index %s is out of bounds for an axis with size %s",
                integer_text(signals->index).text, integer_text(signals->extent).text);
}
