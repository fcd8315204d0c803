// Python's math module. It takes numbers and gives Python's, which leave an array's dtype alone,
// and it raises where NumPy gives NaN or infinity.
#include "runtime/convert.h"
#include "runtime/operator.h"
#include "runtime/python/python.h"

static double to_radians(double x) {
    return x * (F64_PI / 180);
}

static double to_degrees(double x) {
    return x * (180 / F64_PI);
}

// lgamma itself writes a global.
static double log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

// Python's name, and C's function.
// clang-format off
#define OF_ONE(X) \
    X(sqrt, sqrt) X(exp, exp) X(expm1, expm1) X(log2, log2) X(log10, log10) X(log1p, log1p) \
    X(sin, sin) X(cos, cos) X(tan, tan) X(asin, asin) X(acos, acos) X(atan, atan) \
    X(sinh, sinh) X(cosh, cosh) X(tanh, tanh) X(fabs, fabs) X(erf, erf) X(erfc, erfc) \
    X(gamma, tgamma) X(lgamma, log_gamma) X(radians, to_radians) X(degrees, to_degrees) \
    X(asinh, asinh) X(acosh, acosh) X(atanh, atanh) X(cbrt, cbrt) X(exp2, exp2)
#define OF_TWO(X) \
    X(pow, pow) X(atan2, atan2) X(hypot, hypot) X(copysign, copysign) X(fmod, fmod) \
    X(remainder, remainder) X(nextafter, nextafter)
// clang-format on

#define CODE(name, function) MATH_##name,
#define FUNCTION(name, function) function,
enum { OF_ONE(CODE) };
enum { OF_TWO(CODE) };

static bool read_real(Call *call, int place, double *x) {
    const Value given = call->args[place];
    return given.kind == VALUE_NONE
               ? FAIL(call->env->error, ERROR_TYPE, "a number is needed, not None")
               : argument_real(call->env, given, x);
}

// An infinity comes from a pole if `x` is at most 0 or the function is atanh, and else from an
// overflow.
static Value deliver(Call *call, double result, double x, double y) {
    Error *error = call->env->error;
    const Span name = op_name(call->op);
    const bool is_pole = isinf(result) && isfinite(x) && isfinite(y) &&
                         (span_is(name, "math.atanh") ||
                          (x <= 0 && x == floor(x) && !span_among(name, "math.sinh math.cosh")));
    if (is_pole || (isnan(result) && !isnan(x) && !isnan(y)))
        return FAIL_VALUE(error, ERROR_VALUE, "%g is outside its domain", x);
    if (isinf(result) && isfinite(x) && isfinite(y))
        return FAIL_VALUE(error, ERROR_OVERFLOW, "the result is too large for a float");
    return value_float(result);
}

static Value build_of_one(Call *call) {
    static double (*const functions[])(double) = {OF_ONE(FUNCTION)};
    double x = 0;
    return read_real(call, 0, &x) ? deliver(call, functions[call->op->code](x), x, 0) : NO_VALUE;
}

static Value build_of_two(Call *call) {
    static double (*const functions[])(double, double) = {OF_TWO(FUNCTION)};
    double x = 0, y = 0;
    return read_real(call, 0, &x) && read_real(call, 1, &y)
               ? deliver(call, functions[call->op->code](x, y), x, y)
               : NO_VALUE;
}

static Value build_log(Call *call) {
    double x = 0, base = 0;
    if (!read_real(call, 0, &x) || !read_real(call, 1, &base))
        return NO_VALUE;
    const Value logarithm = deliver(call, log(x), x, 0);
    if (logarithm.kind == VALUE_ABSENT || call->args[1].kind == VALUE_ABSENT)
        return logarithm;
    const Value unit = deliver(call, log(base), base, 0);
    return unit.kind == VALUE_ABSENT ? unit
                                     : operator_binary(call->env, OPERATOR_DIVIDE, logarithm, unit);
}

// `code` tells whether it rounds up.
static Value build_whole(Call *call) {
    double x = 0;
    if (value_is_whole(call->args[0]))
        return value_integer(call->args[0].integer);
    return read_real(call, 0, &x) ? value_truncate(call->env, call->op->code ? ceil(x) : floor(x))
                                  : NO_VALUE;
}

enum { IS_NAN, IS_INFINITE, IS_FINITE };

// `code` is one of the above.
static Value build_class(Call *call) {
    double x = 0;
    return read_real(call, 0, &x) ? value_bool(call->op->code == (isnan(x)   ? IS_NAN
                                                                  : isinf(x) ? IS_INFINITE
                                                                             : IS_FINITE))
                                  : NO_VALUE;
}

static Value build_ldexp(Call *call) {
    double x = 0;
    Integer exponent;
    return read_real(call, 0, &x) && value_to_integer(call->env, call->args[1], &exponent)
               ? deliver(call, ldexp(x, (int)MAX(-4096, MIN(exponent, 4096))), fabs(x), 0)
               : NO_VALUE;
}

static Value build_factorial(Call *call) {
    Integer count;
    if (!value_to_integer(call->env, call->args[0], &count))
        return NO_VALUE;
    if (count < 0)
        return FAIL_VALUE(call->env->error, ERROR_VALUE, "n must not be negative");
    Value product = value_integer(1);
    for (; count > 1 && product.kind != VALUE_ABSENT; count--)
        product = number_arithmetic(call->env, OPERATOR_MULTIPLY, product, value_integer(count));
    return product;
}

static Value build_prod(Call *call) {
    const Value list = iterator_collect(call->env, VALUE_LIST, call->args[0]);
    const Value start = call->args[1].kind == VALUE_ABSENT ? value_integer(1) : call->args[1];
    Value product = list.kind == VALUE_ABSENT ? list : start;
    for (size_t i = 0; i < list.count && product.kind != VALUE_ABSENT; i++)
        product = operator_binary(call->env, OPERATOR_MULTIPLY, product, list.items[i]);
    return product;
}

#define ROW(name, parameters, build, code)                                                         \
    {"math." name, parameters, RULE_OTHER, "Python's.", build, code},
#define ROW_OF_ONE(name, function) ROW(#name, "x, /", build_of_one, MATH_##name)
#define ROW_OF_TWO(name, function) ROW(#name, "x, y, /", build_of_two, MATH_##name)

// clang-format off
const Op ops_math[] = {
    OF_ONE(ROW_OF_ONE)
    OF_TWO(ROW_OF_TWO)
    ROW("log", "x, base=2.718281828459045, /", build_log, 0)
    ROW("floor", "x, /", build_whole, false)
    ROW("ceil", "x, /", build_whole, true)
    ROW("isnan", "x, /", build_class, IS_NAN)
    ROW("isinf", "x, /", build_class, IS_INFINITE)
    ROW("isfinite", "x, /", build_class, IS_FINITE)
    ROW("ldexp", "x, i, /", build_ldexp, 0)
    ROW("prod", "iterable, /, *, start=1", build_prod, 0)
    ROW("factorial", "n, /", build_factorial, 0)
    {NULL},
};
// clang-format on
