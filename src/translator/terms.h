// The syntax tree of a kernel's text. It lives in the request's arena.
#ifndef ARRAYD_TRANSLATOR_TERMS_H
#define ARRAYD_TRANSLATOR_TERMS_H

#include "array/dtype.h"
#include "translator/lexemes.h"

// name, spelling, precedence
#define C_OPERATORS(X)                                                                             \
    X(ADD, "+", 9)                                                                                 \
    X(SUBTRACT, "-", 9)                                                                            \
    X(MULTIPLY, "*", 10)                                                                           \
    X(DIVIDE, "/", 10)                                                                             \
    X(REMAINDER, "%", 10)                                                                          \
    X(SHIFT_LEFT, "<<", 8)                                                                         \
    X(SHIFT_RIGHT, ">>", 8)                                                                        \
    X(BIT_AND, "&", 5)                                                                             \
    X(BIT_XOR, "^", 4)                                                                             \
    X(BIT_OR, "|", 3)                                                                              \
    X(LESS, "<", 7)                                                                                \
    X(LESS_EQUAL, "<=", 7)                                                                         \
    X(GREATER, ">", 7)                                                                             \
    X(GREATER_EQUAL, ">=", 7)                                                                      \
    X(EQUAL, "==", 6)                                                                              \
    X(NOT_EQUAL, "!=", 6)                                                                          \
    X(AND, "&&", 2)                                                                                \
    X(OR, "||", 1)

#define C_OPERATOR_ENUMERATOR(name, ...) C_##name,
typedef enum { C_OPERATORS(C_OPERATOR_ENUMERATOR) C_NO_OPERATOR } COperator;

// After each comes the list of its children. A part that may be left out is then TERM_EMPTY.
typedef enum {
    TERM_EMPTY,

    // Types. Any may be a pointer or a reference.
    TERM_BASIC_TYPE, // `dtype`; DTYPE_NONE is void
    TERM_AUTO,
    TERM_NAMED_TYPE,
    TERM_COMPLEX_TYPE, // the type of its parts
    TERM_PART_TYPE,    // T::value_type: T
    TERM_DECLTYPE,     // an expression

    TERM_LITERAL,
    TERM_NAME,
    TERM_UNARY,      // the operand of the lexeme's sign
    TERM_BINARY,     // `op` of two operands
    TERM_ASSIGNMENT, // target, value; with an `op` if it is compound
    TERM_PREFIX,     // ++ or --, as `op`: the target
    TERM_POSTFIX,
    TERM_CHOICE,    // condition, yes, no
    TERM_COMMA,     // both operands
    TERM_CAST,      // type, arguments...
    TERM_SIZEOF,    // a type
    TERM_LIMIT,     // numeric_limits<type>::lexeme(): the type
    TERM_CALL,      // of the lexeme: a list of template arguments, arguments...
    TERM_MEMBER,    // the lexeme: object, arguments...
    TERM_SUBSCRIPT, // array, index
    TERM_LIST,      // items...

    TERM_VARIABLE, // the lexeme: type, length (an empty list for []), initialiser
    TERM_TYPEDEF,  // the lexeme: type
    TERM_SEQUENCE, // statements...
    TERM_BLOCK,    // the same in a scope
    TERM_IF,       // condition, yes, no
    TERM_FOR,      // start, condition, step, body
    TERM_DO,       // the same, but the body comes first
    TERM_SWITCH,   // value, block
    TERM_CASE,     // value, which is empty for the default
    TERM_BREAK,
    TERM_CONTINUE,
    TERM_RETURN, // value
} TermKind;

typedef struct Term {
    TermKind kind;
    union {
        COperator op;
        DType dtype;
    };
    bool is_pointer, is_reference; // of a type
    bool is_static;                // of a type: all threads share a variable that has it
    const Lexeme *at;
    struct Term *first, *next;
} Term;

// A name that changes how the text after it is parsed.
typedef struct KnownName {
    Span name;
    bool is_type; // else it is a template
    const struct KnownName *earlier;
} KnownName;

// Its body is parsed when it is first called, so a preamble's other functions may hold anything.
typedef struct DeviceFunction {
    const Lexeme *name;
    Term *result;
    Term *templates;  // a list of TERM_VARIABLE, whose type is empty for a `typename`
    Term *parameters; // a list of TERM_VARIABLE
    const Lexeme *text;
    const KnownName *names;
    Term *body;
    struct DeviceFunction *earlier;
} DeviceFunction;

static inline bool term_is_type(const Term *term) {
    return term->kind >= TERM_BASIC_TYPE && term->kind <= TERM_DECLTYPE;
}

static inline size_t term_count(const Term *first) {
    size_t count = 0;
    for (; first; first = first->next)
        count++;
    return count;
}

#endif
