#include "server/http/request.h"

#include "server/http/batch.h"
#include "server/http/field.h"
#include "server/http/operand.h"
#include "service/export.h"

#include <stdio.h>

static bool read_expr(const Field *field) {
    return field_read_string(field, &field->request->eval.expr);
}

static bool read_device(const Field *field) {
    return field_read_string(field, &field->request->eval.device);
}

static bool read_stats(const Field *field) {
    return field_read_flag(field, &field->request->eval.stats);
}

static bool read_dry_run(const Field *field) {
    return field_read_flag(field, &field->request->eval.dry_run);
}

static bool read_explain(const Field *field) {
    return field_read_flag(field, &field->request->eval.explain);
}

static bool read_seed(const Field *field) {
    Integer seed = 0;
    field->request->eval.has_seed =
        field_read_integer(field, 0, UINT64_MAX, "an integer from 0 to 2**64 - 1", &seed);
    field->request->eval.seed = (uint64_t)seed;
    return field->request->eval.has_seed;
}

static bool read_timeout(const Field *field) {
    Integer milliseconds = 0;
    const bool ok =
        field_read_integer(field, 1, INT64_MAX, "a whole number above 0", &milliseconds);
    field->request->eval.timeout_ms = (int64_t)milliseconds;
    return ok;
}

static bool read_encoding(const Field *field) {
    Span name;
    if (!field_read_string(field, &name))
        return false;
    field->request->eval.wants_binary = span_is(name, "base64");
    return span_among(name, "base64 json") || field_refuse(field, "base64 or json");
}

static bool read_ttl(const Field *field) {
    return field_read_lease(field, &field->request->eval.terms.lease);
}

static bool read_grace(const Field *field) {
    return field_read_grace(field, &field->request->eval.terms.grace);
}

static bool read_persist(const Field *field) {
    field->request->eval.terms.has_persist = true;
    return field_read_flag(field, &field->request->eval.terms.persist);
}

static bool read_async(const Field *field) {
    return field_read_flag(field, &field->request->eval.is_async);
}

// A lone number has no name yet.
static bool read_versions(const Field *field) {
    JsonMembers members = {&(JsonMember){.value = field->text}, 1};
    if (field->is_json && span_starts_with(field->text, "{") &&
        !json_split(field->context, field->text, &members))
        return false;
    Condition *conditions = context_allocate(field->context, members.count, sizeof *conditions);
    for (size_t i = 0; conditions && i < members.count; i++) {
        const Field part = {field->context, NULL, members.items[i].value, field->is_json};
        Integer version;
        if (!field_read_integer(&part, 0, UINT64_MAX, "a version, or 0 for no array,", &version))
            return false;
        conditions[i] = (Condition){members.items[i].key, (uint64_t)version};
    }
    field->request->eval.terms.conditions = field->request->conditions = conditions;
    field->request->eval.terms.condition_count = members.count;
    return conditions != NULL;
}

static bool read_destination(const Field *field, Destination *destination) {
    destination->store =
        !span_is(field->text, "false") && !(field->is_json && span_is(field->text, "null"));
    if (!destination->store || span_is(field->text, "true"))
        return true;
    if (field->is_json && !span_starts_with(field->text, "\""))
        return field_refuse(field, "a name, true or false");
    return field_read_string(field, &destination->name) &&
           (destination->name.length > 0 || field_refuse(field, "a name"));
}

static bool read_store(const Field *field) {
    EvalRequest *eval = &field->request->eval;
    JsonMembers members = {&(JsonMember){.value = field->text}, 1};
    if (field->is_json && strchr("{[", field->text.data[0])) {
        eval->store_form = field->text.data[0] == '{' ? RESULT_DICT : RESULT_TUPLE;
        if (!json_split(field->context, field->text, &members))
            return false;
    }
    Destination *destinations =
        context_allocate(field->context, members.count, sizeof *destinations);
    for (size_t i = 0; destinations && i < members.count; i++) {
        const Field part = {field->context, field->request, members.items[i].value, field->is_json};
        destinations[i].key = members.items[i].key;
        if (!read_destination(&part, &destinations[i]))
            return false;
    }
    eval->destinations = destinations;
    eval->destination_count = members.count;
    return destinations != NULL;
}

