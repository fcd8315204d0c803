// Parses types and expressions.
#include "translator/grammar.h"

#define OPERATOR_ROW(name, spelling, precedence) {spelling, precedence},
static const struct {
    const char *spelling;
    int precedence;
} operators[] = {C_OPERATORS(OPERATOR_ROW)};

typedef enum {
    WORD_OTHER,
    WORD_QUALIFIER, // it changes no result
    WORD_STATIC,
    WORD_SIGN_OR_SIZE,
    WORD_TYPE,
    WORD_COMPOUND_TYPE,
} WordClass;

#define WORD(text, ...)                                                                            \
    { {text, sizeof(text) - 1}, __VA_ARGS__ }
static const struct Word {
    Span text;
    WordClass class;
    DType dtype;
} words[] = {
    WORD("const", WORD_QUALIFIER),
    WORD("constexpr", WORD_QUALIFIER),
    WORD("inline", WORD_QUALIFIER),
    WORD("register", WORD_QUALIFIER),
    WORD("typename", WORD_QUALIFIER),
    WORD("__host__", WORD_QUALIFIER),
    WORD("__inline__", WORD_QUALIFIER),
    WORD("__forceinline__", WORD_QUALIFIER),
    WORD("__noinline__", WORD_QUALIFIER),
    WORD("__restrict__", WORD_QUALIFIER),
    WORD("static", WORD_STATIC),
    WORD("__device__", WORD_STATIC),
    WORD("__constant__", WORD_STATIC),
    WORD("signed", WORD_SIGN_OR_SIZE, DTYPE_NONE),
    WORD("unsigned", WORD_SIGN_OR_SIZE, DTYPE_NONE),
    WORD("int", WORD_SIGN_OR_SIZE, DTYPE_NONE),
    WORD("char", WORD_SIGN_OR_SIZE, DTYPE_INT8),
    WORD("short", WORD_SIGN_OR_SIZE, DTYPE_INT16),
    WORD("long", WORD_SIGN_OR_SIZE, DTYPE_INT64),
    WORD("void", WORD_TYPE, DTYPE_NONE),
    WORD("bool", WORD_TYPE, DTYPE_BOOL),
    WORD("float16", WORD_TYPE, DTYPE_FLOAT16),
    WORD("float", WORD_TYPE, DTYPE_FLOAT32),
    WORD("double", WORD_TYPE, DTYPE_FLOAT64),
    WORD("size_t", WORD_TYPE, DTYPE_UINT64),
    WORD("ptrdiff_t", WORD_TYPE, DTYPE_INT64),
    WORD("int8_t", WORD_TYPE, DTYPE_INT8),
    WORD("int16_t", WORD_TYPE, DTYPE_INT16),
    WORD("int32_t", WORD_TYPE, DTYPE_INT32),
    WORD("int64_t", WORD_TYPE, DTYPE_INT64),
    WORD("uint8_t", WORD_TYPE, DTYPE_UINT8),
    WORD("uint16_t", WORD_TYPE, DTYPE_UINT16),
    WORD("uint32_t", WORD_TYPE, DTYPE_UINT32),
    WORD("uint64_t", WORD_TYPE, DTYPE_UINT64),
    WORD("auto", WORD_COMPOUND_TYPE),
    WORD("complex", WORD_COMPOUND_TYPE),
    WORD("decltype", WORD_COMPOUND_TYPE),
    WORD("", WORD_OTHER),
};

static const struct Word *classify(const Lexeme *lexeme) {
    const bool may_match = lexeme->kind == LEXEME_WORD && lexeme->text.length > 2;
    const struct Word *word = may_match ? words : &words[COUNT_OF(words) - 1];
    while (word->class != WORD_OTHER && !span_equal(word->text, lexeme->text))
        word++;
    return word;
}

static void skip_namespaces(Grammar *grammar) {
    while (grammar_accept(grammar, "::") ||
           (grammar->at->kind == LEXEME_WORD && lexeme_is(grammar->at + 1, "::") &&
            span_among(grammar->at->text, "std cuda thrust") && grammar_take(grammar)))
        continue;
}

