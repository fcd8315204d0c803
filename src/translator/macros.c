#include "translator/macros.h"

#include "translator/maths.h"

enum { MAX_WORK = 1 << 22, MAX_MACRO_PARAMETERS = 32 };

#define KNOWN_HEADERS                                                                              \
    "cupy/complex.cuh cupy/carray.cuh cupy/atomics.cuh cupy/math_constants.h cupy/float16.cuh "    \
    "cupy/cuda_workaround.h math_constants.h cuda_fp16.h math.h cmath float.h cfloat limits.h "    \
    "climits limits stdint.h cstdint cuda/std/limits cuda/std/cstdint cuda/std/cmath"

typedef struct {
    const Lexeme *first, *end;
} Run;

typedef struct Macro {
    const Lexeme *name;
    const Lexeme *parameters; // with commas between them; NULL if it has no parentheses
    size_t parameter_count;
    Run body;
    bool is_expanding, is_undefined;
    struct Macro *earlier;
} Macro;

static Macro *find(Macros *macros, const Lexeme *name) {
    Macro *macro = name->kind == LEXEME_WORD ? macros->latest : NULL;
    for (; macro && !span_equal(macro->name->text, name->text); macro = macro->earlier)
        macros->work++;
    return macro && !macro->is_undefined ? macro : NULL;
}

static bool add(Macros *macros, Macro macro) {
    macro.earlier = macros->latest;
    if ((macros->latest = context_reserve(macros->context, 1, sizeof macro)))
        *macros->latest = macro;
    return macros->latest != NULL;
}

static bool define(Macros *macros, Run line) {
    const Lexeme *name = line.first, *at = name + 1;
    if (name == line.end || name->kind != LEXEME_WORD)
        return lexeme_refuse(macros->context, name, "a macro without a name");
    Macro macro = {name};
    if (at < line.end && lexeme_is(at, "(") && at->place == name->place + name->text.length) {
        macro.parameters = ++at;
        while (at < line.end && at->kind == LEXEME_WORD) {
            macro.parameter_count++;
            if (++at == line.end || !lexeme_is(at, ","))
                break;
            at++;
        }
        if (at == line.end || !lexeme_is(at++, ")") || macro.parameter_count > MAX_MACRO_PARAMETERS)
            return lexeme_refuse(macros->context, name, "this list of a macro's parameters");
    }
    macro.body = (Run){at, line.end};
    return add(macros, macro);
}

static bool expand(Macros *macros, Run run, Lexemes *out);

static Run run_of(const Lexemes *list) {
    return list->count ? (Run){list->items, list->items + list->count} : (Run){0};
}

// `rest` begins with the parenthesis, and is moved past its partner.
static bool read_arguments(Macros *macros, const Macro *macro, Run *rest, Lexemes *arguments) {
    const Lexeme *opening = rest->first++, *start = rest->first;
    size_t count = 0;
    for (int open = 1; rest->first < rest->end; macros->work++) {
        const Lexeme *at = rest->first++;
        open += lexeme_is(at, "(") - lexeme_is(at, ")");
        if (open > 0 && !(open == 1 && lexeme_is(at, ",")))
            continue;
        if (count < macro->parameter_count ? !expand(macros, (Run){start, at}, &arguments[count++])
                                           : at > opening + 1)
            break;
        if (open == 0 && count == macro->parameter_count)
            return true;
        if (open == 0)
            break;
        start = rest->first;
    }
    return lexeme_refuse(macros->context, opening, "this use of the macro `%.*s`",
                         SPAN_PRINT(macro->name->text));
}

static bool replace(Macros *macros, Macro *macro, const Lexeme *use, Run *rest, Lexemes *out) {
    Lexemes arguments[MAX_MACRO_PARAMETERS] = {0}, body = {0};
    const size_t count = macro->parameters ? macro->parameter_count : 0;
    bool ok = !macro->parameters || read_arguments(macros, macro, rest, arguments);
    for (const Lexeme *at = macro->body.first; ok && at < macro->body.end; at++) {
        size_t k = 0;
        while (k < count && !span_equal(macro->parameters[2 * k].text, at->text))
            k++;
        const Lexeme own = {at->text, use->part, use->place, at->kind};
        const Run run = k < count ? run_of(&arguments[k]) : (Run){&own, &own + 1};
        for (const Lexeme *each = run.first; ok && each < run.end; each++)
            ok = lexemes_add(macros->context, &body, *each);
        macros->work += k + 1;
    }
    macro->is_expanding = true;
    ok = ok && expand(macros, run_of(&body), out);
    macro->is_expanding = false;
    return ok;
}

