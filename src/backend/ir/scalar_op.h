// The scalar operations, reducers and distributions that a kernel may use. Each has one definition
// in kernels/, named NAME_TYPE, which both backends compile.
#ifndef ARRAYD_BACKEND_IR_SCALAR_OP_H
#define ARRAYD_BACKEND_IR_SCALAR_OP_H

#include "array/dtype.h"
#include "kernels/launch.h"

// name, form, whether integer.h, real.h and complex.h define it, rough cost in additions. WIDEST
// says that special.h or sampling.h defines it, for uint64, float64 or complex128 alone.
// Forms: UNARY and BINARY keep the type; TEST and COMPARE give bool; PART takes a complex number to
// a real one and JOIN two real ones to a complex one.
#define SCALAR_OPS(X)                                                                              \
    X(add, BINARY, 1, 1, 1, 1)                                                                     \
    X(subtract, BINARY, 1, 1, 1, 1)                                                                \
    X(multiply, BINARY, 1, 1, 1, 1)                                                                \
    X(divide, BINARY, 0, 1, 1, 4)                                                                  \
    X(floor_divide, BINARY, 1, 1, 0, 20)                                                           \
    X(remainder, BINARY, 1, 1, 0, 20)                                                              \
    X(fmod, BINARY, 1, 1, 0, 20)                                                                   \
    X(power, BINARY, 1, 1, 1, 30)                                                                  \
    X(maximum, BINARY, 1, 1, 1, 1)                                                                 \
    X(minimum, BINARY, 1, 1, 1, 1)                                                                 \
    X(negative, UNARY, 1, 1, 1, 1)                                                                 \
    X(absolute, UNARY, 1, 1, 0, 1)                                                                 \
    X(sign, UNARY, 1, 1, 1, 2)                                                                     \
    X(equal, COMPARE, 1, 1, 1, 1)                                                                  \
    X(less, COMPARE, 1, 1, 1, 1)                                                                   \
    X(less_equal, COMPARE, 1, 1, 1, 1)                                                             \
    X(is_nan, TEST, 1, 1, 1, 1)                                                                    \
    X(is_inf, TEST, 0, 1, 1, 1)                                                                    \
    X(sign_bit, TEST, 0, 1, 0, 1)                                                                  \
    X(gcd, BINARY, 1, 0, 0, 60)                                                                    \
    X(lcm, BINARY, 1, 0, 0, 60)                                                                    \
    X(bitwise_and, BINARY, 1, 0, 0, 1)                                                             \
    X(bitwise_or, BINARY, 1, 0, 0, 1)                                                              \
    X(bitwise_xor, BINARY, 1, 0, 0, 1)                                                             \
    X(bitwise_count, UNARY, 1, 0, 0, 2)                                                            \
    X(left_shift, BINARY, 1, 0, 0, 1)                                                              \
    X(right_shift, BINARY, 1, 0, 0, 1)                                                             \
    X(floor, UNARY, 0, 1, 0, 1)                                                                    \
    X(ceil, UNARY, 0, 1, 0, 1)                                                                     \
    X(trunc, UNARY, 0, 1, 0, 1)                                                                    \
    X(rint, UNARY, 0, 1, 1, 1)                                                                     \
    X(sqrt, UNARY, 0, 1, 1, 4)                                                                     \
    X(cbrt, UNARY, 0, 1, 0, 10)                                                                    \
    X(exp, UNARY, 0, 1, 1, 6)                                                                      \
    X(exp2, UNARY, 0, 1, 1, 6)                                                                     \
    X(expm1, UNARY, 0, 1, 1, 10)                                                                   \
    X(log, UNARY, 0, 1, 1, 10)                                                                     \
    X(log2, UNARY, 0, 1, 1, 10)                                                                    \
    X(log10, UNARY, 0, 1, 1, 10)                                                                   \
    X(log1p, UNARY, 0, 1, 1, 10)                                                                   \
    X(sin, UNARY, 0, 1, 1, 20)                                                                     \
    X(cos, UNARY, 0, 1, 1, 20)                                                                     \
    X(tan, UNARY, 0, 1, 1, 20)                                                                     \
    X(arcsin, UNARY, 0, 1, 1, 14)                                                                  \
    X(arccos, UNARY, 0, 1, 1, 14)                                                                  \
    X(arctan, UNARY, 0, 1, 1, 14)                                                                  \
    X(sinh, UNARY, 0, 1, 1, 14)                                                                    \
    X(cosh, UNARY, 0, 1, 1, 14)                                                                    \
    X(tanh, UNARY, 0, 1, 1, 8)                                                                     \
    X(arcsinh, UNARY, 0, 1, 1, 20)                                                                 \
    X(arccosh, UNARY, 0, 1, 1, 20)                                                                 \
    X(arctanh, UNARY, 0, 1, 1, 20)                                                                 \
    X(arctan2, BINARY, 0, 1, 0, 20)                                                                \
    X(hypot, BINARY, 0, 1, 0, 10)                                                                  \
    X(copysign, BINARY, 0, 1, 0, 1)                                                                \
    X(nextafter, BINARY, 0, 1, 0, 4)                                                               \
    X(ldexp, BINARY, 0, 1, 0, 6)                                                                   \
    X(erf, UNARY, 0, 1, 0, 14)                                                                     \
    X(erfc, UNARY, 0, 1, 0, 24)                                                                    \
    X(erfinv, UNARY, 0, WIDEST, 0, 200)                                                            \
    X(erfcinv, UNARY, 0, WIDEST, 0, 200)                                                           \
    X(gamma, UNARY, 0, WIDEST, 0, 100)                                                             \
    X(gammaln, UNARY, 0, WIDEST, 0, 100)                                                           \
    X(draw_word, BINARY, WIDEST, 0, 0, 40)                                                         \
    X(draw_integer, BINARY, WIDEST, 0, 0, 8)                                                       \
    X(draw_log_gamma, BINARY, 0, WIDEST, 0, 300)                                                   \
    X(draw_poisson, BINARY, 0, WIDEST, 0, 300)                                                     \
    X(draw_binomial, BINARY, 0, 0, WIDEST, 400)                                                    \
    X(real, PART, 0, 0, 1, 0)                                                                      \
    X(imag, PART, 0, 0, 1, 0)                                                                      \
    X(join, JOIN, 0, 0, 1, 0)

