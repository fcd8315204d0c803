#include "format/csv/layout.h"

#include "format/csv/census.h"
#include "format/csv/heading.h"
#include "format/csv/numeric_header.h"
#include "format/csv/preamble.h"
#include "format/csv/quantity.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    Context *context;
    Error *error;
    CsvScanner *scanner;
    CsvOptions options;
    bool *has_numbers; // by column
    const CsvOutline *end;
    CsvSample sample;
} Search;

static void skip_line(CsvScanner *scanner) {
    const Span rest = scanner->rest;
    size_t length = 0;
    while (length < rest.length && rest.data[length] != '\n' && rest.data[length] != '\r')
        length++;
    const Span end = span_after(rest, length);
    scanner->rest = span_after(end, span_starts_with(end, "\r\n") ? 2 : end.length > 0);
    scanner->lines++;
}

// Excel's line sep=; names the delimiter. A header that is asked for by its row may be a comment.
static void skip_preface(CsvScanner *scanner, CsvOptions *options) {
    const Span text = scanner->rest = span_skip_mark(scanner->rest);
    if (text.length > 5 && span_starts_with(text, "sep=") && memchr(",;\t|", text.data[4], 4)) {
        options->delimiter = (char)(options->delimiter ? options->delimiter : text.data[4]);
        skip_line(scanner);
    }
    while (scanner->lines + 1 < options->header_row && scanner->rest.length > 0)
        skip_line(scanner);
    if (options->header_row && scanner->comments && span_starts_with(scanner->rest, "#"))
        scanner->rest = span_after(scanner->rest, 1);
}

static const CsvCell *cells_of(const Search *search, const CsvOutline *row) {
    return csv_sample_cells(search->scanner, row, search->error);
}

static bool fits(const Search *search, const CsvOutline *row) {
    return csv_sample_fits(&search->sample, row);
}

static bool find_numeric_columns(Search *search) {
    search->has_numbers = context_allocate(search->context, search->sample.width, sizeof(bool));
    for (const CsvOutline *row = search->sample.rows; search->has_numbers && row < search->end;
         row++) {
        const CsvCell *cells = fits(search, row) ? cells_of(search, row) : NULL;
        for (size_t i = 0; cells && i < row->used; i++) {
            const CsvValue value = csv_sample_value(&search->sample, cells, i);
            search->has_numbers[i] |= value != CSV_WORD && value != CSV_MISSING;
        }
    }
    return !error_failed(search->error);
}

// Whether a row that fits has no number, and has a name where other rows have numbers.
static bool is_heading(const Search *search, const CsvOutline *row) {
    const CsvCell *cells = row->numbers == 0 ? cells_of(search, row) : NULL;
    for (size_t i = 0; cells && i < row->used; i++)
        if (search->has_numbers[i] && csv_sample_value(&search->sample, cells, i) == CSV_WORD &&
            !csv_is_placeholder(cells[i].text))
            return true;
    return false;
}

// A spreadsheet pads a title with separators to the table's width. In a single column, a word such
// as 1.5x or #REF! is more likely a damaged value than a name.
static bool could_be_header(const Search *search, const CsvOutline *row) {
    if (!fits(search, row) || !is_heading(search, row))
        return false;
    if (search->sample.named > 1)
        return row->used > 1;
    const CsvCell *cell = cells_of(search, row);
    return cell && !strchr("0123456789+-.#(<>$", cell->text.data[0]);
}

static bool is_units(const Search *search, const CsvOutline *row) {
    return row < search->end && csv_heading_is_units(&search->sample, search->scanner, row,
                                                     search->has_numbers, search->error);
}

static bool is_short_header(const Search *search, const CsvOutline *row) {
    return csv_heading_is_short(&search->sample, search->scanner, row,
                                search->options.header == CHOICE_YES, search->error);
}

// Not so a row such as "Sample rate,1000,,", which may be a note above the header.
static bool is_surely_data(const Search *search, const CsvOutline *row) {
    if (!fits(search, row))
        return row->numbers > 0 && row->words == 0;
    return row->numbers > 0 && (!row->opens_with_word || row->filled == search->sample.named);
}

