// Reads the subset of Python that programs are written in. The tree borrows the text.
#ifndef ARRAYD_LANG_PARSER_H
#define ARRAYD_LANG_PARSER_H

#include "lang/syntax.h"

enum {
    PROGRAM_MAX_BYTES = 4 << 20,
    PROGRAM_MAX_NESTING = 200,
};

// A block whose last statement is an expression.
Syntax *parse_program(Context *context, Span text);

// The expression `name[index]`, from the text between the brackets.
Syntax *parse_indexing(Context *context, Span name, Span index);

#endif
