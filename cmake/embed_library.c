// embed-library OUTPUT FILE...: writes the files of library/ as the `library_files` of the function
// table. library/README.md says how a definition becomes a row.
#include "lang/syntax/lexer.h"
#include "runtime/op.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    FILE *out;
    Context *context;
    const char *path;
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

// The first paragraph of a docstring, on one line.
static void write_summary(FILE *out, Span docstring) {
    const char *space = "";
    for (Span line; docstring.length > 0 && (line = span_split(&docstring, '\n')).length > 0;
         space = " ") {
        fputs(space, out);
        write_escaped(out, line);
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
            write_escaped(out, is_string ? (Span){token.text.data + 1, token.text.length - 2}
                                         : token.text);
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
// SciPy's other modules keep "scipy.", since NumPy or users' own modules have such names.
static void write_prefix(const Source *source) {
    const char *next = strchr(strchr(source->path, '/') + 1, '/');
    Span folders = span_of(next + 1);
    if (span_starts_with(span_of(source->path), "library/scipy/") &&
        !span_among(span_split(&folders, '/'), "ndimage signal spatial special"))
        fputs("scipy.", source->out);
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

static bool write_row(const Source *source, Span rest, Details details) {
    FILE *out = source->out;
    Lexer lexer = lexer_start(source->context, rest);
    const bool is_class = span_is(lexer_next(&lexer).text, "class");
    const Span name = lexer_next(&lexer).text;
    const bool is_special = span_starts_with(name, "__");
    if (span_starts_with(name, "_") && !is_special)
        return true;
    fputs("    {\"", out);
    write_prefix(source);
    fprintf(out, "%.*s%s%.*s\", \"", (int)name.length, name.data, details.aliases.length ? " " : "",
            (int)details.aliases.length, details.aliases.data);
    if (is_class)
        write_class_parameters(source, lexer.rest);
    else
        write_parameters(out, &lexer, false);
    fprintf(out, "\", RULE_%.*s, \"", (int)details.rule.length, details.rule.data);
    const Span docstring = read_docstring(&lexer);
    write_summary(out, docstring);
    const bool is_pythons = strstr(source->path, "/python/") || strstr(source->path, "/cupy/");
    fprintf(out, "\", NULL, %d, %d},\n", source->number,
            (is_class ? OP_CLASS : 0) | (is_special ? OP_HIDDEN : 0) |
                (is_pythons ? OP_PYTHON : 0) | (details.is_attribute ? OP_ATTRIBUTE : 0) |
                (details.is_view ? OP_VIEW : 0) | (details.is_subscripted ? OP_SUBSCRIPTED : 0));
    return is_special || docstring.length > 0 ||
           FAIL(&source->context->error, ERROR_SYNTAX, "%.*s needs a docstring", SPAN_PRINT(name));
}

static bool write_rows(const Source *source) {
    const bool is_private = strrchr(source->path, '/')[1] == '_';
    const Details none = read_details(source, span_of(""));
    Details details = none;
    fprintf(source->out, "static const Op rows_%d[] = {\n", source->number);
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
    fputs("    {NULL},\n};\n\n", source->out);
    return !context_failed(source->context);
}

// The first line of the file's docstring, without its full stop, is the name of its family.
static void write_entry(const Source *source) {
    FILE *out = source->out;
    const char *const suffix = strrchr(source->path, '.');
    fputs("    {{\"", out);
    for (const char *c = source->path; c < suffix; c++)
        fputc(*c == '/' ? '.' : *c, out);
    fprintf(out, "\", %td}, {\"", suffix - source->path);
    write_escaped(out, source->text);
    fprintf(out, "\", %zu}, {\"", source->text.length);
    Span docstring = span_after(source->text, strspn(source->text.data, "\"")),
         title = span_split(&docstring, '\n');
    while (title.length > 0 && strchr(".\"", title.data[title.length - 1]))
        title.length--;
    write_escaped(out, title);
    fprintf(out, "\", rows_%d}},\n", source->number);
}

static bool read_source(Source *source) {
    FILE *file = fopen(source->path, "rb");
    char *text = NULL;
    const ssize_t length = file ? getdelim(&text, &(size_t){0}, '\0', file) : -1;
    if (length > 0)
        source->text = context_copy(source->context, (Span){text, (size_t)length});
    free(text);
    return (file && fclose(file) == 0 && source->text.data) ||
           FAIL(&source->context->error, ERROR_MISSING, "it cannot be read");
}

int main(int count, char **arguments) {
    Context context;
    context_init(&context);
    const int files = count - 2;
    FILE *out = files > 0 ? fopen(arguments[1], "w") : NULL;
    Source *sources = out ? context_allocate(&context, (size_t)files, sizeof *sources) : NULL;
    bool ok = sources && fputs("#include \"runtime/table.h\"\n\n", out) >= 0;
    for (int i = 0; ok && i < files; i++) {
        sources[i] = (Source){out, &context, arguments[i + 2], i};
        if (!(ok = read_source(&sources[i]) && write_rows(&sources[i])))
            fprintf(stderr, "%s: %s\n", sources[i].path, context.error.message);
    }
    if (ok) {
        fputs("const LibraryFile library_files[] = {\n", out);
        for (int i = 0; i < files; i++)
            write_entry(&sources[i]);
        fprintf(out, "};\n\nconst size_t library_file_count = %d;\n", files);
    }
    ok = out && !ferror(out) && fclose(out) == 0 && ok;
    context_finish(&context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
