#include "runtime/output.h"
#include "runtime/masks.h"
#include "runtime/view.h"

#include "array/promotion.h"
#include "runtime/cell.h"
#include "runtime/compose.h"
#include "runtime/index.h"
#include "runtime/table.h"

// These compute in the common dtype of the array and of `out`.
#define TOTALS                                                                                     \
    "sum prod nansum nanprod cumsum cumprod nancumsum nancumprod cumulative_sum cumulative_prod "  \
    "trace"
#define MEANS "mean nanmean"

// These cast each of their arrays to the dtype of `out`.
#define JOINS "concatenate stack"

// How the result may be cast. The functions that are not named here allow any cast.
#define EXACT "dot linalg.multi_dot spatial.distance.cdist"
#define WITHIN_KIND "matmul vecdot outer std nanstd ptp"
#define NARROWING "take compress ndarray.compress argmin argmax nanargmin nanargmax"

static Value *find_dtype_argument(Call *call) {
    const Signature *signature = op_signature(call->op);
    for (size_t i = 0; i < signature->count; i++)
        if (span_is(signature->names[i], "dtype"))
            return &call->args[i];
    return NULL;
}

// einsum takes its operands' dtypes together with that of `out`, to which all must cast safely.
static DType choose_dtype(Call *call, Span name, DType out) {
    if (span_among(name, JOINS " einsum"))
        return out;
    Node *a = compose_array(call->env, call->args[0]);
    call->args[0] = value_array(a);
    if (!a || (span_among(name, MEANS) && !dtype_is_inexact(a->dtype)))
        return DTYPE_FLOAT64;
    return promote(a->dtype, out);
}

bool output_prepare(Call *call, Value out) {
    Env *env = call->env;
    const Span name = op_name(call->op);
    if (!view_check_writable(env, out))
        return false;
    if (op_is_elementwise(call->op) || !span_among(name, TOTALS " " MEANS " " JOINS " einsum"))
        return true;
    Value *dtype = find_dtype_argument(call);
    if (!value_is_given(*dtype))
        *dtype = value_dtype(choose_dtype(call, name, out.node->dtype));
    else if (span_among(name, JOINS))
        return FAIL(env->error, ERROR_TYPE, "give out or dtype, not both");
    return !error_failed(env->error);
}

static bool check_dtype(Env *env, const Op *op, DType from, DType to, const Span *casting) {
    const Span name = op_name(op);
    if (from == to)
        return true;
    if (casting)
        return check_casting(env, from, to, *casting);
    if (op_is_elementwise(op) || span_among(name, WITHIN_KIND) || span_starts_with(name, "fft."))
        return check_casting(env, from, to, span_of("same_kind"));
    if (span_among(name, EXACT))
        return FAIL(env->error, ERROR_VALUE, "out must be %s, as the result is, not %s",
                    dtype_name(from), dtype_name(to));
    return !span_among(name, NARROWING) || casts_safely(to, from) ||
           FAIL(env->error, ERROR_TYPE, "out must be %s or a dtype that it holds, not %s",
                dtype_name(from), dtype_name(to));
}

Value output_write(Env *env, const Op *op, Value result, Value out, const Span *casting) {
    if (!mask_end_guessing(env))
        return NO_VALUE;
    Node *from = compose_array(env, result);
    if (!from)
        return NO_VALUE;
    const Node *to = out.node;
    Shape shape = *from->shape;
    if (!check_dtype(env, op, from->dtype, to->dtype, casting) ||
        (op_is_elementwise(op) && !shape_broadcast(&shape, to->shape, &shape, env->error)))
        return NO_VALUE;
    if (!shape_equal(&shape, to->shape))
        return FAIL_VALUE(env->error, ERROR_VALUE, "out has the shape %s, but the result %s",
                          shape_text(to->shape).text, shape_text(&shape).text);
    const Value values = value_array(graph_cast(env->graph, from, to->dtype));
    return values.node && index_write(env, out, (Value){VALUE_ELLIPSIS}, values, COMBINE_REPLACE)
               ? cell_read(env, out)
               : NO_VALUE;
}
