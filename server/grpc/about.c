// What the server says about itself. These replies are REST's, field for field.
#include "server/about.h"
#include "server/grpc/methods.h"

static void *convert(Context *context, const ProtobufCMessageDescriptor *type, json_t *object);

// Every member of a repeated field here is a pointer.
static void convert_member(Context *context, const ProtobufCFieldDescriptor *field, json_t *json,
                           void *member) {
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        *(void **)member = convert(context, field->descriptor, json);
    else if (field->type == PROTOBUF_C_TYPE_STRING)
        *(const char **)member = json_is_string(json) ? json_string_value(json) : "";
    else if (field->type == PROTOBUF_C_TYPE_BOOL)
        *(protobuf_c_boolean *)member = json_is_true(json);
    else
        *(int64_t *)member = json_integer_value(json);
}

// Borrows the object's strings.
static void *convert(Context *context, const ProtobufCMessageDescriptor *type, json_t *object) {
    char *message = message_create(context, type);
    for (const ProtobufCFieldDescriptor *field = type->fields;
         message && field < type->fields + type->n_fields; field++) {
        json_t *json = json_object_get(object, field->name);
        if (field->label != PROTOBUF_C_LABEL_REPEATED) {
            convert_member(context, field, json, message + field->offset);
            continue;
        }
        void **members = context_allocate(context, json_array_size(json), sizeof *members);
        for (size_t i = 0; members && i < json_array_size(json); i++)
            convert_member(context, field, json_array_get(json, i), &members[i]);
        *(void ***)(message + field->offset) = members;
        *(size_t *)(message + field->quantifier_offset) = json_array_size(json);
    }
    return context_failed(context) ? NULL : message;
}

static void reply_with(Rpc *rpc, const ProtobufCMessageDescriptor *type, json_t *json) {
    const ProtobufCMessage *message = json ? convert(&rpc->context, type, json) : NULL;
    if (message)
        rpc_reply(rpc, message);
    else
        (void)FAIL_HOST_MEMORY(&rpc->context.error);
    json_decref(json);
}

void serve_get_info(Rpc *rpc, const void *request) {
    (void)request;
    reply_with(rpc, &arrayd__v1__get_info_response__descriptor,
               about_server(rpc->service, rpc->options, &rpc->context.caller));
}

void serve_list_devices(Rpc *rpc, const void *request) {
    (void)request;
    reply_with(rpc, &arrayd__v1__list_devices_response__descriptor,
               about_devices(&rpc->service->scheduler));
}

void serve_list_ops(Rpc *rpc, const void *request) {
    (void)request;
    reply_with(rpc, &arrayd__v1__list_ops_response__descriptor, about_ops(&rpc->service->ops));
}