static bool expand(Macros *macros, Run run, Lexemes *out) {
    enum { WORK_OF_A_LEXEME = 8 };
    bool ok = true;
    macros->depth++;
    while (ok && run.first < run.end) {
        Lexeme next = *run.first++;
        Macro *macro = next.is_final ? NULL : find(macros, &next);
        next.is_final |= macro && macro->is_expanding;
        if ((macros->work += WORK_OF_A_LEXEME) > MAX_WORK || macros->depth > SOURCE_MAX_NESTING)
            ok = lexeme_refuse(macros->context, &next, "so large an expansion of macros");
        else if (macro && !next.is_final &&
                 (!macro->parameters || (run.first < run.end && lexeme_is(run.first, "("))))
            ok = replace(macros, macro, &next, &run, out);
        else
            ok = lexemes_add(macros->context, out, next);
    }
    macros->depth--;
    return ok;
}

static Lexeme number_at(const Lexeme *at, bool truth) {
    return (Lexeme){span_of(truth ? "1" : "0"), at->part, at->place, LEXEME_NUMBER};
}

// Which of these a compiler defines, and as what, depends on the GPU and the toolkit.
static bool is_compilers(const Lexeme *name) {
    return span_starts_with(name->text, "__CUDA") || span_starts_with(name->text, "CUPY_") ||
           lexeme_is(name, "__cplusplus");
}

static bool is_defined(Macros *macros, const Lexeme *name) {
    if (find(macros, name) ||
        span_among(name->text, "__CUDA_ARCH__ __CUDACC__ __CUDACC_RTC__ __cplusplus M_PI"))
        return true;
    if (is_compilers(name) && !span_starts_with(name->text, "CUPY_USE_HIP"))
        lexeme_refuse(macros->context, name, "a test of `%.*s`", SPAN_PRINT(name->text));
    return false;
}

static bool test_condition(Macros *macros, const Lexeme *directive, Run line) {
    Context *context = macros->context;
    if (span_among(directive->text, "ifdef ifndef"))
        return is_defined(macros, line.first) == lexeme_is(directive, "ifdef");
    Lexemes tested = {0}, condition = {0};
    for (const Lexeme *at = line.first; at < line.end && !context_failed(context); at++) {
        const bool is_enclosed = at + 3 < line.end && lexeme_is(at + 1, "(");
        const bool tests = lexeme_is(at, "defined") && at + 1 < line.end;
        lexemes_add(context, &tested,
                    tests ? number_at(at, is_defined(macros, at + 1 + is_enclosed)) : *at);
        at += tests ? 1 + 2 * is_enclosed : 0;
    }
    expand(macros, run_of(&tested), &condition);
    for (size_t i = 0; i < condition.count; i++) {
        Lexeme *word = &condition.items[i];
        if (word->kind == LEXEME_WORD && is_compilers(word))
            return lexeme_refuse(context, word, "a test of `%.*s`", SPAN_PRINT(word->text));
        if (word->kind == LEXEME_WORD && !maths_has_constant(word->text))
            *word = number_at(word, false);
    }
    lexemes_add(context, &condition, (Lexeme){span_of(""), directive->part, directive->place});
    return !context_failed(context) && macros->holds(macros->owner, condition.items);
}

static bool is_known_header(Run line) {
    if (line.first == line.end)
        return false;
    const char *start = line.first->place + 1,
               *end = line.end[-1].place + line.end[-1].text.length - 1;
    return start < end && span_among((Span){start, (size_t)(end - start)}, KNOWN_HEADERS);
}

// The groups of #if that are open.
typedef struct {
    int count;
    int reading; // how many of them, from the outermost, are in a branch that is taken
    bool is_decided[SOURCE_MAX_NESTING];
} Groups;

