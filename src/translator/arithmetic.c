#include "translator/arithmetic.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

static Node *refuse_literal(Graph *graph, const Lexeme *literal) {
    lexeme_refuse(graph->context, literal, "the number `%.*s`", SPAN_PRINT(literal->text));
    return NULL;
}

static Node *read_float(Graph *graph, const Lexeme *literal, const char *text) {
    char *suffix;
    const double number = strtod(text, &suffix);
    if (strcasecmp(suffix, "f") == 0)
        return graph_constant(graph, DTYPE_FLOAT32, (Scalar){.as_f32 = strtof(text, NULL)},
                              &shape_scalar);
    return *suffix && strcasecmp(suffix, "l") != 0 ? refuse_literal(graph, literal)
                                                   : graph_number(graph, DTYPE_FLOAT64, number);
}

Node *c_literal(Graph *graph, const Lexeme *literal) {
    char text[128] = {0}, *suffix;
    if (literal->text.length >= sizeof text)
        return refuse_literal(graph, literal);
    for (size_t i = 0; i < literal->text.length; i++)
        text[i] = (char)(literal->text.data[i] | 32);
    const bool is_binary = text[0] == '0' && text[1] == 'b';
    if (strpbrk(text, text[0] == '0' && text[1] == 'x' ? ".p" : ".e"))
        return read_float(graph, literal, text);
    errno = 0;
    const uint64_t number = strtoull(is_binary ? text + 2 : text, &suffix, is_binary ? 2 : 0);
    if (errno || (*suffix && !span_among(span_of(suffix), "u l ul lu ll ull llu")))
        return refuse_literal(graph, literal);
    const bool is_unsigned = strchr(suffix, 'u'), is_long = strchr(suffix, 'l');
    DType dtype = is_unsigned || number > INT64_MAX ? DTYPE_UINT64 : DTYPE_INT64;
    if (!is_long && !is_unsigned && number <= INT32_MAX)
        dtype = DTYPE_INT32;
    else if (!is_long && (is_unsigned || text[0] == '0') && number <= UINT32_MAX)
        dtype = DTYPE_UINT32;
    return graph_integer(graph, dtype, number);
}

DType c_promote(DType dtype) {
    return dtype == DTYPE_FLOAT16 ? DTYPE_FLOAT32 : dtype_size(dtype) < 4 ? DTYPE_INT32 : dtype;
}

DType c_common_type(DType a, DType b) {
    a = c_promote(a);
    b = c_promote(b);
    if (dtype_is_complex(a) || dtype_is_complex(b))
        return scalar_op_type(SCALAR_join, c_common_type(dtype_part(a), dtype_part(b)));
    if (dtype_is_inexact(a) != dtype_is_inexact(b))
        return dtype_is_inexact(a) ? a : b;
    if (dtype_size(a) != dtype_size(b))
        return dtype_size(a) > dtype_size(b) ? a : b;
    return dtype_kind(a) == KIND_UNSIGNED ? a : b;
}

// As PTX's cvt.rzi, to 32 or 64 bits.
static Node *saturate(Graph *graph, Node *a, DType dtype) {
    const Integer lowest = dtype_lowest(dtype), highest = dtype_highest(dtype);
    const bool is_narrow = a->dtype == DTYPE_FLOAT32 && dtype_size(dtype) == 4;
    const Integer for_nan = is_narrow ? 0 : lowest < 0 ? lowest : highest / 2 + 1;
    Node *inside = WHERE(LESS(a, NUMBER(a, (double)(highest + 1))), CAST(a, dtype),
                         graph_integer(graph, dtype, highest));
    Node *number =
        WHERE(LESS(NUMBER(a, (double)lowest), a), inside, graph_integer(graph, dtype, lowest));
    return for_nan == lowest
               ? number
               : WHERE(UNARY(is_nan, a), graph_integer(graph, dtype, for_nan), number);
}

Node *c_convert(Graph *graph, const Lexeme *at, Node *a, DType dtype) {
    if (!a || a->dtype == dtype)
        return a;
    if (dtype == DTYPE_NONE || (dtype_is_complex(a->dtype) && !dtype_is_complex(dtype))) {
        lexeme_refuse(graph->context, at, "a conversion of %s to %s", dtype_name(a->dtype),
                      dtype == DTYPE_NONE ? "void" : dtype_name(dtype));
        return NULL;
    }
    if (!dtype_is_inexact(a->dtype) || !dtype_is_integer(dtype))
        return CAST(a, dtype);
    a = CAST(a, c_promote(a->dtype));
    const DType wide = dtype_of(dtype_kind(dtype), MAX(dtype_size(dtype), 4));
    return a ? CAST(saturate(graph, a, wide), dtype) : NULL;
}

static Node *refuse_operand(Graph *graph, const Lexeme *at, DType dtype) {
    lexeme_refuse(graph->context, at, "`%.*s` of %s", SPAN_PRINT(at->text), dtype_name(dtype));
    return NULL;
}

