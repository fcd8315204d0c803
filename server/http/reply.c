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

void reply_error(Document *document, const Error *error) {
    const ErrorInfo *info = error_info(error->kind);
    Text *out = &document->text;
    text_format(out, "{\"error\": {\"code\": \"%s\", \"type\": \"%s\", ", info->code, info->type);
    if (error->line)
        text_format(out, "\"line\": %d, \"column\": %d, ", error->line, error->column);
    text_add(out, "\"message\": ");
    write_json(out, json_string(error->message));
    text_add(out, "}}\n");
}

static void write_type(Text *out, const Array *array, bool shape_unknown) {
    if (array->dtype == DTYPE_NONE)
        text_add(out, "\"dtype\": null");
    else
        text_format(out, "\"dtype\": \"%s\"", dtype_name(array->dtype));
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
    text_format(out, ", \"device\": \"%s\", \"nbytes\": %zu", stored->array.buffer->device->name,
                array_bytes(&stored->array));
    if (stored->columns.count > 0)
        write_names(out, "columns", &stored->columns);
}

static void write_part(Document *document, const RestRequest *request, const EvalReply *reply,
                       const ResultPart *part) {
    Text *out = &document->text;
    if (part->is_stored && reply->device) {
        write_descriptor(out, &part->stored);
        return;
    }
    write_type(out, &part->stored.array, part->shape_unknown);
    if (!reply->device)
        return;
    text_format(out, ", \"device\": \"%s\", %s", reply->device->name,
                request->base64 ? "\"base64\": \"" : "\"data\": ");
    document_add_array(document, &part->stored.array,
                       request->base64 ? ENCODING_BASE64 : ENCODING_JSON);
    text_add(out, request->base64 ? "\"" : "");
}

static void write_parts(Document *document, const RestRequest *request, const EvalReply *reply) {
    Text *out = &document->text;
    text_add(out, reply->form == RESULT_DICT ? "\"results\": {" : "\"results\": [");
    for (const ResultPart *part = reply->parts; part < reply->parts + reply->count; part++) {
        text_add(out, part == reply->parts ? "" : ", ");
        if (reply->form == RESULT_DICT)
            write_json(out, json_stringn(part->key.data, part->key.length));
        text_add(out, reply->form == RESULT_DICT ? ": {" : "{");
        write_part(document, request, reply, part);
        text_add(out, "}");
    }
    text_add(out, reply->form == RESULT_DICT ? "}" : "]");
}

void reply_eval(Document *document, const RestRequest *request, const EvalReply *reply) {
    Text *out = &document->text;
    if (request->format != FORMAT_JSON) {
        export_write(document, request->format, reply);
        return;
    }
    text_add(out, "{");
    if (reply->form == RESULT_ARRAY)
        write_part(document, request, reply, reply->parts);
    else
        write_parts(document, request, reply);
    if (reply->has_seed)
        text_format(out, ", \"seed\": %" PRIu64, reply->seed);
    const Context *context = document->context;
    if (request->eval.stats)
        text_format(out,
                    ", \"stats\": {\"kernels\": %" PRId64 ", \"compiled\": %" PRId64
                    ", \"peak_bytes\": %zu, \"device_ms\": %.4f}",
                    context->progress.kernels, context->progress.compiled, context->memory.peak,
                    context->progress.device_ms);
    text_add(out, "}\n");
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
    if (table->is_table) {
        write_names(out, "skipped_columns", &table->skipped_columns);
        text_format(out, ", \"nan_count\": %" PRId64 ", \"blank_rows\": %" PRId64, table->nan_count,
                    table->blank_rows);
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
    write_json(out, page->next_page_token ? json_string(page->next_page_token) : json_null());
    text_add(out, "}\n");
}
