#include "server/http/operand.h"

#include "format/base64.h"
#include "format/json/scanner.h"
#include "format/opening.h"
#include "server/http/json_split.h"

// A longer list of plain numbers can only be data, and is read as an array at once.
enum { LONGEST_PYTHON_LIST = 64 * 1024 };

static bool read_array(Context *context, Format format, const ReadHints *known, Span bytes,
                       Operand *operand) {
    operand->kind = OPERAND_ARRAY;
    return (operand->array = reader_read_whole(context, format, known, bytes)) != NULL;
}

static bool read_json_array(Context *context, Span text, Operand *operand) {
    return read_array(context, FORMAT_JSON, &(ReadHints){DTYPE_NONE, -1, .length = -1}, text,
                      operand);
}

static bool read_extents(Context *context, Span text, ReadHints *hints) {
    JsonMembers extents = {&(JsonMember){.value = text}, 1};
    if ((span_starts_with(text, "[") && !json_split(context, text, &extents)) ||
        !shape_check_axes(extents.count, &context->error))
        return false;
    for (hints->axes = 0; hints->axes < (int)extents.count; hints->axes++) {
        Integer extent;
        if (!integer_parse(extents.items[hints->axes].value, &extent) || extent < -1 ||
            extent > INT64_MAX)
            return FAIL(&context->error, ERROR_VALUE,
                        "\"shape\" must be a list of extents, not %.*s", SPAN_PRINT(text));
        hints->extents[hints->axes] = (int64_t)extent;
    }
    return true;
}

// {"base64", "dtype", "shape"}, or in a dry run the last two alone.
static bool read_described(Context *context, const JsonMembers *members, Operand *operand) {
    ReadHints hints = {DTYPE_NONE, -1};
    Span encoded = {0}, text;
    for (size_t i = 0; i < members->count; i++) {
        const JsonMember *member = &members->items[i];
        if (span_is(member->key, "base64"))
            json_decode_string(context, member->value, &encoded);
        else if (span_is(member->key, "dtype") && json_decode_string(context, member->value, &text))
            dtype_parse_ordered(text, &hints.dtype, &hints.big_endian, &context->error);
        else if (span_is(member->key, "shape"))
            read_extents(context, member->value, &hints);
        else if (!span_is(member->key, "device"))
            error_set(&context->error, ERROR_VALUE, "an array has no field \"%.*s\"",
                      SPAN_PRINT(member->key));
    }
    if (context_failed(context) || hints.dtype == DTYPE_NONE || (!encoded.data && hints.axes < 0))
        return FAIL(
            &context->error, ERROR_VALUE,
            "an array is {\"ref\"}, {\"data\"} or {\"base64\", \"dtype\"}, the last two with an "
            "optional \"shape\"");
    if (!encoded.data) {
        Array *array = context_allocate(context, 1, sizeof *array);
        operand->kind = OPERAND_ARRAY;
        operand->array = array;
        if (array)
            array->dtype = hints.dtype;
        return array && shape_make(&array->shape, hints.axes, hints.extents, &context->error);
    }
    unsigned char *bytes = context_allocate(context, encoded.length, 1);
    size_t length;
    if (!bytes || !base64_decode(encoded, bytes, &length))
        return FAIL(&context->error, ERROR_VALUE, "\"base64\" is not valid base64");
    hints.length = (int64_t)length;
    return read_array(context, FORMAT_RAW, &hints, (Span){(char *)bytes, length}, operand);
}

static bool read_object(Context *context, Span text, Operand *operand) {
    JsonMembers members;
    if (!json_split(context, text, &members))
        return false;
    if (members.count == 1 && span_is(members.items[0].key, "ref")) {
        operand->kind = OPERAND_REF;
        return json_decode_string(context, members.items[0].value, &operand->ref);
    }
    for (size_t i = 0; i < members.count; i++)
        if (span_is(members.items[i].key, "data"))
            return read_json_array(context, text, operand);
    return read_described(context, &members, operand);
}

static bool read_scalar(Context *context, Span text, Value *value) {
    const bool quoted = span_starts_with(text, "\"");
    JsonNumber number;
    Integer integer;
    if (quoted && !json_decode_string(context, text, &text))
        return false;
    if (json_number_parse(text, quoted, &number))
        *value = number.is_bool                  ? value_bool(number.numeral.magnitude != 0)
                 : integer_parse(text, &integer) ? value_integer(integer)
                                                 : value_float(numeral_real(&number.numeral));
    else if (quoted || span_is(text, "null"))
        *value = quoted ? value_string(text) : (Value){VALUE_NONE};
    else
        return FAIL(&context->error, ERROR_VALUE, "invalid JSON: '%.*s' is not a value",
                    SPAN_PRINT(text));
    return !number.overflows || FAIL(&context->error, ERROR_OVERFLOW,
                                     "%.*s is out of bounds for float64", SPAN_PRINT(text));
}

// `levels` is how many more Python lists may nest here.
static bool read_any(Context *context, Span text, int levels, Operand *operand) {
    if (span_starts_with(text, "{"))
        return read_object(context, text, operand);
    if (!span_starts_with(text, "[")) {
        operand->kind = OPERAND_VALUE;
        return read_scalar(context, text, &operand->value);
    }
    if (levels == 0 || (text.length > LONGEST_PYTHON_LIST && !memchr(text.data, '{', text.length)))
        return read_json_array(context, text, operand);
    JsonMembers members;
    Operand *items = json_split(context, text, &members)
                         ? context_allocate(context, members.count, sizeof *items)
                         : NULL;
    for (size_t i = 0; items && i < members.count; i++)
        if (!read_any(context, members.items[i].value, levels - 1, &items[i]))
            return false;
    operand->kind = OPERAND_LIST;
    operand->items = items;
    operand->count = members.count;
    return items != NULL;
}

bool operand_read(Context *context, Span text, bool is_argument, Operand *operand) {
    return read_any(context, text, is_argument ? SHAPE_MAX_AXES : 0, operand);
}
