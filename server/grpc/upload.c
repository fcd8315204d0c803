#include "service/upload.h"

#include "format/opening.h"
#include "server/grpc/array.h"
#include "server/grpc/methods.h"
#include "server/grpc/operand.h"
#include "server/grpc/terms.h"

// What the first messages of Upload, Append and Patch have in common.
typedef struct {
    Span data;
    const char *format, *dtype;
    const int64_t *shape;
    size_t axes;
    bool is_scalar;
    const char *key, *columns, *header, *delimiter, *decimal, *comment, *blank_rows;
    TermFields terms;
} Opening;

#define OPENING_OF(message, terms)                                                                 \
    ((Opening){message_bytes((message)->data), (message)->format, (message)->dtype,                \
               (message)->shape, (message)->n_shape, (message)->scalar, (message)->key,            \
               (message)->columns, (message)->header, (message)->delimiter, (message)->decimal,    \
               (message)->comment, (message)->blank_rows, terms})

static bool choose_format(const Opening *message, Format *format, Error *error) {
    *format = message->dtype[0] ? FORMAT_RAW : FORMAT_UNKNOWN;
    return !message->format[0] || format_parse(span_of(message->format), format, error);
}

typedef struct {
    Rpc *rpc;
    Upload *upload;
    bool doubts_raw; // nothing but its dtype says that it is raw, and no data has come yet
} Receiver;

// In REST a dtype alone casts a file, and that request must not store the file's bytes here.
static bool take(Receiver *receiver, Span bytes) {
    if (receiver->doubts_raw && reader_recognises(bytes))
        return FAIL(&receiver->rpc->context.error, ERROR_VALUE,
                    "with a dtype the data is taken as raw, but it looks like a file; set format");
    receiver->doubts_raw &= bytes.length == 0;
    return upload_feed(receiver->upload, bytes);
}

static Upload *begin(Rpc *rpc, const Opening *message, UploadRequest *request) {
    Error *error = &rpc->context.error;
    ReadHints *hints = &request->hints;
    request->action = rpc->ticket.action;
    if (message->is_scalar && message->axes > 0)
        error_set(error, ERROR_VALUE, "give shape or scalar, not both");
    if (error_failed(error) || !choose_format(message, &request->format, error) ||
        !operand_read_type(message->dtype, message->shape, message->axes, hints, error) ||
        !terms_read(&rpc->context, message->terms, request->name, &request->terms))
        return NULL;
    hints->axes = message->is_scalar ? 0 : hints->axes;
    hints->key = message_text(message->key);
    hints->columns = message_text(message->columns);
    hints->header = message_text(message->header);
    hints->delimiter = message_text(message->delimiter);
    hints->decimal = message_text(message->decimal);
    hints->comment = message_text(message->comment);
    hints->blank_rows = message_text(message->blank_rows);
    return upload_begin(rpc->service, &rpc->context, request);
}

// The length of the field's prefix if the message is its `data` and nothing else; otherwise 0.
static size_t measure_prefix(const grpc_byte_buffer *buffer) {
    const grpc_slice_buffer *slices = &buffer->data.raw.slice_buffer;
    if (slices->count == 0 || buffer->data.raw.compression != GRPC_COMPRESS_NONE)
        return 0;
    const Span first = slice_span(&slices->slices[0]);
    for (size_t length = 2; length <= MIN(first.length, MESSAGE_MAX_PREFIX); length++) {
        uint8_t expected[MESSAGE_MAX_PREFIX];
        if (message_write_data_prefix(slices->length - length, expected) == length &&
            memcmp(first.data, expected, length) == 0)
            return length;
    }
    return 0;
}

