// Convolutions and windows.
#include "backend/library.h"
#include "ops/transform.h"

#define MODES "full same valid"

// Element i is the sum over j of a[first + i + j] * v[j], where that lies within a. The
// windows cover all of a.
static Node *slide(Env *env, Node *a, Node *v, int64_t first, int64_t count) {
    Graph *graph = env->graph;
    if (!a || !v)
        return NULL;
    const int64_t n = a->shape->size, m = v->shape->size;
    const DType dtype = a->dtype, working = dtype == DTYPE_FLOAT16 ? DTYPE_FLOAT32 : dtype;
    const Layout sliding = {.strides = {1, 1}};
    Shape windows;
    Node *span = along_pad(graph, a, 0, -first, first + count + m - 1 - n);
    if (!shape_make(&windows, 2, (int64_t[]){count, m}, env->error))
        return NULL;
    Node *products =
        MULTIPLY(CAST(graph_view(graph, span, &windows, &sliding), working), CAST(v, working));
    // The products are masked, not the operand: zeros would turn an infinity in v into NaN.
    if (first < 0 || first + count + m - 1 > n) {
        Node *inside =
            AND(NOT(along_before(graph, span, 0, -first)), along_before(graph, span, 0, n - first));
        products = WHERE(graph_view(graph, inside, &windows, &sliding), products,
                         graph_number(graph, working, 0));
    }
    return CAST(along_reduce(env, "sum", products, 1), dtype);
}

// `code` tells to correlate, which is to convolve with v reversed and conjugated.
static Value build_convolve(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    const bool correlates = call->op->code;
    Node *a, *v;
    Span mode = span_of(correlates ? "valid" : "full");
    if (!matrix_operands(call, &a, &v) ||
        !argument_choice(env, call->args[2], "mode", MODES, &mode))
        return NO_VALUE;
    const int64_t n = MAX(a->shape->size, v->shape->size), m = MIN(a->shape->size, v->shape->size);
    if (m == 0 || MAX(a->shape->axes, v->shape->axes) > 1 ||
        MIN(a->shape->axes, v->shape->axes) < correlates)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "two vectors with elements are needed, not shapes %s and %s",
                          shape_text(a->shape).text, shape_text(v->shape).text);
    const bool swaps = a->shape->size < n;
    // Of the full result. NumPy's correlate rounds the middle up where v is the longer.
    int64_t skipped = 0, count = n + m - 1;
    if (!span_is(mode, "full")) {
        skipped = span_is(mode, "valid") ? m - 1 : (m - !(correlates && swaps)) / 2;
        count = span_is(mode, "valid") ? n - m + 1 : n;
    }
    a = arrays_flatten(graph, a);
    v = correlates ? along_reverse(graph, node_conjugate(graph, v), 0) : arrays_flatten(graph, v);
    return value_array(slide(env, swaps ? v : a, along_reverse(graph, swaps ? a : v, 0),
                             skipped - (m - 1), count));
}

// Lists the axes along which both have more than one element; along the others they broadcast.
static bool plan_convolution(Env *env, const Shape *a, const Shape *b, AxisSet axes, bool valid,
                             Transform *transform) {
    bool a_covers = true, b_covers = true;
    for (int axis = 0; axis < a->axes; axis++) {
        const int64_t n = a->extents[axis], m = b->extents[axis];
        if (n == 1 || m == 1 || (n == m && !(axes >> axis & 1)))
            continue;
        if (!(axes >> axis & 1))
            return FAIL(env->error, ERROR_VALUE,
                        "shapes %s and %s differ along axis %d, which is not convolved",
                        shape_text(a).text, shape_text(b).text, axis);
        a_covers &= n >= m;
        b_covers &= m >= n;
        transform->axes.values[transform->axes.count++] = axis;
        transform->lengths.values[transform->lengths.count++] = fourier_fast_length(n + m - 1);
    }
    return !valid || a_covers || b_covers ||
           FAIL(env->error, ERROR_VALUE,
                "for mode='valid' one of shapes %s and %s must be as large as the other on every "
                "axis",
                shape_text(a).text, shape_text(b).text);
}

// The part that the mode asks for, from the middle of the full convolution.
static Node *crop(Graph *graph, Node *result, const Shape *a, const Shape *b,
                  const Integers *convolved, Span mode) {
    for (int axis = 0, next = 0; axis < a->axes; axis++) {
        const int64_t n = a->extents[axis], m = b->extents[axis];
        const bool is_convolved = next < convolved->count && convolved->values[next] == axis;
        const int64_t full = is_convolved ? n + m - 1 : MAX(n, m);
        const int64_t count = span_is(mode, "same")                    ? n
                              : span_is(mode, "valid") && is_convolved ? MAX(n, m) - MIN(n, m) + 1
                                                                       : full;
        result = along_slice(graph, result, axis, (full - count) / 2, count);
        next += is_convolved;
    }
    return result;
}

