#include "runtime/order.h"

#include "runtime/cell.h"
#include "runtime/convert.h"
#include "runtime/table.h"
#include "runtime/view.h"

#include <ctype.h>
#include <stdlib.h>

// More of a call's arrays are not asked.
enum { MAX_OPERANDS = 32 };

static Order plain_order(int axes, bool reversed) {
    Order order;
    for (int place = 0; place < axes; place++)
        order.axes[place] = reversed ? axes - 1 - place : place;
    return order;
}

static bool has_cell(Value value) {
    return value.kind == VALUE_ARRAY && value.cell;
}

// Quickly: whether it may be anything but row-major.
static bool has_view(Value value) {
    return has_cell(value) && (value.view || value.cell->own);
}

Order order_of_copy(Value array, int axes, char letter) {
    if (letter == 'C' || letter == 'F' || !has_view(array) || axes < 2)
        return plain_order(axes, letter == 'F');
    const View view = view_of(array);
    const bool is_row_major = view_is_contiguous(&view, false),
               is_column_major = view_is_contiguous(&view, true),
               follows = letter == 'A' || array.node->shape->axes == axes;
    Order order = plain_order(axes, follows && is_column_major && !is_row_major);
    if (letter == 'K' && follows && !is_row_major && !is_column_major)
        layout_sort_axes(&view.region.layout, &view.region.shape, order.axes);
    return order;
}

// The arrays that a result follows. Each has the sizes of its steps along the result's axes, and 0
// where it does not move.
typedef struct {
    int axes, count;
    AxisSet added; // the result's axes that they lack
    int64_t steps[MAX_OPERANDS][SHAPE_MAX_AXES];
} Operands;

// `dropped` are the operand's axes that the result lacks. The others line up with its last. Of
// arrays that are joined, an axis that is broadcast counts as that of the shortest step.
static void add_operand(Operands *operands, Value value, AxisSet dropped, bool is_joined) {
    for (size_t i = 0;
         value_is_sequence(value) && !value.is_plain && i < MIN(value.count, MAX_OPERANDS); i++)
        if (value.items[i].kind == VALUE_ARRAY)
            add_operand(operands, value.items[i], dropped, true);
    if (!has_cell(value) || operands->count == MAX_OPERANDS)
        return;
    const Region region = view_of(value).region;
    int64_t *steps = operands->steps[operands->count++];
    int place = operands->axes;
    for (int axis = region.shape.axes - 1; axis >= 0 && place > 0; axis--) {
        while (place > 1 && operands->added >> (place - 1) & 1)
            steps[--place] = 0;
        if (!(dropped >> axis & 1))
            steps[--place] =
                region.shape.extents[axis] > 1 ? llabs(region.layout.strides[axis]) + is_joined : 0;
    }
    while (place > 0)
        steps[--place] = 0;
}

// 1 if all operands that move along both axes take the longer step along `later`, -1 if one does
// not, and 0 if none moves along both.
static int compare_axes(const Operands *operands, int earlier, int later) {
    int verdict = 0;
    for (int i = 0; i < operands->count && verdict >= 0; i++) {
        const int64_t *steps = operands->steps[i];
        if (steps[earlier] != 0 && steps[later] != 0)
            verdict = steps[later] > steps[earlier] ? 1 : -1;
    }
    return verdict;
}

// From the last axis back, each moves inwards past those that all operands have further out.
static Order follow(const Operands *operands) {
    Order order = plain_order(operands->axes, false);
    for (int axis = operands->axes - 2; axis >= 0; axis--) {
        int target = axis;
        for (int place = axis + 1, verdict;
             place < operands->axes &&
             (verdict = compare_axes(operands, axis, order.axes[place])) >= 0;
             place++)
            target = verdict > 0 ? place : target;
        memmove(order.axes + axis, order.axes + axis + 1, (size_t)(target - axis) * sizeof(int));
        order.axes[target] = axis;
    }
    return order;
}

static bool has_any_view(const Value *values, size_t count, bool looks_within) {
    for (const Value *value = values; value < values + count; value++)
        if (value_is_sequence(*value)
                ? looks_within && !value->is_plain &&
                      has_any_view(value->items, MIN(value->count, MAX_OPERANDS), false)
                : has_view(*value))
            return true;
    return false;
}

