#include "graph/run/checks.h"

#include "graph/build/node.h"
#include "graph/fuse/plan.h"
#include "graph/run/advance.h"
#include "graph/run/recording.h"

// What a batch has launched is only waited for. A run begins here only if no check was launched,
// which does not depend on timing, so neither does the way in which the program is cut into
// kernels.
static bool make_room(Graph *graph) {
    return graph->checks.count < GRAPH_MAX_CHECKS ||
           (graph_wait(graph) && (graph->checks.count < GRAPH_MAX_CHECKS || graph_settle(graph)));
}

// The statuses of a longer stack are searched where they lie.
enum { MOST_COPIED_STATUSES = 4096 };

static Node *count_from_first_failure(Graph *graph, Node *status) {
    Node *zero = graph_integer(graph, DTYPE_INT64, 0);
    Node *rest =
        graph_binary(graph, SCALAR_subtract, graph_integer(graph, DTYPE_INT64, status->shape->size),
                     graph_index(graph, status->shape));
    return graph_reduce(graph, REDUCER_max,
                        graph_select(graph, graph_cast(graph, status, DTYPE_BOOL), rest, zero),
                        shape_all_axes(status->shape));
}

bool graph_require(Graph *graph, bool dry_run, Node *status, ErrorKind kind, const char *problem) {
    if (!status)
        return false;
    graph->checks.made++;
    const bool is_constant = status->kind == NODE_CONSTANT;
    if ((dry_run && !graph->explanation) || status->shape->size == 0 ||
        (is_constant && dtype_read_complex(DTYPE_INT32, &status->value).re == 0))
        return true;
    recording_abandon(graph);
    const int64_t items = status->shape->size > MOST_COPIED_STATUSES ? status->shape->size : 0;
    Node *read = items ? count_from_first_failure(graph, status) : node_unreshaped(status);
    if (!read || !make_room(graph))
        return false;
    // The caller names the function and the place of an error that is raised at once.
    const bool at_once = graph->site.line == 0 || graph->verify || is_constant;
    graph->checks.are_simulated = dry_run;
    graph->checks.settle = graph_settle;
    graph->checks.items[graph->checks.count++] =
        (PendingCheck){.status = read,
                       .items = items,
                       .kind = kind,
                       .problem = problem,
                       .site = at_once ? (Site){.line = 0} : graph->site,
                       .is_stack = status->shape->axes > 0,
                       .follows_check_node = graph->checks.has_unverified_nodes};
    return !at_once || graph_settle(graph);
}

static bool is_the_programs_fault(const Error *error) {
    return error_failed(error) && error->kind <= ERROR_ZERO_DIVISION;
}

bool graph_settle(Graph *graph) {
    Error *error = &graph->context->error;
    if (graph->checks.count == 0)
        return !error_failed(error);
    if (graph->checks.are_simulated)
        return graph_simulate(graph, NULL, 0, BOUNDARY_HOST);
    if (!error_failed(error))
        return graph_run(graph, NULL, 0);
    if (error->kind == ERROR_INTERNAL || error->kind == ERROR_UNAVAILABLE)
        return false;
    const Error later = *error;
    *error = (Error){0};
    graph_run(graph, NULL, 0);
    if (!is_the_programs_fault(error))
        *error = later;
    return false;
}

// One number, whose computation raises the check's fault.
static Node *summarize(Graph *graph, Node *check) {
    Node *checked = check;
    if (check->kind == NODE_CHECK) {
        Node *failed = check->operands[1], *value = graph_cast(graph, failed, DTYPE_INT32);
        checked = node_create(
            graph, &(Node){NODE_CHECK, DTYPE_INT32, check->op, check->shape, {value, failed}});
    }
    return graph_reduce(graph, REDUCER_max, checked, shape_all_axes(check->shape));
}

static bool is_unverified(const Node *node) {
    return (node->kind == NODE_CHECK || node->kind == NODE_BOUND) && !node->is_verified &&
           node->shape->size > 0;
}

// Has the held nodes keep what is stored on the way, such as the order that indices come from.
static bool advance_to(Graph *graph, const Output *outputs, size_t count, const Pointers *held) {
    Pointers wanted = {0};
    for (size_t i = 0; i < count; i++)
        if (!context_push(graph->context, &wanted, outputs[i].node))
            return false;
    return graph_advance(graph, &wanted, held) && graph_wait(graph);
}

// `held` is NULL unless the run may take the buffers that none of them needs.
static bool verify(Graph *graph, Node *const *nodes, size_t node_count, const Pointers *held) {
    size_t count = 0;
    for (size_t i = 0; i < node_count; i++)
        count += is_unverified(nodes[i]);
    if (count == 0 && !held)
        return graph_settle(graph);
    Output *outputs = context_allocate(graph->context, count, sizeof *outputs), *next = outputs;
    for (size_t i = 0; outputs && i < node_count; i++)
        if (is_unverified(nodes[i]))
            (next++)->node = nodes[i]->shape->axes ? summarize(graph, nodes[i]) : nodes[i];
    if (!outputs || context_failed(graph->context) ||
        !(held ? advance_to(graph, outputs, count, held) : graph_run(graph, outputs, count)))
        return false;
    for (size_t i = 0; i < node_count; i++)
        nodes[i]->is_verified = true;
    return true;
}

bool graph_verify_now(Graph *graph, Node *check) {
    return verify(graph, &check, 1, NULL);
}

// A kernel in flight may have a fault too.
bool graph_settle_held(Graph *graph, const Pointers *held, bool are_all) {
    Pointers found;
    if (!plan_trace(graph, held, NULL, &found) ||
        !verify(graph, (Node *const *)found.items, found.count, are_all ? held : NULL) ||
        !graph_wait(graph))
        return false;
    graph->checks.has_unverified_nodes = false;
    return true;
}
