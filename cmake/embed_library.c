// embed-library OUTPUT FILE...: writes the files of library/ as the arrays of runtime/embedded.h.
// library/README.md says how a definition becomes a row.
#include "lang/syntax/lexer.h"
#include "runtime/embedded.h"
#include "runtime/op.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_NAMES = 1 << 14 };

typedef struct {
    Context *context;
    FILE *code;
    FILE *out; // gathers `all_text`
    char *all_text;
    size_t length;
    LibraryName names[MOST_NAMES];
    size_t name_count, row_count;

    // The file that is being read.
    const char *path; // from "library/" on
    int number;
    Span text;
} Source;

static void write_escaped(FILE *out, Span text) {
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        if (c == '\n')
            fputs("\\n\"\n\"", out);
        else if (c < ' ' || c > '~' || strchr("\"\\?", c))
            fprintf(out, "\\%03o", c);
        else
            fputc(c, out);
    }
}

static void write_span(FILE *out, Span text) {
    fprintf(out, "%.*s", (int)text.length, text.data);
}

// Ends the text that has been gathered since the last one, and writes where it lies.
static LibraryText end_text(Source *source) {
    const size_t start = source->length;
    fputc('\0', source->out);
    const LibraryText text = {
        (uint32_t)start, fflush(source->out) == 0 ? (uint32_t)(source->length - start - 1) : 0};
    fprintf(source->code, "{%u, %u}, ", text.start, text.length);
    return text;
}

// The first paragraph of a docstring, on one line.
static void write_summary(FILE *out, Span docstring) {
    const char *space = "";
    for (Span line; docstring.length > 0 && (line = span_split(&docstring, '\n')).length > 0;
         space = " ") {
        fputs(space, out);
        write_span(out, line);
    }
}

static bool is_symbol(Token token, const char *symbols) {
    return token.kind == TOKEN_SYMBOL && span_among(token.text, symbols);
}

// Reads on to the colon that ends a header, and gives the docstring after it, if there is one.
static Span read_docstring(Lexer *lexer) {
    Token token;
    do
        token = lexer_next(lexer);
    while (token.kind != TOKEN_END && token.kind != TOKEN_NEWLINE);
    token = lexer_next(lexer);
    return token.kind == TOKEN_LITERAL && token.value.kind == VALUE_STRING ? token.value.string
                                                                           : span_of("");
}

// From a function's opening bracket to its closing one, without the annotations.
static void write_parameters(FILE *out, Lexer *lexer, bool drops_self) {
    bool is_annotation = false;
    const char *separator = "";
    lexer_next(lexer);
    for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END && lexer->depth > 0;) {
        const bool is_outer = lexer->depth == 1;
        if (is_outer && is_symbol(token, ": = ,"))
            is_annotation = is_symbol(token, ":");
        if (is_annotation)
            continue;
        if (is_symbol(token, ",")) {
            separator = drops_self ? "" : ", ";
            drops_self = false;
        } else if (!drops_self) {
            const bool is_string = token.kind == TOKEN_LITERAL && token.value.kind == VALUE_STRING;
            fprintf(out, is_string ? "%s'" : "%s", separator);
            write_span(out,
                       is_string ? (Span){token.text.data + 1, token.text.length - 2} : token.text);
            fputs(is_string ? "'" : "", out);
            separator = "";
        }
    }
}

// A class takes what its own __init__ takes.
static void write_class_parameters(const Source *source, Span rest) {
    const char *end = strstr(rest.data, "\n\n\n"), *found = strstr(rest.data, "def __init__(");
    if (!found || (end && found > end)) {
        fputs("*args", source->out);
        return;
    }
    Lexer lexer = lexer_start(source->context, span_of(strchr(found, '(')));
    write_parameters(source->out, &lexer, true);
}

// The folders below the first give the prefix: library/scipy/ndimage/edges.py has "ndimage.".
// SciPy's other modules keep "scipy.", and cupyx's "cupyx.", since NumPy or users' own modules have
// such names.
static void write_prefix(const Source *source) {
    const char *next = strchr(strchr(source->path, '/') + 1, '/');
    Span folders = span_of(next + 1);
    if (span_starts_with(span_of(source->path), "library/scipy/") &&
        !span_among(span_split(&folders, '/'), "ndimage signal spatial special"))
        fputs("scipy.", source->out);
    if (span_starts_with(span_of(source->path), "library/cupyx/"))
        fputs("cupyx.", source->out);
    for (const char *end; next && (end = strchr(++next, '/')); next = end)
        fprintf(source->out, "%.*s.", (int)(end - next), next);
}

