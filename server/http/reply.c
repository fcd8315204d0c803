#include "server/http/reply.h"

#include "service/export.h"

#include <inttypes.h>

static int append_dumped(const char *bytes, size_t count, void *text) {
    text_append(text, bytes, count);
    return 0;
}

static void write_json(Text *out, json_t *json) {
    out->failed |= !json || json_dump_callback(json, append_dumped, out, JSON_ENCODE_ANY) != 0;
    json_decref(json);
}

void reply_json(Document *document, json_t *json) {
    write_json(&document->text, json);
    text_add(&document->text, "\n");
}

static void write_output(Text *out, Span output) {
    if (output.length == 0)
        return;
    text_add(out, ", \"output\": ");
    write_json(out, json_stringn(output.data, output.length));
}

static void write_error(Text *out, const Error *error, Span output) {
    const ErrorInfo *info = error_info(error->kind);
    text_format(out, "\"error\": {\"code\": \"%s\", \"type\": \"%s\", ", info->code, info->type);
    if (error->line)
        text_format(out, "\"line\": %d, \"column\": %d, ", error->line, error->column);
    text_add(out, "\"message\": ");
    write_json(out, json_string(error->message));
    write_output(out, output);
    text_add(out, "}");
}

void reply_error(Document *document, const Error *error, Span output) {
    text_add(&document->text, "{");
    write_error(&document->text, error, output);
    text_add(&document->text, "}\n");
}

// For what every reply has, since formatting takes a twentieth of a small request.
static void write_plain(Text *out, const char *before, const char *word, const char *after) {
    text_add(out, before);
    text_add(out, word);
    text_add(out, after);
}

static void write_type(Text *out, const Array *array, bool shape_unknown) {
    if (array->dtype == DTYPE_NONE)
        text_add(out, "\"dtype\": null");
    else
        write_plain(out, "\"dtype\": \"", dtype_name(array->dtype), "\"");
    text_add(out, shape_unknown ? ", \"shape\": null" : ", \"shape\": [");
    for (int axis = 0; !shape_unknown && axis < array->shape.axes; axis++)
        text_format(out, "%s%" PRId64, axis ? ", " : "", array->shape.extents[axis]);
    text_add(out, shape_unknown ? "" : "]");
}

static void write_names(Text *out, const char *field, const Names *names) {
    text_format(out, ", \"%s\": [", field);
    for (size_t i = 0; i < names->count; i++) {
        text_add(out, i ? ", " : "");
        write_json(out, json_string(names->items[i]));
    }
    text_add(out, "]");
}

// These write an object's members without its braces. Names and ids need no escapes.
static void write_descriptor(Text *out, const Stored *stored) {
    text_format(out, "\"id\": \"%s\", ", stored->id);
    if (stored->name[0])
        text_format(out, "\"name\": \"%s\", ", stored->name);
    text_format(out, "\"version\": %" PRIu64 ", ", stored->version);
    write_type(out, &stored->array, false);
    text_format(out, ", \"device\": \"%s\", \"nbytes\": %zu", stored->device->name,
                array_bytes(&stored->array));
    if (stored->location != LOCATION_DEVICE)
        text_format(out, ", \"location\": \"%s\"", handles_location(stored));
    if (stored->is_persisted)
        text_add(out, ", \"persist\": true");
    if (stored->lease)
        text_format(out, ", \"expires_in_s\": %.15g", handles_expires_in(stored));
    if (stored->has_lapsed)
        text_add(out, ", \"lapsed\": true");
    if (stored->columns.count > 0)
        write_names(out, "columns", &stored->columns);
}

static void write_part(Document *document, const EvalReply *reply, const ResultPart *part) {
    Text *out = &document->text;
    if (part->is_stored && reply->device) {
        write_descriptor(out, &part->stored);
        return;
    }
    write_type(out, &part->stored.array, part->shape_unknown);
    if (!reply->device)
        return;
    write_plain(out, ", \"device\": \"", reply->device->name,
                reply->wants_binary ? "\", \"base64\": \"" : "\", \"data\": ");
    document_add_array(document, &part->stored.array,
                       reply->wants_binary ? ENCODING_BASE64 : ENCODING_JSON);
    text_add(out, reply->wants_binary ? "\"" : "");
}

static void write_parts(Document *document, const EvalReply *reply) {
    Text *out = &document->text;
    text_add(out, reply->form == RESULT_DICT ? "\"results\": {" : "\"results\": [");
    for (const ResultPart *part = reply->parts; part < reply->parts + reply->count; part++) {
        text_add(out, part == reply->parts ? "" : ", ");
        if (reply->form == RESULT_DICT)
            write_json(out, json_stringn(part->key.data, part->key.length));
        text_add(out, reply->form == RESULT_DICT ? ": {" : "{");
        write_part(document, reply, part);
        text_add(out, "}");
    }
    text_add(out, reply->form == RESULT_DICT ? "}" : "]");
}

// Kinds and reasons need no escapes.
static void write_explanation(Text *out, const Explanation *explanation) {
    text_add(out, ", \"explain\": {\"kernels\": [");
    for (size_t i = 0; i < explanation->kernel_count; i++) {
        const ExplainedKernel *kernel = &explanation->kernels[i];
        text_add(out, i ? ", {\"lines\": [" : "{\"lines\": [");
        for (size_t k = 0; k < kernel->line_count; k++)
            text_format(out, "%s%d", k ? ", " : "", explanation->lines[kernel->first_line + k]);
        text_format(out,
                    "], \"kind\": \"%s\", \"bytes_read\": %" PRId64 ", \"bytes_written\": %" PRId64
                    ", \"why\": \"%s\"}",
                    kernel->kind, kernel->bytes_read, kernel->bytes_written, kernel->why);
    }
    text_add(out, "]");
    if (explanation->omitted > 0)
        text_format(out, ", \"omitted\": %" PRId64, explanation->omitted);
    text_add(out, "}");
}

