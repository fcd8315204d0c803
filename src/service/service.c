#include "service/service.h"

#include "lang/lexer.h"

#include <stdlib.h>

Service *service_open(const ServiceOptions *options, Error *error) {
    Service *service = calloc(1, sizeof *service);
    if (!service) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    service->options = *options;
    if (op_table_open(&service->ops, error) && (service->store = store_open(error)) &&
        scheduler_open(&service->scheduler, &options->scheduler, error))
        return service;
    service_close(service);
    return NULL;
}

void service_close(Service *service) {
    if (service->store)
        store_close(service->store);
    scheduler_close(&service->scheduler);
    op_table_close(&service->ops);
    free(service);
}

void service_begin_request(Service *service, Context *context) {
    context_init(context);
    context->cancel = &service->stopping;
}

bool service_check_ready(Service *service, Error *error) {
    if (atomic_load(&service->stopping))
        return FAIL(error, ERROR_UNAVAILABLE, "the server is stopping");
    for (int i = 0; i < service->scheduler.count; i++) {
        const Device *device = service->scheduler.stations[i].device;
        if (atomic_load(&device->broken))
            return FAIL(error, ERROR_UNAVAILABLE, "%s has failed; restart arrayd", device->name);
    }
    return true;
}

bool service_check_name(Span name, Error *error) {
    if (!name_is_valid(name) || name.length > STORE_MAX_NAME)
        return FAIL(
            error, ERROR_VALUE,
            "'%.*s' is not a name: a name has up to %d letters, digits and underscores, and "
            "does not begin with a digit",
            SPAN_PRINT(name), STORE_MAX_NAME);
    if (name_is_keyword(name) || span_among(name, "np cp pi inf nan"))
        return FAIL(error, ERROR_VALUE, "'%.*s' is reserved in programs; choose another name",
                    SPAN_PRINT(name));
    return true;
}

bool service_refuse_ref(Service *service, Span ref, Error *error) {
    Suggestion nearest = {.wanted = ref};
    store_suggest(service->store, &nearest);
    return FAIL(error, ERROR_MISSING, "no array '%.*s' is stored%s", SPAN_PRINT(ref), nearest.text);
}

bool service_describe(Service *service, Context *context, Span ref, Stored *stored) {
    return store_pin(service->store, context, &ref, 1, stored) &&
           (stored->array.buffer || service_refuse_ref(service, ref, &context->error));
}

bool service_delete(Service *service, Context *context, Span ref, Stored *deleted) {
    return store_delete(service->store, ref, deleted) ||
           service_refuse_ref(service, ref, &context->error);
}

bool service_list(Service *service, Context *context, Span page_token, int64_t page_size,
                  Page *page) {
    bool has_more;
    const size_t most =
        page_size ? (size_t)MIN(page_size, SERVICE_MAX_PAGE_SIZE) : SERVICE_PAGE_SIZE;
    if (!store_list(service->store, context, page_token, most, &page->arrays, &page->count,
                    &has_more))
        return false;
    page->next_page_token = has_more ? page->arrays[page->count - 1].id : NULL;
    return true;
}
