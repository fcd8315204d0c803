#include "primitives/linalg/matrix.h"

#include "array/promotion.h"
#include "backend/backend.h"
#include "graph/run/library.h"
#include "runtime/compose.h"

#include <limits.h>

enum {
    LARGE_MATRIX = 1 << 14, // elements
    SMALL_PRODUCT = 512,    // multiplications; such a product costs less than a call does
};

bool matrix_operands(Call *call, Node **a, Node **b) {
    Graph *graph = call->graph;
    if (!(*a = value_to_node(call->env, call->args[0], DTYPE_NONE)) ||
        !(*b = value_to_node(call->env, call->args[1], DTYPE_NONE)))
        return false;
    const DType dtype = promote((*a)->dtype, (*b)->dtype);
    return (*a = CAST(*a, dtype)) && (*b = CAST(*b, dtype));
}

Node *matrix_argument(Env *env, Value value, bool square) {
    Node *a = value_to_node(env, value, DTYPE_NONE);
    if (!a || (a->shape->axes >= 2 && (!square || along_extent(a, -1) == along_extent(a, -2))))
        return a;
    error_set(env->error, ERROR_LINALG, "a %smatrix or a stack of them is needed, not shape %s",
              square ? "square " : "", shape_text(a->shape).text);
    return NULL;
}

Node *matrix_inexact(Env *env, Node *a) {
    if (a && a->dtype == DTYPE_FLOAT16) {
        error_set(env->error, ERROR_TYPE, "float16 is not supported; use astype('float32')");
        return NULL;
    }
    return !a || dtype_is_inexact(a->dtype) ? a : graph_cast(env->graph, a, DTYPE_FLOAT64);
}

Node *node_conjugate(Graph *graph, Node *a) {
    if (!a || !dtype_is_complex(a->dtype))
        return a;
    return BINARY(join, UNARY(real, a), UNARY(negative, UNARY(imag, a)));
}

Node *node_scale(Graph *graph, Node *a, Node *factor) {
    if (!a)
        return NULL;
    factor = CAST(factor, dtype_part(a->dtype));
    if (!dtype_is_complex(a->dtype))
        return MULTIPLY(a, factor);
    return BINARY(join, MULTIPLY(UNARY(real, a), factor), MULTIPLY(UNARY(imag, a), factor));
}

Node *node_count(Graph *graph, int64_t count) {
    Shape shape;
    return shape_make(&shape, 1, &count, &graph->context->error)
               ? CAST(graph_index(graph, &shape), DTYPE_FLOAT64)
               : NULL;
}

Node *matrix_transposed(Graph *graph, Node *a) {
    return along_move(graph, a, -1, -2);
}

Node *matrix_adjoint(Graph *graph, Node *a) {
    return matrix_transposed(graph, node_conjugate(graph, a));
}

Node *matrix_above(Graph *graph, Node *a) {
    return LESS(along_place(graph, a, -2), along_place(graph, a, -1));
}

Node *matrix_zeros(Graph *graph, Node *a, DType dtype, int count, int64_t rows, int64_t columns) {
    if (!a)
        return NULL;
    Shape shape = *a->shape;
    shape.extents[shape.axes - 2] = rows;
    shape.extents[shape.axes - 1] = columns;
    return shape_make(&shape, shape.axes - 2 + count, shape.extents, &graph->context->error)
               ? graph_constant(graph, dtype, (Scalar){0}, &shape)
               : NULL;
}

Node *matrix_identity(Graph *graph, Node *like) {
    if (!like)
        return NULL;
    Node *on_diagonal = EQUAL(along_place(graph, like, -2), along_place(graph, like, -1));
    return graph_broadcast(graph, CAST(on_diagonal, like->dtype), like->shape);
}

Node *matrix_sum_products(Env *env, Node *a, Node *b) {
    Graph *graph = env->graph;
    if (!a)
        return NULL;
    const DType working = a->dtype == DTYPE_FLOAT16 ? DTYPE_FLOAT32 : a->dtype;
    Node *products = MULTIPLY(CAST(a, working), CAST(b, working));
    if (products && along_extent(products, -1) == 1)
        return CAST(along_pick(graph, products, -1, 0), a->dtype);
    return CAST(compose_reduce_along(env, "sum", products, -1), a->dtype);
}

static bool product_shape(const Node *a, const Node *b, Shape *shape, Error *error) {
    if (along_extent(a, -1) != along_extent(b, -2))
        return FAIL(error, ERROR_VALUE,
                    "shapes %s and %s are not aligned: the first has %s columns and the second %s "
                    "rows",
                    shape_text(a->shape).text, shape_text(b->shape).text,
                    integer_text(along_extent(a, -1)).text, integer_text(along_extent(b, -2)).text);
    const Shape left = shape_reduce(a->shape, (AxisSet)3 << (a->shape->axes - 2), false);
    const Shape right = shape_reduce(b->shape, (AxisSet)3 << (b->shape->axes - 2), false);
    if (!shape_broadcast(&left, &right, shape, error)) {
        error_prefix(error, "the axes before the matrices");
        return false;
    }
    shape->extents[shape->axes] = along_extent(a, -2);
    shape->extents[shape->axes + 1] = along_extent(b, -1);
    return shape_make(shape, shape->axes + 2, shape->extents, error);
}

