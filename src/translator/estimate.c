#include "translator/estimate.h"

enum { MAX_VISITS = 256 };

// Products of numbers up to this cannot overflow an Integer.
#define LARGEST_FACTOR ((Integer)1 << 62)

typedef struct {
    const Node *i;
    Integer first, last; // the values of i that matter
    int visits;
} Estimator;

static Estimate between(Integer low, Integer high) {
    return (Estimate){low, high};
}

static Estimate linear(const Estimator *estimator, Integer start, Integer step) {
    const Integer a = start + step * estimator->first, b = start + step * estimator->last;
    return (Estimate){MIN(a, b), MAX(a, b), true, start, step};
}

static bool is_moderate(Estimate a) {
    return MAX(MAX(a.high, a.start), a.step) <= LARGEST_FACTOR &&
           MIN(MIN(a.low, a.start), a.step) >= -LARGEST_FACTOR;
}

static Estimate multiply(const Estimator *estimator, Estimate a, Estimate b) {
    if (a.is_linear && b.is_linear && (a.step == 0 || b.step == 0)) {
        const Integer step = a.step * b.start + b.step * a.start;
        if (step >= -LARGEST_FACTOR && step <= LARGEST_FACTOR)
            return linear(estimator, a.start * b.start, step);
    }
    const Integer p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return between(MIN(MIN(p, q), MIN(r, s)), MAX(MAX(p, q), MAX(r, s)));
}

static Estimate visit(Estimator *estimator, const Node *node);

// `any` is the range of the node's dtype. The result is as if nothing wrapped around.
static Estimate combine(Estimator *estimator, const Node *node, Estimate any) {
    const Node *right = node->operands[1];
    const Estimate a = visit(estimator, node->operands[0]), b = visit(estimator, right);
    const bool are_linear = a.is_linear && b.is_linear && is_moderate(a) && is_moderate(b);
    switch (node->op) {
    case SCALAR_add:
        return are_linear ? linear(estimator, a.start + b.start, a.step + b.step)
                          : between(a.low + b.low, a.high + b.high);
    case SCALAR_subtract:
        // A number less its remainder, which is how a quotient begins.
        if (right->kind == NODE_APPLY && right->op == SCALAR_fmod &&
            right->operands[0] == node->operands[0])
            return between(MIN(a.low, 0), MAX(a.high, 0));
        return are_linear ? linear(estimator, a.start - b.start, a.step - b.step)
                          : between(a.low - b.high, a.high - b.low);
    case SCALAR_multiply:
        return is_moderate(a) && is_moderate(b) ? multiply(estimator, a, b) : any;
    case SCALAR_minimum:
        return between(MIN(a.low, b.low), MIN(a.high, b.high));
    case SCALAR_maximum:
        return between(MAX(a.low, b.low), MAX(a.high, b.high));
    case SCALAR_fmod:
        return a.low >= 0 && b.low > 0 ? between(0, MIN(a.high, b.high - 1)) : any;
    case SCALAR_floor_divide:
        return a.low >= 0 && b.low > 0 ? between(a.low / b.high, a.high / b.low) : any;
    case SCALAR_bitwise_and:
        return b.low >= 0 ? between(0, b.high) : any;
    default:
        return any;
    }
}

static Estimate visit(Estimator *estimator, const Node *node) {
    const bool is_whole = dtype_is_integer(node->dtype);
    const Estimate any =
        is_whole ? between(dtype_lowest(node->dtype), dtype_highest(node->dtype)) : between(0, 1);
    if (node == estimator->i)
        return linear(estimator, 0, 1);
    if (!is_whole || ++estimator->visits > MAX_VISITS)
        return any;
    Estimate found = any;
    if (node->kind == NODE_CONSTANT) {
        found = linear(estimator, dtype_read_integer(node->dtype, &node->value), 0);
    } else if (node->kind == NODE_INDEX) {
        found = between(0, node->shape->size - 1);
    } else if (node->kind == NODE_CAST && !dtype_is_inexact(node->operands[0]->dtype)) {
        found = visit(estimator, node->operands[0]);
    } else if (node->kind == NODE_SELECT) {
        const Estimate a = visit(estimator, node->operands[1]),
                       b = visit(estimator, node->operands[2]);
        found = between(MIN(a.low, b.low), MAX(a.high, b.high));
    } else if (node->kind == NODE_APPLY && node->operands[1]) {
        found = combine(estimator, node, any);
    }
    return found.low >= any.low && found.high <= any.high ? found : any;
}

// Keeps the values of i for which start + step * i >= 0, if that is easily done.
static void require(Estimator *estimator, Integer start, Integer step) {
    if (step == 1)
        estimator->first = MAX(estimator->first, MIN(-start, estimator->last));
    else if (step == -1)
        estimator->last = MIN(estimator->last, MAX(start, estimator->first));
}

// Leaves out values of i at which the bool cannot be as `truth` says.
static void narrow(Estimator *estimator, const Node *test, bool truth) {
    const Node *left = test->operands[0], *right = test->operands[1];
    if (test->kind != NODE_APPLY || !right || ++estimator->visits > MAX_VISITS)
        return;
    if (test->op == SCALAR_bitwise_xor && right->kind == NODE_CONSTANT) {
        narrow(estimator, left, truth != right->value.as_u8);
    } else if (test->op == (truth ? SCALAR_bitwise_and : SCALAR_bitwise_or)) {
        narrow(estimator, left, truth);
        narrow(estimator, right, truth);
    } else if (scalar_op_info(test->op)->form == FORM_COMPARE) {
        const Estimate a = visit(estimator, left), b = visit(estimator, right);
        if (!a.is_linear || !b.is_linear || !is_moderate(a) || !is_moderate(b))
            return;
        const Estimate gap = linear(estimator, b.start - a.start, b.step - a.step);
        const bool is_equality = test->op == SCALAR_equal;
        if (is_equality ? truth || gap.low == 0 : truth)
            require(estimator, gap.start - (truth ? test->op == SCALAR_less : 1), gap.step);
        if (is_equality ? truth || gap.high == 0 : !truth)
            require(estimator, -gap.start - (!truth && test->op != SCALAR_less), -gap.step);
    }
}

Estimate estimate_index(const Node *node, const Node *i, const Node *active) {
    Estimator estimator = {i, 0, i ? i->shape->size - 1 : 0};
    if (active)
        narrow(&estimator, active, true);
    estimator.visits = 0;
    return visit(&estimator, node);
}
