// The routes that compute or send arrays, and those of jobs.
#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/http/request.h"
#include "server/http/response.h"
#include "service/export.h"
#include "service/result.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Of one item of an Accept header.
static double read_quality(Span item) {
    while (item.length > 0) {
        const Span parameter = span_split(&item, ';');
        if (span_starts_with(parameter, "q="))
            return strtod(parameter.data + 2, NULL);
    }
    return 1;
}

// From ?format=, else the format that Accept likes best, else JSON.
static bool choose_reply_format(Exchange *exchange, Format *format) {
    const Span name = exchange_parameter(exchange, "format");
    if (name.data)
        return format_parse(name, format, &exchange->context.error);
    *format = FORMAT_UNKNOWN;
    const Span accept = exchange_header(exchange, "Accept");
    double best = 0;
    for (Span rest = accept; rest.length > 0;) {
        const Span item = span_split(&rest, ',');
        if (format_of_media_type(item) != FORMAT_UNKNOWN && read_quality(item) > best) {
            *format = format_of_media_type(item);
            best = read_quality(item);
        }
    }
    if (*format == FORMAT_UNKNOWN)
        *format = span_is(accept, format_media_type(FORMAT_RAW)) ? FORMAT_RAW : FORMAT_JSON;
    return true;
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

void get_data(Exchange *exchange) {
    Format format;
    PictureOptions picture;
    EvalReply reply;
    if (choose_reply_format(exchange, &format) && read_picture(exchange, format, &picture) &&
        export_download(exchange->service, &exchange->context, exchange->capture,
                        exchange_parameter(exchange, "index"), &reply))
        send_reply(exchange, format, &picture, &reply);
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
