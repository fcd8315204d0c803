#include "translator/lexemes.h"

#include <stdarg.h>
#include <stdio.h>

bool lexeme_refuse(Context *context, const Lexeme *at, const char *format, ...) {
    char construct[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(construct, sizeof construct, format, arguments);
    va_end(arguments);
    Span rest = at->part->text, line;
    int number = 0;
    do {
        line = span_split(&rest, '\n');
        number++;
    } while (rest.length > 0 && rest.data <= at->place);
    return FAIL(&context->error, ERROR_NOT_IMPLEMENTED,
                "line %d of the %s of '%.*s', `%.*s`: %s is beyond a plain formula, so the "
                "kernel " NEEDS_A_COMPILER,
                number, at->part->name, SPAN_PRINT(at->part->kernel), SPAN_PRINT(line), construct);
}

bool lexemes_add(Context *context, Lexemes *list, Lexeme lexeme) {
    if (list->count == SOURCE_MAX_LEXEMES)
        return lexeme_refuse(context, &lexeme, "a text of over %d tokens", SOURCE_MAX_LEXEMES);
    Lexeme *items = context_grow(context, list->items, list->count, sizeof lexeme);
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = lexeme;
    return true;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c) {
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_';
}

// Of a backslash that joins two lines, or 0.
static size_t measure_splice(Span rest) {
    return span_starts_with(rest, "\\\n") ? 2 : span_starts_with(rest, "\\\r\n") ? 3 : 0;
}

// Of the space or comment that opens the text, or 0.
static size_t measure_gap(Span rest) {
    const char first = rest.data[0];
    if (first == ' ' || (first >= '\t' && first <= '\r'))
        return 1;
    if (span_starts_with(rest, "/*")) {
        const char *end = memmem(rest.data + 2, rest.length - 2, "*/", 2);
        return end ? (size_t)(end + 2 - rest.data) : 0;
    }
    if (!span_starts_with(rest, "//"))
        return measure_splice(rest);
    size_t length = 2;
    while (length < rest.length && rest.data[length] != '\n') {
        const size_t splice = measure_splice(span_after(rest, length));
        length += splice ? splice : 1;
    }
    return length;
}

static size_t measure_number(Span rest) {
    size_t length = 1;
    for (; length < rest.length; length++) {
        const char c = rest.data[length], before = (char)(rest.data[length - 1] | 32);
        if (!is_in_word(c) && c != '.' &&
            !((c == '+' || c == '-') && (before == 'e' || before == 'p')))
            break;
    }
    return length;
}

static size_t measure_quoted(Span rest) {
    size_t length = 1;
    while (length < rest.length && rest.data[length] != rest.data[0] && rest.data[length] != '\n')
        length += rest.data[length] == '\\' ? 2 : 1;
    return length >= rest.length ? rest.length : length + (rest.data[length] != '\n');
}

static size_t measure_sign(Span rest) {
    if (span_starts_with(rest, "<<=") || span_starts_with(rest, ">>="))
        return 3;
    if (rest.length < 2 || !rest.data[0])
        return 1;
    const char first = rest.data[0], second = rest.data[1];
    const bool is_pair = (second == '=' && strchr("+-*/%&|^<>=!", first)) ||
                         (second == first && strchr("+-&|<>:#", first)) ||
                         (first == '-' && second == '>') || (first == '/' && second == '*');
    return is_pair ? 2 : 1;
}

static size_t measure(Span rest, LexemeKind *kind) {
    const char first = rest.data[0];
    if (is_digit(first) || (first == '.' && rest.length > 1 && is_digit(rest.data[1]))) {
        *kind = LEXEME_NUMBER;
        return measure_number(rest);
    }
    if (first == '"' || first == '\'') {
        *kind = LEXEME_QUOTED;
        return measure_quoted(rest);
    }
    size_t length = 0;
    while (length < rest.length && is_in_word(rest.data[length]))
        length++;
    *kind = length ? LEXEME_WORD : LEXEME_SIGN;
    return length ? length : measure_sign(rest);
}

const Lexeme *lexemes_read(Context *context, const Part *part) {
    Span rest = part->text;
    Lexemes list = {0};
    Lexeme next = {.part = part, .place = rest.data, .starts_line = true};
    bool ok = rest.length <= SOURCE_MAX_BYTES ||
              lexeme_refuse(context, &next, "a text of over %d bytes", SOURCE_MAX_BYTES);
    while (ok && rest.length > 0) {
        const size_t gap = measure_gap(rest);
        if (gap) {
            next.starts_line |= rest.data[0] == '\n';
            rest = span_after(rest, gap);
            continue;
        }
        next.text = (Span){next.place = rest.data, measure(rest, &next.kind)};
        rest = span_after(rest, next.text.length);
        if (next.kind == LEXEME_WORD && span_among(next.text, "and or not")) {
            const char first = next.text.data[0];
            next.text = span_of(first == 'a' ? "&&" : first == 'o' ? "||" : "!");
            next.kind = LEXEME_SIGN;
        }
        ok = lexemes_add(context, &list, next);
        next.starts_line = false;
    }
    const Lexeme end = {span_of(""), part, next.place, LEXEME_END, .starts_line = true};
    return ok && lexemes_add(context, &list, end) ? list.items : NULL;
}