static bool is_one_matrix(const Node *a) {
    return a->shape->size == along_extent(a, -2) * along_extent(a, -1);
}

// With a vector, memory sets the pace, and a fused kernel reads no more of it than BLAS would. Only
// on a CPU does BLAS gain, and there on a large matrix that needs no computing.
static bool suits_blas(const Graph *graph, const Node *a, const Node *b) {
    const int64_t m = along_extent(a, -2), k = along_extent(a, -1), n = along_extent(b, -1);
    if (!dtype_is_inexact(a->dtype) || k == 1 || MAX(m, n) == 1 || MAX(m, MAX(n, k)) > INT_MAX)
        return false;
    if (MIN(m, n) > 1)
        return (double)m * (double)n * (double)k > SMALL_PRODUCT;
    const Node *matrix = m == 1 ? b : a;
    const Node *source = matrix->kind == NODE_VIEW ? matrix->operands[0] : matrix;
    const Device *device = source->buffer              ? source->buffer->device
                           : source->kind == NODE_CALL ? graph->device
                                                       : NULL;
    return device && device->backend->synchronous &&
           (a->dtype == DTYPE_FLOAT32 || a->dtype == DTYPE_FLOAT64) &&
           MAX(m, n) * k >= LARGE_MATRIX;
}

Node *matrix_multiply(Env *env, Node *a, Node *b) {
    Graph *graph = env->graph;
    Shape shape;
    if (!a || !b || !product_shape(a, b, &shape, env->error))
        return NULL;
    const int64_t m = along_extent(a, -2), k = along_extent(a, -1), n = along_extent(b, -1);
    if (shape.size == 0 || k == 0)
        return graph_constant(graph, a->dtype, (Scalar){0}, &shape);

    // A stack times one matrix is one tall product, where that takes no copy or saves most.
    if (!is_one_matrix(a) && is_one_matrix(b) && (m == 1 || node_unreshaped(a)->kind != NODE_VIEW))
        return graph_reshape(
            graph,
            matrix_multiply(env, node_reshape(graph, a, 2, (int64_t[]){a->shape->size / k, k}), b),
            &shape);
    if (is_one_matrix(a) && !is_one_matrix(b) && n == 1)
        return matrix_transposed(
            graph, matrix_multiply(env, matrix_transposed(graph, b), matrix_transposed(graph, a)));

    if (!suits_blas(graph, a, b))
        return matrix_sum_products(env, along_insert(graph, a, -2),
                                   along_insert(graph, matrix_transposed(graph, b), -3));
    return graph_multiply(graph, env->dry_run, a, b, &shape);
}

// A matrix whose columns are the `summed` axes. The others' extents are appended to `extents`.
static Node *as_matrix(Graph *graph, Node *a, const Integers *summed, int64_t *extents, int *axes) {
    if (!(a = along_move_last(graph, a, summed->values, summed->count)))
        return NULL;
    const int kept = a->shape->axes - summed->count;
    const AxisSet rows = ((AxisSet)1 << kept) - 1;
    memcpy(extents + *axes, a->shape->extents, (size_t)kept * sizeof *extents);
    *axes += kept;
    return node_reshape(graph, a, 2,
                        (int64_t[]){shape_count(a->shape, rows), shape_count(a->shape, ~rows)});
}

Node *matrix_contract(Env *env, Node *a, const Integers *of_a, Node *b, const Integers *of_b) {
    Graph *graph = env->graph;
    if (!a || !b)
        return NULL;
    for (int i = 0; i < of_a->count; i++)
        if (a->shape->extents[of_a->values[i]] != b->shape->extents[of_b->values[i]]) {
            error_set(env->error, ERROR_VALUE,
                      "shapes %s and %s are not aligned: axis %d of the first is summed with axis "
                      "%d of the second",
                      shape_text(a->shape).text, shape_text(b->shape).text, (int)of_a->values[i],
                      (int)of_b->values[i]);
            return NULL;
        }
    int64_t extents[2 * SHAPE_MAX_AXES];
    int axes = 0;
    Node *left = as_matrix(graph, a, of_a, extents, &axes);
    Node *right = matrix_transposed(graph, as_matrix(graph, b, of_b, extents, &axes));
    return node_reshape(graph, matrix_multiply(env, left, right), axes, extents);
}