Node *c_unary(Graph *graph, const Lexeme *at, Node *a) {
    if (!a || lexeme_is(at, "!"))
        return NOT(c_convert(graph, at, a, DTYPE_BOOL));
    const DType dtype = c_promote(a->dtype);
    if (lexeme_is(at, "-"))
        return UNARY(negative, a->dtype == DTYPE_FLOAT16 ? a : CAST(a, dtype));
    if (lexeme_is(at, "+"))
        return CAST(a, dtype);
    return dtype_is_inexact(dtype) ? refuse_operand(graph, at, dtype)
                                   : BINARY(bitwise_xor, CAST(a, dtype), CAST(INTEGER(-1), dtype));
}

// A real operand is not made complex first, which would turn an infinity into NaN.
static Node *mix_with_real(Graph *graph, COperator op, Node *a, Node *b, DType dtype) {
    const bool is_first = dtype_is_complex(a->dtype);
    Node *z = CAST(is_first ? a : b, dtype), *real = CAST(is_first ? b : a, dtype_part(dtype));
    Node *re = UNARY(real, z), *im = UNARY(imag, z);
    if (op == C_ADD)
        return BINARY(join, ADD(re, real), im);
    if (op == C_MULTIPLY)
        return BINARY(join, MULTIPLY(re, real), MULTIPLY(im, real));
    if (op == C_SUBTRACT)
        return is_first ? BINARY(join, SUBTRACT(re, real), im)
                        : BINARY(join, SUBTRACT(real, re), UNARY(negative, im));
    return is_first ? BINARY(join, DIVIDE(re, real), DIVIDE(im, real))
                    : DIVIDE(CAST(real, dtype), z);
}

static Node *divide(Graph *graph, Node *a, Node *b, DType dtype) {
    if (dtype_is_inexact(dtype))
        return DIVIDE(a, b);
    return BINARY(floor_divide,
                  dtype_kind(dtype) == KIND_SIGNED ? SUBTRACT(a, BINARY(fmod, a, b)) : a, b);
}

Node *c_binary(Graph *graph, const Lexeme *at, COperator op, Node *a, Node *b) {
    static const ScalarOp direct[] = {
        [C_ADD] = SCALAR_add,
        [C_SUBTRACT] = SCALAR_subtract,
        [C_MULTIPLY] = SCALAR_multiply,
        [C_REMAINDER] = SCALAR_fmod,
        [C_SHIFT_LEFT] = SCALAR_left_shift,
        [C_SHIFT_RIGHT] = SCALAR_right_shift,
        [C_BIT_AND] = SCALAR_bitwise_and,
        [C_BIT_XOR] = SCALAR_bitwise_xor,
        [C_BIT_OR] = SCALAR_bitwise_or,
        [C_LESS] = SCALAR_less,
        [C_LESS_EQUAL] = SCALAR_less_equal,
        [C_GREATER] = SCALAR_less,
        [C_GREATER_EQUAL] = SCALAR_less_equal,
        [C_EQUAL] = SCALAR_equal,
        [C_NOT_EQUAL] = SCALAR_equal,
    };
    if (!a || !b)
        return NULL;
    DType dtype = c_common_type(a->dtype, b->dtype);
    if (op >= C_REMAINDER && op <= C_BIT_OR && dtype_is_inexact(dtype))
        return refuse_operand(graph, at, dtype);
    if (op <= C_DIVIDE && dtype_is_complex(a->dtype) != dtype_is_complex(b->dtype))
        return mix_with_real(graph, op, a, b, dtype);
    if (op == C_SHIFT_LEFT || op == C_SHIFT_RIGHT)
        dtype = c_promote(a->dtype);
    a = CAST(a, dtype);
    b = CAST(b, dtype);
    if (op == C_DIVIDE)
        return divide(graph, a, b, dtype);
    const bool swaps = op == C_GREATER || op == C_GREATER_EQUAL;
    Node *result = graph_binary(graph, direct[op], swaps ? b : a, swaps ? a : b);
    return op == C_NOT_EQUAL ? NOT(result) : result;
}

Node *c_both(Graph *graph, Node *a, Node *b) {
    return c_is_never(a) || c_is_always(b) ? a : c_is_never(b) || c_is_always(a) ? b : AND(a, b);
}

Node *c_either(Graph *graph, Node *a, Node *b) {
    return c_is_always(a) || c_is_never(b) ? a : c_is_always(b) || c_is_never(a) ? b : OR(a, b);
}

Node *c_select(Graph *graph, Node *condition, Node *yes, Node *no) {
    if (c_is_constant(condition))
        return c_is_always(condition) ? yes : no;
    const bool are_equal =
        yes == no || (c_is_constant(yes) && c_is_constant(no) &&
                      memcmp(yes->value.bytes, no->value.bytes, dtype_size(yes->dtype)) == 0);
    return are_equal ? yes : WHERE(condition, yes, no);
}
