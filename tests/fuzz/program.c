// A program as a dry run, with itself as a stored module; and the index of a download.
#include "fuzz.h"

#include "graph/run/runner.h"
#include "lang/interpreter.h"
#include "primitives/families.h"

typedef struct {
    Runner runner;
    Context *context;
    Span text;
} Request;

static Device *refuse_device(Runner *runner, const Demand *demand) {
    (void)demand;
    error_set(&((Request *)runner)->context->error, ERROR_UNAVAILABLE, "there is no device");
    return NULL;
}

static void suggest_nothing(void *request, Suggestion *suggestion) {
    (void)request, (void)suggestion;
}

static bool find_module(void *request, Context *context, Span name, Span *text) {
    (void)context;
    *text = span_is(name, "itself") ? ((Request *)request)->text : (Span){0};
    return true;
}

static void run(Library *library, Span text, bool is_index) {
    Context context;
    context_init(&context);
    context_set_timeout(&context, 100);
    Request request = {{.place = refuse_device}, &context, text};
    Graph graph = {&context, &request.runner};
    Env env = {&graph, &context, &context.error, library->table, .dry_run = true};
    const Array array = {DTYPE_FLOAT32, {2, 12, {3, 4}}, NULL};
    Given input = {span_of("x"), value_array(graph_data(&graph, &array))};
    Program program = {&env, library, &request, suggest_nothing, find_module, &input, 1};
    Syntax *tree = is_index ? parse_indexing(&context, input.name, text)
                            : parse_source(&context, text, SOURCE_PROGRAM);
    require_outcome(tree, &context);
    if (tree && program_open(&program) && program_load(&program, tree))
        require_outcome(program_run(&program).kind != VALUE_ABSENT, &context);
    context_finish(&context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static OpTable table;
    static Library library;
    Error error = {0};
    REQUIRE(library.table ||
            (op_table_open(&table, op_families, &error) && library_open(&library, &table, &error)));
    run(&library, (Span){(const char *)data, size}, false);
    run(&library, (Span){(const char *)data, size}, true);
    return 0;
}
