#include "backend/ir/scalar_op.h"

const ScalarOpInfo *scalar_op_info(ScalarOp op) {
    enum { WIDEST = 4 };
#define SCALAR_OP_ROW(name, form, integer, real, complex, cost)                                    \
    {#name,       FORM_##form,    (integer) == 1,                                                  \
     (real) == 1, (complex) == 1, (integer) + (real) + (complex) == WIDEST,                        \
     cost},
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

const char *combine_name(Combine combine) {
    static const char *const names[] = {"replace", "add", "maximum"};
    return names[combine];
}

DType reducer_result(Reducer reducer, DType operand) {
    if (reducer_takes_index(reducer))
        return DTYPE_INT64;
    const bool widens = reducer == REDUCER_sum || reducer == REDUCER_spread;
    return widens && operand == DTYPE_FLOAT32 ? DTYPE_FLOAT64 : operand;
}

bool fault_report(const Signals *signals, Error *error) {
    static const char *const messages[] = {
        [FAULT_NEGATIVE_POWER] =
            "integers to negative integer powers are not allowed; make the base a float",
        [FAULT_BAD_POSITION] = "a position is negative or lies beyond the array's size",
        [FAULT_BAD_QUANTILE] = "quantiles must lie from 0 to 1, and percentiles from 0 to 100",
        [FAULT_ALL_NAN] = "a slice is all NaN, so it has no position to give",
        [FAULT_NO_WEIGHT] = "the weights sum to zero",
        [FAULT_BAD_PARAMETER] = "an array holds a parameter that its distribution cannot have",
        [FAULT_BAD_PROBABILITIES] =
            "choice: p must add up to 1, with no negative value and enough above 0",
        [FAULT_BAD_COVARIANCE] =
            "multivariate_normal: cov is not symmetric and positive semidefinite",
        [FAULT_OUTSIDE] = "a kernel's index lies outside its raw or local array",
        [FAULT_RACE] = ("a kernel's elements race: one writes a place in a raw array that another "
                        "reads, or writes differently; use atomicAdd, or a separate output"),
    };
    const u32 fault = signals->fault;
    if (fault >= COUNT_OF(messages))
        return FAIL(error, ERROR_INTERNAL, "a kernel raised the unknown fault %u", fault);
    const ErrorKind kind = fault == FAULT_NO_WEIGHT ? ERROR_ZERO_DIVISION
                           : fault == FAULT_OUTSIDE ? ERROR_INDEX
                                                    : ERROR_VALUE;
    if (fault != FAULT_BAD_INDEX)
        return FAIL(error, kind, "%s", messages[fault]);
    // Where two checks fail at once, the index may be of one and the extent of the other.
    if (signals->index >= -signals->extent && signals->index < signals->extent)
        return FAIL(error, ERROR_INDEX, "several index arrays hold indices that are out of bounds");
    return FAIL(error, ERROR_INDEX, "index %s is out of bounds for an axis with size %s",
                integer_text(signals->index).text, integer_text(signals->extent).text);
}
