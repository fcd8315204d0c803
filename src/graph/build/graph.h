// The lazy graph of one request. Nodes are immutable values in the request's arena; nothing is
// computed until run.h or advance.h asks for it. A node that is given a buffer becomes NODE_DATA.
//
// Errors are sticky: a builder that fails sets the context's error and returns NULL, and one that
// is given NULL returns NULL. A composite therefore reads like its formula and checks once.
#ifndef ARRAYD_GRAPH_BUILD_GRAPH_H
#define ARRAYD_GRAPH_BUILD_GRAPH_H

#include "array/buffer.h"
#include "array/layout.h"
#include "backend/ir/scalar_op.h"
#include "graph/build/explanation.h"

enum {
    GRAPH_MAX_NODES = 1000000,
    GRAPH_RECENT_NODES = 512,
    GRAPH_MAX_CHECKS = 16,
    GRAPH_RECENT_SELECTIONS = 8
};

enum { NO_PARAMETER = -1 };

typedef enum {
    NODE_DATA,      // in `buffer`
    NODE_CONSTANT,  // `value` everywhere
    NODE_INDEX,     // each element's row-major index, as int64
    NODE_BLANK,     // memory that updates are about to fill
    NODE_PARAMETER, // `value` too, but a replay has other values for it
    NODE_RANDOM,    // Distribution `op` of the stream `key`
    NODE_APPLY,     // these five are elementwise, and their operands have the node's shape
    NODE_CAST,
    NODE_SELECT,
    NODE_CHECK,
    NODE_BOUND,
    NODE_VIEW,   // `layout` of the operand
    NODE_REDUCE, // Reducer `op` over `axes` of the operand
    NODE_BITS,   // the operand's bytes, read as another dtype
    NODE_SCAN,   // Reducer `op` along the one of `axes`
    NODE_SORT,   // the operand sorted along the last axis; if `op`, the positions that sort it
    NODE_GATHER, // operand 0, at the distances in operand 1 from `layout`
    NODE_UPDATE, // operand 0, with operand 1 joined by Combine `op` to the region of `layout`, and
                 // of the distances in operand 2 if there is one
    NODE_CALL,   // one of the results of the library call `invocation`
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
        const struct Invocation *invocation;
    };
    Buffer *buffer; // once the value is in memory; the context holds it
    int64_t id;     // counts the graph's nodes, so it is greater than its operands' ids
    int64_t traced; // the number of the latest trace that reached it
    int line;       // of the program, where it was first built; 0 outside a program
    int16_t
        parameter; // of a NODE_PARAMETER or NODE_RANDOM: its number in a replay, or NO_PARAMETER
    bool is_simulated; // a dry run takes it for computed, though it has no buffer
    bool is_verified;  // of a NODE_CHECK or NODE_BOUND: it has run, and passed

    // For the files of this folder, during one run.
    struct {
        int64_t run;         // the run that the other fields belong to
        int uses, seen;      // how many read it: in the run, and in the kernel being built
        struct Node *reader; // one of those, or NULL
        size_t place;        // of a reduction: its index in the run's list of them
        Boundary boundary;   // why it is written to memory, if it is
        bool is_target;
        bool is_fused;            // a kernel computes it, perhaps without storing it
        bool counted;             // whether its operands' `seen` include it
        struct Task *task;        // the kernel that writes it to memory
        struct Task *last_reader; // NULL if no kernel reads it
        bool is_kept;             // its memory outlasts the run
        bool is_returned;         // it is wanted only on the host
        void *address;            // while it has memory from this run
    } planning;
} Node;

// Where in the user's program something was built.
typedef struct {
    Span function; // the public function that was called, or empty; it outlasts the request's run
    int line, column; // from 1; 0 outside a program
} Site;

// See checks.h.
typedef struct {
    Node *status;
    ErrorKind kind;
    const char *problem; // the message, or for a LinAlgError what follows "the matrix"
    Site site;
    int64_t items; // unless 0, `status` is one int64: the items from the first that failed on
    bool is_stack, follows_check_node;
} PendingCheck;

