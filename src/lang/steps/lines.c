#include "lang/steps/lines.h"

#include <limits.h>
#include <xxhash.h>

enum { MOST_DIGITS = 17, NAME_MARK = 1, INTEGER_MARK = 2 };

typedef struct {
    Span key;
    int value;
} Entry;

// A hash table in the arena, which never grows.
typedef struct {
    Entry *entries;
    size_t mask;
} Index;

typedef struct {
    StepLines *lines;
    Index names, forms;
    int *last_alike; // by form
    StepField *next_field;
    char *next_form;
    const char *at, *end; // within a line
    int depth;            // of brackets
} Reader;

static Index create_index(Context *context, size_t count) {
    size_t size = 16;
    while (size < 2 * count)
        size *= 2;
    return (Index){context_allocate(context, size, sizeof(Entry)), size - 1};
}

// Its key has no data if it is free. A key that many others collide with counts as absent.
static Entry *find_entry(const Index *index, Span key) {
    enum { MOST_PROBES = 64 };
    size_t place = XXH3_64bits(key.data, key.length);
    for (int probes = 0; probes < MOST_PROBES; probes++, place++) {
        Entry *entry = &index->entries[place & index->mask];
        if (!entry->key.data || span_equal(entry->key, key))
            return entry;
    }
    return NULL;
}

static bool add_name(Reader *reader, Span name, int value) {
    Entry *entry = find_entry(&reader->names, name);
    if (!entry || entry->key.data || name.length == 0 || name.data[0] == '_')
        return false;
    *entry = (Entry){name, value};
    return true;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c) {
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_';
}

static Span take_word(Reader *reader) {
    const char *start = reader->at;
    while (reader->at < reader->end && is_in_word(*reader->at))
        reader->at++;
    return (Span){start, (size_t)(reader->at - start)};
}

static int peek(const Reader *reader, int ahead) {
    return reader->at + ahead < reader->end ? reader->at[ahead] : '\n';
}

static void add_to_form(Reader *reader, Span text) {
    memcpy(reader->next_form, text.data, text.length);
    reader->next_form += text.length;
}

static void add_field(Reader *reader, StepField field) {
    *reader->next_field++ = field;
    *reader->next_form++ = field.is_name ? NAME_MARK : INTEGER_MARK;
}

// It may be a part of a float, such as the 5 of 1e-5. The line's name comes before it.
static void read_number(Reader *reader, Span word) {
    const char before = word.data[-1];
    const bool is_exponent = (before == '-' || before == '+') && (word.data[-2] | 32) == 'e';
    bool is_plain = word.length <= MOST_DIGITS && before != '.' && peek(reader, 0) != '.' &&
                    !is_exponent && (word.data[0] != '0' || word.length == 1);
    int64_t value = 0;
    for (size_t i = 0; is_plain && i < word.length; i++) {
        is_plain = is_digit(word.data[i]);
        value = 10 * value + word.data[i] - '0';
    }
    if (is_plain)
        add_field(reader, (StepField){word, false, value});
    else
        add_to_form(reader, word);
}

static bool read_word(Reader *reader, Span word) {
    if (word.data[0] == '_' || peek(reader, 0) == '\'' || peek(reader, 0) == '"')
        return false;
    const bool is_keyword = reader->depth > 0 && peek(reader, 0) == '=' && peek(reader, 1) != '=';
    if (word.data[-1] == '.' || is_keyword) {
        add_to_form(reader, word);
        return true;
    }
    const Entry *entry = find_entry(&reader->names, word);
    if (entry && entry->key.data)
        add_field(reader, (StepField){word, true, entry->value});
    else
        add_to_form(reader, word);
    return entry != NULL;
}

static bool read_string(Reader *reader) {
    const char *start = reader->at++;
    for (bool is_escaped = false; is_escaped || peek(reader, 0) != *start; reader->at++) {
        if (peek(reader, 0) < ' ')
            return false;
        is_escaped = !is_escaped && *reader->at == '\\';
    }
    reader->at++;
    if (peek(reader, 0) == *start) // three quotes
        return false;
    add_to_form(reader, (Span){start, (size_t)(reader->at - start)});
    return true;
}