static void feed_unpacked(Receiver *receiver, grpc_byte_buffer *buffer) {
    Rpc *rpc = receiver->rpc;
    Context context;
    context_init_within(&context, &rpc->context);
    // The three methods have their data under one number.
    Arrayd__V1__UploadRequest *message =
        message_read(&context, &arrayd__v1__upload_request__descriptor, buffer);
    if (message) {
        const Span data = message_bytes(message->data);
        message->data = (ProtobufCBinaryData){0};
        if (protobuf_c_message_get_packed_size(&message->base) == 0)
            take(receiver, data);
        else
            error_set(&rpc->context.error, ERROR_VALUE,
                      "only an upload's first message may have more than data");
    } else {
        rpc->context.error = context.error;
    }
    context_finish(&context);
}

// Unpacking would copy the data twice, so it is read where it lies.
static bool feed(Receiver *receiver, grpc_byte_buffer *buffer) {
    Rpc *rpc = receiver->rpc;
    const size_t prefix = measure_prefix(buffer);
    if (prefix == 0) {
        feed_unpacked(receiver, buffer);
    } else {
        const grpc_slice_buffer *slices = &buffer->data.raw.slice_buffer;
        for (size_t i = 0; i < slices->count && !context_failed(&rpc->context); i++)
            take(receiver, span_after(slice_span(&slices->slices[i]), i ? 0 : prefix));
        grpc_byte_buffer_destroy(buffer);
    }
    return !context_failed(&rpc->context);
}

// The replies of Upload and Patch have the fields of Append's but for its offset.
static void receive(Rpc *rpc, const Opening *first, UploadRequest *request) {
    Context *context = &rpc->context;
    Upload *upload = begin(rpc, first, request);
    if (!upload)
        return;
    Receiver receiver = {
        rpc, upload, !first->format[0] && first->dtype[0] && first->axes == 0 && !first->is_scalar};
    if (!take(&receiver, first->data))
        return;
    for (grpc_byte_buffer *next; (next = rpc_receive(rpc, false)) && feed(&receiver, next);) {
    }
    UploadReply uploaded;
    Arrayd__V1__AppendResponse reply = ARRAYD__V1__APPEND_RESPONSE__INIT;
    if (!context_check(context) || !upload_finish(upload, &uploaded) ||
        !(reply.array = array_message_of_stored(context, &uploaded.stored)))
        return;
    if (array_names_fit(&uploaded.table.skipped_columns))
        reply.n_skipped_columns = uploaded.table.skipped_columns.count;
    else
        reply.array->columns_omitted = true;
    reply.skipped_columns = uploaded.table.skipped_columns.items;
    reply.nan_count = uploaded.table.nan_count;
    reply.blank_rows = uploaded.table.blank_rows;
    reply.footer_rows = uploaded.table.footer_rows;
    reply.offset = uploaded.offset;
    rpc_reply(rpc, &reply.base);
}

static void *read_first(Rpc *rpc, const ProtobufCMessageDescriptor *type) {
    return message_read(&rpc->context, type, rpc_receive(rpc, false));
}

void serve_upload(Rpc *rpc, const void *request) {
    (void)request;
    const Arrayd__V1__UploadRequest *first =
        read_first(rpc, &arrayd__v1__upload_request__descriptor);
    if (first)
        receive(rpc, &OPENING_OF(first, TERMS_OF(first)),
                &(UploadRequest){message_text(first->name), message_text(first->device)});
}

void serve_append(Rpc *rpc, const void *request) {
    (void)request;
    const Arrayd__V1__AppendRequest *first =
        read_first(rpc, &arrayd__v1__append_request__descriptor);
    if (first)
        receive(rpc, &OPENING_OF(first, CONDITION_OF(first)),
                &(UploadRequest){span_of(first->ref)});
}

void serve_patch(Rpc *rpc, const void *request) {
    (void)request;
    const Arrayd__V1__PatchRequest *first = read_first(rpc, &arrayd__v1__patch_request__descriptor);
    if (first)
        receive(rpc, &OPENING_OF(first, CONDITION_OF(first)),
                &(UploadRequest){span_of(first->ref), .index = message_text(first->index)});
}
