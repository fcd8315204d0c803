// Turns the text of CuPy's ElementwiseKernel or ReductionKernel into nodes of the graph, if it is a
// plain formula. docs/kernels.md says what that is. The text goes no further than this folder.
//
// Any other text fails with ERROR_NOT_IMPLEMENTED, and has had no effect. That includes text which
// is past a limit or is no C++ at all, so a caller that has a compiler can leave it to that.
#ifndef ARRAYD_TRANSLATOR_KERNEL_H
#define ARRAYD_TRANSLATOR_KERNEL_H

#include "graph/build/graph.h"

enum { USER_KERNEL_MAX_PARAMETERS = 128 };

typedef struct UserParameter {
    Span name;
    Span placeholder; // empty if its type is given by name
    DType dtype;
    bool is_raw, is_output;
    // Of its argument.
    bool is_scalar, is_contiguous;
    Node *node; // NULL for an output that was not given; in the end, each output's value
    struct UserParameter *alias; // of an input: the output that is the same array, or NULL
} UserParameter;

typedef struct {
    Span name;
    Span options; // a line each
    Span preamble;
    UserParameter *parameters;
    size_t count;
    Shape shape; // that the arguments which are not raw broadcast to
} UserKernel;

typedef struct {
    Span loop_prep, operation, after_loop;
    bool keeps_axes; // as with reduce_dims=False, so that _ind.get() has a meaning
} ElementwiseText;

// The shape must have elements.
bool translate_elementwise(Graph *graph, UserKernel *kernel, const ElementwiseText *text);

typedef struct {
    Span map, reduce, post_map, identity, type;
} ReductionText;

// The outputs have the kernel's shape with 1 along the axes, and must have elements.
bool translate_reduction(Graph *graph, UserKernel *kernel, const ReductionText *text, AxisSet axes);

#endif
