#include "service/upload.h"

struct Upload {
    Sink sink;
    Service *service;
    UploadRequest request;
    Graph graph;
    Reader *reader;
};

static Device *choose_device(Sink *sink, size_t bytes) {
    return graph_device(&((Upload *)sink)->graph, bytes);
}

Upload *upload_begin(Service *service, Context *context, const UploadRequest *request) {
    Upload *upload = context_allocate(context, 1, sizeof *upload);
    if (!upload || (request->name.data && !service_check_name(request->name, &context->error)))
        return NULL;
    *upload = (Upload){{context, choose_device},
                       service,
                       *request,
                       {context, scheduler_admit(&service->scheduler, context, request->device)}};
    if (upload->graph.runner)
        upload->reader = reader_open(request->format, &upload->sink, &upload->request.hints);
    return upload->reader ? upload : NULL;
}

bool upload_feed(Upload *upload, Span bytes) {
    return context_check(upload->sink.context) && upload->reader->feed(upload->reader, bytes);
}

// Whether the columns of a table are still the columns of the array in its new shape.
static bool keeps_columns(const Shape *shape, const Names *columns) {
    return shape->axes == 2 ? shape->extents[1] == (int64_t)columns->count
                            : shape->axes == 1 && columns->count == 1;
}

bool upload_finish(Upload *upload, UploadReply *reply) {
    Context *context = upload->sink.context;
    Graph *graph = &upload->graph;
    const ReadHints *hints = &upload->request.hints;
    ReadResult read;
    if (!upload->reader->finish(upload->reader, &read))
        return false;
    Node *node = graph_data(graph, &read.array);
    if (read.transposed)
        node = graph_transpose(graph, node, NULL);
    if (hints->dtype != DTYPE_NONE)
        node = graph_cast(graph, node, hints->dtype);
    Shape shape;
    if (hints->axes >= 0)
        node =
            shape_infer(&shape, hints->axes, hints->extents, read.array.shape.size, &context->error)
                ? graph_reshape(graph, node, &shape)
                : NULL;
    Output output = {node, true};
    if (!node || !graph_run(graph, &output, 1))
        return false;
    *reply = (UploadReply){{.array = output.array}, read.table};
    Stored *stored = &reply->stored;
    if (keeps_columns(&output.array.shape, &read.columns))
        stored->columns = read.columns;
    if (upload->request.name.data)
        memcpy(stored->name, upload->request.name.data, upload->request.name.length);
    return store_commit(upload->service->store, context, &stored, 1);
}
