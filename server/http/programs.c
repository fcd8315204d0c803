// The routes that compute or send arrays, and those of jobs.
#include "server/http/accept.h"
#include "server/http/handlers.h"
#include "server/http/precondition.h"
#include "server/http/reply.h"
#include "server/http/request.h"
#include "server/http/response.h"
#include "server/http/shared.h"
#include "service/export.h"
#include "service/result.h"

#include <inttypes.h>
#include <stdio.h>

// From ?format=, else from Accept.
static bool choose_reply_format(Exchange *exchange, Format *format) {
    Error *error = &exchange->context.error;
    const Span name = exchange_parameter(exchange, "format");
    if (name.data)
        return format_parse(name, format, error);
    exchange->is_negotiated = true;
    Span accept;
    if (!exchange_read_list(exchange, "Accept", &accept))
        return false;
    if (accept_choose(accept, format))
        return true;
    exchange->status = RESPONSE_NOT_ACCEPTABLE;
    return FAIL(
        error, ERROR_VALUE,
        "Accept: %.*s allows none of the formats; accept application/json, or give ?format=",
        SPAN_PRINT(accept));
}

static bool read_picture(Exchange *exchange, Format format, PictureOptions *picture) {
    const PictureParameters given = {
        exchange_parameter(exchange, "plot"), exchange_parameter(exchange, "width"),
        exchange_parameter(exchange, "height"), exchange_parameter(exchange, "bins"),
        exchange_parameter(exchange, "range")};
    return picture_read_options(&given, format == FORMAT_PNG, picture, &exchange->context.error);
}

static void send_reply(Exchange *exchange, Format format, const PictureOptions *picture,
                       const EvalReply *reply) {
    exchange->media_type = format_media_type(format);
    if (reply->has_seed && format != FORMAT_JSON) {
        exchange->header.name = "Arrayd-Seed";
        snprintf(exchange->header.value, sizeof exchange->header.value, "%" PRIu64, reply->seed);
    }
    if (format == FORMAT_PNG)
        export_draw(exchange->service, &exchange->reply, picture, reply);
    else
        reply_eval(&exchange->reply, format, reply);
}

static void submit(Exchange *exchange, const EvalRequest *request) {
    JobView job;
    if (!jobs_submit(&exchange->ticket, request, &job))
        return;
    exchange->status = RESPONSE_ACCEPTED;
    exchange->header.name = "Location";
    snprintf(exchange->header.value, sizeof exchange->header.value, "/v1/jobs/%s", job.id);
    reply_job(&exchange->reply, &job);
}

// For a program and for one call.
void post_work(Exchange *exchange) {
    Context *context = &exchange->context;
    RestRequest request = {.eval.function = exchange->capture};
    const Span body = text_span(&exchange->body);
    const bool is_json =
        format_of_media_type(exchange_header(exchange, "Content-Type")) == FORMAT_JSON;
    PictureOptions picture;
    bool ok = choose_reply_format(exchange, &request.format) &&
              read_picture(exchange, request.format, &picture) &&
              (exchange->capture.data ? request_read_call(context, body, &request)
                                      : request_read_program(context, body, is_json, &request));
    for (size_t i = 0; ok && i < exchange->query_count; i++)
        ok = span_among(exchange->query[i].name, REPLY_PARAMETERS) ||
             request_read_parameter(context, exchange->query[i].name, exchange->query[i].value,
                                    &request);
    if (!ok || !request_complete(context, &request))
        return;
    EvalReply reply;
    if (request.eval.is_async)
        submit(exchange, &request.eval);
    else if (service_eval(exchange->service, context, &request.eval, &reply))
        send_reply(exchange, request.format, &picture, &reply);
}

// The form of a download is its format and its query.
static void tag_download(Exchange *exchange, Format format, const char *id) {
    Text form = {0};
    if (format != FORMAT_JSON)
        text_add(&form, format_name(format));
    for (size_t i = 0; i < exchange->query_count; i++) {
        const Parameter *given = &exchange->query[i];
        if (!span_is(given->name, "format"))
            text_format(&form, "&%s=%s", given->name.data, given->value.data);
    }
    // An index with words in it may read other arrays or draw numbers, so its tag never repeats.
    const Span index = exchange_parameter(exchange, "index");
    if (index.data && strspn(index.data, "0123456789+-:,.[]() ") < index.length)
        text_format(&form, " %" PRId64, clock_now());
    if (form.failed)
        (void)FAIL_HOST_MEMORY(&exchange->context.error);
    precondition_tag(exchange, id, text_span(&form));
    text_free(&form);
}

void get_data(Exchange *exchange) {
    Context *context = &exchange->context;
    const Span ref = exchange->capture, index = exchange_parameter(exchange, "index");
    Format format;
    PictureOptions picture;
    EvalReply reply;
    Stored before, after;
    int64_t shared;
    if (!shared_read_length(exchange, &shared) || !choose_reply_format(exchange, &format) ||
        !read_picture(exchange, format, &picture) ||
        (index.data && !store_describe(store_of(context), context, ref, &before)) ||
        !export_download(exchange->service, context, ref, index, &reply) ||
        !export_cast(exchange->service, &exchange->reply, format,
                     exchange_parameter(exchange, "dtype"), &reply))
        return;
    send_reply(exchange, format, &picture, &reply);
    if (shared >= 0 && !context_failed(context) && !shared_send(exchange, shared))
        return;
    // A slice has no id of its own. Ids never repeat, so one that the ref had both before and after
    // is that of the array it was cut from. Otherwise the reply has no tag.
    if (!index.data)
        tag_download(exchange, format, reply.parts->stored.id);
    else if (store_describe(store_of(context), context, ref, &after) && after.id[0] &&
             strcmp(before.id, after.id) == 0)
        tag_download(exchange, format, after.id);
}

// Asked for a file, it gives the result alone once there is one.
void get_job(Exchange *exchange) {
    Context *context = &exchange->context;
    Format format;
    int64_t wait_ms;
    PictureOptions picture;
    JobView job;
    if (!choose_reply_format(exchange, &format) || !read_picture(exchange, format, &picture) ||
        !exchange_read_count(exchange, "wait_ms", &wait_ms) ||
        !jobs_describe(exchange->service, context, exchange->capture, wait_ms, &job))
        return;
    if (format == FORMAT_JSON || !job.reply || !job.reply->device)
        reply_job(&exchange->reply, &job);
    else if (result_check_file(format, job.reply, &context->error))
        send_reply(exchange, format, &picture, job.reply);
}

void delete_job(Exchange *exchange) {
    JobView job;
    if (jobs_cancel(exchange->service, &exchange->context, exchange->capture, &job))
        reply_job(&exchange->reply, &job);
}

void list_jobs(Exchange *exchange) {
    JobView *jobs;
    size_t count;
    if (jobs_list(exchange->service, &exchange->context, &jobs, &count))
        reply_jobs(&exchange->reply, jobs, count);
}