// Of the rows above the data that could be the header, the one with the most names. One above it
// that is as wide is a title only if a blank row sets it off. NULL if there is none, or with the
// error set.
static const CsvOutline *find_header(const Search *search) {
    const CsvOutline *header = NULL, *rival = NULL;
    size_t fullest_note = 0;
    for (const CsvOutline *row = search->sample.rows;
         row < search->end && !is_surely_data(search, row); row++) {
        if (row->numbers > 0)
            fullest_note = MAX(fullest_note, fits(search, row) ? row->filled : 0);
        else if (row->words > fullest_note && (!header || row->words >= header->words) &&
                 could_be_header(search, row)) {
            // In a double-spaced file every row follows a blank one.
            const bool is_set_off =
                row->follows_gap && fullest_note == 0 &&
                !(row + 2 < search->end && row[1].follows_gap && row[2].follows_gap);
            const bool has_rival = header && header->used >= row->used && !is_set_off;
            if (has_rival && row == header + 1 && is_units(search, row))
                continue;
            rival = has_rival ? header : NULL;
            header = row;
        }
    }
    if (!rival || search->options.header == CHOICE_YES)
        return rival ? rival : header;
    // The advice names no row, since the second may be data with a word for a missing value.
    error_set(search->error, ERROR_VALUE,
              "rows %" PRId64 " and %" PRId64
              " both have words where the rows below have numbers. If '%.*s' is data, write NA "
              "for a missing value. Otherwise put '# ' before the row that is not the header, or "
              "give ?header= the number of the last row above the data",
              rival->row, header->row, SPAN_PRINT(span_trim(header->text)));
    return NULL;
}

// In a table that has no header of words. A title with a number in it is passed over only on
// request.
static bool is_title(const Search *search, const CsvOutline *row) {
    if (fits(search, row))
        return row->used == 1 && search->sample.named > 1 && is_heading(search, row);
    return row->numbers == 0 || (row->words > 0 && search->options.header != CHOICE_OPEN);
}

// Whether the row is one number, with any signs and letters before or after it. Sets `has_unit` if
// what follows is known as one, or is set off as one by a space.
static bool is_one_number(Span text, char delimiter, bool *has_unit) {
    Span number = text = span_trim(text);
    while (number.length > 0 && number.data[0] != delimiter &&
           !isdigit((unsigned char)number.data[0]))
        number = span_after(number, 1);
    while (number.length > 0 && number.data[number.length - 1] != delimiter &&
           !isdigit((unsigned char)number.data[number.length - 1]))
        number.length--;
    const Span after = span_after(text, (size_t)(number.data - text.data) + number.length);
    const bool is_quantity = csv_quantity_split(text).kind != QUANTITY_NONE;
    *has_unit |= is_quantity || span_starts_with(after, " ");
    return (is_quantity || number.data == text.data || !isalpha((unsigned char)text.data[0])) &&
           csv_is_number(csv_value_read_either(number, &(Numeral){0}));
}

// Rows such as 1,05 or 1 200 may be one column, if they have a name above them, a padding zero or a
// unit.
static bool check_single_column(const Search *search, const CsvOutline *first, bool has_name) {
    const char delimiter = search->sample.delimiter;
    bool is_padded = false, has_unit = false;
    if (search->options.delimiter || search->sample.width == 1)
        return true;
    for (const CsvOutline *row = first; row < search->end; row++) {
        const CsvCell *cells = cells_of(search, row);
        if (!cells || !is_one_number(row->text, delimiter, &has_unit))
            return cells != NULL;
        is_padded |= row->used > 1 && cells[1].text.length > 1 && cells[1].text.data[0] == '0';
    }
    const Span text = span_trim(first->text);
    return !(has_name || is_padded || has_unit) ||
           FAIL(search->error, ERROR_VALUE,
                "row %" PRId64 ", column 1: '%.*s' could be one number or several; say which with "
                "?delimiter=%s or ?delimiter=%s",
                first->row, SPAN_PRINT(text),
                delimiter == ',' ? "none&decimal=comma (or point)" : "none",
                csv_delimiter_name(delimiter));
}

static bool refuse_header(const Search *search, const CsvOutline *header) {
    const bool may_be_short =
        csv_heading_is_short(&search->sample, search->scanner, header, true, search->error);
    return FAIL(search->error, ERROR_VALUE,
                "row %" PRId64
                " has %zu names, but the rows below it have %zu cells; give each column a name, "
                "check ?delimiter=, or pass over the row with ?header=false%s",
                header->row, header->used, search->sample.named,
                may_be_short ? "; if the first column only counts the rows, add ?header=true" : "");
}

// What lies right above the data may be a header that does not fit. Spaces divide any title, so
// there only quotes tell it, as R writes them above its rows' names.
static bool check_headless(const Search *search, const CsvOutline *first) {
    const CsvOutline *above = first > search->sample.rows && !first->follows_gap ? first - 1 : NULL;
    if (above && above->filled > 1 &&
        (search->sample.delimiter != CSV_SPACES || above->text.data[0] == '"'))
        return refuse_header(search, above);
    return check_single_column(search, first, above && above->cells == 1) &&
           csv_numeric_header_check(search->context, &search->sample, search->scanner, first);
}

