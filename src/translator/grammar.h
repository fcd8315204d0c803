// The parser of the part of C++ that formulas are written in.
//
// Errors are sticky: after one, the parser sees the end of the text, and its functions give terms
// that must not be used. They never give NULL.
#ifndef ARRAYD_TRANSLATOR_GRAMMAR_H
#define ARRAYD_TRANSLATOR_GRAMMAR_H

#include "translator/terms.h"

typedef struct {
    Context *context;
    const Lexeme *at;
    const KnownName *names;
    DeviceFunction *functions; // the latest first
    int depth;
    size_t work;
    bool is_within_shift; // the first half of the ">>" at `at` has closed a template
    Lexeme end;
    Term spare;
} Grammar;

// cursor.c

Term *grammar_make(Grammar *grammar, TermKind kind, const Lexeme *at, Term *first, Term *second);
Term *grammar_refuse(Grammar *grammar);
const Lexeme *grammar_take(Grammar *grammar);
const Lexeme *grammar_take_name(Grammar *grammar);
void grammar_expect(Grammar *grammar, const char *text);
void grammar_close_template(Grammar *grammar);
void grammar_add_name(Grammar *grammar, Span name, bool is_type);
const KnownName *grammar_find_name(Grammar *grammar, const Lexeme *word);

// Call it at each level of a recursion, and pass that level's result through grammar_ascend.
void grammar_descend(Grammar *grammar);

static inline Term *grammar_ascend(Grammar *grammar, Term *result) {
    grammar->depth--;
    return result;
}

static inline bool grammar_accept(Grammar *grammar, const char *text) {
    return lexeme_is(grammar->at, text) && grammar_take(grammar);
}

// Whether a list that ends with this sign has more items. It takes the sign.
bool grammar_continues(Grammar *grammar, const char *closing);

// phrases.c

bool grammar_sees_type(Grammar *grammar);
Term *grammar_read_specifiers(Grammar *grammar);

// A copy of the specifiers, with the * or & that follows.
Term *grammar_read_indirection(Grammar *grammar, const Term *specifiers);
Term *grammar_read_type(Grammar *grammar);
Term *grammar_read_assignment(Grammar *grammar);
Term *grammar_read_expression(Grammar *grammar);

// The first of the expressions up to the closing sign, or NULL.
Term *grammar_read_arguments(Grammar *grammar, const char *closing);
Term *grammar_read_template_argument(Grammar *grammar);

// sentences.c. These read up to the end of the text, and give a TERM_SEQUENCE.

Term *grammar_read_statements(Grammar *grammar);

// It adds the functions to the grammar's, and gives the other declarations.
Term *grammar_read_preamble(Grammar *grammar);
Term *grammar_read_body(Grammar *grammar, DeviceFunction *function);

#endif