#define SCALAR_OP_ENUMERATOR(name, ...) SCALAR_##name,
typedef enum { SCALAR_OPS(SCALAR_OP_ENUMERATOR) SCALAR_OP_COUNT } ScalarOp;

typedef enum { FORM_UNARY, FORM_BINARY, FORM_TEST, FORM_COMPARE, FORM_PART, FORM_JOIN } ScalarForm;

typedef struct {
    const char *name;
    ScalarForm form;
    bool is_integer, is_real, is_complex; // which of the three files define it
    bool is_special;                      // one of the WIDEST
    int cost;
} ScalarOpInfo;

const ScalarOpInfo *scalar_op_info(ScalarOp op);
int scalar_op_arity(ScalarOp op);
DType scalar_op_result(ScalarOp op, DType operand);

// The T of the operation's definition: the operands' type, but for JOIN the result's.
DType scalar_op_type(ScalarOp op, DType operand);

// sum takes uint64, float32 or float64; prod uint64, float64 or complex128; spread float32 or
// float64; the others any dtype but float16.
#define REDUCERS(X) X(sum) X(prod) X(spread) X(min) X(max) X(argmin) X(argmax)

#define REDUCER_ENUMERATOR(name) REDUCER_##name,
typedef enum { REDUCERS(REDUCER_ENUMERATOR) REDUCER_COUNT } Reducer;

// No reducer's state is larger.
enum { REDUCER_STATE_BYTES = 32 };

const char *reducer_name(Reducer reducer);
DType reducer_result(Reducer reducer, DType operand);

static inline bool reducer_takes_index(Reducer reducer) {
    return reducer == REDUCER_argmin || reducer == REDUCER_argmax;
}

// How a scatter joins a value with the element that is there. Sums are of int64 or float64, and
// maxima of int64. Where several values replace one element, they must be equal.
typedef enum { COMBINE_REPLACE, COMBINE_ADD, COMBINE_MAXIMUM } Combine;

const char *combine_name(Combine combine);

// Of float32 or float64; uniform also of uint64.
typedef enum { DISTRIBUTION_UNIFORM, DISTRIBUTION_NORMAL } Distribution;

// What a check inside a kernel found. 0 is nothing.
typedef enum {
    FAULT_NEGATIVE_POWER = 1,
    FAULT_BAD_INDEX = SIGNAL_BAD_INDEX,
    FAULT_BAD_POSITION,
    FAULT_BAD_QUANTILE,
    FAULT_ALL_NAN,
    FAULT_NO_WEIGHT,
    FAULT_BAD_PARAMETER,
    FAULT_BAD_PROBABILITIES,
    FAULT_BAD_COVARIANCE,
    FAULT_OUTSIDE,
    FAULT_RACE,
} Fault;

// Sets the error that NumPy raises for it, and is false.
bool fault_report(const Signals *signals, Error *error);

#endif
