// The parts of a user's kernel, with the byte 1 between them. With more than three it is a
// reduction.
#include "fuzz.h"

#include "translator/kernel.h"

static Node *placeholder(Graph *graph, DType dtype, Shape shape) {
    return graph_data(graph, &(Array){dtype, shape, NULL});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { BODY, PREAMBLE, OPTIONS, REDUCE, POST_MAP, IDENTITY, TYPE, PARTS };
    Span rest = {(const char *)data, size}, parts[PARTS];
    for (size_t k = 0; k < PARTS; k++)
        parts[k] = span_split(&rest, '\1');
    Context context;
    context_init(&context);
    context_set_timeout(&context, 100);
    Graph graph = {&context};
    const Shape shape = {2, 15, {3, 5}}, row = {1, 5, {5}};
    const Span t = span_of("T");
    UserParameter parameters[] = {
        {span_of("x"), t, DTYPE_FLOAT32, .node = placeholder(&graph, DTYPE_FLOAT32, shape)},
        {span_of("k"), {0}, DTYPE_INT16, .node = placeholder(&graph, DTYPE_INT16, row)},
        {span_of("s"), t, DTYPE_FLOAT32, .node = graph_number(&graph, DTYPE_FLOAT32, 2),
         .is_scalar = true},
        {span_of("r"), t, DTYPE_FLOAT32, true, .node = placeholder(&graph, DTYPE_FLOAT32, shape),
         .is_contiguous = true},
        {span_of("y"), t, DTYPE_FLOAT32, false, true},
        {span_of("w"), {0}, DTYPE_INT32, true, true, .is_contiguous = true},
    };
    const bool reduces = parts[REDUCE].length > 0;
    UserKernel kernel = {span_of("kernel"),
                         parts[OPTIONS],
                         parts[PREAMBLE],
                         parameters,
                         COUNT_OF(parameters) - reduces,
                         shape};
    const ReductionText text = {parts[BODY], parts[REDUCE], parts[POST_MAP], parts[IDENTITY],
                                parts[TYPE]};
    const bool ok = reduces ? translate_reduction(&graph, &kernel, &text, 2)
                            : translate_elementwise(
                                  &graph, &kernel,
                                  &(ElementwiseText){.operation = parts[BODY], .keeps_axes = true});
    require_outcome(ok, &context);
    for (const UserParameter *each = parameters; ok && each < parameters + kernel.count; each++)
        REQUIRE(!each->is_output || (each->node->dtype == each->dtype &&
                                     each->node->shape->size == (reduces ? 3 : 15)));
    context_finish(&context);
    return 0;
}
