#include "graph/run/pending.h"

#include "backend/transfer.h"

#include <stdio.h>

bool site_blame(const Site *site, Error *error) {
    if (site->line == 0 || error->line != 0)
        return false;
    if (site->function.length > 0) {
        char subject[64];
        snprintf(subject, sizeof subject, "%.*s", (int)site->function.length, site->function.data);
        error_prefix(error, subject);
    }
    error_locate(error, site->line, site->column);
    return false;
}

// The item that failed first, or -1.
static int64_t find_failure(const PendingCheck *check, const void *data) {
    if (check->items)
        return *(const int64_t *)data ? check->items - *(const int64_t *)data : -1;
    for (int64_t item = 0; item < check->status->shape->size; item++)
        if (((const int32_t *)data)[item] != 0)
            return item;
    return -1;
}

static bool read_status(Context *context, const PendingCheck *check) {
    Buffer *buffer = check->status->buffer;
    if (buffer->device && !buffer->device->backend->synchronous &&
        !(buffer = transfer_copy(context, buffer, NULL)))
        return false;
    const int64_t item = find_failure(check, buffer->data);
    if (item < 0)
        return true;
    if (check->kind != ERROR_LINALG)
        error_set(&context->error, check->kind, "%s", check->problem);
    else if (check->is_stack)
        error_set(&context->error, ERROR_LINALG, "matrix %s of the stack %s",
                  integer_text(item).text, check->problem);
    else
        error_set(&context->error, ERROR_LINALG, "the matrix %s", check->problem);
    return site_blame(&check->site, &context->error);
}

bool checks_read(Graph *graph, bool has_fault) {
    PendingCheck *items = graph->checks.items;
    int count = graph->checks.count, done = 0;
    if (count == 0 || graph->is_torn || context_failed(graph->context))
        return true;
    while (has_fault && count > 0 && items[count - 1].follows_check_node)
        count--;
    graph->checks.count = 0;
    for (; done < count && items[done].status->buffer; done++)
        if (!read_status(graph->context, &items[done]))
            return false;
    memmove(items, items + done, (size_t)(count - done) * sizeof *items);
    graph->checks.count = count - done;
    return true;
}

bool checks_list(Graph *graph, Pointers *nodes) {
    for (int i = 0; i < graph->checks.count; i++)
        if (!context_push(graph->context, nodes, graph->checks.items[i].status))
            return false;
    return true;
}
