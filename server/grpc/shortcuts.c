// Typed methods that each stand for one call of a function.
#include "base/seed.h"
#include "server/grpc/methods.h"
#include "server/grpc/operand.h"
#include "server/grpc/work.h"

// The first is the positional one.
typedef struct {
    size_t count;
    Operand items[4];
} ArgumentList;

static void add(ArgumentList *arguments, const char *keyword, Value value) {
    arguments->items[arguments->count++] =
        (Operand){OPERAND_VALUE, span_of(keyword), .value = value};
}

static void add_text(ArgumentList *arguments, const char *keyword, const char *text) {
    if (text[0])
        add(arguments, keyword, value_string(span_of(text)));
}

static Value make_tuple(Context *context, const int64_t *integers, size_t count) {
    Value *items = context_allocate(context, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = value_integer(integers[i]);
    return value_collection(VALUE_TUPLE, items, count);
}

static Arrayd__V1__EvalResponse *call(Rpc *rpc, const char *function, const ArgumentList *arguments,
                                      const WorkOptions *options) {
    EvalRequest request = {.function = span_of(function),
                           .operands = arguments->items,
                           .operand_count = arguments->count,
                           .positional_count = 1};
    return context_failed(&rpc->context) ? NULL : work_run(rpc, &rpc->ticket, options, &request);
}

static WorkOptions storing(const char *name, const char *device, TermFields terms) {
    return (WorkOptions){device, .store = name, .store_id = !name[0], .terms = terms};
}

void serve_create(Rpc *rpc, const void *request) {
    const Arrayd__V1__CreateRequest *message = request;
    const Arrayd__V1__ArrayData array = {.dtype = message->dtype,
                                         .n_shape = message->n_shape,
                                         .shape = message->shape,
                                         .data = message->data,
                                         .n_values = message->n_values,
                                         .values = message->values,
                                         .n_int_values = message->n_int_values,
                                         .int_values = message->int_values};
    const WorkOptions options = storing(message->name, message->device, TERMS_OF(message));
    ArgumentList arguments = {1};
    operand_from_array(&rpc->context, &array, false, arguments.items);
    work_reply(rpc, call(rpc, "asarray", &arguments, &options));
}

static void reduce(Rpc *rpc, const char *function, const Arrayd__V1__SumRequest *message) {
    ArgumentList arguments = {1, {{OPERAND_REF, .ref = span_of(message->ref)}}};
    if (message->n_axis > 0)
        add(&arguments, "axis", make_tuple(&rpc->context, message->axis, message->n_axis));
    add(&arguments, "keepdims", value_bool(message->keepdims));
    add_text(&arguments, "dtype", message->dtype);
    const WorkOptions options = {message->device, message->encoding, message->store,
                                 message->store_id, .terms = TERMS_OF(message)};
    work_reply(rpc, call(rpc, function, &arguments, &options));
}

void serve_sum(Rpc *rpc, const void *request) {
    reduce(rpc, "sum", request);
}

void serve_mean(Rpc *rpc, const void *request) {
    reduce(rpc, "mean", request);
}

void serve_randn(Rpc *rpc, const void *request) {
    const Arrayd__V1__RandnRequest *message = request;
    uint64_t seed = message->seed;
    if (!message->seeding_case)
        seed_pick(&seed, &rpc->context.error);
    ArgumentList arguments = {0};
    add(&arguments, "", make_tuple(&rpc->context, message->shape, message->n_shape));
    add(&arguments, "seed", value_integer(seed));
    add_text(&arguments, "dtype", message->dtype);
    add_text(&arguments, "generator", message->generator);
    const WorkOptions options = storing(message->name, message->device, TERMS_OF(message));
    Arrayd__V1__EvalResponse *reply = call(rpc, "standard_normal", &arguments, &options);
    if (reply) {
        reply->seeding_case = ARRAYD__V1__EVAL_RESPONSE__SEEDING_SEED;
        reply->seed = seed;
    }
    work_reply(rpc, reply);
}
