#include "lang/steps/rolling.h"

#include "base/text.h"

#include <inttypes.h>

enum {
    FEWEST_ITERATIONS = 6,
    LONGEST_ITERATION = 192, // steps. The interpreter follows the lives of 256 variables.
    EFFORT_PER_LINE = 32,    // comparisons, after which the search ends
};

typedef struct {
    int start, period, iterations;
} Run;

typedef struct {
    Context *context;
    const StepLines *lines;
    Rolled *rolled;
    int64_t effort; // that is left
    size_t steps;   // that have been written
    int *listed; // for each line and input, the number of the latest loop that has it as argument
    Text text, parameters, body;
} Roller;

// Whether a line and those one and two periods later are the same step of three iterations.
static bool is_repeated(const StepLine *lines, int number, const Run *run) {
    const int period = run->period, iteration = number - (number - run->start) % period;
    const StepLine *a = &lines[number], *b = a + period, *c = b + period;
    if (a->form != b->form || a->form != c->form)
        return false;
    for (int i = 0; i < a->field_count; i++) {
        const int64_t value = b->fields[i].value, change = value - a->fields[i].value;
        if (c->fields[i].value - value != change ||
            (a->fields[i].is_name &&
             (change == 0 ? value >= run->start + period : change != period || value < iteration)))
            return false;
    }
    return true;
}

// Only the last iteration's names can be used after the loop.
static int count_iterations(Roller *roller, const Run *run) {
    const StepLine *lines = roller->lines->lines;
    int number = run->start;
    while (number + 2 * run->period < roller->lines->count && roller->effort-- > 0 &&
           is_repeated(lines, number, run))
        number++;
    const int end = number + 2 * run->period;
    int iterations = (end - run->start) / run->period;
    for (int line = run->start + run->period;
         iterations >= FEWEST_ITERATIONS && line < run->start + (iterations - 1) * run->period;
         line++)
        if (lines[line].last_use >= end)
            iterations = (line - run->start) / run->period + 1;
    return iterations;
}

// An iteration ends with a write, so that it hands few values to the next. A longer one must cover
// much more, since more of it is planned.
static Run find_run(Roller *roller, int start) {
    const StepLine *lines = roller->lines->lines;
    const int longest = MIN(LONGEST_ITERATION, (roller->lines->count - start) / FEWEST_ITERATIONS);
    Run best = {start};
    for (int next = lines[start].next_alike;
         next > 0 && next - start <= longest && roller->effort-- > 0;
         next = lines[next].next_alike) {
        Run run = {start, next - start};
        if (!lines[next - 1].writes || (best.period > 0 && 2 * (roller->lines->count - start) <=
                                                               3 * best.iterations * best.period))
            continue;
        if (best.period > 0 && run.period % best.period == 0 &&
            run.period < best.period * best.iterations / 2)
            continue;
        run.iterations = count_iterations(roller, &run);
        if (run.iterations >= FEWEST_ITERATIONS &&
            2 * run.iterations * run.period > 3 * best.iterations * best.period)
            best = run;
    }
    return best;
}

static void copy_lines(Roller *roller, int first, int end) {
    for (const StepLine *line = roller->lines->lines + first; first < end; first++, line++) {
        text_append(&roller->text, line->text.data, line->text.length);
        text_add(&roller->text, "\n");
        roller->steps++;
    }
}

// In a loop, `_t3` is the fourth step of this iteration, and `_c3` that of the one before it.
static void write_name(Roller *roller, const Run *run, const StepField *field, bool changes) {
    const int first = run->start + run->period, loop = (int)roller->rolled->loop_count + 1;
    if (changes && field->value >= first) {
        text_format(&roller->body, "_t%d", (int)field->value - first);
        return;
    }
    const size_t begin = roller->body.length;
    if (changes)
        text_format(&roller->body, "_c%d", (int)field->value - run->start);
    else
        text_append(&roller->body, field->text.data, field->text.length);
    int *listed =
        &roller->listed[2 * (field->value + (int64_t)roller->lines->input_count) + changes];
    if (*listed == loop)
        return;
    *listed = loop;
    const Span name = span_after(text_span(&roller->body), MIN(begin, roller->body.length));
    text_format(&roller->parameters, "%.*s,", (int)name.length, name.data);
    text_format(&roller->text, "%.*s,", (int)field->text.length, field->text.data);
}

