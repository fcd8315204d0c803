// The parser's steps over tokens, and its limits.
#include "translator/grammar.h"

enum { MAX_WORK = 1 << 22 }; // terms made and names compared

static Term *stop(Grammar *grammar) {
    grammar->end = (Lexeme){span_of(""), grammar->at->part, grammar->at->place, LEXEME_END};
    grammar->at = &grammar->end;
    grammar->spare = (Term){.at = grammar->at};
    return &grammar->spare;
}

Term *grammar_refuse(Grammar *grammar) {
    const Lexeme *at = grammar->at;
    if (at->kind == LEXEME_END)
        lexeme_refuse(grammar->context, at, "a text that ends here");
    else
        lexeme_refuse(grammar->context, at, "`%.*s` in this place", SPAN_PRINT(at->text));
    return stop(grammar);
}

Term *grammar_make(Grammar *grammar, TermKind kind, const Lexeme *at, Term *first, Term *second) {
    enum { WORK_OF_A_TERM = 8 };
    if ((grammar->work += WORK_OF_A_TERM) > MAX_WORK)
        lexeme_refuse(grammar->context, at, "so long a text");
    Term *term = context_reserve(grammar->context, 1, sizeof *term);
    if (context_failed(grammar->context))
        return stop(grammar);
    *term = (Term){kind, .at = at, .first = first};
    if (second)
        first->next = second;
    return term;
}

const Lexeme *grammar_take(Grammar *grammar) {
    if (grammar->is_within_shift)
        grammar_refuse(grammar);
    return grammar->at->kind == LEXEME_END ? grammar->at : grammar->at++;
}

const Lexeme *grammar_take_name(Grammar *grammar) {
    if (grammar->at->kind != LEXEME_WORD || lexeme_is(grammar->at, "operator"))
        grammar_refuse(grammar);
    return grammar_take(grammar);
}

void grammar_expect(Grammar *grammar, const char *text) {
    if (!grammar_accept(grammar, text))
        grammar_refuse(grammar);
}

void grammar_close_template(Grammar *grammar) {
    if (!lexeme_is(grammar->at, ">>"))
        grammar_expect(grammar, ">");
    else if (!(grammar->is_within_shift = !grammar->is_within_shift))
        grammar_take(grammar);
}

bool grammar_continues(Grammar *grammar, const char *closing) {
    if (grammar_accept(grammar, closing))
        return false;
    if (grammar->at->kind == LEXEME_END)
        grammar_refuse(grammar);
    return !context_failed(grammar->context);
}

void grammar_add_name(Grammar *grammar, Span name, bool is_type) {
    KnownName *known = context_reserve(grammar->context, 1, sizeof *known);
    if (!known)
        return;
    *known = (KnownName){name, is_type, grammar->names};
    grammar->names = known;
}

const KnownName *grammar_find_name(Grammar *grammar, const Lexeme *word) {
    const KnownName *known = grammar->names;
    for (; known && !span_equal(known->name, word->text); known = known->earlier)
        grammar->work++;
    return known;
}

void grammar_descend(Grammar *grammar) {
    if (++grammar->depth <= SOURCE_MAX_NESTING)
        return;
    lexeme_refuse(grammar->context, grammar->at, "nesting of over %d levels", SOURCE_MAX_NESTING);
    stop(grammar);
}