static bool read_operands(Context *context, const JsonMembers *members, RestRequest *request,
                          Operand *operands) {
    for (size_t i = 0; operands && i < members->count; i++) {
        Operand *operand = &operands[request->eval.operand_count++];
        operand->name = members->items[i].key;
        if (!operand_read(context, members->items[i].value, request->eval.function.data != NULL,
                          operand)) {
            char subject[160];
            if (operand->name.data)
                snprintf(subject, sizeof subject, "%.*s", SPAN_PRINT(operand->name));
            else
                snprintf(subject, sizeof subject, "args[%zu]", i);
            error_prefix(&context->error, subject);
            return false;
        }
    }
    request->eval.operands = operands;
    return operands != NULL;
}

static bool read_inputs(const Field *field) {
    JsonMembers members;
    return field_read_members(field, "{", "an object", &members) &&
           read_operands(field->context, &members, field->request,
                         context_allocate(field->context, members.count, sizeof(Operand)));
}

static bool keep_args(const Field *field) {
    field->request->args = field->text;
    return true;
}

static bool keep_kwargs(const Field *field) {
    field->request->kwargs = field->text;
    return true;
}

static bool read_number(const Field *field) {
    Integer number = 0;
    const bool ok = field_read_integer(field, 0, INT64_MAX, "a whole number", &number);
    field->request->piece.number = (uint64_t)number;
    field->request->has_number = true;
    return ok;
}

static bool read_keep(const Field *field) {
    return batch_read_refs(field, &field->request->piece.kept);
}

static bool read_release(const Field *field) {
    return batch_read_refs(field, &field->request->piece.released);
}

enum { OF_PROGRAM = 1, OF_CALL = 2, OF_BOTH = 3, OF_PIECE = 4, OF_ALL = 7 };

static const struct {
    const char *name;
    int routes;
    bool (*read)(const Field *field);
} fields[] = {
    {"expr", OF_PROGRAM | OF_PIECE, read_expr},
    {"inputs", OF_PROGRAM | OF_PIECE, read_inputs},
    {"args", OF_CALL, keep_args},
    {"kwargs", OF_CALL, keep_kwargs},
    {"store", OF_BOTH, read_store},
    {"device", OF_ALL, read_device},
    {"seed", OF_BOTH, read_seed},
    {"stats", OF_BOTH, read_stats},
    {"timeout_ms", OF_ALL, read_timeout},
    {"encoding", OF_BOTH, read_encoding},
    {"dry_run", OF_BOTH, read_dry_run},
    {"ttl_s", OF_ALL, read_ttl},
    {"persist", OF_BOTH, read_persist},
    {"if_version", OF_BOTH, read_versions},
    {"async", OF_BOTH, read_async},
    {"grace_s", OF_ALL, read_grace},
    {"explain", OF_BOTH, read_explain},
    {"piece", OF_PIECE, read_number},
    {"keep", OF_PIECE, read_keep},
    {"release", OF_PIECE, read_release},
};

static bool read_field(const Field *field, Span name) {
    RestRequest *request = field->request;
    Error *error = &field->context->error;
    const int route = request->piece.workspace.data ? OF_PIECE
                      : request->eval.function.data ? OF_CALL
                                                    : OF_PROGRAM;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!(fields[i].routes & route) || !span_is(name, fields[i].name))
            continue;
        if (field->is_json && span_is(field->text, "null"))
            return true;
        if (request->given >> i & 1)
            return FAIL(error, ERROR_VALUE, "%s is given both in the body and in the query",
                        fields[i].name);
        request->given |= 1U << i;
        if (!fields[i].read(field))
            error_prefix(error, fields[i].name);
        return !error_failed(error);
    }
    Suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].routes & route)
            suggestion_offer(&nearest, span_of(fields[i].name));
    return FAIL(error, ERROR_VALUE, "the field \"%.*s\" is unknown%s", SPAN_PRINT(name),
                nearest.text);
}

