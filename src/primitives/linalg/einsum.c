// Each step of einsum is a batch of matrix products.
#include "primitives/linalg/einsum.h"

#include "array/promotion.h"
#include "primitives/linalg/matrix.h"
#include "runtime/compose.h"

// A bit for each label.
typedef UnsignedInteger LabelSet;

typedef struct {
    Env *env;
    Einsum einsum;
    int64_t extents[EINSUM_LABELS];
} Contraction;

static LabelSet labels_of(const Term *term) {
    LabelSet set = 0;
    for (int axis = 0; axis < term->axes; axis++)
        set |= (LabelSet)1 << term->labels[axis];
    return set;
}

static int find_label(const Term *term, int label) {
    int axis = 0;
    while (axis < term->axes && term->labels[axis] != label)
        axis++;
    return axis;
}

static double count_elements(const Contraction *contraction, LabelSet set) {
    double count = 1;
    for (int label = 0; set; label++, set >>= 1)
        count *= set & 1 ? (double)contraction->extents[label] : 1;
    return count;
}

// Takes the diagonal of repeated labels. Axes of extent 1 are dropped, which broadcasts them.
static bool simplify(Contraction *contraction, int operand) {
    Term *term = &contraction->einsum.operands[operand], simple = {0};
    const Shape *source = term->node->shape;
    const Layout contiguous = layout_contiguous(source);
    Error *error = contraction->env->error;
    Shape shape = {0};
    Layout layout = {0};
    for (int axis = 0; axis < term->axes; axis++) {
        const int label = term->labels[axis];
        const int64_t extent = source->extents[axis], known = contraction->extents[label];
        const int64_t first = source->extents[find_label(term, label)];
        if (extent != first || (extent != 1 && known != 1 && extent != known))
            return FAIL(error, ERROR_VALUE,
                        "axis %d of operand %d has %s elements, but its subscript stands for %s",
                        axis, operand, integer_text(extent).text,
                        integer_text(extent != first ? first : known).text);
        if (extent == 1)
            continue;
        const int place = find_label(&simple, label);
        simple.axes += place == simple.axes;
        simple.labels[place] = label;
        shape.extents[place] = contraction->extents[label] = extent;
        layout.strides[place] += contiguous.strides[axis];
    }
    if (!shape_make(&shape, simple.axes, shape.extents, error))
        return false;
    simple.node = graph_view(contraction->env->graph, term->node, &shape, &layout);
    *term = simple;
    return term->node != NULL;
}

// The labels of the result and of all the operands but these.
static LabelSet needed_beyond(const Einsum *einsum, int first, int second) {
    LabelSet set = labels_of(&einsum->result);
    for (int i = 0; i < einsum->count; i++)
        if (i != first && i != second)
            set |= labels_of(&einsum->operands[i]);
    return set;
}

static Term sum_unneeded(Env *env, Term term, LabelSet needed) {
    Term rest = {term.node};
    AxisSet summed = 0;
    for (int axis = 0; axis < term.axes; axis++)
        if (needed >> term.labels[axis] & 1)
            rest.labels[rest.axes++] = term.labels[axis];
        else
            summed |= (AxisSet)1 << axis;
    if (summed && term.node)
        rest.node = graph_cast(env->graph, compose_reduce(env, "sum", term.node, summed, false),
                               term.node->dtype);
    return rest;
}

// Appends those of the term's labels that are in `set`.
static bool append_labels(Term *to, const Term *term, LabelSet set, Error *error) {
    for (int axis = 0; axis < term->axes; axis++)
        if (set >> term->labels[axis] & 1) {
            if (!shape_check_axes((size_t)to->axes + 1, error))
                return false;
            to->labels[to->axes++] = term->labels[axis];
        }
    return true;
}

// The term with its axes as in `order`, which may add labels of extent 1.
static Node *arrange(const Contraction *contraction, const Term *term, const Term *order) {
    if (!term->node)
        return NULL;
    const Layout source = layout_contiguous(term->node->shape);
    Layout layout = {0};
    Shape shape = {order->axes, term->node->shape->size};
    for (int axis = 0; axis < order->axes; axis++) {
        const int from = find_label(term, order->labels[axis]);
        shape.extents[axis] = contraction->extents[order->labels[axis]];
        layout.strides[axis] = from < term->axes ? source.strides[from] : 0;
    }
    return graph_view(contraction->env->graph, term->node, &shape, &layout);
}

// As a stack of matrices (batch, own, summed). Shared labels are in the order of `leader`.
static Node *as_matrices(const Contraction *contraction, const Term *term, const Term *leader,
                         LabelSet batch, LabelSet summed) {
    const LabelSet sets[] = {batch, labels_of(term) & ~(batch | summed), summed};
    Term order = {0};
    int64_t extents[3];
    for (int i = 0; i < 3; i++) {
        const int first = order.axes;
        append_labels(&order, i == 1 ? term : leader, sets[i], contraction->env->error);
        extents[i] = 1;
        for (int axis = first; axis < order.axes; axis++)
            extents[i] *= contraction->extents[order.labels[axis]];
    }
    return node_reshape(contraction->env->graph, arrange(contraction, term, &order), 3, extents);
}

