#include "format/csv/value.h"

static size_t count_digits(Span text) {
    size_t count = 0;
    while (count < text.length && text.data[count] >= '0' && text.data[count] <= '9')
        count++;
    return count;
}

// The separator of thousands that opens the text, or NULL.
static const char *find_separator(Span text, char mark) {
    // The last three are a no-break space, a narrow one, and a curly apostrophe.
    static const char *const separators[] = {
        ",", ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99", "\xA0"};
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (separators[i][0] != mark && span_starts_with(text, separators[i]))
            return separators[i];
    return NULL;
}

// Copies the whole part without its separators, if it is in groups of three, and removes it.
static bool take_groups(Span *text, char mark, char **out) {
    const size_t leading = count_digits(*text);
    if (leading == 0 || leading > 3 || text->data[0] == '0')
        return false;
    Span rest = span_after(*text, leading);
    const char *separator = find_separator(rest, mark);
    if (!separator)
        return false;
    char *end = mempcpy(*out, text->data, leading);
    for (; span_starts_with(rest, separator); rest = span_after(rest, 3)) {
        rest = span_after(rest, strlen(separator));
        if (count_digits(rest) != 3)
            return false;
        end = mempcpy(end, rest.data, 3);
    }
    if (rest.length > 0 && rest.data[0] != mark)
        return false;
    *text = rest;
    *out = end;
    return true;
}

// Older C runtimes of Windows print 1.#QNAN, -1.#IND00 or 1.#INF00e+000, and .NET prints ∞.
static CsvValue read_runtime_word(Span text, bool negative, Numeral *numeral) {
    bool is_infinite = span_is(text, "∞");
    if (text.length > 5 && text.data[0] == '1' && memchr(".,", text.data[1], 2) &&
        text.data[2] == '#') {
        text = span_after(text, 3);
        while (text.length > 0 && memchr("0e+E", text.data[text.length - 1], 4))
            text.length--;
        is_infinite = span_is(text, "INF");
        if (!span_among(text, "INF IND QNAN SNAN QNB QO"))
            return CSV_WORD;
    } else if (!is_infinite) {
        return CSV_WORD;
    }
    numeral->real = !is_infinite ? NAN : negative ? -INFINITY : INFINITY;
    return CSV_NON_FINITE;
}

static CsvValue read_word(Span text, bool negative, bool is_signed, Numeral *numeral) {
    static const struct {
        char text[9];
        CsvValue value;
    } words[] = {{"", CSV_MISSING},     {"na", CSV_MISSING},     {"nan", CSV_NON_FINITE},
                 {"n/a", CSV_MISSING},  {"null", CSV_MISSING},   {"none", CSV_MISSING},
                 {"#n/a", CSV_MISSING}, {"#na", CSV_MISSING},    {"<na>", CSV_MISSING},
                 {"n.a.", CSV_MISSING}, {"inf", CSV_NON_FINITE}, {"infinity", CSV_NON_FINITE}};
    uint64_t lower = 0; // the bit of lower case is set in the marks of these words already
    *numeral = (Numeral){{.real = NAN}, NUMERAL_FLOAT};
    if (text.length > 4 && text.data[3] == '(' &&
        span_among(text, "nan(ind) nan(snan) NAN(IND) NAN(SNAN)"))
        return CSV_NON_FINITE;
    if (text.length > sizeof lower)
        return CSV_WORD;
    for (size_t i = 0; i < text.length; i++)
        lower |= (uint64_t)(uint8_t)(text.data[i] | ' ') << 8 * i;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (memcmp(&lower, words[i].text, sizeof lower) != 0)
            continue;
        if (words[i].text[0] == 'i')
            numeral->real = negative ? -INFINITY : INFINITY;
        return is_signed && words[i].value == CSV_MISSING ? CSV_WORD : words[i].value;
    }
    return CSV_WORD;
}

// As in 2.5D-03. Without a fraction or a sign, such as 3d6, it is more likely a label.
static bool is_fortran_exponent(const Numeral *before, const char *at, const char *end) {
    return end - at > 1 && memchr("DdQq", *at, 4) &&
           (before->kind == NUMERAL_FLOAT || at[1] == '+' || at[1] == '-');
}

static CsvValue read_signed(Span text, char mark, Numeral *numeral) {
    const size_t minus = csv_minus_length(text);
    const size_t sign = minus ? minus : span_starts_with(text, "+");
    Span rest = span_after(text, sign);
    if (rest.length > 0 && rest.length < NUMERAL_MAX_LENGTH &&
        (count_digits(rest) > 0 || rest.data[0] == mark)) {
        char plain[NUMERAL_MAX_LENGTH], *end = plain;
        *end++ = minus ? '-' : '+';
        const bool grouped = take_groups(&rest, mark, &end);
        end = mempcpy(end, rest.data, rest.length);
        const char *after = numeral_read(plain, end, mark, numeral);
        if (after && is_fortran_exponent(numeral, after, end)) {
            plain[after - plain] = 'e';
            after = numeral_read(plain, end, mark, numeral);
        }
        if (after == end)
            return grouped ? CSV_GROUPED : CSV_NUMBER;
    }
    rest = span_after(text, sign);
    const CsvValue value = read_word(rest, minus > 0, sign > 0, numeral);
    return value == CSV_WORD ? read_runtime_word(rest, minus > 0, numeral) : value;
}

CsvValue csv_value_read(Span text, char mark, Numeral *numeral) {
    const bool is_word = text.length == 0 || (text.data[0] >= 'A' && text.data[0] <= 'z');
    return is_word ? read_word(text, false, false, numeral) : read_signed(text, mark, numeral);
}

CsvValue csv_value_read_either(Span text, Numeral *numeral) {
    const CsvValue value = csv_value_read(text, '.', numeral);
    return value == CSV_WORD && csv_has_mark(text) ? csv_value_read(text, ',', numeral) : value;
}
