#include "translator/maths.h"

#include <float.h>
#include <math.h>

typedef Node *(*Formula)(Graph *graph, Node **x);

static Node *magnitude(Graph *graph, Node **x) {
    return dtype_is_complex(x[0]->dtype) ? BINARY(hypot, UNARY(real, x[0]), UNARY(imag, x[0]))
                                         : UNARY(absolute, x[0]);
}

// A NaN loses to a number, and -0 is below 0.
static Node *extreme(Graph *graph, Node *a, Node *b, bool is_maximum) {
    if (!dtype_is_inexact(a->dtype))
        return is_maximum ? BINARY(maximum, a, b) : BINARY(minimum, a, b);
    if (c_is_constant(a) && !c_is_constant(b))
        return extreme(graph, b, a, is_maximum);
    Node *is_negative = UNARY(sign_bit, b), *low = is_maximum ? b : a, *high = is_maximum ? a : b;
    Node *wins_a_tie = is_maximum ? is_negative : NOT(is_negative);
    Node *wins = c_either(graph, LESS(low, high), c_both(graph, wins_a_tie, EQUAL(a, b)));
    return WHERE(c_either(graph, wins, UNARY(is_nan, b)), a, b);
}
static Node *least(Graph *graph, Node **x) {
    return extreme(graph, x[0], x[1], false);
}
static Node *greatest(Graph *graph, Node **x) {
    return extreme(graph, x[0], x[1], true);
}

static Node *round_away(Graph *graph, Node **x) {
    Node *whole = UNARY(trunc, x[0]);
    return WHERE(LESS(UNARY(absolute, SUBTRACT(x[0], whole)), NUMBER(x[0], 0.5)), whole,
                 ADD(whole, BINARY(copysign, NUMBER(x[0], 1), x[0])));
}
static Node *reciprocal_root(Graph *graph, Node **x) {
    return DIVIDE(NUMBER(x[0], 1), UNARY(sqrt, x[0]));
}
static Node *power_of_ten(Graph *graph, Node **x) {
    return BINARY(power, NUMBER(x[0], 10), x[0]);
}
static Node *positive_difference(Graph *graph, Node **x) {
    return WHERE(BINARY(less_equal, x[0], x[1]), NUMBER(x[0], 0), SUBTRACT(x[0], x[1]));
}
static Node *clamp_to_unit(Graph *graph, Node **x) {
    return WHERE(LESS(NUMBER(x[0], 0), x[0]), BINARY(minimum, x[0], NUMBER(x[0], 1)),
                 NUMBER(x[0], 0));
}
static Node *normal_cdf(Graph *graph, Node **x) {
    return MULTIPLY(NUMBER(x[0], 0.5), UNARY(erfc, MULTIPLY(x[0], NUMBER(x[0], -M_SQRT1_2))));
}
static Node *normal_quantile(Graph *graph, Node **x) {
    return MULTIPLY(NUMBER(x[0], -M_SQRT2), UNARY(erfcinv, ADD(x[0], x[0])));
}
static Node *log_gamma(Graph *graph, Node **x) {
    return UNARY(gammaln, WHERE(UNARY(is_inf, x[0]), UNARY(absolute, x[0]), x[0]));
}
static Node *is_finite(Graph *graph, Node **x) {
    return NOT(OR(UNARY(is_nan, x[0]), UNARY(is_inf, x[0])));
}

// Of floats that have been widened, so that the product is exact. Where the sum is not, it is made
// odd, and then rounds to a float as the exact one would.
static Node *multiply_add(Graph *graph, Node **x) {
    Node *product = MULTIPLY(x[0], x[1]), *sum = ADD(product, x[2]), *part = SUBTRACT(sum, product);
    Node *rest = ADD(SUBTRACT(product, SUBTRACT(sum, part)), SUBTRACT(x[2], part));
    Node *other = BINARY(nextafter, sum, MULTIPLY(rest, NUMBER(x[0], INFINITY)));
    Node *is_odd = EQUAL(ADD(sum, MULTIPLY(SUBTRACT(other, sum), NUMBER(x[0], 0.5))), other);
    return WHERE(AND(LESS(NUMBER(x[0], 0), UNARY(absolute, rest)), NOT(is_odd)), other, sum);
}