static bool obey(Macros *macros, Groups *groups, const Lexeme *name, Run line) {
    const bool opens = span_among(name->text, "if ifdef ifndef");
    if (opens && groups->count < SOURCE_MAX_NESTING) {
        groups->is_decided[groups->count] = groups->reading < groups->count;
        groups->count++;
    } else if (!opens && groups->count > 0 && span_among(name->text, "elif else endif")) {
        groups->reading = MIN(groups->reading, groups->count - 1);
    } else if (!opens && (groups->reading < groups->count || lexeme_is(name, "pragma") ||
                          (lexeme_is(name, "include") && is_known_header(line)))) {
        return true;
    } else if (lexeme_is(name, "define")) {
        return define(macros, line);
    } else {
        return lexeme_is(name, "undef")
                   ? add(macros, (Macro){line.first, .is_undefined = true})
                   : lexeme_refuse(macros->context, name, "this `#%.*s`", SPAN_PRINT(name->text));
    }
    bool *is_decided = &groups->is_decided[groups->count - 1];
    if (lexeme_is(name, "endif"))
        groups->count--;
    else if (!*is_decided &&
             (*is_decided = lexeme_is(name, "else") || test_condition(macros, name, line)))
        groups->reading++;
    return !context_failed(macros->context);
}

static bool is_directive(const Lexeme *at) {
    return at->starts_line && lexeme_is(at, "#");
}

static const Lexeme *end_of_line(const Lexeme *at) {
    while (!(++at)->starts_line)
        continue;
    return at;
}

const Lexeme *macros_expand(Macros *macros, const Part *part) {
    const Lexeme *at = lexemes_read(macros->context, part);
    if (!at || (!macros->latest && !memchr(part->text.data, '#', part->text.length)))
        return at;
    Lexemes out = {0};
    Groups groups = {0};
    bool ok = true;
    while (ok && at->kind != LEXEME_END) {
        const Lexeme *start = at;
        if (is_directive(start)) {
            at = end_of_line(start);
            ok = at == start + 1 || obey(macros, &groups, start + 1, (Run){start + 2, at});
            ok = ok && (macros->work <= MAX_WORK ||
                        lexeme_refuse(macros->context, start, "so large a number of macros"));
            continue;
        }
        while (at->kind != LEXEME_END && !is_directive(at))
            at++;
        ok = groups.reading < groups.count || expand(macros, (Run){start, at}, &out);
    }
    if (ok && groups.count > 0)
        ok = lexeme_refuse(macros->context, at, "an `#if` without its `#endif`");
    return ok && lexemes_add(macros->context, &out, *at) ? out.items : NULL;
}

// From the name on, in -DNAME or -DNAME=VALUE.
static bool define_option(Macros *macros, Lexeme name, Run rest) {
    Lexemes line = {0};
    bool ok = lexemes_add(macros->context, &line, name), has_value = false;
    for (const Lexeme *at = rest.first; ok && at < rest.end; at++)
        if (has_value || !(has_value = lexeme_is(at, "=")))
            ok = lexemes_add(macros->context, &line, *at);
    return ok && (has_value || lexemes_add(macros->context, &line, number_at(&name, true))) &&
           define(macros, run_of(&line));
}

bool macros_read_options(Macros *macros, const Part *options) {
    const Lexeme *at = lexemes_read(macros->context, options);
    while (at && at->kind != LEXEME_END) {
        const Lexeme *end = end_of_line(at), *word = at + 1;
        Lexeme name = word < end && at->text.data[0] == '-' ? *word : (Lexeme){span_of("")};
        bool ok = true;
        if (lexeme_is(&name, "D") && word + 1 < end) {
            ok = define_option(macros, word[1], (Run){word + 2, end});
        } else if (span_starts_with(name.text, "D") && name.text.length > 1) {
            name.text = span_after(name.text, 1);
            name.place++;
            ok = define_option(macros, name, (Run){word + 1, end});
        } else if (!span_starts_with(name.text, "I") &&
                   !span_among(name.text, "std fmad use_fast_math w lineinfo")) {
            ok = lexeme_refuse(macros->context, at, "this option");
        }
        at = ok ? end : NULL;
    }
    return at != NULL;
}