static bool sees_named_type(Grammar *grammar) {
    const KnownName *known =
        grammar->at->kind == LEXEME_WORD ? grammar_find_name(grammar, grammar->at) : NULL;
    return known && known->is_type;
}

bool grammar_sees_type(Grammar *grammar) {
    skip_namespaces(grammar);
    return classify(grammar->at)->class != WORD_OTHER || sees_named_type(grammar);
}

// True if one of them gives a variable a static life.
static bool skip_qualifiers(Grammar *grammar) {
    bool is_static = false;
    for (WordClass class;
         (class = classify(grammar->at)->class) == WORD_QUALIFIER || class == WORD_STATIC;
         grammar_take(grammar))
        is_static |= class == WORD_STATIC;
    return is_static;
}

static DType read_integer_type(Grammar *grammar) {
    DTypeKind kind = KIND_SIGNED;
    size_t size = sizeof(int32_t);
    for (const struct Word *word; (word = classify(grammar->at))->class == WORD_SIGN_OR_SIZE;) {
        kind = lexeme_is(grammar_take(grammar), "unsigned") ? KIND_UNSIGNED : kind;
        size = word->dtype == DTYPE_NONE ? size : dtype_size(word->dtype);
    }
    return dtype_of(kind, size);
}

// <type>
static Term *read_inner_type(Grammar *grammar) {
    grammar_expect(grammar, "<");
    Term *type = grammar_read_type(grammar);
    grammar_close_template(grammar);
    return type;
}

static Term *read_bare_type(Grammar *grammar) {
    const Lexeme *at = grammar->at;
    if (sees_named_type(grammar))
        return grammar_make(grammar, TERM_NAMED_TYPE, grammar_take(grammar), NULL, NULL);
    if (grammar_accept(grammar, "auto"))
        return grammar_make(grammar, TERM_AUTO, at, NULL, NULL);
    if (grammar_accept(grammar, "complex"))
        return grammar_make(grammar, TERM_COMPLEX_TYPE, at, read_inner_type(grammar), NULL);
    if (grammar_accept(grammar, "decltype")) {
        grammar_expect(grammar, "(");
        Term *model = grammar_read_expression(grammar);
        grammar_expect(grammar, ")");
        return grammar_make(grammar, TERM_DECLTYPE, at, model, NULL);
    }
    const struct Word *word = classify(at);
    if (word->class != WORD_TYPE && word->class != WORD_SIGN_OR_SIZE)
        return grammar_refuse(grammar);
    Term *type = grammar_make(grammar, TERM_BASIC_TYPE, at, NULL, NULL);
    type->dtype = word->class == WORD_TYPE && grammar_take(grammar) ? word->dtype
                                                                    : read_integer_type(grammar);
    return type;
}

Term *grammar_read_specifiers(Grammar *grammar) {
    grammar_descend(grammar);
    const bool is_static = skip_qualifiers(grammar);
    skip_namespaces(grammar);
    Term *type = read_bare_type(grammar);
    if (grammar_accept(grammar, "::")) {
        grammar_expect(grammar, "value_type");
        type = grammar_make(grammar, TERM_PART_TYPE, type->at, type, NULL);
    }
    type->is_static = skip_qualifiers(grammar) || is_static;
    return grammar_ascend(grammar, type);
}

Term *grammar_read_indirection(Grammar *grammar, const Term *specifiers) {
    Term *type = grammar_make(grammar, TERM_EMPTY, grammar->at, NULL, NULL);
    *type = *specifiers;
    type->is_pointer = grammar_accept(grammar, "*");
    type->is_reference = !type->is_pointer && grammar_accept(grammar, "&");
    skip_qualifiers(grammar);
    return type;
}

Term *grammar_read_type(Grammar *grammar) {
    return grammar_read_indirection(grammar, grammar_read_specifiers(grammar));
}

Term *grammar_read_arguments(Grammar *grammar, const char *closing) {
    Term *first = NULL;
    for (Term **end = &first; grammar_continues(grammar, closing); end = &(*end)->next) {
        *end = grammar_read_assignment(grammar);
        if (!lexeme_is(grammar->at, closing))
            grammar_expect(grammar, ",");
    }
    return first;
}