// Up to a semicolon or the end. After a space, a name could be an attribute or a keyword unseen.
static bool read_statement(Reader *reader) {
    bool ok = true;
    while (ok && reader->at < reader->end && *reader->at != ';') {
        const char c = *reader->at;
        if (is_digit(c)) {
            read_number(reader, take_word(reader));
        } else if (is_in_word(c)) {
            ok = read_word(reader, take_word(reader));
        } else if (c == '\'' || c == '"') {
            ok = read_string(reader);
        } else {
            reader->depth +=
                (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
            ok = c >= ' ' && c != '#' && c != '\\' && !(c == '.' && peek(reader, 1) == ' ') &&
                 !(c == ' ' && (peek(reader, 1) == ' ' || reader->depth > 0) &&
                   (peek(reader, 1) == '=' || peek(reader, 1) == ' '));
            *reader->next_form++ = *reader->at++;
        }
    }
    return ok && reader->depth == 0;
}

static void note_uses(StepLines *lines, int number, const StepField *write) {
    const StepLine *line = &lines->lines[number];
    for (const StepField *field = line->fields; field < line->fields + line->field_count; field++)
        if (field->is_name && field->value >= 0)
            lines->lines[field->value].last_use = number;
        else if (field->is_name && line->writes && field < write)
            lines->are_written[-1 - field->value] = true;
}

static bool read_line(Reader *reader, Span text) {
    StepLines *lines = reader->lines;
    const int number = lines->count++;
    StepLine *line = &lines->lines[number];
    const char *form = reader->next_form;
    *line = (StepLine){text, reader->next_field};
    reader->at = text.data;
    reader->end = text.data + text.length;
    const Span name = take_word(reader);
    if (name.length == 0 || is_digit(name.data[0]))
        return false;
    add_field(reader, (StepField){name, true, number});
    if (!read_statement(reader) || !add_name(reader, name, number))
        return false;
    const StepField *write = reader->next_field;
    if ((line->writes = reader->at < reader->end)) {
        *reader->next_form++ = *reader->at++;
        if (!read_statement(reader) || reader->at < reader->end)
            return false;
    }
    line->field_count = (int)(reader->next_field - line->fields);
    note_uses(lines, number, write);
    const Span key = {form, (size_t)(reader->next_form - form)};
    Entry *entry = find_entry(&reader->forms, key);
    if (!entry)
        return false;
    if (entry->key.data)
        lines->lines[reader->last_alike[entry->value]].next_alike = number;
    else
        *entry = (Entry){key, number};
    reader->last_alike[line->form = entry->value] = number;
    return true;
}

bool lines_read(StepLines *lines, Context *context, Span text, const KeptName *kept,
                size_t kept_count) {
    size_t count = 0, words = 1;
    if (text.length > PROGRAM_MAX_BYTES)
        return false;
    for (size_t i = 1; i < text.length; i++)
        words += is_in_word(text.data[i]) > is_in_word(text.data[i - 1]);
    for (Span rest = text; rest.length > 0; count++)
        span_split(&rest, '\n');
    if (count > STEPS_MAX_COUNT)
        return false;
    lines->count = 0;
    lines->lines = context_reserve(context, count, sizeof(StepLine));
    lines->are_written = context_allocate(context, lines->input_count, sizeof(bool));
    Reader reader = {lines,
                     create_index(context, count + lines->input_count),
                     create_index(context, count),
                     context_reserve(context, count, sizeof(int)),
                     context_reserve(context, words, sizeof(StepField)),
                     context_reserve(context, text.length, 1)};
    bool ok = !context_failed(context);
    for (size_t i = 0; ok && i < lines->input_count; i++)
        ok = add_name(&reader, lines->inputs[i].name, -1 - (int)i);
    for (Span rest = text; ok && rest.length > 0;)
        ok = read_line(&reader, span_split(&rest, '\n'));
    for (size_t i = 0; ok && i < kept_count; i++) {
        const Entry *entry = find_entry(&reader.names, kept[i].name);
        if ((ok = entry && entry->key.data) && entry->value >= 0)
            lines->lines[entry->value].last_use = INT_MAX;
    }
    return ok;
}