static Node *real_of(Graph *graph, Node **x) {
    return real_part(graph, x[0]);
}
static Node *imaginary_of(Graph *graph, Node **x) {
    return imaginary_part(graph, x[0]);
}
static Node *conjugate(Graph *graph, Node **x) {
    return dtype_is_complex(x[0]->dtype)
               ? BINARY(join, UNARY(real, x[0]), UNARY(negative, UNARY(imag, x[0])))
               : x[0];
}
static Node *angle(Graph *graph, Node **x) {
    return BINARY(arctan2, imaginary_of(graph, x), real_of(graph, x));
}
static Node *squared_magnitude(Graph *graph, Node **x) {
    Node *re = real_of(graph, x), *im = imaginary_of(graph, x);
    return ADD(MULTIPLY(re, re), MULTIPLY(im, im));
}
static Node *from_polar(Graph *graph, Node **x) {
    return BINARY(join, MULTIPLY(x[0], UNARY(cos, x[1])), MULTIPLY(x[0], UNARY(sin, x[1])));
}

enum {
    WHOLE = 1,        // integers stay integers; otherwise they become doubles
    COMPLEX = 2,      // it takes complex numbers too
    KEEPS_HALF = 4,   // CuPy overloads it for float16
    WIDENED = 8,      // it is computed in double
    FLOATS_ONLY = 16, // a double cannot be translated
    EXPONENT = 32,    // its second argument is an int
    BITS = 64,        // it gives the argument's bits
};

