#include "lang/syntax/lexer.h"

#include <ctype.h>
#include <stdlib.h>

bool name_is_keyword(Span name) {
    static const char *const by_initial[128] = {['F'] = "False",
                                                ['N'] = "None",
                                                ['T'] = "True",
                                                ['a'] = "and as assert async await",
                                                ['b'] = "break",
                                                ['c'] = "class continue",
                                                ['d'] = "def del",
                                                ['e'] = "elif else except",
                                                ['f'] = "finally for from",
                                                ['g'] = "global",
                                                ['i'] = "if import in is",
                                                ['l'] = "lambda",
                                                ['n'] = "nonlocal not",
                                                ['o'] = "or",
                                                ['p'] = "pass",
                                                ['r'] = "raise return",
                                                ['t'] = "try",
                                                ['w'] = "while with",
                                                ['y'] = "yield"};
    const char *keywords = name.length > 1 ? by_initial[name.data[0] & 127] : NULL;
    return keywords && span_among(name, keywords);
}

static bool is_digit(int c) {
    return c >= '0' && c <= '9';
}

static bool continues_name(int c) {
    return c == '_' || is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

bool name_is_valid(Span text) {
    for (size_t i = 0; i < text.length; i++)
        if (!continues_name((unsigned char)text.data[i]))
            return false;
    return text.length > 0 && !is_digit(text.data[0]);
}

Lexer lexer_start(Context *context, Span text) {
    return (Lexer){context, span_skip_mark(text), {1, 1}, 0};
}

// 0 past the end.
static int peek(const Lexer *lexer, size_t ahead) {
    return ahead < lexer->rest.length ? (unsigned char)lexer->rest.data[ahead] : 0;
}

Span lexer_take(Lexer *lexer, size_t count) {
    const Span taken = {lexer->rest.data, count};
    for (size_t i = 0; i < count; i++) {
        const int c = peek(lexer, i);
        if (c == '\n' || (c == '\r' && peek(lexer, i + 1) != '\n'))
            lexer->position = (Position){lexer->position.line + 1, 1};
        else
            lexer->position.column += (c & 0xC0) != 0x80;
    }
    lexer->rest = span_after(lexer->rest, count);
    return taken;
}

static size_t line_end_length(const Lexer *lexer, size_t ahead) {
    const int c = peek(lexer, ahead);
    return c == '\r' && peek(lexer, ahead + 1) == '\n' ? 2 : c == '\r' || c == '\n';
}

static void skip_space(Lexer *lexer) {
    for (;;) {
        const int c = peek(lexer, 0);
        size_t length = 0;
        if (c == '#')
            while (length < lexer->rest.length && !line_end_length(lexer, length))
                length++;
        else if (c == '\\' && line_end_length(lexer, 1))
            length = 1 + line_end_length(lexer, 1);
        else if (c == ' ' || c == '\t' || c == '\f')
            length = 1;
        else if (lexer->depth > 0)
            length = line_end_length(lexer, 0);
        if (length == 0)
            return;
        lexer_take(lexer, length);
    }
}

// Takes all that could belong to the number, so that `1x` is one malformed token.
static size_t number_length(const Lexer *lexer) {
    const bool hexadecimal = peek(lexer, 0) == '0' && tolower(peek(lexer, 1)) == 'x';
    bool may_point = true;
    for (size_t length = 0;; length++) {
        const int c = peek(lexer, length);
        const bool after_e = length > 0 && tolower(peek(lexer, length - 1)) == 'e' && !hexadecimal;
        if (!continues_name(c) && !(c == '.' && may_point) && !((c == '+' || c == '-') && after_e))
            return length;
        may_point &= is_digit(c) || c == '_';
    }
}

static bool read_integer(const char *digits, int base, Value *value, Error *error) {
    Integer total = 0;
    for (const char *c = digits; *c; c++) {
        const int digit = is_digit(*c) ? *c - '0' : isalpha(*c) ? tolower(*c) - 'a' + 10 : base;
        if (digit >= base)
            return false;
        if (__builtin_mul_overflow(total, base, &total) ||
            __builtin_add_overflow(total, digit, &total))
            return FAIL(error, ERROR_OVERFLOW, "an integer may have up to 128 bits; use a float");
    }
    *value = value_integer(total);
    return digits[0] != '\0';
}

static bool read_number(Context *context, Span text, Value *value) {
    char *clean = context_allocate(context, text.length + 1, 1), *end = clean;
    if (!clean)
        return false;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] != '_')
            *end++ = text.data[i];
        else if (i + 1 == text.length || !isxdigit(text.data[i + 1]) || !isalnum(text.data[i - 1]))
            return false;
    }
    const char *prefix = clean[0] == '0' && clean[1] ? strchr("xXoObB", clean[1]) : NULL;
    if (prefix) {
        const int base = tolower(*prefix) == 'x' ? 16 : tolower(*prefix) == 'o' ? 8 : 2;
        return read_integer(clean + 2, base, value, &context->error);
    }
    if (clean + strspn(clean, "0123456789") == end)
        return read_integer(clean, 10, value, &context->error) &&
               (clean[0] != '0' || !value->integer);
    char *after;
    const double real = strtod(clean, &after);
    const bool imaginary = tolower(*after) == 'j';
    *value = imaginary ? value_complex((c128){0, real}) : value_float(real);
    return after + imaginary == end;
}

