// Products of vectors, matrices and tensors that sum over axes.
#include "array/promotion.h"
#include "primitives/linalg/einsum.h"
#include "primitives/linalg/matrix.h"
#include "runtime/table.h"

// The operands of matmul and its kin, in the dtype that is asked for and with enough axes.
static bool read_operands(Call *call, int least_a, int least_b, Node **a, Node **b) {
    Graph *graph = call->graph;
    Error *error = call->env->error;
    *a = value_to_node(call->env, call->args[0], DTYPE_NONE);
    *b = value_to_node(call->env, call->args[1], DTYPE_NONE);
    if (!*a || !*b)
        return false;
    DType dtype = promote((*a)->dtype, (*b)->dtype);
    if (!argument_dtype(call->env, call->args[3], &dtype))
        return false;
    if (!check_casting(call->env, (*a)->dtype, dtype, call_casting(call)) ||
        !check_casting(call->env, (*b)->dtype, dtype, call_casting(call)))
        return false;
    if ((*a)->shape->axes < least_a || (*b)->shape->axes < least_b)
        return FAIL(error, ERROR_VALUE,
                    "operands with at least %d and %d axes are needed, not shapes %s and %s",
                    least_a, least_b, shape_text((*a)->shape).text, shape_text((*b)->shape).text);
    return (*a = CAST(*a, dtype)) && (*b = CAST(*b, dtype));
}

// An operand that is a stack of vectors counts as rows on the left, and as columns on the right.
static Node *multiply(Env *env, Node *a, bool a_is_vector, Node *b, bool b_is_vector) {
    Graph *graph = env->graph;
    if (!a || !b)
        return NULL;
    if (along_extent(a, -1) != along_extent(b, b_is_vector ? -1 : -2)) {
        error_set(env->error, ERROR_VALUE,
                  "shapes %s and %s are not aligned: the summed axes have %s and %s elements",
                  shape_text(a->shape).text, shape_text(b->shape).text,
                  integer_text(along_extent(a, -1)).text,
                  integer_text(along_extent(b, b_is_vector ? -1 : -2)).text);
        return NULL;
    }
    if (a_is_vector && b_is_vector && a->shape->axes == 1 && b->shape->axes == 1 &&
        a->shape->size > 0)
        return matrix_sum_products(env, a, b);
    Node *product = matrix_multiply(env, a_is_vector ? along_insert(graph, a, -2) : a,
                                    b_is_vector ? along_insert(graph, b, -1) : b);
    if (a_is_vector)
        product = along_pick(graph, product, -2, 0);
    return b_is_vector ? along_pick(graph, product, -1, 0) : product;
}

static Value build_matmul(Call *call) {
    Node *a, *b;
    if (!read_operands(call, 1, 1, &a, &b))
        return NO_VALUE;
    return value_array(multiply(call->env, a, a->shape->axes == 1, b, b->shape->axes == 1));
}

static Value build_vecdot(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *a, *b;
    int of_a, of_b;
    if (!read_operands(call, 1, 1, &a, &b) ||
        !argument_axis(env, call->args[7], -1, a->shape->axes, &of_a) ||
        !argument_axis(env, call->args[7], -1, b->shape->axes, &of_b))
        return NO_VALUE;
    return value_array(multiply(env, along_move(graph, node_conjugate(graph, a), of_a, -1), true,
                                along_move(graph, b, of_b, -1), true));
}

static Value build_dot(Call *call) {
    Graph *graph = call->graph;
    Node *a, *b;
    if (!matrix_operands(call, &a, &b))
        return NO_VALUE;
    if (a->shape->axes == 0 || b->shape->axes == 0)
        return value_array(MULTIPLY(a, b));
    if (a->shape->axes == 1 && b->shape->axes == 1)
        return value_array(multiply(call->env, a, true, b, true));
    const Integers of_a = {1, {a->shape->axes - 1}};
    const Integers of_b = {1, {MAX(b->shape->axes - 2, 0)}};
    return value_array(matrix_contract(call->env, a, &of_a, b, &of_b));
}

static bool read_summed_axes(Env *env, Value axes, const Node *a, const Node *b, Integers *of_a,
                             Integers *of_b) {
    if (value_is_sequence(axes)) {
        AxisSet set;
        if (axes.count != 2)
            return FAIL(env->error, ERROR_VALUE, "axes is a number or a pair, not %zu items",
                        axes.count);
        return value_to_axis_list(env, axes.items[0], a->shape->axes, of_a, &set) &&
               value_to_axis_list(env, axes.items[1], b->shape->axes, of_b, &set) &&
               (of_a->count == of_b->count ||
                FAIL(env->error, ERROR_VALUE, "%d axes cannot be summed with %d", of_a->count,
                     of_b->count));
    }
    int64_t count = 2;
    if (!argument_int64(env, axes, &count))
        return false;
    if (count < 0 || count > MIN(a->shape->axes, b->shape->axes))
        return FAIL(env->error, count < 0 ? ERROR_VALUE : ERROR_INDEX,
                    "shapes %s and %s cannot be summed over %s axes", shape_text(a->shape).text,
                    shape_text(b->shape).text, integer_text(count).text);
    of_a->count = of_b->count = (int)count;
    for (int i = 0; i < count; i++) {
        of_a->values[i] = a->shape->axes - count + i;
        of_b->values[i] = i;
    }
    return true;
}

static Value build_tensordot(Call *call) {
    Node *a, *b;
    Integers of_a, of_b;
    if (!matrix_operands(call, &a, &b) ||
        !read_summed_axes(call->env, call->args[2], a, b, &of_a, &of_b))
        return NO_VALUE;
    return value_array(matrix_contract(call->env, a, &of_a, b, &of_b));
}

#define GENERALIZED "x1, x2, /, out=None, *, dtype=None, casting='same_kind', order='K', subok=True"

const Op ops_products[] = {
    {"matmul linalg.matmul", GENERALIZED, RULE_OTHER,
     "The matrix product, as the operator @; leading axes broadcast.", build_matmul, 0,
     OP_ANY_EXTENTS},
    {"vecdot linalg.vecdot", GENERALIZED ", axis=-1", RULE_OTHER,
     "Dot products along an axis, with x1 conjugated.", build_vecdot, 0, OP_ANY_EXTENTS},
    {"dot ndarray.dot", "a, b, out=None", RULE_OTHER,
     "Sums over the last axis of a and the last but one of b.", build_dot, 0, OP_ANY_EXTENTS},
    {"tensordot linalg.tensordot", "a, b, axes=2", RULE_OTHER,
     "Sums over the given pairs of axes, or the last few of a with the first of b.",
     build_tensordot},
    {"einsum", "*operands, out=None, dtype=None, optimize=False, casting='safe', order='K'",
     RULE_OTHER, "Einstein's summation, contracted pair by pair in a cheap order.", einsum_build},
    {NULL},
};