#define OP(name) SCALAR_##name, NULL
#define FORMULA(function) 0, function
// These leave DTYPE_BOOL where the types follow from the arguments.
static const struct Function {
    const char *names; // unless `takes` is given, each also has a form for floats with an `f`
    unsigned count;
    ScalarOp op;
    Formula formula;
    int flags;
    DType takes, gives;
} functions[] = {
    {"sqrt", 1, OP(sqrt), COMPLEX},
    {"exp __exp", 1, OP(exp), COMPLEX},
    {"log __log", 1, OP(log), COMPLEX},
    {"abs", 1, FORMULA(magnitude), WHOLE | COMPLEX},
    {"min", 2, FORMULA(least), WHOLE | KEEPS_HALF},
    {"max", 2, FORMULA(greatest), WHOLE | KEEPS_HALF},
    {"pow __pow", 2, OP(power), COMPLEX},
    {"sin __sin", 1, OP(sin), COMPLEX},
    {"cos __cos", 1, OP(cos), COMPLEX},
    {"tan __tan", 1, OP(tan), COMPLEX},
    {"fabs", 1, OP(absolute)},
    {"fmin", 2, FORMULA(least), KEEPS_HALF},
    {"fmax", 2, FORMULA(greatest), KEEPS_HALF},
    {"floor", 1, OP(floor)},
    {"ceil", 1, OP(ceil)},
    {"trunc", 1, OP(trunc)},
    {"rint nearbyint", 1, OP(rint)},
    {"round", 1, FORMULA(round_away)},
    {"lrint llrint", 1, OP(rint), .gives = DTYPE_INT64},
    {"lround llround", 1, FORMULA(round_away), .gives = DTYPE_INT64},
    {"labs llabs", 1, OP(absolute), WHOLE, DTYPE_INT64},
    {"rsqrt", 1, FORMULA(reciprocal_root)},
    {"cbrt", 1, OP(cbrt)},
    {"exp2", 1, OP(exp2)},
    {"exp10 __exp10", 1, FORMULA(power_of_ten)},
    {"expm1", 1, OP(expm1)},
    {"log2 __log2", 1, OP(log2)},
    {"log10 __log10", 1, OP(log10), COMPLEX},
    {"log1p", 1, OP(log1p)},
    {"asin", 1, OP(arcsin), COMPLEX},
    {"acos", 1, OP(arccos), COMPLEX},
    {"atan", 1, OP(arctan), COMPLEX},
    {"sinh", 1, OP(sinh), COMPLEX},
    {"cosh", 1, OP(cosh), COMPLEX},
    {"tanh", 1, OP(tanh), COMPLEX},
    {"asinh", 1, OP(arcsinh), COMPLEX},
    {"acosh", 1, OP(arccosh), COMPLEX},
    {"atanh", 1, OP(arctanh), COMPLEX},
    {"atan2", 2, OP(arctan2)},
    {"hypot", 2, OP(hypot)},
    {"fmod", 2, OP(fmod)},
    {"fdim", 2, FORMULA(positive_difference)},
    {"copysign", 2, OP(copysign), KEEPS_HALF},
    {"nextafter", 2, OP(nextafter)},
    {"ldexp scalbn", 2, OP(ldexp), EXPONENT},
    {"fma __fmaf_rn", 3, FORMULA(multiply_add), WIDENED | FLOATS_ONLY},
    {"erf", 1, OP(erf)},
    {"erfc", 1, OP(erfc)},
    {"erfinv", 1, OP(erfinv), WIDENED},
    {"erfcinv", 1, OP(erfcinv), WIDENED},
    {"normcdf", 1, FORMULA(normal_cdf), WIDENED},
    {"normcdfinv", 1, FORMULA(normal_quantile), WIDENED},
    {"tgamma", 1, OP(gamma), WIDENED},
    {"lgamma", 1, FORMULA(log_gamma), WIDENED},
    {"isnan", 1, OP(is_nan), COMPLEX, .gives = DTYPE_INT32},
    {"isinf", 1, OP(is_inf), COMPLEX, .gives = DTYPE_INT32},
    {"isfinite", 1, FORMULA(is_finite), COMPLEX, .gives = DTYPE_INT32},
    {"signbit", 1, OP(sign_bit), .gives = DTYPE_INT32},
    {"real", 1, FORMULA(real_of), COMPLEX},
    {"imag", 1, FORMULA(imaginary_of), COMPLEX},
    {"conj", 1, FORMULA(conjugate), COMPLEX},
    {"arg", 1, FORMULA(angle), COMPLEX},
    {"norm", 1, FORMULA(squared_magnitude), COMPLEX},
    {"polar", 2, FORMULA(from_polar)},
    {"__saturatef", 1, FORMULA(clamp_to_unit), 0, DTYPE_FLOAT32},
    {"__fadd_rn", 2, OP(add), 0, DTYPE_FLOAT32},
    {"__fsub_rn", 2, OP(subtract), 0, DTYPE_FLOAT32},
    {"__fmul_rn", 2, OP(multiply), 0, DTYPE_FLOAT32},
    {"__fdiv_rn __fdividef fdividef", 2, OP(divide), 0, DTYPE_FLOAT32},
    {"__dadd_rn", 2, OP(add), 0, DTYPE_FLOAT64},
    {"__dsub_rn", 2, OP(subtract), 0, DTYPE_FLOAT64},
    {"__dmul_rn", 2, OP(multiply), 0, DTYPE_FLOAT64},
    {"__ddiv_rn", 2, OP(divide), 0, DTYPE_FLOAT64},
    {"__float2int_rn", 1, OP(rint), 0, DTYPE_FLOAT32, DTYPE_INT32},
    {"__float2int_rd", 1, OP(floor), 0, DTYPE_FLOAT32, DTYPE_INT32},
    {"__float2int_ru", 1, OP(ceil), 0, DTYPE_FLOAT32, DTYPE_INT32},
    {"__float2int_rz", 1, OP(trunc), 0, DTYPE_FLOAT32, DTYPE_INT32},
    {"__popc", 1, OP(bitwise_count), 0, DTYPE_UINT32, DTYPE_INT32},
    {"__popcll", 1, OP(bitwise_count), 0, DTYPE_UINT64, DTYPE_INT32},
    {"__float_as_int", 1, 0, NULL, BITS, DTYPE_FLOAT32, DTYPE_INT32},
    {"__float_as_uint", 1, 0, NULL, BITS, DTYPE_FLOAT32, DTYPE_UINT32},
    {"__int_as_float __uint_as_float", 1, 0, NULL, BITS, DTYPE_UINT32, DTYPE_FLOAT32},
    {"__double_as_longlong", 1, 0, NULL, BITS, DTYPE_FLOAT64, DTYPE_INT64},
    {"__longlong_as_double", 1, 0, NULL, BITS, DTYPE_INT64, DTYPE_FLOAT64},
};