static void write_step(Roller *roller, const Run *run, const StepLine *line) {
    const char *at = line->text.data;
    text_add(&roller->body, " ");
    for (int i = 0; i < line->field_count; i++) {
        const StepField *field = &line->fields[i];
        const int64_t change = line[run->period].fields[i].value - field->value;
        if (!field->is_name && change == 0)
            continue;
        text_append(&roller->body, at, (size_t)(field->text.data - at));
        at = field->text.data + field->text.length;
        if (field->is_name)
            write_name(roller, run, field, change != 0);
        else
            text_format(&roller->body, "(%" PRId64 "%+" PRId64 "*_i)", field->value, change);
    }
    text_append(&roller->body, at, (size_t)(line->text.data + line->text.length - at));
    text_add(&roller->body, "\n");
}

// Gives the names that are used later their values, and marks those that were written.
static void write_results(Roller *roller, const Run *run) {
    const int end = run->start + run->iterations * run->period;
    text_add(&roller->body, "(");
    for (int i = 0, count = 0; i < run->period; i++) {
        const StepLine *line = &roller->lines->lines[end - run->period + i];
        if (line->last_use < end)
            continue;
        text_format(&roller->body, "_t%d,", i);
        text_format(&roller->text, "%.*s=_r%zu[%d]%s\n", (int)line->fields->text.length,
                    line->fields->text.data, roller->rolled->loop_count, count++,
                    line->writes ? ";0" : "");
        roller->steps++;
    }
    text_add(&roller->body, ")");
}

static bool write_loop(Roller *roller, const Run *run) {
    Rolled *rolled = roller->rolled;
    const size_t step = roller->steps++;
    roller->parameters.length = roller->body.length = 0;
    text_add(&roller->parameters, "(");
    text_format(&roller->text, "_r%zu=(", rolled->loop_count);
    text_format(&roller->body, "for _i in range(%d):\n", run->iterations - 1);
    for (int i = 0; i < run->period; i++)
        write_step(roller, run, &roller->lines->lines[run->start + run->period + i]);
    const int *listed = roller->listed + 2 * ((size_t)run->start + roller->lines->input_count);
    for (int i = 0; i < run->period; i++)
        if (listed[2 * i + 1] == (int)rolled->loop_count + 1)
            text_format(&roller->body, " _c%d=_t%d\n", i, i);
    text_add(&roller->text, ")\n");
    write_results(roller, run);
    text_add(&roller->parameters, ")=" LOOP_ARGUMENTS "\n");
    text_append(&roller->parameters, roller->body.data, roller->body.length);
    rolled->loops =
        context_grow(roller->context, rolled->loops, rolled->loop_count, sizeof(RolledLoop));
    if (!rolled->loops || roller->body.failed || roller->parameters.failed)
        return false;
    rolled->loops[rolled->loop_count++] =
        (RolledLoop){step, context_copy(roller->context, text_span(&roller->parameters))};
    rolled->saved_steps += (size_t)(run->iterations - 2) * (size_t)run->period;
    return !context_failed(roller->context);
}

bool rolling_find(Context *context, const StepLines *lines, Rolled *rolled) {
    *rolled = (Rolled){0};
    Roller roller = {context, lines, rolled, (int64_t)EFFORT_PER_LINE * lines->count,
                     .listed = context_allocate(context, (size_t)lines->count + lines->input_count,
                                                2 * sizeof(int))};
    roller.text.payer = roller.parameters.payer = roller.body.payer = context;
    bool ok = roller.listed != NULL;
    int copied = 0;
    for (int start = 0; ok && start < lines->count && roller.effort > 0; start++) {
        const Run run = find_run(&roller, start);
        if (run.period == 0)
            continue;
        copy_lines(&roller, copied, start + run.period);
        ok = write_loop(&roller, &run);
        copied = start + run.iterations * run.period;
        start = copied - 1;
    }
    if ((ok = ok && rolled->loop_count > 0)) {
        copy_lines(&roller, copied, lines->count);
        rolled->text = context_copy(context, text_span(&roller.text));
    }
    ok = ok && !roller.text.failed && !context_failed(context);
    text_free(&roller.text);
    text_free(&roller.parameters);
    text_free(&roller.body);
    return ok;
}
