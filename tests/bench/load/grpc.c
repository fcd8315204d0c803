// A client of gRPC core with its default settings.
#include "arrayd/v1/arrayd.pb-c.h"
#include "client.h"

#include <grpc/byte_buffer.h>
#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const Job *job;
    grpc_channel *channel;
    grpc_completion_queue *queue;
    grpc_slice request, piece;
    grpc_call *call;
} Connection;

static grpc_slice decode_hexadecimal(const char *text) {
    grpc_slice bytes = grpc_slice_malloc(strlen(text) / 2);
    for (uint8_t *byte = GRPC_SLICE_START_PTR(bytes); text[0] && text[1]; text += 2)
        *byte++ = (uint8_t)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    return bytes;
}

static grpc_slice pack_piece(void) {
    uint8_t ones[CLIENT_PIECE_BYTES];
    memset(ones, 1, sizeof ones);
    Arrayd__V1__UploadRequest message = ARRAYD__V1__UPLOAD_REQUEST__INIT;
    message.data = (ProtobufCBinaryData){sizeof ones, ones};
    grpc_slice bytes = grpc_slice_malloc(protobuf_c_message_get_packed_size(&message.base));
    protobuf_c_message_pack(&message.base, GRPC_SLICE_START_PTR(bytes));
    return bytes;
}

static void *open_connection(const Job *job) {
    Connection *connection = malloc(sizeof *connection);
    if (!connection)
        return NULL;
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", job->port);
    // Otherwise the channels would share one connection.
    grpc_arg settings[] = {{GRPC_ARG_INTEGER, GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, {.integer = 1}},
                           {GRPC_ARG_INTEGER, GRPC_ARG_ENABLE_HTTP_PROXY, {.integer = 0}}};
    grpc_init();
    grpc_channel_credentials *credentials = grpc_insecure_credentials_create();
    *connection = (Connection){
        job,
        grpc_channel_create(address, credentials,
                            &(grpc_channel_args){COUNT_OF(settings), settings}),
        grpc_completion_queue_create_for_next(NULL), decode_hexadecimal(job->body), pack_piece()};
    grpc_channel_credentials_release(credentials);
    return connection;
}

static void close_connection(void *argument) {
    Connection *connection = argument;
    grpc_slice_unref(connection->piece);
    grpc_slice_unref(connection->request);
    grpc_channel_destroy(connection->channel);
    grpc_completion_queue_shutdown(connection->queue);
    grpc_completion_queue_destroy(connection->queue);
    free(connection);
}

static bool run_batch(const Connection *connection, const grpc_op *operations, size_t count) {
    return grpc_call_start_batch(connection->call, operations, count, NULL, NULL) == GRPC_CALL_OK &&
           grpc_completion_queue_next(connection->queue, gpr_inf_future(GPR_CLOCK_MONOTONIC), NULL)
               .success;
}

static bool send_piece(Connection *connection) {
    grpc_byte_buffer *piece = grpc_raw_byte_buffer_create(&connection->piece, 1);
    const bool ok = run_batch(
        connection, &(grpc_op){GRPC_OP_SEND_MESSAGE, .data.send_message.send_message = piece}, 1);
    grpc_byte_buffer_destroy(piece);
    return ok;
}

// False if there was none.
static bool count_reply(grpc_byte_buffer **reply, size_t *received) {
    if (!*reply)
        return false;
    *received += grpc_byte_buffer_length(*reply);
    grpc_byte_buffer_destroy(*reply);
    *reply = NULL;
    return true;
}

// A unary call is one batch of all the operations. Streams put their messages between them.
static bool exchange(void *argument, size_t *received) {
    Connection *connection = argument;
    const Job *job = connection->job;
    grpc_byte_buffer *request = grpc_raw_byte_buffer_create(&connection->request, 1), *reply = NULL;
    grpc_metadata_array headers = {0}, trailers = {0};
    grpc_status_code status = GRPC_STATUS_UNKNOWN;
    grpc_slice details = grpc_empty_slice();
    grpc_metadata token = {
        grpc_slice_from_static_string("authorization"),
        grpc_slice_from_static_string(job->authorization ? job->authorization : "")};
    const grpc_op operations[] = {
        {GRPC_OP_SEND_INITIAL_METADATA,
         .data.send_initial_metadata = {job->authorization != NULL, &token}},
        {GRPC_OP_SEND_MESSAGE, .data.send_message.send_message = request},
        {GRPC_OP_SEND_CLOSE_FROM_CLIENT},
        {GRPC_OP_RECV_INITIAL_METADATA, .data.recv_initial_metadata = {&headers}},
        {GRPC_OP_RECV_MESSAGE, .data.recv_message = {&reply}},
        {GRPC_OP_RECV_STATUS_ON_CLIENT,
         .data.recv_status_on_client = {&trailers, &status, &details}},
    };
    connection->call = grpc_channel_create_call(connection->channel, NULL, 0, connection->queue,
                                                grpc_slice_from_static_string(job->target), NULL,
                                                gpr_inf_future(GPR_CLOCK_MONOTONIC), NULL);
    const bool downloads = strstr(job->target, "/Download") != NULL;
    const size_t first = downloads ? 5 : job->pieces ? 2 : COUNT_OF(operations);
    bool ok = run_batch(connection, operations, first);
    for (size_t i = 0; ok && i < job->pieces; i++)
        ok = send_piece(connection);
    while (ok && downloads && count_reply(&reply, received))
        ok = run_batch(connection, &operations[4], 1);
    if (ok && first < COUNT_OF(operations))
        ok = run_batch(connection, operations + first, COUNT_OF(operations) - first);
    count_reply(&reply, received);
    grpc_slice_unref(details);
    grpc_metadata_array_destroy(&trailers);
    grpc_metadata_array_destroy(&headers);
    grpc_byte_buffer_destroy(request);
    grpc_call_unref(connection->call);
    return ok && status == GRPC_STATUS_OK;
}

const Protocol grpc_protocol = {open_connection, exchange, close_connection};
