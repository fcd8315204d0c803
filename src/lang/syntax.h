// The syntax tree, in the request's arena. A run of operators, calls or subscripts is one flat
// chain, so the tree is only as deep as the text's nesting, which the parser bounds.
#ifndef ARRAYD_LANG_SYNTAX_H
#define ARRAYD_LANG_SYNTAX_H

#include "lang/lexer.h"
#include "ops/operator.h"

typedef enum {
    SYNTAX_LITERAL,     // `value`
    SYNTAX_NAME,        // `name`
    SYNTAX_COLLECTION,  // the children, as a value of `collection`'s kind
    SYNTAX_UNARY,       // `op` of the child
    SYNTAX_AND,         // of the children
    SYNTAX_OR,          // of the children
    SYNTAX_CONDITIONAL, // children: the value if true, the condition, the value if false
    SYNTAX_CHAIN,       // the first child, with each of the other children, links, applied in turn
    SYNTAX_COMPARISON,  // the same, but each link compares with the operand before it
    SYNTAX_COMPREHENSION, // a `collection` of the first child, under clauses and conditions
    SYNTAX_LAMBDA,        // as SYNTAX_DEFINITION, with a name that is not bound

    SYNTAX_OPERATION, // links: `op` with the child
    SYNTAX_ATTRIBUTE, // `name`
    SYNTAX_SUBSCRIPT, // by the child
    SYNTAX_CALL,      // with the children

    SYNTAX_KEYWORD, // an argument: `name` = the child
    SYNTAX_STARRED, // an argument or item: the items of the child
    SYNTAX_CLAUSE,  // of a comprehension: a target and an iterable

    // Statements. An expression is one too.
    SYNTAX_ASSIGNMENT, // the last child, to each of the others
    SYNTAX_AUGMENTED,  // the first child `op`= the second
    SYNTAX_IF,         // a condition and a block, any number of times; then perhaps the else block
    SYNTAX_WHILE,      // a condition, a block, and perhaps the else block
    SYNTAX_FOR,        // the same with an iterable, after a target
    SYNTAX_DEFINITION, // a name, a block, and for each parameter a SYNTAX_PARAMETER
    SYNTAX_RETURN,     // the child
    SYNTAX_RAISE,  // `exception` with the message `name`, unless there is a child and it is true
    SYNTAX_DELETE, // the children, which are names
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_PASS,

    SYNTAX_BLOCK,     // statements
    SYNTAX_PARAMETER, // `name`, with its default as the child if it has one
} SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    Position position;
    union {
        Operator op;
        ValueKind collection;
        ErrorKind exception;
        int local_count; // of a definition: its parameters come first
    };
    struct Syntax *first, *next; // its first child, and its next sibling
    union {
        Span name;
        const Value *value;
    };
    // Filled in before the program runs.
    struct Variable *variable; // of a name
    struct Liveness *liveness; // of a statement, if the program has loops or writes
} Syntax;

static inline const Syntax *syntax_last(const Syntax *node) {
    while (node->next)
        node = node->next;
    return node;
}

// A loop's condition or iterable, which its block follows.
static inline Syntax *syntax_loop_head(const Syntax *loop) {
    return loop->kind == SYNTAX_FOR ? loop->first->next : loop->first;
}

#endif
