// Cuts program text into Python's tokens.
#ifndef ARRAYD_LANG_LEXER_H
#define ARRAYD_LANG_LEXER_H

#include "ops/value.h"

typedef enum {
    TOKEN_END, // also after an error
    TOKEN_NEWLINE,
    TOKEN_NAME,
    TOKEN_LITERAL, // a number or a string
    TOKEN_FORMAT,  // an f-string; its value is the string with the braces still in it
    TOKEN_SYMBOL,
} TokenKind;

// From 1. A column counts characters, not bytes.
typedef struct {
    int line, column;
} Position;

typedef struct {
    TokenKind kind;
    Span text;
    Position position;
    Value value; // of a literal
} Token;

typedef struct {
    Context *context;
    Span rest;
    Position position;
    int depth; // of brackets, inside which a line's end is white space
} Lexer;

Lexer lexer_start(Context *context, Span text);
Token lexer_next(Lexer *lexer);

bool name_is_keyword(Span name);

// Whether all of the text is one name.
bool name_is_valid(Span text);

#endif