// @row(also="...", rule="...") gives what a signature cannot.
typedef struct {
    Span aliases, rule;
    bool is_attribute, is_view, is_subscripted;
} Details;

static Span join(Context *context, Span first, Span second) {
    char *both = context_allocate(context, first.length + second.length + 1, 1);
    if (both)
        memcpy(mempcpy(both, first.data, first.length), second.data, second.length);
    return both ? span_of(both) : first;
}

static Details read_details(const Source *source, Span rest) {
    Details details = {span_of(""), span_of("OTHER")};
    Lexer lexer = lexer_start(source->context, rest);
    Span key = {0};
    for (Token token;
         (token = lexer_next(&lexer)).kind != TOKEN_END && token.kind != TOKEN_NEWLINE;) {
        details.is_attribute |= span_is(token.text, "attribute");
        details.is_view |= span_is(token.text, "view");
        details.is_subscripted |= span_is(token.text, "subscripted");
        if (token.kind == TOKEN_NAME)
            key = token.text;
        else if (token.kind == TOKEN_LITERAL && span_is(key, "rule"))
            details.rule = token.value.string;
        else if (token.kind == TOKEN_LITERAL)
            details.aliases = join(source->context, details.aliases, token.value.string);
    }
    return details;
}

static Span text_of(const Source *source, LibraryText text) {
    return (Span){source->all_text + text.start, text.length};
}

static bool add_names(Source *source, LibraryText all) {
    for (Span rest = text_of(source, all); rest.length > 0;) {
        const Span name = span_split(&rest, ' ');
        if (source->name_count == MOST_NAMES)
            return FAIL(&source->context->error, ERROR_TOO_LARGE, "there are too many names");
        source->names[source->name_count++] =
            (LibraryName){{(uint32_t)(name.data - source->all_text), (uint32_t)name.length},
                          (uint32_t)source->row_count};
    }
    source->row_count++;
    return true;
}

static bool write_row(Source *source, Span rest, Details details) {
    FILE *out = source->out;
    Lexer lexer = lexer_start(source->context, rest);
    const bool is_class = span_is(lexer_next(&lexer).text, "class");
    const Span name = lexer_next(&lexer).text;
    const bool is_special = span_starts_with(name, "__");
    if (span_starts_with(name, "_") && !is_special)
        return true;
    fputs("    {", source->code);
    write_prefix(source);
    write_span(out, name);
    fputs(details.aliases.length ? " " : "", out);
    write_span(out, details.aliases);
    const LibraryText names = end_text(source);
    if (is_class)
        write_class_parameters(source, lexer.rest);
    else
        write_parameters(out, &lexer, false);
    end_text(source);
    const Span docstring = read_docstring(&lexer);
    write_summary(out, docstring);
    end_text(source);
    const bool is_pythons = strstr(source->path, "/python/") || strstr(source->path, "/cupy/");
    fprintf(source->code, "RULE_%.*s, %d, %d},\n", SPAN_PRINT(details.rule), source->number,
            (is_class ? OP_CLASS : 0) | (is_special ? OP_HIDDEN : 0) |
                (is_pythons ? OP_PYTHON : 0) | (details.is_attribute ? OP_ATTRIBUTE : 0) |
                (details.is_view ? OP_VIEW : 0) | (details.is_subscripted ? OP_SUBSCRIPTED : 0));
    return is_special || docstring.length > 0 ? add_names(source, names)
                                              : FAIL(&source->context->error, ERROR_SYNTAX,
                                                     "%.*s needs a docstring", SPAN_PRINT(name));
}

static bool write_rows(Source *source) {
    const bool is_private = strrchr(source->path, '/')[1] == '_';
    const Details none = read_details(source, span_of(""));
    Details details = none;
    for (const char *line = source->text.data; !is_private && (line = strchr(line, '\n'));) {
        const Span rest = span_after(source->text, (size_t)(++line - source->text.data));
        if (span_starts_with(rest, "@row("))
            details = read_details(source, rest);
        if (!span_starts_with(rest, "def ") && !span_starts_with(rest, "class "))
            continue;
        if (!write_row(source, rest, details))
            return false;
        details = none;
    }
    return !context_failed(source->context);
}

