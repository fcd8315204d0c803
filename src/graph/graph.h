// The lazy graph of one request. Nodes are immutable values in the request's arena; nothing is
// computed until run.h asks for it.
//
// Errors are sticky: a builder that fails sets the context's error and returns NULL, and one that
// is given NULL returns NULL. A composite therefore reads like its formula and checks once.
#ifndef ARRAYD_GRAPH_GRAPH_H
#define ARRAYD_GRAPH_GRAPH_H

#include "array/buffer.h"
#include "array/layout.h"
#include "backend/scalar_op.h"

enum { GRAPH_MAX_NODES = 1000000 };

typedef enum {
    NODE_DATA,     // in `buffer` from the start
    NODE_CONSTANT, // `value` everywhere
    NODE_INDEX,    // each element's row-major index, as int64
    NODE_RANDOM,   // Distribution `op` of the stream `key`
    NODE_APPLY,    // these four are elementwise, and their operands have the node's shape
    NODE_CAST,
    NODE_SELECT,
    NODE_CHECK,
    NODE_VIEW,   // `layout` of the operand
    NODE_REDUCE, // Reducer `op` over `axes` of the operand
    NODE_BITS,   // the operand's bytes, read as another dtype
} NodeKind;

typedef struct Node {
    NodeKind kind;
    DType dtype;
    unsigned op;
    const Shape *shape;
    struct Node *operands[3];
    union {
        Scalar value;
        uint64_t key;
        const Layout *layout;
        AxisSet axes;
    };
    Buffer *buffer; // once the value is in memory; the context holds it
    int id;         // above those of its operands

    // For plan.c and lower.c, during one run.
    struct {
        int run;           // the run that the other fields belong to
        int uses, seen;    // its readers: in the whole run, and in the kernel being built
        bool counted;      // whether its operands' `seen` include it
        struct Task *task; // the kernel that writes it to memory
    } planning;
} Node;

typedef struct Graph {
    Context *context;
    struct Runner *runner; // borrowed
    struct Device *device; // chosen by the first run that needs one
    int nodes, runs;
} Graph;

// `array.buffer` must last as long as the context; in a dry run it may be NULL.
Node *graph_data(Graph *graph, const Array *array);

Node *graph_constant(Graph *graph, DType dtype, Scalar value, const Shape *shape);

// A constant without axes. The dtype must be able to hold the number.
Node *graph_number(Graph *graph, DType dtype, double number);
Node *graph_integer(Graph *graph, DType dtype, Integer number);

Node *graph_index(Graph *graph, const Shape *shape);
Node *graph_random(Graph *graph, Distribution distribution, DType dtype, uint64_t key,
                   const Shape *shape);

// Elementwise nodes broadcast their operands but do not promote them: those of graph_binary, and
// the two choices of graph_select, have one dtype. Constants are folded.
Node *graph_unary(Graph *graph, ScalarOp op, Node *a);
Node *graph_binary(Graph *graph, ScalarOp op, Node *a, Node *b);
Node *graph_select(Graph *graph, Node *condition, Node *yes, Node *no);

// As NumPy's astype, between any two dtypes.
Node *graph_cast(Graph *graph, Node *a, DType dtype);

// `value`, but the run fails with the fault if `failed` is true anywhere.
Node *graph_check(Graph *graph, Node *value, Node *failed, Fault fault);

// `layout` must stay within `a`.
Node *graph_view(Graph *graph, Node *a, const Shape *shape, const Layout *layout);

// `shape` must have a's size.
Node *graph_reshape(Graph *graph, Node *a, const Shape *shape);
Node *graph_broadcast(Graph *graph, Node *a, const Shape *shape);

// The result's axis i is a's axis order[i]. NULL reverses the axes.
Node *graph_transpose(Graph *graph, Node *a, const int *order);

// `shape` must hold a's bytes.
Node *graph_bits(Graph *graph, Node *a, DType dtype, const Shape *shape);

// Removes `axes`, which must not be empty of elements unless the result is too. scalar_op.h says
// which dtypes a reducer takes. An index counts the reduced axes in row-major order.
Node *graph_reduce(Graph *graph, Reducer reducer, Node *a, AxisSet axes);

// The node of which this is only a reshape, or itself.
Node *node_unreshaped(Node *node);

static inline size_t node_bytes(const Node *node) {
    return (size_t)node->shape->size * dtype_size(node->dtype);
}

#endif
