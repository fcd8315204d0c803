// A kernel while lower.c builds it. Its functions give the index of an instruction or of a layout,
// or FAILED when the kernel has no more room.
#ifndef ARRAYD_GRAPH_DRAFT_H
#define ARRAYD_GRAPH_DRAFT_H

#include "graph/lower.h"

enum { MAX_LAYOUTS = 96, MAX_VISITS = 2 * KERNEL_MAX_INSTRUCTIONS, FAILED = -1 };

typedef struct {
    Node *node;
    int layout, scope, instruction, cost;
} Visit;

typedef struct {
    Task *task;
    Kernel *kernel;
    Node *anchor; // the reduction whose operand gives the iteration space, or NULL
    Shape space;
    Node *blocker;  // after a failure: what to write to memory first
    Node *proposed; // after a failure: an anchor to try again with
    bool full;      // after a failure: the kernel had no more room
    int cost, reductions;
    int layout_count, visit_count;
    Layout layouts[MAX_LAYOUTS];
    Visit visits[MAX_VISITS];
    bool follows_reduction[KERNEL_MAX_INSTRUCTIONS];
} Draft;

// The iteration space is `shape`, or for a reduction or scan `folding` that of its operand, with
// the kept axes first.
void draft_start(Draft *draft, Task *task, const Shape *shape, const Node *folding);
int draft_place_of_axis(const Node *folding, int axis);

int draft_layout(Draft *draft, Layout layout);

// The layout by which the space reaches the operand of `folding`.
int draft_operand_layout(Draft *draft, const Node *folding);

// One without operands.
Instruction draft_instruction(Code code, unsigned op, DType dtype, Scope scope);

// Adds the instruction unless the kernel has it already. A store always fits.
int draft_emit(Draft *draft, Instruction instruction);

// Emits an instruction with an access along `layout`, in `memory` or of a generator, and with
// `scalar_bytes` of arguments. Arguments are never shared by value: a kernel's code would then
// depend on them.
int draft_emit_leaf(Draft *draft, Instruction instruction, int layout, Node *memory,
                    const void *scalar, size_t scalar_bytes);

// Notes that there is no more room, and is FAILED.
int draft_overflow(Draft *draft);

#endif