static bool read_object(Context *context, Span text, RestRequest *request) {
    JsonMembers members;
    if (!span_starts_with(text, "{"))
        return FAIL(&context->error, ERROR_VALUE,
                    "invalid JSON: the body must be an object such as %s",
                    request->eval.function.data
                        ? "{\"args\": [[1, 2, 3]]}"
                        : "{\"expr\": \"sum([1, 2, 3])\"}, or a bare program sent as text/plain");
    if (!json_split(context, text, &members))
        return false;
    for (size_t i = 0; i < members.count; i++)
        if (!read_field(&(Field){context, request, members.items[i].value, true},
                        members.items[i].key))
            return false;
    return true;
}

// A shell may have eaten the quotes of an object's first key, or Python have printed single ones.
static bool opens_with_field(Span text) {
    if (!span_starts_with(text, "{"))
        return false;
    Span rest = span_after(text, 1), key = span_split(&rest, ':');
    while (key.length > 0 && strchr("\"'\\", key.data[0]))
        key = span_after(key, 1);
    while (key.length > 0 && strchr("\"'\\", key.data[key.length - 1]))
        key.length--;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].routes & OF_PROGRAM && span_is(key, fields[i].name))
            return true;
    return false;
}

bool request_read_program(Context *context, Span body, bool is_json, RestRequest *request) {
    const Span text = span_trim(span_skip_mark(body));
    if (text.length == 0)
        return true;
    if (is_json || opens_with_field(text))
        return read_object(context, text, request);
    return read_field(&(Field){context, request, body, false}, span_of("expr"));
}

bool request_read_call(Context *context, Span body, RestRequest *request) {
    const Span text = span_trim(span_skip_mark(body));
    JsonMembers args, kwargs;
    if ((text.length > 0 && !read_object(context, text, request)) ||
        !field_read_members(&(Field){context, request, request->args, true}, "[", "a list of args",
                            &args) ||
        !field_read_members(&(Field){context, request, request->kwargs, true}, "{",
                            "an object of kwargs", &kwargs))
        return false;
    Operand *operands = context_allocate(context, args.count + kwargs.count, sizeof *operands);
    request->eval.positional_count = args.count;
    return read_operands(context, &args, request, operands) &&
           read_operands(context, &kwargs, request, operands);
}

bool request_read_piece(Context *context, Span body, RestRequest *request) {
    const Span text = span_trim(span_skip_mark(body));
    request->piece.eval = &request->eval;
    request->eval.expr = span_of("");
    return (!span_starts_with(text, "{") || read_object(context, text, request)) &&
           (request->has_number ||
            FAIL(&context->error, ERROR_VALUE,
                 "the body must be an object with the piece's number, such as {\"piece\": 0}"));
}

bool request_read_parameter(Context *context, Span name, Span value, RestRequest *request) {
    return read_field(&(Field){context, request, value, false}, name);
}

bool request_name_version(RestRequest *request, Span name, Error *error) {
    if (request->eval.terms.condition_count != 1 || request->conditions->name.data)
        return true;
    request->conditions->name = name;
    return name.length > 0 ||
           FAIL(
               error, ERROR_VALUE,
               "if_version: a lone number needs one name to store under; give {\"NAME\": VERSION}");
}

bool request_complete(Context *context, RestRequest *request) {
    EvalRequest *eval = &request->eval;
    request_name_version(request,
                         eval->destination_count == 1 ? eval->destinations->name : (Span){0},
                         &context->error);
    if (!eval->expr.data)
        eval->expr = span_of("");
    request->format = export_prepare(eval, request->format);
    eval->most_elements =
        request->format != FORMAT_JSON || eval->wants_binary ? 0 : REQUEST_MAX_JSON_ELEMENTS;
    return !context_failed(context);
}
