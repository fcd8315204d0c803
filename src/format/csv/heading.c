#include "format/csv/heading.h"

#include "format/csv/quantity.h"

// Whether the rows below this one open with `start` and the numbers after it.
static bool is_counted(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                       Integer start, Error *error) {
    const CsvOutline *const end = sample->rows + sample->count;
    for (const CsvOutline *below = row + 1; below < end; below++) {
        const CsvCell *cells = csv_sample_cells(scanner, below, error);
        if (!cells || !span_is(cells[0].text, integer_text(start++).text))
            return false;
    }
    return row + 2 < end;
}

// R quotes both kinds of names, and no number. Without quotes, spaces divide any title and a comma
// may be a decimal one, so only tabs tell. There the rows have labels, or are counted from 1.
bool csv_heading_is_short(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                          bool is_expected, Error *error) {
    const CsvOutline *const end = sample->rows + sample->count;
    const CsvCell *cells = row + 1 < end && row->filled + 1 == sample->named &&
                                   row->used == row->filled && row->cells < sample->width &&
                                   !row[1].follows_gap
                               ? csv_sample_cells(scanner, row, error)
                               : NULL;
    if (!cells)
        return false;
    bool is_quoted = true;
    for (size_t i = 0; i < row->used; i++)
        is_quoted &= cells[i].is_quoted;
    const bool has_names = row->filled > 1 && row->numbers == 0;
    if (has_names && (is_expected || sample->delimiter == '\t') &&
        is_counted(sample, scanner, row, 1, error))
        return true;
    bool is_labelled = has_names && sample->delimiter == '\t';
    for (const CsvOutline *below = row + 1; below < end; below++) {
        if (!(cells = csv_sample_cells(scanner, below, error)))
            return false;
        bool has_bare = false;
        for (size_t i = 1; i < below->cells; i++)
            has_bare |= !cells[i].is_quoted;
        is_quoted &= cells[0].is_quoted && has_bare;
        is_labelled &= below->opens_with_word;
    }
    return is_quoted || is_labelled;
}

bool csv_heading_has_corner(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                            Error *error) {
    const CsvCell *cells =
        row->words > 0 && row->words == row->filled && row->words + 1 == sample->named
            ? csv_sample_cells(scanner, row, error)
            : NULL;
    return cells && cells[0].text.length == 0 &&
           (cells[0].is_quoted || is_counted(sample, scanner, row, 0, error) ||
            is_counted(sample, scanner, row, 1, error));
}

bool csv_heading_is_units(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                          const bool *has_numbers, Error *error) {
    const CsvCell *cells = row->numbers == 0 && row->used <= sample->width
                               ? csv_sample_cells(scanner, row, error)
                               : NULL;
    size_t units = 0, others = 0;
    for (size_t i = 0; cells && i < row->used; i++) {
        const Span text = cells[i].text;
        if (!has_numbers[i] || text.length == 0 || span_is(text, "-"))
            continue;
        if (csv_is_placeholder(text))
            return false;
        ++*(csv_is_unit(text) ? &units : &others);
    }
    return units > 0 && units >= others;
}