static bool read_names(const Search *search, const CsvOutline *header, CsvLayout *layout) {
    if (!layout->has_row_names && !fits(search, header))
        return refuse_header(search, header);
    const CsvCell *cells = cells_of(search, header);
    Span *texts = context_allocate(search->context, search->sample.width, sizeof *texts);
    char *room = context_allocate(search->context, header->text.length, 1);
    if (!cells || !texts || !room)
        return false;
    Span *named = texts + layout->has_row_names;
    for (size_t i = 0; i < header->used; room += named[i++].length)
        named[i] = csv_cell_unescape(&cells[i], room);
    return names_make(search->context, texts, search->sample.width, &layout->header);
}

// The first row of data, or the sample's end. NULL on failure.
static const CsvOutline *find_data(const Search *search, CsvLayout *layout) {
    const Choice choice = search->options.header;
    const CsvOutline *header = search->options.header_row ? search->sample.rows
                               : choice == CHOICE_NO      ? NULL
                                                          : find_header(search);
    if (error_failed(search->error))
        return NULL;
    const CsvOutline *first = header ? header : search->sample.rows;
    while (!header && first < search->end && is_title(search, first))
        first++;
    if (first == search->end)
        return first;
    // A short header has passed for a title, unless its names are numbers.
    if (!header && choice != CHOICE_NO && first > search->sample.rows && fits(search, first) &&
        is_short_header(search, first - 1))
        first--;
    layout->has_row_names = choice != CHOICE_NO && is_short_header(search, first);
    layout->top = first->text.data;
    layout->has_title = first > search->sample.rows;
    if (!csv_preamble_check_rows(&search->sample, search->scanner, first, search->error))
        return NULL;
    if (header || layout->has_row_names || choice == CHOICE_YES ||
        (choice == CHOICE_OPEN && fits(search, first) &&
         (csv_heading_has_corner(&search->sample, search->scanner, first, search->error) ||
          csv_numeric_header_is_quoted(&search->sample, search->scanner, first, search->error))))
        return read_names(search, first, layout) ? first + 1 + is_units(search, first + 1) : NULL;
    return choice == CHOICE_NO || !fits(search, first) || check_headless(search, first) ? first
                                                                                        : NULL;
}

static bool describe_data(const Search *search, const CsvOutline *first, CsvLayout *layout) {
    const CsvSample *sample = &search->sample;
    layout->sampled = (size_t)(search->end - first);
    layout->first_row = first < search->end ? first->row : 0;
    layout->has_labels = true;
    for (const CsvOutline *row = first; row < search->end; row++)
        layout->has_labels &= row->words > 0;
    if (!sample->has_quantities)
        return true;
    bool *flags = context_allocate(search->context, sample->width, sizeof *flags);
    for (size_t i = 0; flags && i < sample->width; i++)
        flags[i] = csv_sample_has_quantities(sample, i);
    return (layout->has_quantities = flags) != NULL;
}

bool csv_layout_find(Context *context, CsvScanner *scanner, const CsvOptions *options,
                     CsvLayout *layout) {
    Search *search = context_allocate(context, 1, sizeof *search);
    if (!search)
        return false;
    *search = (Search){context, &context->error, scanner, *options};
    const CsvSample *sample = &search->sample;
    skip_preface(scanner, &search->options);
    const CsvScanner start = *scanner;
    if ((!options->header_row && !csv_preamble_check_format(scanner->rest, search->error)) ||
        !csv_sample_take(&search->sample, scanner, &search->options, search->error) ||
        !csv_census_refine(context, &search->sample, scanner, &search->options))
        return false;
    if (sample->width == 0)
        return FAIL(search->error, ERROR_VALUE,
                    "the body was read as CSV, but its first rows have no number; check "
                    "?delimiter=, ?header= and ?comment=, or name another ?format=");
    search->end = sample->rows + sample->count;
    *layout = (CsvLayout){sample->width, sample->named};
    const CsvOutline *first = find_numeric_columns(search) ? find_data(search, layout) : NULL;
    if (!first || !describe_data(search, first, layout))
        return false;
    const CsvOutline *above = first > sample->rows ? first - 1 : NULL;
    scanner->rest = span_after(
        start.rest, above ? (size_t)(above->text.data - start.rest.data) + above->text.length : 0);
    scanner->lines = above ? above->last_row : start.lines;
    scanner->is_last = start.is_last;
    return !error_failed(search->error);
}
