// The methods that describe, renew and free stored arrays.
#include "server/grpc/array.h"
#include "server/grpc/methods.h"
#include "server/grpc/terms.h"

void serve_get_array(Rpc *rpc, const void *request) {
    const Arrayd__V1__GetArrayRequest *message = request;
    Arrayd__V1__GetArrayResponse reply = ARRAYD__V1__GET_ARRAY_RESPONSE__INIT;
    Stored stored;
    if (handles_describe(&rpc->context, span_of(message->ref), &stored) &&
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
    if (!handles_list(context, span_of(message->page_token), message->page_size, &page) ||
        !(reply.arrays = context_allocate(context, page.count, sizeof(void *))))
        return;
    for (size_t bytes = TOKEN_BYTES; reply.n_arrays < page.count; reply.n_arrays++) {
        Arrayd__V1__Array *array = array_message_of_stored(context, &page.arrays[reply.n_arrays]);
        if (!array)
            return;
        bytes += FRAMING_BYTES + protobuf_c_message_get_packed_size(&array->base);
        if (bytes > RPC_MAX_REPLY_BYTES && reply.n_arrays > 0) {
            page.has_more = true;
            break;
        }
        reply.arrays[reply.n_arrays] = array;
    }
    if (page.has_more)
        reply.next_page_token = page.tokens[reply.n_arrays - 1].id;
    rpc_reply(rpc, &reply.base);
}

void serve_delete(Rpc *rpc, const void *request) {
    const Arrayd__V1__DeleteArrayRequest *message = request;
    Arrayd__V1__DeleteArrayResponse reply = ARRAYD__V1__DELETE_ARRAY_RESPONSE__INIT;
    const Span ref = span_of(message->ref);
    Terms terms = {0};
    Found deleted;
    reply.deleted = deleted.id;
    if (terms_read(&rpc->context, CONDITION_OF(message), ref, &terms) &&
        handles_delete(&rpc->context, ref, &terms, &deleted))
        rpc_reply(rpc, &reply.base);
}

// The reply takes the place of the request's list. A RenewResponse has the same field.
static void reply_missing(Rpc *rpc, const Batch *batch, char **refs) {
    Arrayd__V1__ReleaseResponse reply = ARRAYD__V1__RELEASE_RESPONSE__INIT;
    for (reply.missing = refs; reply.n_missing < batch->count; reply.n_missing++)
        refs[reply.n_missing] = (char *)batch->refs[reply.n_missing].data;
    rpc_reply(rpc, &reply.base);
}

void serve_release(Rpc *rpc, const void *request) {
    const Arrayd__V1__ReleaseRequest *message = request;
    Batch batch;
    if (terms_read_batch(&rpc->context, message->refs, message->n_refs, &batch) &&
        handles_release(&rpc->context, &batch))
        reply_missing(rpc, &batch, message->refs);
}

void serve_renew(Rpc *rpc, const void *request) {
    const Arrayd__V1__RenewRequest *message = request;
    Terms terms = {0};
    Batch batch;
    if (!terms_read(&rpc->context, (TermFields){LEASE_FIELDS(message)}, (Span){0}, &terms) ||
        !terms_read_batch(&rpc->context, message->refs, message->n_refs, &batch))
        return;
    batch.grace = terms.grace;
    if (handles_renew(&rpc->context, &batch, terms.lease))
        reply_missing(rpc, &batch, message->refs);
}