// The first line of the file's docstring, without its full stop, is the name of its family.
static bool write_file(Source *source) {
    const char *const suffix = strrchr(source->path, '.');
    fputs("    {", source->code);
    for (const char *c = source->path; c < suffix; c++)
        fputc(*c == '/' ? '.' : *c, source->out);
    end_text(source);
    write_span(source->out, source->text);
    end_text(source);
    Span docstring = span_after(source->text, strspn(source->text.data, "\"")),
         title = span_split(&docstring, '\n');
    while (title.length > 0 && strchr(".\"", title.data[title.length - 1]))
        title.length--;
    write_span(source->out, title);
    end_text(source);
    fputs("},\n", source->code);
    return true;
}

static bool write_index(const Source *source) {
    FILE *code = source->code;
    const size_t size = (size_t)2 << log2_up((int64_t)source->name_count);
    size_t *slots = context_allocate(source->context, size, sizeof *slots);
    fputs("const LibraryName library_names[] = {\n", code);
    for (size_t i = 0; slots && i < source->name_count; i++) {
        const LibraryName *added = &source->names[i];
        const Span name = text_of(source, added->name);
        size_t place = name_hash(span_of(""), name) % size;
        for (; slots[place]; place = (place + 1) % size)
            if (span_equal(name, text_of(source, source->names[slots[place] - 1].name)))
                return FAIL(&source->context->error, ERROR_SYNTAX, "two functions are named %.*s",
                            SPAN_PRINT(name));
        slots[place] = i + 1;
        fprintf(code, "    {{%u, %u}, %u},\n", added->name.start, added->name.length, added->row);
    }
    fputs("};\n\nconst uint16_t library_slots[] = {\n", code);
    for (size_t i = 0; slots && i < size; i++)
        fprintf(code, "%zu,\n", slots[i]);
    fprintf(code,
            "};\n\nconst size_t library_row_count = %zu, library_name_count = %zu, "
            "library_slot_count = %zu;\n",
            source->row_count, source->name_count, size);
    return slots != NULL;
}

static bool read_source(Source *source, const char *path) {
    FILE *file = (source->path = strstr(path, "library/")) ? fopen(path, "rb") : NULL;
    char *text = NULL;
    const ssize_t length = file ? getdelim(&text, &(size_t){0}, '\0', file) : -1;
    if (length > 0)
        source->text = context_copy(source->context, (Span){text, (size_t)length});
    free(text);
    return (file && fclose(file) == 0 && source->text.data) ||
           FAIL(&source->context->error, ERROR_MISSING, "it cannot be read");
}

static bool write_array(Source *source, const char *declaration, bool (*write)(Source *),
                        char **paths, int count) {
    fprintf(source->code, "const %s[] = {\n", declaration);
    for (source->number = 0; source->number < count; source->number++) {
        if (!read_source(source, paths[source->number]) || !write(source)) {
            error_prefix(&source->context->error, paths[source->number]);
            return false;
        }
    }
    return fputs("};\n\n", source->code) >= 0;
}

static bool write_library(Source *source, char **paths, int count) {
    fputs("#include \"runtime/embedded.h\"\n#include \"runtime/op.h\"\n\n", source->code);
    if (!write_array(source, "LibraryRow library_rows", write_rows, paths, count) ||
        !write_array(source, "LibraryFile library_files", write_file, paths, count) ||
        ferror(source->out) || !write_index(source))
        return false;
    fprintf(source->code, "const size_t library_file_count = %d;\n\nconst char library_text[] = \"",
            count);
    write_escaped(source->code, (Span){source->all_text, source->length});
    return fputs("\";\n", source->code) >= 0 && !ferror(source->code);
}

int main(int count, char **arguments) {
    Context context;
    context_init(&context);
    static Source source;
    source.context = &context;
    source.code = count > 2 ? fopen(arguments[1], "w") : NULL;
    source.out = open_memstream(&source.all_text, &source.length);
    const bool ok = source.code && source.out && write_library(&source, arguments + 2, count - 2) &&
                    fclose(source.code) == 0 && fclose(source.out) == 0;
    if (!ok)
        fprintf(stderr, "embed-library has failed. %s\n", context.error.message);
    context_finish(&context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
