#include "server/grpc/operand.h"

#include "format/numeral.h"
#include "format/opening.h"
#include "server/grpc/message.h"

bool operand_read_type(const char *dtype, const int64_t *shape, size_t axes, ReadHints *hints,
                       Error *error) {
    *hints = (ReadHints){DTYPE_NONE, axes ? (int)axes : -1, .length = -1};
    if ((dtype[0] &&
         !dtype_parse_ordered(span_of(dtype), &hints->dtype, &hints->big_endian, error)) ||
        !shape_check_axes(axes, error))
        return false;
    for (size_t axis = 0; axis < axes; axis++)
        hints->extents[axis] = shape[axis];
    return true;
}

// The numbers as raw elements, in the arena.
static bool convert_numbers(Context *context, const Arrayd__V1__ArrayData *given, DType dtype,
                            Span *bytes) {
    const size_t count = given->n_values + given->n_int_values, size = dtype_size(dtype);
    char *elements = context_allocate(context, count, size);
    for (size_t i = 0; i < count && !context_failed(context); i++) {
        Numeral numeral = {.kind = NUMERAL_FLOAT};
        if (given->n_values)
            numeral.real = given->values[i];
        else if (given->int_values[i] < 0)
            numeral = (Numeral){.magnitude = -(uint64_t)given->int_values[i], NUMERAL_NEGATIVE};
        else
            numeral = (Numeral){.magnitude = (uint64_t)given->int_values[i], NUMERAL_POSITIVE};
        numeral_store(&numeral, dtype, elements + i * size, &context->error);
    }
    *bytes = (Span){elements, count * size};
    return !context_failed(context);
}

bool operand_from_array(Context *context, const Arrayd__V1__ArrayData *given, bool dry_run,
                        Operand *operand) {
    Error *error = &context->error;
    ReadHints hints;
    Array *array = context_allocate(context, 1, sizeof *array);
    if (!array || !operand_read_type(given->dtype, given->shape, given->n_shape, &hints, error))
        return false;
    Span bytes = message_bytes(given->data);
    const int forms = (bytes.length > 0) + (given->n_values > 0) + (given->n_int_values > 0);
    if (forms > 1 || (bytes.length > 0 && hints.dtype == DTYPE_NONE))
        return FAIL(error, ERROR_VALUE,
                    "an array has `data` with a `dtype`, or `values`, or `int_values`");
    if (hints.dtype == DTYPE_NONE)
        hints.dtype = given->n_int_values ? DTYPE_INT64 : DTYPE_FLOAT64;
    operand->kind = OPERAND_ARRAY;
    operand->array = array;
    array->dtype = hints.dtype;
    if (forms == 0 && dry_run)
        return shape_make(&array->shape, MAX(hints.axes, 0), hints.extents, error);
    if (hints.axes < 0 && bytes.length == dtype_size(hints.dtype))
        hints.axes = 0;
    hints.big_endian &= bytes.length > 0; // numbers have no byte order
    if (bytes.length == 0 && !convert_numbers(context, given, hints.dtype, &bytes))
        return false;
    hints.length = (int64_t)bytes.length;
    return (operand->array = reader_read_whole(context, FORMAT_RAW, &hints, bytes)) != NULL;
}

static bool read_item(Context *context, const Arrayd__V1__Item *item, bool dry_run,
                      Operand *operand) {
    operand->kind = OPERAND_VALUE;
    switch (item->kind_case) {
    case ARRAYD__V1__ITEM__KIND_BOOL_VALUE:
        operand->value = value_bool(item->bool_value);
        return true;
    case ARRAYD__V1__ITEM__KIND_INT_VALUE:
        operand->value = value_integer(item->int_value);
        return true;
    case ARRAYD__V1__ITEM__KIND_UINT_VALUE:
        operand->value = value_integer(item->uint_value);
        return true;
    case ARRAYD__V1__ITEM__KIND_FLOAT_VALUE:
        operand->value = value_float(item->float_value);
        return true;
    case ARRAYD__V1__ITEM__KIND_STRING_VALUE:
        operand->value = value_string(span_of(item->string_value));
        return true;
    case ARRAYD__V1__ITEM__KIND_REF:
        operand->kind = OPERAND_REF;
        operand->ref = span_of(item->ref);
        return true;
    case ARRAYD__V1__ITEM__KIND_ARRAY:
        return operand_from_array(context, item->array, dry_run, operand);
    default:
        operand->value = (Value){VALUE_NONE};
        return true;
    }
}

// Groups the items into lists, from the last axis to the first.
static bool read_list(Context *context, const Arrayd__V1__ValueList *list, bool dry_run,
                      Operand *operand) {
    const int64_t count = (int64_t)list->n_items;
    Shape shape;
    Operand *level = context_allocate(context, list->n_items, sizeof *level);
    if (!level || !shape_check_axes(list->n_shape, &context->error) ||
        !shape_infer(&shape, list->n_shape ? (int)list->n_shape : 1,
                     list->n_shape ? list->shape : &count, count, &context->error))
        return false;
    for (size_t i = 0; i < list->n_items; i++)
        if (!read_item(context, list->items[i], dry_run, &level[i]))
            return false;
    for (int axis = shape.axes - 1; axis >= 0; axis--) {
        const size_t length = (size_t)shape.extents[axis];
        const size_t lists = (size_t)shape_count(&shape, ((AxisSet)1 << axis) - 1);
        Operand *outer = axis ? context_allocate(context, lists, sizeof *outer) : operand;
        if (!outer)
            return false;
        for (size_t i = 0; i < lists; i++)
            outer[i] = (Operand){OPERAND_LIST, outer[i].name, .items = level + i * length,
                                 .count = length};
        level = outer;
    }
    return true;
}

bool operand_from_value(Context *context, const Arrayd__V1__Value *value, bool dry_run,
                        Operand *operand) {
    if (value && value->kind_case == ARRAYD__V1__VALUE__KIND_LIST)
        return read_list(context, value->list, dry_run, operand);
    // The other kinds have an Item's numbers and types, none of which is wider than int_value.
    Arrayd__V1__Item item = ARRAYD__V1__ITEM__INIT;
    if (value) {
        item.kind_case = (Arrayd__V1__Item__KindCase)value->kind_case;
        item.int_value = value->int_value;
    }
    return read_item(context, &item, dry_run, operand);
}

bool operand_from_input(Context *context, const char *name, const Arrayd__V1__Value *value,
                        bool dry_run, Operand *operand) {
    operand->name = span_of(name);
    // In REST an input's list is an array, and `x * 2` must not mean two things.
    if (operand_from_value(context, value, dry_run, operand) && operand->kind == OPERAND_LIST)
        error_set(&context->error, ERROR_VALUE,
                  "a list is for a function's arguments; give an input as an `array`");
    if (context_failed(context))
        error_prefix(&context->error, name);
    return !context_failed(context);
}