static void write_result(Document *document, const EvalReply *reply) {
    Text *out = &document->text;
    text_add(out, "{");
    if (reply->form == RESULT_ARRAY)
        write_part(document, reply, reply->parts);
    else
        write_parts(document, reply);
    if (reply->has_seed)
        text_format(out, ", \"seed\": %" PRIu64, reply->seed);
    write_output(out, reply->output);
    if (reply->explanation)
        write_explanation(out, reply->explanation);
    if (reply->has_stats)
        text_format(out,
                    ", \"stats\": {\"kernels\": %" PRId64 ", \"compiled\": %" PRId64
                    ", \"peak_bytes\": %zu, \"device_ms\": %.4f}",
                    reply->stats.kernels, reply->stats.compiled, reply->stats.peak_bytes,
                    reply->stats.device_ms);
    text_add(out, "}");
}

void reply_eval(Document *document, Format format, const EvalReply *reply) {
    if (format != FORMAT_JSON) {
        export_write(document, format, reply);
        return;
    }
    write_result(document, reply);
    text_add(&document->text, "\n");
}

static void write_job(Document *document, const JobView *job) {
    Text *out = &document->text;
    text_format(
        out,
        "{\"id\": \"%s\", \"namespace\": \"%s\", \"state\": \"%s\", \"elapsed_ms\": %" PRId64
        ", \"progress\": {\"kernels\": %" PRId64 ", \"steps_done\": %" PRId64
        ", \"steps\": %" PRId64 "}",
        job->id, job->tenant, job_state_name(job->state), job->elapsed_ms, job->kernels,
        job->steps_done, job->steps);
    text_add(out, job->reply ? ", \"result\": " : job->error ? ", " : "");
    if (job->reply)
        write_result(document, job->reply);
    if (job->error)
        write_error(out, job->error, job->output);
    write_output(out, job->output);
    text_add(out, "}");
}

void reply_job(Document *document, const JobView *job) {
    write_job(document, job);
    text_add(&document->text, "\n");
}

void reply_jobs(Document *document, const JobView *jobs, size_t count) {
    text_add(&document->text, "{\"jobs\": [");
    for (size_t i = 0; i < count; i++) {
        text_add(&document->text, i ? ", " : "");
        write_job(document, &jobs[i]);
    }
    text_add(&document->text, "]}\n");
}

void reply_missing(Document *document, const Batch *batch) {
    Text *out = &document->text;
    text_add(out, "{\"missing\": [");
    for (size_t i = 0; i < batch->count; i++) {
        text_add(out, i ? ", " : "");
        write_json(out, json_stringn(batch->refs[i].data, batch->refs[i].length));
    }
    text_add(out, "]}\n");
}

static void write_casualties(Text *out, const StepReport *report, size_t failure, bool are_lost) {
    const char *comma = "";
    text_add(out, are_lost ? ", \"lost\": [" : ", \"undone\": [");
    for (size_t i = 0; i < report->casualty_count; i++) {
        const Casualty *casualty = &report->casualties[i];
        if (casualty->failure == failure && casualty->is_lost == are_lost) {
            text_format(out, "%s%" PRId32, comma, casualty->place);
            comma = ", ";
        }
    }
    text_add(out, "]");
}

void reply_piece(Document *document, const PieceRequest *request, const StepReport *report) {
    Text *out = &document->text;
    text_add(out, "{\"failures\": [");
    for (size_t i = 0; report->casualty_count > 0 && i < report->failure_count; i++) {
        const Span input = piece_name_input(request, &report->failures[i]);
        text_add(out, i ? ", {" : "{");
        write_error(out, &report->failures[i].error, (Span){0});
        if (input.data) {
            text_add(out, ", \"input\": ");
            write_json(out, json_stringn(input.data, input.length));
        }
        write_casualties(out, report, i, false);
        write_casualties(out, report, i, true);
        text_add(out, "}");
    }
    text_add(out, "]}\n");
}

void reply_descriptor(Document *document, const Stored *stored) {
    text_add(&document->text, "{");
    write_descriptor(&document->text, stored);
    text_add(&document->text, "}\n");
}

void reply_upload(Document *document, const UploadReply *reply) {
    Text *out = &document->text;
    const TableReport *table = &reply->table;
    text_add(out, "{");
    write_descriptor(out, &reply->stored);
    if (reply->has_offset)
        text_format(out, ", \"offset\": %" PRId64, reply->offset);
    if (table->is_table) {
        write_names(out, "skipped_columns", &table->skipped_columns);
        text_format(out, ", \"nan_count\": %" PRId64 ", \"blank_rows\": %" PRId64, table->nan_count,
                    table->blank_rows);
        text_format(out, ", \"footer_rows\": %" PRId64, table->footer_rows);
    }
    text_add(out, "}\n");
}

void reply_page(Document *document, const Page *page) {
    Text *out = &document->text;
    text_add(out, "{\"arrays\": [");
    for (size_t i = 0; i < page->count; i++) {
        text_add(out, i ? ", {" : "{");
        write_descriptor(out, &page->arrays[i]);
        text_add(out, "}");
    }
    text_add(out, "], \"next_page_token\": ");
    write_json(out, page->has_more ? json_string(page->tokens[page->count - 1].id) : json_null());
    text_add(out, "}\n");
}
