// The description of one kernel, the same for every backend: an iteration space, strided accesses
// to it, and scalar instructions in single-assignment form.
//
// The space has outer axes, which the results keep, and then inner axes, which reductions remove.
// One position of the outer axes is a row. An instruction is computed for each element or once for
// each row, and how the two scopes use one another decides the schedule:
//
//   no inner axes                                    a map: flat, strided or tiled
//   REDUCE takes elements to the row                 a row or a column reduction; several REDUCEs
//                                                    share one pass, and row instructions follow
//   REPEAT takes a row's value back to its elements  the row stays on chip between its passes
//   SCAN takes elements to elements                  a scan along the one inner axis; what follows
//                                                    it reads nothing from before it
//   LOAD, SORT, STORE and nothing else               a sort of contiguous rows, not of float16
//
// A kernel ends in a store. One with reductions may have further stores, of its rows.
// Extents, strides, offsets and scalars are arguments of the compiled code; instructions are not.
//
// Any of these may contain serial loops, which one thread runs inside one element or row. A LOOP
// reduces its operand over some loop axes, which are not part of the space: each has a number of
// `trips`, and an access moves by its `steps` along them. That serves the coordinates of a point, a
// window of an image and the taps of a filter. A LOOP uses the same reducers as a REDUCE, so a sum
// is as precise in one as in the other.
//
// A loop has no instruction that opens it. Each instruction names the innermost loop in which its
// value varies, and the body of a LOOP is what its operands need of the instructions that name its
// axes. So whatever does not vary is computed once before the loop, and two LOOPs over the same
// axes may share instructions, which each of them runs. Two loops have the same axes or none in
// common, and an inner loop's axes come after those of the loops around it.
#ifndef ARRAYD_BACKEND_IR_KERNEL_H
#define ARRAYD_BACKEND_IR_KERNEL_H

#include "array/layout.h"
#include "backend/ir/scalar_op.h"

enum {
    KERNEL_MAX_INSTRUCTIONS = 256,
    KERNEL_MAX_ACCESSES = 32,
    KERNEL_MAX_SCALAR_WORDS = 128,
    KERNEL_MAX_REDUCTIONS = 4,
    KERNEL_MAX_PASSES = KERNEL_MAX_REDUCTIONS + 2,
    KERNEL_MAX_WORDS = 480,      // of arguments: older GPUs take 4 KiB
    KERNEL_LAUNCH_WORDS = 13,    // of those, before the axes
    KERNEL_SHORTEST_TURNED = 16, // of the two axes of a load that is transposed in tiles
    KERNEL_MAX_AXES = SHAPE_MAX_AXES + 1,
    KERNEL_MAX_LOOP_AXES = 8,
    // Up to so many terms, every schedule adds a sum's terms one by one in their order, as a LOOP
    // does.
    KERNEL_LONGEST_IN_ORDER = 8,
    // Up to so many elements, most kernels need no compile. One block of a GPU takes about as long
    // over them as a launch takes.
    KERNEL_MOST_SMALL = 4096,
};

typedef enum {
    CODE_LOAD,   // the element at `access`
    CODE_INDEX,  // the int64 position of `access`
    CODE_RANDOM, // the draw of Distribution `op` at that position, with the key in `scalar`
    CODE_SCALAR, // the argument in `scalar`
    CODE_APPLY,  // ScalarOp `op` of one or two operands
    CODE_CAST,   // between real dtypes; float16 only to float32, and from float32 and float64
    CODE_SELECT, // operand 1 where operand 0 is true, else operand 2
    CODE_CHECK,  // operand 0; raises Fault `op` where operand 1 is true
    CODE_REDUCE, // Reducer `op` of operand 0 over the row; operand 1 is the index that it may take
    CODE_SCAN,   // the same up to and including each element
    CODE_STORE,  // writes operand 0 to `access`
    CODE_BOUND,  // the int64 index in operand 0, counted from the front of the extent in operand 1;
                 // if it lies outside, 0 and FAULT_BAD_INDEX
    CODE_GATHER, // the element at the distance of operand 0 from `access`
    CODE_SCATTER, // joins operand 0 by Combine `op` with the element at the distance of operand 1
                  // from `access`, unless that is NOWHERE
    CODE_SORT, // operand 0 sorted stably along its row, NaN last; if `op`, the int64 positions that
               // do so
    CODE_REPEAT, // operand 0, which is the row's, at each of its elements
    CODE_LOOP,   // Reducer `op` of operand 0 over the loop axes in `over`, in row-major order;
                 // operand 1 is as in REDUCE
} Code;

typedef enum { SCOPE_ELEMENT, SCOPE_ROW } Scope;

enum { KERNEL_UNUSED = -1 };

// Has no padding, so that a list of them can be compared and hashed as bytes.
typedef struct {
    uint8_t code, op, dtype, scope;
    int16_t access, scalar; // indices, or KERNEL_UNUSED
    int16_t operands[3];    // earlier instructions, or KERNEL_UNUSED
    // These are sets of loop axes, with a bit for each.
    uint8_t loop; // of the innermost loop in which its value varies; 0 outside all loops
    uint8_t over; // that a LOOP runs over
} Instruction;