static const struct Function *find_function(Span name) {
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (span_among(name, functions[i].names))
            return &functions[i];
    return NULL;
}

static const struct Function *find_for_floats(Span name) {
    const bool has_suffix = name.length > 1 && name.data[name.length - 1] == 'f';
    const struct Function *found =
        has_suffix ? find_function((Span){name.data, name.length - 1}) : NULL;
    return found && found->takes == DTYPE_BOOL ? found : NULL;
}

bool maths_has_function(Span name) {
    return find_function(name) || find_for_floats(name);
}

static DType choose_type(const struct Function *function, Node **x) {
    if (function->takes != DTYPE_BOOL)
        return function->takes;
    DType dtype = c_promote(x[0]->dtype);
    for (size_t i = 1; i < function->count && !(function->flags & EXPONENT); i++)
        dtype = c_common_type(dtype, x[i]->dtype);
    return dtype_is_inexact(dtype) || function->flags & WHOLE ? dtype : DTYPE_FLOAT64;
}

Node *maths_call(Graph *graph, const Lexeme *name, Node **x, size_t count) {
    const struct Function *own = find_function(name->text),
                          *function = own ? own : find_for_floats(name->text);
    if (!function || count != function->count)
        lexeme_refuse(graph->context, name,
                      function ? "this call of `%.*s`" : "the function `%.*s`",
                      SPAN_PRINT(name->text));
    if (!function || context_failed(graph->context))
        return NULL;
    const int flags = function->flags;
    const DType dtype = own ? choose_type(function, x) : DTYPE_FLOAT32;
    const bool are_halves =
        own && x[0]->dtype == DTYPE_FLOAT16 && x[count - 1]->dtype == x[0]->dtype;
    if ((dtype_is_complex(dtype) && !(flags & COMPLEX)) ||
        (flags & FLOATS_ONLY && dtype != DTYPE_FLOAT32) ||
        (are_halves && function->op == SCALAR_nextafter))
        lexeme_refuse(graph->context, name, "`%.*s` of %s", SPAN_PRINT(name->text),
                      dtype_name(are_halves ? DTYPE_FLOAT16 : dtype));
    if (flags & EXPONENT)
        x[1] = c_convert(graph, name, x[1], DTYPE_INT32);
    for (size_t i = 0; i < count; i++)
        x[i] = CAST(c_convert(graph, name, x[i], dtype), flags & WIDENED ? DTYPE_FLOAT64 : dtype);
    if (context_failed(graph->context))
        return NULL;
    if (flags & BITS)
        return c_is_constant(x[0])
                   ? graph_constant(graph, function->gives, x[0]->value, x[0]->shape)
                   : graph_bits(graph, x[0], function->gives, x[0]->shape);
    Node *result = function->formula
                       ? function->formula(graph, x)
                       : graph_binary(graph, function->op, x[0], count > 1 ? x[1] : NULL);
    if (function->gives != DTYPE_BOOL)
        return c_convert(graph, name, result, function->gives);
    return are_halves && flags & KEEPS_HALF ? CAST(result, DTYPE_FLOAT16)
           : flags & WIDENED                ? CAST(result, dtype)
                                            : result;
}