static Value build_fftconvolve(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *a, *b;
    Span mode = span_of("full");
    AxisSet axes;
    if (!matrix_operands(call, &a, &b) ||
        !argument_choice(env, call->args[2], "mode", MODES, &mode) ||
        !argument_axes(env, call->args[3], a->shape, &axes))
        return NO_VALUE;
    if (a->shape->axes != b->shape->axes)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "shapes %s and %s differ in their number of axes",
                          shape_text(a->shape).text, shape_text(b->shape).text);
    if (a->shape->size == 0 || b->shape->size == 0)
        return value_array(node_count(graph, 0));
    if (axes == 0 && a->shape->axes > 0)
        return FAIL_VALUE(env->error, ERROR_VALUE, "axes cannot be empty");
    Transform transform = {.real = !dtype_is_complex(a->dtype)};
    if (!plan_convolution(env, a->shape, b->shape, axes, span_is(mode, "valid"), &transform))
        return NO_VALUE;
    Node *result = MULTIPLY(transform.axes.count ? transform_apply(env, a, &transform) : a,
                            transform.axes.count ? transform_apply(env, b, &transform) : b);
    transform.inverse = true;
    transform.power = 1;
    if (transform.axes.count)
        result = transform_apply(env, result, &transform);
    return value_array(crop(graph, result, a->shape, b->shape, &transform.axes, mode));
}

#define REAL(number) graph_number(graph, DTYPE_FLOAT64, (number))

// A window is a formula of x, which runs from -1 to 1.
static Node *hanning(Graph *graph, Node *x, Node *cosine) {
    (void)x;
    return ADD(REAL(0.5), MULTIPLY(REAL(0.5), cosine));
}

static Node *hamming(Graph *graph, Node *x, Node *cosine) {
    (void)x;
    return ADD(REAL(0.54), MULTIPLY(REAL(0.46), cosine));
}

static Node *blackman(Graph *graph, Node *x, Node *cosine) {
    return ADD(ADD(REAL(0.42), MULTIPLY(REAL(0.5), cosine)),
               MULTIPLY(REAL(0.08), UNARY(cos, MULTIPLY(REAL(2 * F64_PI), x))));
}

static Node *bartlett(Graph *graph, Node *x, Node *cosine) {
    (void)cosine;
    return SUBTRACT(REAL(1), UNARY(absolute, x));
}

// The x of a window of M points; a single one lies at 0.
static Node *window_points(Call *call) {
    Graph *graph = call->graph;
    Integer given;
    if (!value_to_integer(call->env, call->args[0], &given))
        return NULL;
    const int64_t count = (int64_t)MAX(0, MIN(given, INT64_MAX));
    const double half = (double)(count - 1) / 2;
    return DIVIDE(SUBTRACT(node_count(graph, count), REAL(half)), REAL(count > 1 ? half : 1));
}

static Value build_window(Call *call) {
    Graph *graph = call->graph;
    Node *x = window_points(call);
    if (x && x->shape->size == 1)
        return value_array(graph_broadcast(graph, REAL(1), x->shape));
    return value_array(call->op->formula(graph, x, UNARY(cos, MULTIPLY(REAL(F64_PI), x))));
}

// Bessel's I0(x) / exp(x), for x up to `largest`: the mean of exp(-2 x sin(t)^2) over a quarter
// turn. The integrand is periodic, so n midpoints leave an error near exp(-2 n^2 / x).
static Node *scaled_bessel(Env *env, Node *x, double largest) {
    Graph *graph = env->graph;
    const double points = ceil(sqrt(20 * largest)) + 12;
    Node *angles =
        MULTIPLY(ADD(node_count(graph, (int64_t)points), REAL(0.5)), REAL(F64_PI / 2 / points));
    Node *exponents = MULTIPLY(along_insert(graph, MULTIPLY(x, REAL(-2)), -1),
                               node_squared_magnitude(graph, UNARY(sin, angles)));
    return along_reduce(env, "mean", UNARY(exp, exponents), -1);
}

static Value build_kaiser(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *x = window_points(call);
    double beta = NAN;
    if (!x || !argument_real(env, call->args[1], &beta))
        return NO_VALUE;
    if (!(fabs(beta) <= 1e9))
        return FAIL_VALUE(env->error, ERROR_VALUE, "beta must lie within 1e9 of 0, not be %g",
                          beta);
    beta = fabs(beta);
    Node *argument = MULTIPLY(REAL(beta), UNARY(sqrt, SUBTRACT(REAL(1), MULTIPLY(x, x))));
    Node *ratio = DIVIDE(scaled_bessel(env, argument, beta), scaled_bessel(env, REAL(beta), beta));
    return value_array(MULTIPLY(ratio, UNARY(exp, SUBTRACT(argument, REAL(beta)))));
}

const Op ops_signals[] = {
    {"convolve", "a, v, mode='full'", RULE_OTHER,
     "The convolution of two vectors, summed directly.", build_convolve},
    {"correlate", "a, v, mode='valid'", RULE_OTHER,
     "The cross-correlation of two vectors, summed directly.", build_convolve, 1},
    {"signal.fftconvolve", "in1, in2, mode='full', axes=None", RULE_OTHER,
     "The convolution over any axes, by Fourier transforms.", build_fftconvolve},
    {"hanning", "M", RULE_OTHER, "Hann's window.", build_window, .formula = hanning},
    {"hamming", "M", RULE_OTHER, "Hamming's window.", build_window, .formula = hamming},
    {"blackman", "M", RULE_OTHER, "Blackman's window.", build_window, .formula = blackman},
    {"bartlett", "M", RULE_OTHER, "The triangular window.", build_window, .formula = bartlett},
    {"kaiser", "M, beta", RULE_OTHER, "Kaiser's window.", build_kaiser},
    {NULL},
};