static Term *read_binary(Grammar *grammar, int lowest);
static Term *read_unary(Grammar *grammar);

Term *grammar_read_template_argument(Grammar *grammar) {
    return grammar_sees_type(grammar) ? grammar_read_type(grammar)
                                      : read_binary(grammar, operators[C_ADD].precedence);
}

static Term *read_call(Grammar *grammar, const Lexeme *name) {
    Term *templates = grammar_make(grammar, TERM_LIST, name, NULL, NULL);
    if (grammar_accept(grammar, "<")) {
        Term **end = &templates->first;
        do {
            *end = grammar_read_template_argument(grammar);
            end = &(*end)->next;
        } while (grammar_accept(grammar, ","));
        grammar_close_template(grammar);
    }
    grammar_expect(grammar, "(");
    return grammar_make(grammar, TERM_CALL, name, templates, grammar_read_arguments(grammar, ")"));
}

// The type in the parentheses that come next, or NULL if they hold something else.
static Term *try_enclosed_type(Grammar *grammar) {
    const Lexeme *start = grammar->at;
    Term *type = grammar_accept(grammar, "(") && grammar_sees_type(grammar)
                     ? grammar_read_type(grammar)
                     : NULL;
    if (type && grammar_accept(grammar, ")"))
        return type;
    if (!context_failed(grammar->context))
        grammar->at = start;
    return NULL;
}

static Term *read_named(Grammar *grammar) {
    const Lexeme *name = grammar_take_name(grammar);
    if (lexeme_is(name, "sizeof")) {
        Term *type = try_enclosed_type(grammar);
        type = type ? type : grammar_make(grammar, TERM_DECLTYPE, name, read_unary(grammar), NULL);
        return grammar_make(grammar, TERM_SIZEOF, name, type, NULL);
    }
    if (lexeme_is(name, "static_cast") || lexeme_is(name, "const_cast")) {
        Term *type = read_inner_type(grammar);
        grammar_expect(grammar, "(");
        return grammar_make(grammar, TERM_CAST, name, type, grammar_read_arguments(grammar, ")"));
    }
    if (lexeme_is(name, "numeric_limits")) {
        Term *type = read_inner_type(grammar);
        grammar_expect(grammar, "::");
        name = grammar_take_name(grammar);
        grammar_expect(grammar, "(");
        grammar_expect(grammar, ")");
        return grammar_make(grammar, TERM_LIMIT, name, type, NULL);
    }
    // nan("...") is a constant; its payload is dropped.
    if (span_among(name->text, "nan nanf") && lexeme_is(grammar->at, "(") &&
        grammar->at[1].kind == LEXEME_QUOTED) {
        grammar->at += 2;
        grammar_expect(grammar, ")");
        return grammar_make(grammar, TERM_NAME, name, NULL, NULL);
    }
    if (lexeme_is(grammar->at, "(") ||
        (lexeme_is(grammar->at, "<") && grammar_find_name(grammar, name)))
        return read_call(grammar, name);
    // Such as `struct s` or `float2 v`, where the first word is the one to report.
    if (grammar->at->kind == LEXEME_WORD || lexeme_is(name, "reinterpret_cast")) {
        grammar->at = name;
        return grammar_refuse(grammar);
    }
    return grammar_make(grammar, TERM_NAME, name, NULL, NULL);
}

static Term *read_primary(Grammar *grammar) {
    const Lexeme *at = grammar->at;
    if (at->kind == LEXEME_NUMBER)
        return grammar_make(grammar, TERM_LITERAL, grammar_take(grammar), NULL, NULL);
    if (grammar_accept(grammar, "(")) {
        Term *inner = grammar_read_expression(grammar);
        grammar_expect(grammar, ")");
        return inner;
    }
    if (grammar_accept(grammar, "{"))
        return grammar_make(grammar, TERM_LIST, at, grammar_read_arguments(grammar, "}"), NULL);
    if (!grammar_sees_type(grammar))
        return read_named(grammar);
    Term *type = grammar_read_specifiers(grammar);
    const bool has_braces = grammar_accept(grammar, "{");
    if (!has_braces)
        grammar_expect(grammar, "(");
    return grammar_make(grammar, TERM_CAST, at, type,
                        grammar_read_arguments(grammar, has_braces ? "}" : ")"));
}

