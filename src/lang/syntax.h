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

    SYNTAX_OPERATION, // links: `op` with the child
    SYNTAX_ATTRIBUTE, // `name`
    SYNTAX_SUBSCRIPT, // by the child
    SYNTAX_CALL,      // with the children

    SYNTAX_KEYWORD, // an argument: `name` = the child
    SYNTAX_STARRED, // an argument or item: the items of the child

    SYNTAX_ASSIGNMENT, // a statement: the last child, to each of the others
    SYNTAX_BLOCK,      // the children in turn; its value is that of the last
} SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    Position position;
    union {
        Operator op;
        ValueKind collection;
    };
    struct Syntax *first, *next; // its first child, and its next sibling
    union {
        Span name;
        const Value *value;
    };
} Syntax;

#endif
