// The tokens of a user's CUDA text, and the one way in which the translator refuses it.
#ifndef ARRAYD_TRANSLATOR_LEXEMES_H
#define ARRAYD_TRANSLATOR_LEXEMES_H

#include "base/context.h"

#define NEEDS_A_COMPILER "needs to be compiled for a GPU, which this server does not do"

enum {
    SOURCE_MAX_BYTES = 1 << 18,   // of each part
    SOURCE_MAX_LEXEMES = 1 << 17, // of each part, also once its macros are expanded
    SOURCE_MAX_NESTING = 200,     // of brackets, statements, macros and #if
};

// One of the texts that make up a kernel, such as its "preamble".
typedef struct {
    Span kernel;
    const char *name;
    Span text;
} Part;

typedef enum { LEXEME_END, LEXEME_WORD, LEXEME_NUMBER, LEXEME_SIGN, LEXEME_QUOTED } LexemeKind;

typedef struct {
    Span text;
    const Part *part;
    const char *place; // in that part; for a macro's tokens, where the macro is used
    LexemeKind kind;
    bool starts_line;
    bool is_final; // the name of a macro that is not expanded again
} Lexeme;

// It starts as {0}, and grows in the arena.
typedef struct {
    Lexeme *items;
    size_t count;
} Lexemes;

bool lexemes_add(Context *context, Lexemes *list, Lexeme lexeme);

// They end with a LEXEME_END. NULL on failure.
const Lexeme *lexemes_read(Context *context, const Part *part);

// Says that the described construct is no plain formula, with ERROR_NOT_IMPLEMENTED. It is false.
__attribute__((format(printf, 3, 4))) bool lexeme_refuse(Context *context, const Lexeme *at,
                                                         const char *format, ...);

static inline bool lexeme_is(const Lexeme *lexeme, const char *text) {
    return span_is(lexeme->text, text);
}

#endif