static Term contract(const Contraction *contraction, const Term *a, const Term *b,
                     LabelSet needed) {
    Env *env = contraction->env;
    const LabelSet shared = labels_of(a) & labels_of(b);
    const LabelSet batch = shared & needed, summed = shared & ~needed;
    Term product = {0};
    if (!append_labels(&product, a, batch, env->error) ||
        !append_labels(&product, a, ~shared, env->error) ||
        !append_labels(&product, b, ~shared, env->error))
        return product;
    int64_t extents[SHAPE_MAX_AXES];
    for (int axis = 0; axis < product.axes; axis++)
        extents[axis] = contraction->extents[product.labels[axis]];
    Node *left = as_matrices(contraction, a, a, batch, summed);
    Node *right = matrix_transposed(env->graph, as_matrices(contraction, b, a, batch, summed));
    product.node =
        node_reshape(env->graph, matrix_multiply(env, left, right), product.axes, extents);
    return product;
}

// Contracts the pair that shrinks the operands most; among equals, the one of least work.
static void contract_best_pair(Contraction *contraction) {
    Einsum *einsum = &contraction->einsum;
    int first = 0, second = 1;
    double least_growth = INFINITY, least_work = INFINITY;
    for (int i = 0; i < einsum->count; i++)
        for (int j = i + 1; j < einsum->count; j++) {
            const LabelSet a = labels_of(&einsum->operands[i]), b = labels_of(&einsum->operands[j]);
            const double work = count_elements(contraction, a | b);
            const double growth =
                count_elements(contraction, (a | b) & needed_beyond(einsum, i, j)) -
                count_elements(contraction, a) - count_elements(contraction, b);
            if (growth < least_growth || (growth == least_growth && work < least_work)) {
                least_growth = growth;
                least_work = work;
                first = i;
                second = j;
            }
        }
    einsum->operands[first] =
        contract(contraction, &einsum->operands[first], &einsum->operands[second],
                 needed_beyond(einsum, first, second));
    einsum->operands[second] = einsum->operands[--einsum->count];
}

static bool choose_dtype(const Call *call, const Einsum *einsum, Value asked, DType *dtype) {
    *dtype = DTYPE_NONE;
    Promotion promotion = NO_PROMOTION;
    for (int i = 0; i < einsum->count; i++)
        *dtype = promotion_add(&promotion, einsum->operands[i].node->dtype);
    bool ok = argument_dtype(call->env, asked, dtype);
    for (int i = 0; ok && i < einsum->count; i++)
        ok = check_casting(call->env, einsum->operands[i].node->dtype, *dtype,
                           call->casting ? *call->casting : span_of("safe"));
    return ok;
}

// It always finds its own order, so a path from einsum_path or a memory limit is only advice.
static bool check_strategy(Env *env, Value given) {
    const bool has_details = value_is_sequence(given) && given.count > 0;
    return given.kind == VALUE_BOOL ||
           argument_choice(env, has_details ? given.items[0] : given, "optimize",
                           has_details ? "greedy optimal einsum_path" : "greedy optimal",
                           &(Span){0});
}

Value einsum_build(Call *call) {
    enum { OPERANDS, OUT, DTYPE, OPTIMIZE };
    Env *env = call->env;
    Contraction contraction = {env};
    Einsum *einsum = &contraction.einsum;
    DType dtype;
    if (!einsum_read(env, call->args[OPERANDS], einsum) ||
        !choose_dtype(call, einsum, call->args[DTYPE], &dtype) ||
        !check_strategy(env, call->args[OPTIMIZE]))
        return NO_VALUE;
    // Where nothing is summed, NumPy gives a view of a single operand, whatever the dtype.
    if (einsum->count == 1 && labels_of(&einsum->operands[0]) == labels_of(&einsum->result)) {
        call->flags |= OP_VIEW;
        dtype = einsum->operands[0].node->dtype;
    }
    for (int label = 0; label < EINSUM_LABELS; label++)
        contraction.extents[label] = 1;
    for (int i = 0; i < einsum->count; i++)
        if (!simplify(&contraction, i))
            return NO_VALUE;
    for (int i = 0; i < einsum->count; i++) {
        Term *term = &einsum->operands[i];
        term->node = graph_cast(call->graph, term->node, dtype);
        *term = sum_unneeded(env, *term, needed_beyond(einsum, i, i));
    }
    while (einsum->count > 1 && context_check(env->context))
        contract_best_pair(&contraction);
    if (error_failed(env->error))
        return NO_VALUE;
    return value_array(arrange(&contraction, &einsum->operands[0], &einsum->result));
}
