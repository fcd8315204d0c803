#include "format/csv/sample.h"

#include "format/csv/footer.h"
#include "format/csv/quantity.h"

#include <inttypes.h>

// Of long rows, fewer are enough.
enum { ENOUGH_ROWS = 12, ENOUGH_BYTES = 64 * 1024 };

// Until the columns are known, every quantity counts as a number.
static CsvOutline outline_row(const CsvSample *sample, const CsvScanner *scanner, char mark) {
    CsvOutline row = {scanner->text, scanner->row, scanner->lines, scanner->count, scanner->used};
    for (size_t position = 0; position < scanner->used; position++) {
        const CsvCell *cell = &scanner->cells[position];
        Numeral numeral = cell->numeral;
        CsvValue value = cell->is_plain ? CSV_NUMBER : csv_value_read_either(cell->text, &numeral);
        const QuantityKind kind = value == CSV_WORD && (!sample || !sample->has_quantities ||
                                                        csv_sample_has_quantities(sample, position))
                                      ? csv_quantity_split(cell->text).kind
                                      : QUANTITY_NONE;
        value = kind ? CSV_NUMBER : value;
        row.opens_with_word |= row.filled == 0 && value == CSV_WORD;
        row.label = row.filled == 0 ? cell->text : row.label;
        row.filled += cell->text.length > 0;
        row.words += value == CSV_WORD;
        if (value == CSV_WORD || value == CSV_MISSING)
            continue;
        row.numbers++;
        row.quantities += kind != QUANTITY_NONE;
        row.integers += numeral_is_exact(&numeral);
        // Where commas are decimal marks, they can divide cells only if numbers are quoted.
        if (mark == scanner->delimiter && !cell->is_quoted)
            continue;
        row.digits += value == CSV_NON_FINITE || kind == QUANTITY_BOOL;
        for (size_t i = 0; i < cell->text.length; i++)
            row.digits += cell->text.data[i] >= '0' && cell->text.data[i] <= '9';
    }
    return row;
}

CsvOutline csv_outline_row(const CsvScanner *scanner) {
    return outline_row(NULL, scanner, 0);
}

// A row of numbers counts for more than a header, and a title for nothing.
static size_t count_votes(const CsvSample *sample, size_t cells) {
    size_t votes = 0;
    for (const CsvOutline *row = sample->rows; row < sample->rows + sample->count; row++)
        votes += row->cells != cells         ? 0
                 : row->numbers == 0         ? row->filled > 1
                 : row->numbers > row->words ? 4
                                             : 3;
    return votes;
}

static void measure_width(CsvSample *sample) {
    const CsvOutline *const end = sample->rows + sample->count;
    size_t most = 0;
    sample->width = sample->named = 0;
    for (const CsvOutline *row = sample->rows; row < end; row++) {
        const size_t votes =
            row->numbers > 0 && row->cells != sample->width ? count_votes(sample, row->cells) : 0;
        sample->width = votes > most ? row->cells : sample->width;
        most = MAX(most, votes);
    }
    for (const CsvOutline *row = sample->rows; row < end; row++)
        if (row->cells >= sample->width && row->used <= sample->width)
            sample->named = MAX(sample->named, row->used);
}

// What lies above a row of words is no data, but notes above a header.
static void drop_footer(CsvSample *sample) {
    CsvFooter footer = {sample->width, sample->named};
    for (const CsvOutline *row = sample->rows; row < sample->rows + sample->count; row++)
        if (!csv_footer_take(&footer, row) && row->numbers == 0 && row->words > 1)
            footer = (CsvFooter){sample->width, sample->named};
    sample->count -= (size_t)footer.rows;
    if (footer.rows > 0)
        measure_width(sample);
}

// Leaves the scanner where it was. The sample ends at a row that cannot be scanned.
static void outline_rows(CsvSample *sample, CsvScanner *scanner, const CsvOptions *options,
                         char delimiter, Error *error) {
    const Span text = scanner->rest;
    const int64_t lines = scanner->lines;
    sample->delimiter = scanner->delimiter = delimiter;
    sample->count = 0;
    bool gap = false;
    for (size_t bytes = 0; sample->count < CSV_SAMPLE_ROWS &&
                           (sample->count < ENOUGH_ROWS || bytes < ENOUGH_BYTES) &&
                           csv_scanner_next(scanner, error);) {
        if (scanner->used > 0) {
            sample->rows[sample->count] = outline_row(sample, scanner, options->mark);
            sample->rows[sample->count++].follows_gap = gap;
            bytes += scanner->text.length;
        }
        gap = scanner->used == 0 && (gap || scanner->count > 0);
    }
    scanner->rest = text;
    scanner->lines = lines;
    measure_width(sample);
    drop_footer(sample);
}

// How well a delimiter does. The right one leaves the most digits in cells that are numbers.
typedef struct {
    char delimiter;
    size_t digits;
    bool has_header, has_labels, has_commas;
    int64_t first_row; // with a number
} Score;

