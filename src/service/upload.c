#include "service/upload.h"

#include "format/opening.h"
#include "service/handles.h"
#include "service/revise.h"
#include "service/stripping.h"

struct Upload {
    Sink sink;
    Service *service;
    UploadRequest request;
    Graph graph;
    Reader *reader;
    bool is_cast; // the client gave the dtype
    Array target; // of an append or a patch, without its buffer
    Stripping stripping;
};

static Device *choose_device(Sink *sink, size_t bytes) {
    return graph_device(&((Upload *)sink)->graph, bytes);
}

static bool revises(const UploadRequest *request) {
    return request->action == ACTION_APPEND || request->action == ACTION_PATCH;
}

// Values for an array go to its device. They are read as its dtype where the format has none of its
// own or where that only rounds; otherwise as they are, so that a loss can be seen.
static bool aim_at_array(Upload *upload) {
    Context *context = upload->sink.context;
    UploadRequest *request = &upload->request;
    Stored target;
    if (!handles_describe(context, request->name, &target))
        return false;
    upload->target = (Array){target.array.dtype, target.array.shape};
    request->device = span_of(target.device->name);
    if (request->hints.dtype == DTYPE_NONE &&
        (request->format == FORMAT_RAW || dtype_is_inexact(target.array.dtype))) {
        request->hints.dtype = target.array.dtype;
        request->hints.dtype_is_implied = true;
    }
    return true;
}

Upload *upload_begin(Service *service, Context *context, const UploadRequest *given) {
    Upload *upload = context_allocate(context, 1, sizeof *upload);
    if (!upload)
        return NULL;
    *upload = (Upload){{context, choose_device},
                       service,
                       *given,
                       {context},
                       .is_cast = given->hints.dtype != DTYPE_NONE};
    UploadRequest *request = &upload->request;
    if (!(revises(request)
              ? aim_at_array(upload)
              : !request->name.data || handles_check_name(request->name, &context->error)) ||
        !store_check_terms(store_of(context), &request->terms, &context->error) ||
        !(upload->graph.runner = scheduler_admit(&service->scheduler, context, request->device)))
        return NULL;
    // One row is a usual thing to append, and the array's shape shows whether it was several.
    request->hints.from_form |= request->from_curl && !revises(request);
    upload->stripping = (Stripping){
        &request->hints,    request->format,
        request->from_curl, request->action == ACTION_PATCH ? &upload->target : NULL,
        request->index,     .is_intact = request->hints.compression != COMPRESSION_NONE};
    upload->reader = reader_open(request->format, &upload->sink, &request->hints);
    return upload->reader ? upload : NULL;
}

bool upload_feed(Upload *upload, Span bytes) {
    stripping_watch(&upload->stripping, bytes);
    return context_check(upload->sink.context) && upload->reader->feed(upload->reader, bytes);
}

// Whether the columns of a table are still the columns of the array in its new shape.
static bool keeps_columns(const Shape *shape, const Names *columns) {
    return shape->axes == 2 ? shape->extents[1] == (int64_t)columns->count
                            : shape->axes == 1 && columns->count == 1;
}

static bool revise(Upload *upload, const Array *values, const Names *columns, UploadReply *reply) {
    const UploadRequest *request = &upload->request;
    Context *context = upload->sink.context;
    const Edit edit = {request->name,
                       &request->terms,
                       *values,
                       columns,
                       request->format == FORMAT_RAW && request->hints.axes < 0,
                       upload->is_cast};
    reply->has_offset = request->action == ACTION_APPEND;
    return reply->has_offset
               ? revise_append(upload->service, context, &edit, &reply->stored, &reply->offset)
               : revise_patch(upload->service, context, &edit, request->index, &reply->stored);
}

bool upload_finish(Upload *upload, UploadReply *reply) {
    Context *context = upload->sink.context;
    Graph *graph = &upload->graph;
    const ReadHints *hints = &upload->request.hints;
    ReadResult read;
    if (!stripping_check(&upload->stripping, upload->service, context) ||
        !upload->reader->finish(upload->reader, &read))
        return false;
    Node *node = graph_data(graph, &read.array);
    if (read.transposed)
        node = graph_transpose(graph, node, NULL);
    if (upload->is_cast)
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
    if (revises(&upload->request))
        return revise(upload, &output.array, &read.columns, reply);
    Stored *stored = &reply->stored;
    if (keeps_columns(&output.array.shape, &read.columns))
        stored->columns = read.columns;
    if (upload->request.name.data)
        memcpy(stored->name, upload->request.name.data, upload->request.name.length);
    return store_commit(store_of(context), context, &stored, 1, &upload->request.terms);
}