static bool is_step(const Lexeme *lexeme) {
    return lexeme_is(lexeme, "++") || lexeme_is(lexeme, "--");
}

static Term *make_step(Grammar *grammar, TermKind kind, const Lexeme *sign, Term *target) {
    Term *step = grammar_make(grammar, kind, sign, target, NULL);
    step->op = lexeme_is(sign, "++") ? C_ADD : C_SUBTRACT;
    return step;
}

static Term *read_postfix(Grammar *grammar) {
    for (Term *term = read_primary(grammar);;) {
        const Lexeme *at = grammar->at;
        if (grammar_accept(grammar, "[")) {
            term =
                grammar_make(grammar, TERM_SUBSCRIPT, at, term, grammar_read_expression(grammar));
            grammar_expect(grammar, "]");
        } else if (grammar_accept(grammar, ".")) {
            at = grammar_take_name(grammar);
            Term *arguments =
                grammar_accept(grammar, "(") ? grammar_read_arguments(grammar, ")") : NULL;
            term = grammar_make(grammar, TERM_MEMBER, at, term, arguments);
        } else if (is_step(at)) {
            term = make_step(grammar, TERM_POSTFIX, grammar_take(grammar), term);
        } else {
            return term;
        }
    }
}

static Term *read_unary(Grammar *grammar) {
    grammar_descend(grammar);
    const Lexeme *at = grammar->at;
    Term *term;
    if (is_step(at) && grammar_take(grammar))
        term = make_step(grammar, TERM_PREFIX, at, read_unary(grammar));
    else if (at->kind == LEXEME_SIGN && span_among(at->text, "- + ! ~ * &") &&
             grammar_take(grammar))
        term = grammar_make(grammar, TERM_UNARY, at, read_unary(grammar), NULL);
    else if ((term = try_enclosed_type(grammar)))
        term = grammar_make(grammar, TERM_CAST, at, term, read_unary(grammar));
    else
        term = read_postfix(grammar);
    return grammar_ascend(grammar, term);
}

static COperator find_operator(Span text) {
    COperator op = text.length > 0 ? 0 : C_NO_OPERATOR;
    while (op < C_NO_OPERATOR && !span_is(text, operators[op].spelling))
        op++;
    return op;
}

static Term *read_binary(Grammar *grammar, int lowest) {
    Term *term = read_unary(grammar);
    for (COperator op; (op = find_operator(grammar->at->text)) != C_NO_OPERATOR &&
                       operators[op].precedence >= lowest;) {
        const Lexeme *at = grammar_take(grammar);
        term = grammar_make(grammar, TERM_BINARY, at, term,
                            read_binary(grammar, operators[op].precedence + 1));
        term->op = op;
    }
    return term;
}

Term *grammar_read_assignment(Grammar *grammar) {
    grammar_descend(grammar);
    Term *term = read_binary(grammar, 0);
    const Lexeme *at = grammar->at;
    if (grammar_accept(grammar, "?")) {
        Term *yes = grammar_read_expression(grammar);
        grammar_expect(grammar, ":");
        yes->next = grammar_read_assignment(grammar);
        term = grammar_make(grammar, TERM_CHOICE, at, term, yes);
    } else if (at->kind == LEXEME_SIGN && at->text.data[at->text.length - 1] == '=') {
        grammar_take(grammar);
        term = grammar_make(grammar, TERM_ASSIGNMENT, at, term, grammar_read_assignment(grammar));
        term->op = find_operator((Span){at->text.data, at->text.length - 1});
    }
    return grammar_ascend(grammar, term);
}

Term *grammar_read_expression(Grammar *grammar) {
    Term *term = grammar_read_assignment(grammar);
    while (lexeme_is(grammar->at, ",")) {
        const Lexeme *at = grammar_take(grammar);
        term = grammar_make(grammar, TERM_COMMA, at, term, grammar_read_assignment(grammar));
    }
    return term;
}