static Score score_sample(const CsvSample *sample) {
    Score score = {sample->delimiter};
    for (size_t i = 0; sample->width > 1 && i < sample->count; i++) {
        const CsvOutline *row = &sample->rows[i];
        if (!csv_sample_fits(sample, row))
            continue;
        score.has_header |= !score.first_row && row->numbers == 0 && row->words > 1;
        if (row->numbers == 0)
            continue;
        score.has_labels |= row->words > 0;
        score.has_commas |= memchr(row->text.data, ',', row->text.length) != NULL;
        score.first_row = score.first_row ? score.first_row : row->row;
        score.digits += row->digits;
    }
    return score;
}

static bool refuse_choice(const Score *score, char other, Error *error) {
    return FAIL(error, ERROR_VALUE,
                "row %" PRId64
                " could be divided in two ways; say which with ?delimiter=%s or ?delimiter=%s",
                score->first_row, csv_delimiter_name(other), csv_delimiter_name(score->delimiter));
}

// It is ambiguous if the digits speak for one and a header for the other.
static bool prefer(const Score *score, const Score *best, Error *error) {
    const bool is_better = score->digits > best->digits;
    const Score *winner = is_better ? score : best, *loser = is_better ? best : score;
    if (loser->digits > 0 && loser->has_header && !winner->has_header)
        return refuse_choice(score, best->delimiter, error);
    return is_better;
}

// Labels have spaces in them, so "Room 101,5" is not simply read as whatever gives more digits.
static bool prefer_spaces(const Score *spaces, const Score *best, Error *error) {
    if (spaces->digits <= best->digits)
        return false;
    if (spaces->has_header != best->has_header)
        return spaces->has_header;
    if (spaces->has_labels && best->digits > 0 && (best->has_header || best->delimiter != ','))
        return false;
    return !spaces->has_labels || !spaces->has_commas || refuse_choice(spaces, ',', error);
}

// Whether the rows, taken whole, are a column such as 37,5% or 12 kg, which the delimiter would cut
// in two. With a comma that takes a name above them, since 37 and 5% could be two cells.
static bool is_column_of_quantities(CsvSample *sample, CsvScanner *scanner,
                                    const CsvOptions *options, char delimiter) {
    Error problem = {0};
    outline_rows(sample, scanner, options, CSV_UNDIVIDED, &problem);
    const CsvOutline *row = sample->rows, *const end = row + sample->count;
    while (row < end && row->numbers == 0)
        row++;
    if (row == end || error_failed(&problem))
        return false;
    const CsvOutline *name = row > sample->rows && !row->follows_gap ? row - 1 : NULL;
    if (delimiter == ',' && (!name || memchr(name->text.data, ',', name->text.length)))
        return false;
    bool has_quantities = false;
    for (; row < end; row++) {
        const QuantityKind kind = csv_quantity_split(span_trim(row->text)).kind;
        if (row->words > 0 || (row->numbers > 0 && !kind))
            return false;
        has_quantities |= kind != QUANTITY_NONE && kind != QUANTITY_UNREADABLE;
    }
    return has_quantities;
}

static char choose_delimiter(CsvSample *sample, CsvScanner *scanner, const CsvOptions *options,
                             Error *error) {
    Error ambiguity = {0};
    Score best = {options->mark == ',' ? CSV_UNDIVIDED : ','};
    for (const char *delimiter = "\t;|, "; *delimiter; delimiter++) {
        Error problem = {0};
        if (!memchr(scanner->rest.data, *delimiter, scanner->rest.length))
            continue;
        outline_rows(sample, scanner, options, *delimiter, &problem);
        if (problem.kind == ERROR_MEMORY || problem.kind == ERROR_TOO_LARGE)
            error_set(error, problem.kind, "%s", problem.message);
        const Score score = score_sample(sample);
        if ((*delimiter == CSV_SPACES ? prefer_spaces : prefer)(&score, &best, &ambiguity))
            best = score;
    }
    const bool could_cut = best.delimiter == ',' || best.delimiter == CSV_SPACES;
    if (could_cut && is_column_of_quantities(sample, scanner, options, best.delimiter))
        return CSV_UNDIVIDED;
    if (error_failed(&ambiguity))
        error_set(error, ambiguity.kind, "%s", ambiguity.message);
    return best.delimiter;
}

bool csv_sample_take(CsvSample *sample, CsvScanner *scanner, const CsvOptions *options,
                     Error *error) {
    char delimiter = options->delimiter;
    if (!delimiter)
        delimiter = choose_delimiter(sample, scanner, options, error);
    outline_rows(sample, scanner, options, delimiter, error);
    return !error_failed(error);
}

const CsvCell *csv_sample_cells(CsvScanner *scanner, const CsvOutline *row, Error *error) {
    scanner->rest = row->text;
    scanner->is_last = true;
    return csv_scanner_next(scanner, error) ? scanner->cells : NULL;
}

CsvValue csv_sample_value(const CsvSample *sample, const CsvCell *cells, size_t position) {
    const CsvCell *cell = &cells[position];
    const CsvValue value =
        cell->is_plain ? CSV_NUMBER : csv_value_read_either(cell->text, &(Numeral){0});
    return value == CSV_WORD && csv_sample_has_quantities(sample, position) &&
                   csv_quantity_split(cell->text).kind
               ? CSV_NUMBER
               : value;
}