// The axes that a reduction drops; none for any other function.
static AxisSet find_dropped(const Call *call, const Signature *signature, const Shape *shape) {
    const Value first = call->args[0];
    AxisSet axes = 0;
    for (size_t i = 0;
         has_cell(first) && first.node->shape->axes > shape->axes && i < signature->count; i++)
        if (span_is(signature->names[i], "axis") && value_is_given(call->args[i]))
            argument_axes(call->env, call->args[i], first.node->shape, &axes);
    return axes;
}

Order order_of_result(const Call *call, const Shape *shape) {
    const Op *op = call->op;
    if (call->order)
        return order_of_copy(call->args[0], shape->axes, call->order);
    const bool keeps = call->flags & OP_KEEPS_ORDER || op_is_elementwise(op);
    if (!keeps || !has_any_view(call->args, OP_MAX_PARAMETERS, !op_is_elementwise(op)))
        return plain_order(shape->axes, call->flags & OP_COLUMN_MAJOR);
    Operands operands;
    operands.axes = shape->axes;
    operands.count = 0;
    operands.added = call->added_axes;
    const AxisSet dropped = find_dropped(call, op_signature(op), shape);
    for (size_t i = 0; i < OP_MAX_PARAMETERS; i++)
        if (!op_is_elementwise(op) || has_cell(call->args[i]))
            add_operand(&operands, call->args[i], dropped, false);
    return follow(&operands);
}

Value order_create_cell(Env *env, Value array, const Order *order, int flags) {
    array = cell_create(env, array, flags);
    if (!array.cell || array.node->shape->size == 0)
        return array;
    const Shape *shape = array.node->shape;
    Layout layout = {0};
    int64_t step = 1;
    for (int place = shape->axes - 1; place >= 0; step *= shape->extents[order->axes[place--]])
        layout.strides[order->axes[place]] = step;
    if (layout_is_contiguous(&layout, shape))
        return array;
    View *own = view_edit(env, array);
    if (!own || !(array.cell->node = graph_transpose(env->graph, array.node, order->axes)))
        return NO_VALUE;
    own->region.layout = layout;
    return array;
}

bool order_read_letter(Env *env, Value value, const char *choices, char *letter) {
    if (value.kind == VALUE_STRING && value.string.length == 1) {
        const char upper = (char)toupper((unsigned char)value.string.data[0]);
        if (span_among((Span){&upper, 1}, choices)) {
            *letter = upper;
            return true;
        }
    }
    return argument_choice(env, value, "order", choices, &(Span){0});
}

bool order_read(Call *call, Value value, char otherwise) {
    call->order = otherwise;
    call->flags |= OP_SAME_OBJECT;
    if (!order_read_letter(call->env, value, "C F A K", &call->order))
        return false;
    if (call->flags & OP_VIEW && has_cell(*call->first) &&
        (call->order == 'C' || call->order == 'F')) {
        const View view = view_of(*call->first);
        call->flags &= view_is_contiguous(&view, call->order == 'F') ? ~0 : ~OP_VIEW;
    }
    return true;
}

bool order_read_for_operands(Call *call, Value value) {
    char letter = 'K';
    if (!order_read_letter(call->env, value, "C F A K", &letter))
        return false;
    const bool gathers = call->op->parameters[0] == '*';
    const Value *operands = gathers ? call->args[0].items : call->args;
    const size_t count = gathers ? call->args[0].count : op_signature(call->op)->required;
    for (size_t i = 0; letter == 'A' && i < count; i++)
        if (has_cell(operands[i])) {
            const View view = view_of(operands[i]);
            letter = view_is_contiguous(&view, true) ? 'A' : 'C';
        }
    call->order = (char)(letter == 'K' ? 0 : letter == 'A' ? 'F' : letter);
    return true;
}

void order_read_bytes(Call *call, Value dtype) {
    const bool was_big = has_cell(*call->first) && call->first->cell->is_big_endian;
    const bool is_big = dtype.kind == VALUE_STRING ? span_starts_with(dtype.string, ">")
                                                   : !value_is_given(dtype) && was_big;
    call->flags |= is_big ? OP_BIG_ENDIAN : 0;
    call->flags &= is_big == was_big ? ~0 : ~OP_VIEW;
}
