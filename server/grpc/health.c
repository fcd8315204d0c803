// The standard health service. It says what GET /readyz does.
#include "base/clock.h"
#include "grpc/health/v1/health.pb-c.h"
#include "server/grpc/methods.h"

#define STATUS(name) GRPC__HEALTH__V1__HEALTH_CHECK_RESPONSE__SERVING_STATUS__##name
#define WATCH_INTERVAL (50 * MILLISECOND)

typedef Grpc__Health__V1__HealthCheckResponse Health;

static Health examine(Rpc *rpc, const Grpc__Health__V1__HealthCheckRequest *request) {
    Health health = GRPC__HEALTH__V1__HEALTH_CHECK_RESPONSE__INIT;
    Error reason = {0};
    if (request->service[0] && !methods_have_service(span_of(request->service)))
        health.status = STATUS(SERVICE_UNKNOWN);
    else
        health.status =
            service_check_ready(rpc->service, &reason) ? STATUS(SERVING) : STATUS(NOT_SERVING);
    return health;
}

void serve_health_check(Rpc *rpc, const void *request) {
    const Health health = examine(rpc, request);
    if (health.status == STATUS(SERVICE_UNKNOWN))
        error_set(&rpc->context.error, ERROR_MISSING,
                  "there is no such service; ask for \"\" or arrayd.v1.ArrayService");
    else
        rpc_reply(rpc, &health.base);
}

void serve_health_watch(Rpc *rpc, const void *request) {
    for (int told = -1; !context_failed(&rpc->context); clock_sleep(WATCH_INTERVAL)) {
        // A server that stops says so before it ends the call.
        const bool ends = context_interrupted(&rpc->context);
        const Health health = examine(rpc, request);
        if ((int)health.status != told)
            rpc_send(rpc, message_pack(&health.base));
        told = (int)health.status;
        if (ends)
            context_check(&rpc->context);
    }
}
