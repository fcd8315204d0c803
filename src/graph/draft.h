// A kernel while it is built. Its functions give the index of an instruction or of a layout,
// or FAILED when the kernel has no more room.
#ifndef ARRAYD_GRAPH_DRAFT_H
#define ARRAYD_GRAPH_DRAFT_H

#include "graph/task.h"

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
    bool keeps_rows;      // rows may stay on chip
    Node *blocker;        // after a failure: what to write to memory first
    Node *proposed;       // after a failure: an anchor to try again with
    bool stores_elements; // after a failure: the target has that anchor's operand's shape
    bool full;            // after a failure: the kernel had no more room
    int cost, reductions;
    int first_reused; // the earliest instruction over the whole space that was asked for again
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

// One without operands. Returned from a call, its small fields would stall the loads that follow.
static inline Instruction draft_instruction(Code code, unsigned op, DType dtype, Scope scope) {
    return (Instruction){(uint8_t)code,
                         (uint8_t)op,
                         (uint8_t)dtype,
                         (uint8_t)scope,
                         KERNEL_UNUSED,
                         KERNEL_UNUSED,
                         {KERNEL_UNUSED, KERNEL_UNUSED, KERNEL_UNUSED}};
}

// Adds the instruction unless the kernel has it already. A store always fits.
int draft_emit(Draft *draft, Instruction instruction);

// These pass on a FAILED first operand. A cast to the value's own dtype is the value.
int draft_emit_from(Draft *draft, Instruction instruction, int first, int second);
int draft_emit_cast(Draft *draft, int value, DType dtype, Scope scope);

// Emits an instruction with an access along `layout`, in `memory` or of a generator, and with
// `scalar_bytes` of arguments. Arguments are never shared by value: a kernel's code would then
// depend on them.
int draft_emit_leaf(Draft *draft, Instruction instruction, int layout, Node *memory,
                    const void *scalar, size_t scalar_bytes);

// Whether any instruction would fit, and the store after it.
bool draft_has_room(const Draft *draft);

// These note that there is no more room, or what to write to memory first, and are FAILED.
int draft_overflow(Draft *draft);
int draft_block_on(Draft *draft, Node *node);

// A point that the draft can return to.
typedef struct {
    int instructions, accesses, scalar_words, cost, reductions, layouts, visits;
} Mark;

Mark draft_mark(const Draft *draft);
void draft_return_to(Draft *draft, Mark mark);

#endif
