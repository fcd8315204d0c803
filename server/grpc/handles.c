// The methods that describe and free stored arrays.
#include "server/grpc/array.h"
#include "server/grpc/methods.h"

void serve_get_array(Rpc *rpc, const void *request) {
    const Arrayd__V1__GetArrayRequest *message = request;
    Arrayd__V1__GetArrayResponse reply = ARRAYD__V1__GET_ARRAY_RESPONSE__INIT;
    Stored stored;
    if (service_describe(rpc->service, &rpc->context, span_of(message->ref), &stored) &&
        (reply.array = array_message_of_stored(&rpc->context, &stored)))
        rpc_reply(rpc, &reply.base);
}

void serve_list_arrays(Rpc *rpc, const void *request) {
    enum { FRAMING_BYTES = 8, TOKEN_BYTES = 64 };
    const Arrayd__V1__ListArraysRequest *message = request;
    Context *context = &rpc->context;
    Arrayd__V1__ListArraysResponse reply = ARRAYD__V1__LIST_ARRAYS_RESPONSE__INIT;
    Page page;
    if (message->page_size < 0) {
        error_set(&context->error, ERROR_VALUE, "page_size=%d is not a count", message->page_size);
        return;
    }
    if (!service_list(rpc->service, context, span_of(message->page_token), message->page_size,
                      &page) ||
        !(reply.arrays = context_allocate(context, page.count, sizeof(void *))))
        return;
    for (size_t bytes = TOKEN_BYTES; reply.n_arrays < page.count; reply.n_arrays++) {
        Arrayd__V1__Array *array = array_message_of_stored(context, &page.arrays[reply.n_arrays]);
        if (!array)
            return;
        bytes += FRAMING_BYTES + protobuf_c_message_get_packed_size(&array->base);
        if (bytes > RPC_MAX_REPLY_BYTES && reply.n_arrays > 0) {
            page.next_page_token = page.arrays[reply.n_arrays - 1].id;
            break;
        }
        reply.arrays[reply.n_arrays] = array;
    }
    reply.next_page_token = (char *)page.next_page_token;
    rpc_reply(rpc, &reply.base);
}

void serve_delete(Rpc *rpc, const void *request) {
    const Arrayd__V1__DeleteArrayRequest *message = request;
    Arrayd__V1__DeleteArrayResponse reply = ARRAYD__V1__DELETE_ARRAY_RESPONSE__INIT;
    Stored deleted;
    reply.deleted = deleted.id;
    if (service_delete(rpc->service, &rpc->context, span_of(message->ref), &deleted))
        rpc_reply(rpc, &reply.base);
}