static const struct Constant {
    const char *names;
    DType dtype;
    double real;
    Integer whole;
} constants[] = {
    {"true", DTYPE_BOOL, 0, 1},
    {"false", DTYPE_BOOL, 0, 0},
    {"M_PI CUDART_PI", DTYPE_FLOAT64, M_PI},
    {"M_PI_2 CUDART_PIO2", DTYPE_FLOAT64, M_PI_2},
    {"M_PI_4 CUDART_PIO4", DTYPE_FLOAT64, M_PI_4},
    {"M_E", DTYPE_FLOAT64, M_E},
    {"M_LN2 CUDART_LN2", DTYPE_FLOAT64, M_LN2},
    {"M_LN10 CUDART_LNT", DTYPE_FLOAT64, M_LN10},
    {"M_LOG2E CUDART_L2E", DTYPE_FLOAT64, M_LOG2E},
    {"M_SQRT2 CUDART_SQRT_TWO", DTYPE_FLOAT64, M_SQRT2},
    {"M_SQRT1_2 CUDART_SQRT_HALF", DTYPE_FLOAT64, M_SQRT1_2},
    {"CUDART_PI_F", DTYPE_FLOAT32, M_PI},
    {"CUDART_INF HUGE_VAL", DTYPE_FLOAT64, INFINITY},
    {"CUDART_NAN nan", DTYPE_FLOAT64, NAN},
    {"CUDART_INF_F INFINITY", DTYPE_FLOAT32, INFINITY},
    {"CUDART_NAN_F NAN nanf", DTYPE_FLOAT32, NAN},
    {"FLT_MAX", DTYPE_FLOAT32, FLT_MAX},
    {"FLT_MIN", DTYPE_FLOAT32, FLT_MIN},
    {"FLT_EPSILON", DTYPE_FLOAT32, FLT_EPSILON},
    {"DBL_MAX", DTYPE_FLOAT64, DBL_MAX},
    {"DBL_MIN", DTYPE_FLOAT64, DBL_MIN},
    {"DBL_EPSILON", DTYPE_FLOAT64, DBL_EPSILON},
    {"INT_MAX", DTYPE_INT32, 0, INT32_MAX},
    {"INT_MIN", DTYPE_INT32, 0, INT32_MIN},
    {"UINT_MAX", DTYPE_UINT32, 0, UINT32_MAX},
    {"LONG_MAX LLONG_MAX", DTYPE_INT64, 0, INT64_MAX},
    {"LONG_MIN LLONG_MIN", DTYPE_INT64, 0, INT64_MIN},
    {"ULONG_MAX ULLONG_MAX", DTYPE_UINT64, 0, UINT64_MAX},
};

static const struct Constant *find_constant(Span name) {
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (span_among(name, constants[i].names))
            return &constants[i];
    return NULL;
}

bool maths_has_constant(Span name) {
    return find_constant(name) != NULL;
}

Node *maths_constant(Graph *graph, const Lexeme *name) {
    const struct Constant *constant = find_constant(name->text);
    if (constant)
        return dtype_is_inexact(constant->dtype)
                   ? graph_number(graph, constant->dtype, constant->real)
                   : graph_integer(graph, constant->dtype, constant->whole);
    lexeme_refuse(graph->context, name, "the name `%.*s`", SPAN_PRINT(name->text));
    return NULL;
}

Node *maths_limit(Graph *graph, const Lexeme *name, DType dtype) {
    static const struct {
        const char *name;
        double of_float, of_double;
    } limits[] = {{"max", FLT_MAX, DBL_MAX},        {"min", FLT_MIN, DBL_MIN},
                  {"lowest", -FLT_MAX, -DBL_MAX},   {"epsilon", FLT_EPSILON, DBL_EPSILON},
                  {"infinity", INFINITY, INFINITY}, {"quiet_NaN", NAN, NAN}};
    if (dtype_is_integer(dtype) && span_among(name->text, "max min lowest"))
        return graph_integer(graph, dtype,
                             lexeme_is(name, "max") ? dtype_highest(dtype) : dtype_lowest(dtype));
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (lexeme_is(name, limits[i].name) && (dtype == DTYPE_FLOAT32 || dtype == DTYPE_FLOAT64))
            return graph_number(graph, dtype,
                                dtype == DTYPE_FLOAT32 ? limits[i].of_float : limits[i].of_double);
    lexeme_refuse(graph->context, name, "`%.*s` of this type", SPAN_PRINT(name->text));
    return NULL;
}
