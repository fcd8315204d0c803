// The syntax tree. A run of operators, calls or subscripts is one flat chain, so the tree is only
// as deep as the text's nesting, which the parser bounds. Running a tree never changes it, so
// requests share the library's.
#ifndef ARRAYD_LANG_SYNTAX_TREE_H
#define ARRAYD_LANG_SYNTAX_TREE_H

#include "lang/syntax/lexer.h"
#include "runtime/operators.h"

enum {
    PROGRAM_MAX_BYTES = 4 << 20,
    PROGRAM_MAX_NESTING = 200,
};

typedef enum { SOURCE_PROGRAM, SOURCE_MODULE, SOURCE_LIBRARY } SourceKind;

typedef enum {
    SYNTAX_LITERAL,     // `value`
    SYNTAX_NAME,        // `name`
    SYNTAX_COLLECTION,  // the children, as a value of `collection`'s kind
    SYNTAX_TEXT,        // an f-string: its children, literals and fields, joined
    SYNTAX_UNARY,       // `op` of the child
    SYNTAX_AND,         // of the children
    SYNTAX_OR,          // of the children
    SYNTAX_CONDITIONAL, // children: the value if true, the condition, the value if false
    SYNTAX_CHAIN,       // the first child, with each of the other children, links, applied in turn
    SYNTAX_COMPARISON,  // the same, but each link compares with the operand before it
    SYNTAX_NAMED,       // the first child := the second
    SYNTAX_IMPORT,      // the module `name`, and of that each child's attribute in turn

    // These three have a `scope` of their own.
    SYNTAX_COMPREHENSION, // a `collection` of the first child, under clauses and conditions; a
                          // generator's is VALUE_ITERATOR
    SYNTAX_FUNCTION,      // `name`; a block, and for each parameter a SYNTAX_PARAMETER
    SYNTAX_CLASS,         // `name`; a block, and the bases

    SYNTAX_OPERATION, // links: `op` with the child
    SYNTAX_ATTRIBUTE, // `name`
    SYNTAX_SUBSCRIPT, // by the child
    SYNTAX_CALL,      // with the children, of which the positional ones come first

    SYNTAX_KEYWORD,        // an argument: `name` = the child
    SYNTAX_STARRED,        // an argument or item: the items of the child
    SYNTAX_DOUBLE_STARRED, // the same for the entries of a dict
    SYNTAX_CLAUSE,         // of a comprehension: a target and an iterable
    SYNTAX_FIELD,          // of an f-string: the child, by `conversion` and perhaps a second child

    // Statements. An expression is one too, and `def`, `class` and `import` are assignments.
    SYNTAX_ASSIGNMENT, // the last child, to each of the others
    SYNTAX_AUGMENTED,  // the first child `op`= the second
    SYNTAX_IF,         // a condition and a block, any number of times; then perhaps the else block
    SYNTAX_WHILE,      // a condition, a block, and perhaps the else block
    SYNTAX_FOR,        // the same with an iterable, after a target
    SYNTAX_TRY,        // a block, its handlers, and perhaps the else block
    SYNTAX_FINALLY,    // a block, and the one that follows it in any case
    SYNTAX_WITH,       // a context manager, a block, and perhaps a target
    SYNTAX_RETURN,     // the child
    SYNTAX_RAISE,      // the child, or without one the error being handled; then perhaps its cause
    SYNTAX_ASSERT,     // a condition, and perhaps a message
    SYNTAX_DELETE,     // the children
    SYNTAX_GLOBAL,     // the children, which are names
    SYNTAX_NONLOCAL,   // the same
    SYNTAX_IMPORT_ALL, // from the child
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_PASS,

    SYNTAX_BLOCK,     // statements
    SYNTAX_PARAMETER, // `name` in its `role`, with its default as the child if it has one
    SYNTAX_HANDLER,   // a block, then perhaps the classes that it catches, then perhaps a name
} SyntaxKind;

// In the order in which parameters stand.
typedef enum {
    PARAMETER_POSITIONAL,
    PARAMETER_EITHER,
    PARAMETER_GATHERS,
    PARAMETER_KEYWORD,
    PARAMETER_GATHERS_KEYWORDS,
} ParameterRole;

typedef struct Syntax {
    SyntaxKind kind;
    Position position;
    union {
        Operator op;
        ValueKind collection;
        ParameterRole role;
        char conversion; // 'r', 's' or 0
    };
    bool is_shown;               // by the print that ends the program, whose result it then joins
    struct Syntax *first, *next; // its first child, and its next sibling
    union {
        Span name;
        const Value *value;
    };
    // Filled in before the program runs.
    union {
        struct Variable *variable; // of a name
        struct NameScope *scope;
    };
    // In the library: its value, if that never differs. Of a link, that of the chain so far.
    const Value *constant;
    struct Liveness *liveness; // of a statement, where that was worked out
} Syntax;

static inline const Syntax *syntax_last(const Syntax *node) {
    while (node->next)
        node = node->next;
    return node;
}

static inline bool syntax_is_expression(const Syntax *node) {
    return node->kind < SYNTAX_ASSIGNMENT;
}

// Of an argument or an item: whether it has neither a star nor a name.
static inline bool syntax_is_plain_item(const Syntax *node) {
    return node->kind < SYNTAX_KEYWORD;
}

static inline bool syntax_has_scope(const Syntax *node) {
    return node->kind >= SYNTAX_COMPREHENSION && node->kind <= SYNTAX_CLASS;
}

// A loop's condition or iterable, which its block follows.
static inline Syntax *syntax_loop_head(const Syntax *loop) {
    return loop->kind == SYNTAX_FOR ? loop->first->next : loop->first;
}

#endif