static bool read_string(Lexer *lexer, Token *token, Quoting quoting) {
    token->text =
        lexer_take(lexer, (size_t)(quoting.quotes.data - lexer->rest.data) + quoting.quotes.length);
    if (quoting.is_formatted) {
        token->kind = TOKEN_FORMAT;
        return true;
    }
    if ((token->text.data[0] | 0x20) == 'b')
        return FAIL(&lexer->context->error, ERROR_SYNTAX,
                    "bytes are not supported; use a uint8 array");
    if ((token->value = lexer_read_text(lexer, quoting, false)).kind == VALUE_ABSENT)
        return false;
    lexer_take(lexer, quoting.quotes.length);
    token->text.length = (size_t)(lexer->rest.data - token->text.data);
    return true;
}

static size_t symbol_length(const Lexer *lexer) {
    const int c = peek(lexer, 0);
    if (span_starts_with(lexer->rest, "..."))
        return 3;
    if (span_starts_with(lexer->rest, "->") || span_starts_with(lexer->rest, ":="))
        return 2;
    if (c != 0 && strchr("()[]{},:;.~", c))
        return 1;
    if (c == 0 || !strchr("+-*/%@&|^<>=!", c))
        return 0;
    const size_t length = peek(lexer, 1) == c && strchr("*/<>", c) ? 2 : 1;
    return peek(lexer, length) == '=' ? length + 1 : length;
}

static bool read_token(Lexer *lexer, Token *token) {
    Error *error = &lexer->context->error;
    size_t length;
    token->kind = TOKEN_LITERAL;
    Quoting quoting;
    if (lexer_read_quoting(lexer->rest, &quoting))
        return read_string(lexer, token, quoting);
    const int c = peek(lexer, 0);
    if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1)))) {
        token->text = lexer_take(lexer, number_length(lexer));
        return read_number(lexer->context, token->text, &token->value) ||
               FAIL(error, ERROR_SYNTAX, "'%.*s' is not a number", SPAN_PRINT(token->text));
    }
    if ((length = line_end_length(lexer, 0))) {
        token->kind = TOKEN_NEWLINE;
    } else if (!continues_name(c) && (length = symbol_length(lexer))) {
        token->kind = TOKEN_SYMBOL;
        lexer->depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    } else {
        token->kind = TOKEN_NAME;
        while (continues_name(peek(lexer, length)))
            length++;
    }
    if (length == 0 && (c < ' ' || span_utf8_length(lexer->rest) == 0))
        return FAIL(error, ERROR_SYNTAX, "invalid byte 0x%02X; a program is UTF-8 text",
                    (unsigned)c);
    if (length == 0 && span_starts_with(lexer->rest, "\u00A0"))
        return FAIL(error, ERROR_SYNTAX,
                    "invalid character U+00A0, a no-break space; use a plain one");
    if (length == 0)
        return FAIL(error, ERROR_SYNTAX, "invalid character '%.*s'",
                    (int)span_utf8_length(lexer->rest), lexer->rest.data);
    token->text = lexer_take(lexer, length);
    return true;
}

// Most tokens are commas, parentheses, names and short integers, which need none of the checks
// above. 0 for any other.
static size_t read_common(Lexer *lexer, Token *token) {
    enum { MOST_DIGITS = 18 };
    const int first = peek(lexer, 0);
    if (first == ',' || first == '(' || first == ')') {
        token->kind = TOKEN_SYMBOL;
        lexer->depth += (first == '(') - (first == ')');
        return 1;
    }
    size_t length = 0;
    int c = first;
    if (!is_digit(first)) {
        while (continues_name(c))
            c = peek(lexer, ++length);
        if (length == 0 || c == '\'' || c == '"')
            return 0;
        token->kind = TOKEN_NAME;
        return length;
    }
    int64_t total = 0;
    for (; is_digit(c) && length < MOST_DIGITS; c = peek(lexer, ++length))
        total = 10 * total + (c - '0');
    if (continues_name(c) || c == '.' || (first == '0' && length > 1))
        return 0;
    token->kind = TOKEN_LITERAL;
    token->value = value_integer(total);
    return length;
}

Token lexer_next(Lexer *lexer) {
    if (peek(lexer, 0) <= '#' || peek(lexer, 0) == '\\')
        skip_space(lexer);
    Token token = {.text = {"", 0}, .position = lexer->position};
    const size_t length = context_failed(lexer->context) ? 0 : read_common(lexer, &token);
    if (length > 0) {
        token.text = (Span){lexer->rest.data, length};
        lexer->rest = span_after(lexer->rest, length);
        lexer->position.column += (int)length;
    } else if (lexer->rest.length > 0 && !context_failed(lexer->context) &&
               !read_token(lexer, &token)) {
        error_locate(&lexer->context->error, token.position.line, token.position.column);
        token.kind = TOKEN_END;
    }
    return token;
}
