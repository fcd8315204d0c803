// The routes that store, change, describe and free arrays.
#include "server/http/batch.h"
#include "server/http/handlers.h"
#include "server/http/precondition.h"
#include "server/http/reply.h"
#include "server/http/request.h"
#include "server/http/shared.h"

// Takes 3,4 as well as (3, 4) and [3, 4].
static bool read_shape(Span text, ReadHints *hints, Error *error) {
    Span rest = span_trim(text);
    if (rest.length >= 2 && strchr("([", rest.data[0]) && strchr(")]", rest.data[rest.length - 1]))
        rest = span_trim((Span){rest.data + 1, rest.length - 2});
    for (hints->axes = 0; rest.length > 0; hints->axes++) {
        Integer extent;
        if (!integer_parse(span_split(&rest, ','), &extent) || extent < -1 || extent > INT64_MAX)
            return FAIL(error, ERROR_VALUE, "shape=%.*s is not a list of extents such as -1,768",
                        SPAN_PRINT(text));
        if (!shape_check_axes((size_t)hints->axes + 1, error))
            return false;
        hints->extents[hints->axes] = (int64_t)extent;
    }
    return true;
}

// They are read as a program's are.
static bool read_terms(Exchange *exchange, Terms *terms) {
    RestRequest request = {0};
    for (size_t i = 0; i < exchange->query_count; i++) {
        const Parameter *given = &exchange->query[i];
        if (span_among(given->name, "ttl_s grace_s persist if_version") &&
            !request_read_parameter(&exchange->context, given->name, given->value, &request))
            return false;
    }
    *terms = request.eval.terms;
    return request_name_version(&request, exchange->capture, &exchange->context.error) &&
           precondition_add_to_terms(exchange, terms);
}

void begin_upload(Exchange *exchange) {
    Error *error = &exchange->context.error;
    const Span type = exchange_header(exchange, "Content-Type");
    UploadRequest request = {
        exchange->capture,
        exchange_parameter(exchange, "device"),
        format_of_media_type(type),
        {DTYPE_NONE, -1, .length = exchange->content_length,
         .from_form = span_starts_with(type, "application/x-www-form-urlencoded"),
         .compression = exchange->compression, .key = exchange_parameter(exchange, "key"),
         .columns = exchange_parameter(exchange, "columns"),
         .header = exchange_parameter(exchange, "header"),
         .delimiter = exchange_parameter(exchange, "delimiter"),
         .decimal = exchange_parameter(exchange, "decimal"),
         .comment = exchange_parameter(exchange, "comment"),
         .blank_rows = exchange_parameter(exchange, "blank_rows")}};
    const Span format = exchange_parameter(exchange, "format"),
               dtype = exchange_parameter(exchange, "dtype"),
               shape = exchange_parameter(exchange, "shape");
    int64_t shared;
    if (!shared_read_length(exchange, &shared))
        return;
    if (shared >= 0)
        request.hints.length = shared;
    request.action = exchange->ticket.action;
    request.index = exchange_parameter(exchange, "index");
    request.from_curl =
        type.length > 0 && span_starts_with(exchange_header(exchange, "User-Agent"), "curl/");
    if (span_starts_with(type, "multipart/"))
        error_set(error, ERROR_VALUE, "send the file itself as the body, not a form: curl -T FILE");
    else if ((!format.data || format_parse(format, &request.format, error)) &&
             (!dtype.data ||
              dtype_parse_ordered(dtype, &request.hints.dtype, &request.hints.big_endian, error)) &&
             (!shape.data || read_shape(shape, &request.hints, error)) &&
             read_terms(exchange, &request.terms))
        exchange->upload = upload_begin(exchange->service, &exchange->context, &request);
}

void finish_upload(Exchange *exchange) {
    UploadReply reply;
    int64_t shared;
    if (!shared_read_length(exchange, &shared) ||
        (shared >= 0 && !shared_receive(exchange, shared)) ||
        !upload_finish(exchange->upload, &reply))
        return;
    reply_upload(&exchange->reply, &reply);
    precondition_tag(exchange, reply.stored.id, (Span){0});
}

void get_array(Exchange *exchange) {
    Stored stored;
    if (!handles_describe(&exchange->context, exchange->capture, &stored))
        return;
    reply_descriptor(&exchange->reply, &stored);
    // The lease and the location change while the value stays.
    const bool is_plain = !stored.lease && stored.location == LOCATION_DEVICE;
    precondition_tag(exchange, stored.id, is_plain ? (Span){0} : text_span(&exchange->reply.text));
}

void delete_array(Exchange *exchange) {
    Terms terms;
    Found deleted;
    if (read_terms(exchange, &terms) &&
        handles_delete(&exchange->context, exchange->capture, &terms, &deleted))
        text_format(&exchange->reply.text, "{\"deleted\": \"%s\"}\n", deleted.id);
}

void list_arrays(Exchange *exchange) {
    int64_t page_size;
    Page page;
    if (exchange_read_count(exchange, "page_size", &page_size) &&
        handles_list(&exchange->context, exchange_parameter(exchange, "page_token"), page_size,
                     &page))
        reply_page(&exchange->reply, &page);
}

void post_release(Exchange *exchange) {
    Batch batch;
    if (batch_read(&exchange->context, text_span(&exchange->body), &batch, NULL) &&
        handles_release(&exchange->context, &batch))
        reply_missing(&exchange->reply, &batch);
}

void post_renew(Exchange *exchange) {
    Batch batch;
    int64_t lease = 0;
    if (batch_read(&exchange->context, text_span(&exchange->body), &batch, &lease) &&
        handles_renew(&exchange->context, &batch, lease))
        reply_missing(&exchange->reply, &batch);
}
