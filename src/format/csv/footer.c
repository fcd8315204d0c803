#include "format/csv/footer.h"

#include "format/csv/quantity.h"

#include <ctype.h>

enum { MAX_SETTINGS = 4 }; // more are a table of their own

// The letters that open the text, which is left with what follows them.
static Span take_word(Span *text) {
    Span word = {text->data, 0};
    while (word.length < text->length && isalpha((unsigned char)text->data[word.length]))
        word.length++;
    *text = span_after(*text, word.length);
    return word;
}

bool csv_footer_is_marked(Span text) {
    if (span_starts_with(text, "©"))
        return true;
    if (!memchr(text.data, ':', text.length))
        return false;
    const Span word = take_word(&text);
    return span_starts_with(span_trim(text), ":") &&
           csv_is_among(word, "source sources note notes footnote footnotes remark remarks "
                              "copyright quelle hinweis fuente fonte nota bron");
}

// Such as "(3 rows)", "Exported: today", "-----" or "END".
static bool is_remark(Span text) {
    if (text.length > 3 && memchr("([<*=-_", text.data[0], 7) &&
        !isdigit((unsigned char)text.data[text.length - 1]))
        return true;
    return (isalpha((unsigned char)text.data[0]) && memmem(text.data, text.length, ": ", 2)) ||
           csv_is_among(take_word(&text), "end eof");
}

static bool is_summary(Span text) {
    const Span word = take_word(&text);
    if (text.length > 0 && isdigit((unsigned char)text.data[0]))
        return false;
    return csv_is_total(word) ||
           csv_is_among(word, "grand mean average avg median min minimum max maximum std stdev "
                              "stddev sd count mittelwert");
}

static bool is_note(CsvFooter *footer, const CsvOutline *row) {
    const Span label = row->label;
    if (!row->opens_with_word || csv_is_placeholder(label))
        return false;
    const bool fits = row->cells >= footer->named && row->used <= footer->width;
    const bool is_set_off = footer->rows > 0 || (row->follows_gap && !footer->is_spaced);
    if (csv_footer_is_marked(label))
        return true;
    // Among labels, a row that fits is data. Without numbers, its values may all be missing.
    if (fits && footer->is_labelled)
        return row->numbers == 0 && (footer->rows > 0 || (is_set_off && row->filled == 1 &&
                                                          memchr(label.data, ' ', label.length)));
    if (is_summary(label))
        return true;
    if (row->numbers == 0)
        return is_set_off || is_remark(span_trim(row->text)) ||
               (!footer->is_labelled && footer->named > 1 && (!fits || row->filled == 1) &&
                !isdigit((unsigned char)label.data[0]));
    const bool is_prose = row->words > row->numbers + footer->is_labelled;
    const bool is_setting = row->numbers == 1 && !fits && !footer->is_labelled;
    return ((is_set_off && (is_prose || is_setting)) ||
            (!footer->is_labelled && row->numbers == 1 && !fits &&
             is_remark(span_trim(row->text)))) &&
           footer->settings++ < MIN(MAX_SETTINGS, footer->data_rows - 1);
}

bool csv_footer_take(CsvFooter *footer, const CsvOutline *row) {
    if (footer->data_rows > 0 && is_note(footer, row)) {
        footer->rows++;
        return true;
    }
    footer->is_labelled |= row->numbers > 0 && row->opens_with_word;
    footer->is_spaced = row->follows_gap;
    footer->data_rows += row->numbers > 0;
    footer->rows = footer->settings = 0;
    return false;
}