typedef struct {
    int64_t offset;
    int64_t strides[KERNEL_MAX_AXES];    // in elements; 0 along the inner axes in row scope
    int64_t steps[KERNEL_MAX_LOOP_AXES]; // in elements
} Access;

typedef struct {
    int outer_axes, inner_axes;
    int instruction_count, access_count, scalar_words;
    int64_t extents[KERNEL_MAX_AXES]; // none is 0
    int loop_axes;
    int64_t trips[KERNEL_MAX_LOOP_AXES]; // none is 0
    Instruction instructions[KERNEL_MAX_INSTRUCTIONS];
    uint64_t scalars[KERNEL_MAX_SCALAR_WORDS];
    Access accesses[KERNEL_MAX_ACCESSES];
} Kernel;

typedef enum {
    SCHEDULE_FLAT,
    SCHEDULE_STRIDED,
    SCHEDULE_ROW,
    SCHEDULE_COLUMN,
    SCHEDULE_RESIDENT_ROW,
    SCHEDULE_SCAN,
    SCHEDULE_SORT,
} Schedule;

// Orders the axes by memory and merges those that every access walks as one. Afterwards there is an
// outer axis, and an inner one if anything is reduced; a map that loads along another axis than it
// stores has that one last but one. Backends take only such kernels.
void kernel_simplify(Kernel *kernel);

// Makes it a simplified map that copies from its access 0, `from`, to its access 1, `to`.
void kernel_describe_copy(Kernel *kernel, DType dtype, int axes, const int64_t *extents,
                          const Access *from, const Access *to);

// Copies only the parts that are in use.
void kernel_copy(Kernel *to, const Kernel *from);

Schedule kernel_schedule(const Kernel *kernel);

// The passes that a row makes over its elements. Only a resident row, which stays on chip, has
// several.
typedef struct {
    int count;
    // Bit p says that an element instruction is computed in pass p, or a row instruction after it.
    uint8_t of[KERNEL_MAX_INSTRUCTIONS];
} Passes;

void kernel_find_passes(const Kernel *kernel, Passes *passes);

// Whether an element instruction is a transposed load: of a large array that is contiguous along
// `axis` and not along `other`, which for the second function is the kernel's last axis.
bool kernel_loads_turned(const Kernel *kernel, const Instruction *instruction, int axis, int other);
bool kernel_loads_along(const Kernel *kernel, const Instruction *instruction, int axis);

// Of a kernel with inner axes: whether memory runs along its last outer axis rather than along
// them. Rows kept on chip are taken as they come.
bool kernel_runs_across_rows(const Kernel *kernel);

// Whether it reduces a large table of pairs, each of which is a long loop over neighbouring
// elements of one of the table's rows and one of its columns: the distances from points to centres,
// say.
bool kernel_is_table(const Kernel *kernel);

// The first instruction with this code, or NULL.
const Instruction *kernel_find(const Kernel *kernel, Code code);

// The element instruction whose access covers the most bytes, or NULL if there is none. Where a
// reduction's results outnumber that, as in a table of distances, it is one that moves with them.
const Instruction *kernel_main_access(const Kernel *kernel);

// The positions of the space at which an instruction's access is at a new element, loops aside.
int64_t kernel_count_touched(const Kernel *kernel, const Instruction *user);

int64_t kernel_outer_count(const Kernel *kernel);
int64_t kernel_inner_count(const Kernel *kernel);

// The product of the trips along a set of loop axes.
int64_t kernel_count_trips(const Kernel *kernel, unsigned loop_axes);

// The set of the loop axes along which an access moves.
unsigned kernel_moving_loop_axes(const Kernel *kernel, const Access *access);

// Lists in their order the instructions that a LOOP runs in each trip, and returns their number. Of
// a loop inside it, only that LOOP is listed.
int kernel_find_loop_body(const Kernel *kernel, const Instruction *loop,
                          uint8_t body[KERNEL_MAX_INSTRUCTIONS]);

// Rough costs in additions: of one instruction, which for a LOOP includes all trips through its
// body, and of all the work for one element.
int kernel_instruction_cost(const Kernel *kernel, const Instruction *instruction);
int kernel_element_cost(const Kernel *kernel);

static inline double kernel_work(const Kernel *kernel) {
    return (double)kernel_outer_count(kernel) * (double)kernel_inner_count(kernel) *
           kernel_element_cost(kernel);
}

// An upper bound on the size of the arguments, in 8-byte words. `axes` includes the loop axes.
static inline int kernel_argument_words(int axes, int accesses, int scalar_words) {
    return KERNEL_LAUNCH_WORDS + 3 * (axes + 1) + accesses * (axes + 2) + scalar_words;
}

static inline DType kernel_operand_dtype(const Kernel *kernel, const Instruction *instruction) {
    return kernel->instructions[instruction->operands[0]].dtype;
}

#endif