typedef struct Graph {
    Context *context;
    struct Runner *runner;  // borrowed
    struct Device *device;  // chosen by the first run that needs one
    int64_t nodes, dropped; // how many were made, and how many of those have been swept
    int64_t runs, traces;
    struct Task *spare_tasks; // of earlier runs, until a sweep
    // Optional: called with each NODE_CHECK or NODE_BOUND that is built, to run it at once.
    bool (*verify)(struct Graph *graph, struct Node *check);
    Site site;         // the interpreter keeps this at the operation that it is running
    size_t call_bytes; // the results of all library calls so far, whether or not they have run
    struct {
        PendingCheck items[GRAPH_MAX_CHECKS]; // in the program's order
        int count;
        int64_t made;                        // checks of either kind so far, also in a dry run
        bool has_unverified_nodes;           // a NODE_CHECK or NODE_BOUND may not have run yet
        bool are_simulated;                  // in a dry run
        bool (*settle)(struct Graph *graph); // runs the items; set with the first of them
    } checks;
    // While this is on, a run that fails has no effect: only its last kernel may take the memory of
    // an input, and that kernel is not interrupted.
    struct {
        bool is_on;
        Node *replaced; // optional: a value whose memory that kernel may take without reading it
    } atomic;
    bool is_torn;                // a run failed part way, so some buffers were never written
    struct Recording *recording; // borrowed; of the iteration that is running, or NULL
    Explanation *explanation;    // borrowed; NULL unless the request asks for one
    // The latest nodes and shape, which a new node may share; see subexpression.h.
    struct {
        Node *nodes[GRAPH_RECENT_NODES];    // a hash table
        uint16_t taken[GRAPH_RECENT_NODES]; // the `count` slots that are in use
        int count;
        const Shape *shape;
        // For runtime/masks.h: the places that a mask was last found to have, and what masks took.
        Node *mask, *places;
        struct Masked {
            Node *part, *whole, *mask;
        } selections[GRAPH_RECENT_SELECTIONS];
        unsigned selection_count;
    } recent;
    int64_t fetches;
    int64_t nodes_at_fetch;  // at the latest of them
    struct Windows *windows; // NULL until one is read
    // The kernels that were launched and not yet waited for.
    struct {
        struct Lane *lane; // NULL if there are none
        bool brief;
        double work;
        int64_t began;
    } batch;
} Graph;

// Elements of an array: those that `layout` gives for `shape`, each moved by its distance.
typedef struct {
    Shape shape;
    Layout layout;
    Node *distances; // int64, in elements, and broadcast to `shape`; NULL for a strided region
} Region;

// The context must hold `array.buffer`; in a dry run it may be NULL.
Node *graph_data(Graph *graph, const Array *array);

Node *graph_constant(Graph *graph, DType dtype, Scalar value, const Shape *shape);

// A constant without axes. The dtype must be able to hold the number.
Node *graph_number(Graph *graph, DType dtype, double number);
Node *graph_integer(Graph *graph, DType dtype, Integer number);

// One without axes that is not folded, so that a replay can change it.
Node *graph_parameter(Graph *graph, DType dtype, Scalar value, int number);

Node *graph_index(Graph *graph, const Shape *shape);
Node *graph_random(Graph *graph, Distribution distribution, DType dtype, uint64_t key,
                   int parameter, const Shape *shape);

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

// The running results of sum or prod along an axis, cast to `dtype`, which is complex128 if `a` is.
Node *graph_scan(Graph *graph, Reducer reducer, Node *a, int axis, DType dtype);

// A stable sort along the last axis, NaN last, or the int64 positions that give it.
Node *graph_sort(Graph *graph, Node *a, bool gives_positions);

// int64 indices into `extent` elements, counted from the front. The run fails with an IndexError if
// one lies outside. `extent` is not 0.
Node *graph_bound(Graph *graph, Node *indices, int64_t extent);

// A region must stay within `a` whatever the data, so its distances are made from graph_bound or
// can be shown to fit.
Node *graph_gather(Graph *graph, Node *a, const Region *region);

// `a`, with `values` of its dtype broadcast to the region and joined with it. A strided region
// repeats no element and is only replaced. An element with the distance NOWHERE is left out.
Node *graph_update(Graph *graph, Node *a, const Region *region, Node *values, Combine combine);

// Only for graph_update, and no element may be read before it is replaced.
Node *graph_blank(Graph *graph, DType dtype, const Shape *shape);

// The same values, which one kernel writes to memory, so that no reader computes them again.
Node *graph_store(Graph *graph, Node *a);

// Refuses at once to cut `a` into `count` pieces along an axis, if they would be too many nodes.
bool graph_check_pieces(Graph *graph, const Node *a, int axis, size_t count);

// The node of which this is only a reshape, or itself.
Node *node_unreshaped(Node *node);

static inline bool node_has_operands(const Node *node) {
    return node->kind > NODE_RANDOM;
}

static inline size_t node_bytes(const Node *node) {
    return (size_t)node->shape->size * dtype_size(node->dtype);
}

#endif
