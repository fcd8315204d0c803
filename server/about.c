#include "server/about.h"

#include "backend/device.h"
#include "lang/syntax/parser.h"
#include "runtime/table.h"
#include "server/http/request.h"

// Takes over both. A failure gives NULL, which json_pack and this pass on.
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *version_text(int version) {
    return version ? json_sprintf("%d.%d", version / 1000, version % 1000 / 10) : json_null();
}

json_t *about_server(Service *service, const TransportOptions *options, const Caller *caller) {
    const CudaVersions cuda = cuda_versions(service->scheduler.cuda);
    json_t *devices = json_array();
    for (int i = 0; i < service->scheduler.count; i++)
        devices = append(devices, json_string(service->scheduler.devices[i].device->name));
    // clang-format off
    json_t *limits = json_pack(
        "{si si si si si sI si si si sI sI si si si sI}",
        "program_bytes", PROGRAM_MAX_BYTES,
        "nesting", PROGRAM_MAX_NESTING,
        "operations", GRAPH_MAX_NODES,
        "axes", SHAPE_MAX_AXES,
        "json_elements", REQUEST_MAX_JSON_ELEMENTS,
        "body_bytes", (json_int_t)options->max_body,
        "connections", options->max_connections,
        "idle_seconds", options->idle_seconds,
        "queue_depth", service->options.scheduler.queue_depth,
        "timeout_ms", (json_int_t)service->options.timeout_ms,
        "handle_ttl_s", (json_int_t)service->options.depot.handle_ttl_s,
        "arrays", service->options.depot.max_arrays,
        "jobs", service->options.max_jobs,
        "batch_refs", HANDLES_MAX_BATCH,
        "quota_bytes", (json_int_t)caller->quota);
    return json_pack(
        "{ss so so ss? so so ss ss sI sI sb si ss? so}",
        "version", ARRAYD_VERSION,
        "cuda_runtime", version_text(cuda.runtime),
        "cuda_driver", version_text(cuda.driver),
        "driver_release", cuda.driver_release[0] ? cuda.driver_release : NULL,
        "nvrtc", version_text(cuda.nvrtc),
        "devices", devices,
        "namespace", caller->tenant->name,
        "role", role_name(caller->role),
        "arrays", (json_int_t)store_count((Store *)caller->tenant),
        "memory_used", (json_int_t)caller->tenant->bytes,
        "can_persist", service->depot.disk != NULL,
        "http_port", options->http_port,
        "socket", options->socket_name[0] ? options->socket_name : NULL,
        "limits", limits);
    // clang-format on
}

static json_t *about_device(ScheduledDevice *scheduled) {
    Device *device = scheduled->device;
    int running, queued;
    lanes_count(&scheduled->lanes, &running, &queued);
    const int capability = device->compute_capability;
    // clang-format off
    return json_pack(
        "{ss ss ss so si sI sI sI sI si si}",
        "name", device->name,
        "kind", device->backend->kind,
        "model", device->model,
        "compute_capability", version_text(capability / 10 * 1000 + capability % 10 * 10),
        "processors", device->processors,
        "memory_used", (json_int_t)atomic_load(&device->memory_used),
        "memory_reserved", (json_int_t)device_reserved(device),
        "memory_limit", (json_int_t)device->memory_limit,
        "memory_total", (json_int_t)device->memory_total,
        "running", running,
        "queued", queued);
    // clang-format on
}

json_t *about_devices(Scheduler *scheduler) {
    json_t *devices = json_array();
    for (int i = 0; i < scheduler->count; i++)
        devices = append(devices, about_device(&scheduler->devices[i]));
    return json_pack("{so}", "devices", devices);
}

// What a client needs, beside the dtype rule, to know a result's shape and dtype without asking.
static json_t *about_traits(const Op *op) {
    const bool reduces = op->rule != RULE_OTHER && strstr(op->parameters, "keepdims");
    const struct {
        const char *name;
        bool holds;
    } traits[] = {
        {"reduction", reduces},
        {"real", op->flags & OP_REAL},
        {"whole", op->flags & OP_WHOLE},
        {"view", op->flags & OP_VIEW},
        {"attribute", op->flags & OP_ATTRIBUTE},
        {"subscripted", op->flags & OP_SUBSCRIPTED},
        {"class", op->flags & OP_CLASS},
        {"python", op->flags & OP_PYTHON},
    };
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        if (traits[i].holds)
            names = append(names, json_string(traits[i].name));
    return names;
}

static json_t *about_op(const Op *op) {
    json_t *aliases = json_array();
    Span names = span_of(op->names);
    const Span name = span_split(&names, ' ');
    while (names.length > 0) {
        const Span alias = span_split(&names, ' ');
        aliases = append(aliases, json_stringn(alias.data, alias.length));
    }
    return json_pack("{ss% so ss ss ss sb ss so}", "name", name.data, name.length, "aliases",
                     aliases, "family", op_entry(op)->family, "parameters", op->parameters,
                     "dtype_rule", op_rule_name(op->rule), "elementwise", op_is_elementwise(op),
                     "help", op->help, "traits", about_traits(op));
}

json_t *about_ops(const OpTable *table) {
    json_t *ops = json_array();
    const Op *op;
    for (size_t i = 0; (op = op_at(table, i)); i++)
        if (!(op->flags & OP_HIDDEN))
            ops = append(ops, about_op(op));
    return json_pack("{so}", "ops", ops);
}
