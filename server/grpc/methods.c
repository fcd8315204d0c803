#include "server/grpc/methods.h"

#include "grpc/health/v1/health.pb-c.h"

#define ARRAYS "/arrayd.v1.ArrayService/"
#define TAKES(name) &arrayd__v1__##name##_request__descriptor
#define HEALTH_REQUEST &grpc__health__v1__health_check_request__descriptor

const Method methods[] = {
    {ARRAYS "Eval", ACTION_EVAL, TAKES(eval), serve_eval},
    {ARRAYS "Call", ACTION_CALL, TAKES(call), serve_call},
    {ARRAYS "EvalStream", ACTION_STREAM, NULL, serve_eval_stream},
    {ARRAYS "Create", ACTION_UPLOAD, TAKES(create), serve_create},
    {ARRAYS "Sum", ACTION_CALL, TAKES(sum), serve_sum},
    {ARRAYS "Mean", ACTION_CALL, TAKES(sum), serve_mean}, // a MeanRequest has the same fields
    {ARRAYS "Randn", ACTION_CALL, TAKES(randn), serve_randn},
    {ARRAYS "Upload", ACTION_UPLOAD, NULL, serve_upload},
    {ARRAYS "Download", ACTION_DOWNLOAD, TAKES(download), serve_download},
    {ARRAYS "GetArray", ACTION_DESCRIBE, TAKES(get_array), serve_get_array},
    {ARRAYS "ListArrays", ACTION_LIST, TAKES(list_arrays), serve_list_arrays},
    {ARRAYS "DeleteArray", ACTION_DELETE, TAKES(delete_array), serve_delete},
    {ARRAYS "Append", ACTION_APPEND, NULL, serve_append},
    {ARRAYS "Patch", ACTION_PATCH, NULL, serve_patch},
    {ARRAYS "Release", ACTION_RELEASE, TAKES(release), serve_release},
    {ARRAYS "Renew", ACTION_RENEW, TAKES(renew), serve_renew},
    {ARRAYS "RunPiece", ACTION_PIECE, TAKES(run_piece), serve_run_piece},
    {ARRAYS "EndWorkspace", ACTION_END_WORKSPACE, TAKES(end_workspace), serve_end_workspace},
    {ARRAYS "PutModule", ACTION_PUT_MODULE, TAKES(put_module), serve_put_module},
    {ARRAYS "GetModule", ACTION_GET_MODULES, TAKES(get_module), serve_get_module},
    {ARRAYS "DeleteModule", ACTION_DELETE_MODULE, TAKES(delete_module), serve_delete_module},
    {ARRAYS "ListModules", ACTION_GET_MODULES, TAKES(list_modules), serve_list_modules},
    {ARRAYS "GetJob", ACTION_JOBS, TAKES(get_job), serve_get_job},
    {ARRAYS "CancelJob", ACTION_JOBS, TAKES(cancel_job), serve_cancel_job},
    {ARRAYS "ListJobs", ACTION_JOBS, TAKES(list_jobs), serve_list_jobs},
    {ARRAYS "GetInfo", ACTION_ABOUT, TAKES(get_info), serve_get_info},
    {ARRAYS "ListDevices", ACTION_ABOUT, TAKES(list_devices), serve_list_devices},
    {ARRAYS "ListOps", ACTION_ABOUT, TAKES(list_ops), serve_list_ops},
    {"/grpc.health.v1.Health/Check", ACTION_PROBE, HEALTH_REQUEST, serve_health_check},
    {"/grpc.health.v1.Health/Watch", ACTION_PROBE, HEALTH_REQUEST, serve_health_watch},
    {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", ACTION_STATIC, NULL,
     serve_reflection},
    {"/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", ACTION_STATIC, NULL,
     serve_reflection},
};

const size_t method_count = COUNT_OF(methods);

void methods_serve(const Method *method, Rpc *rpc) {
    const void *request = NULL;
    if (!method->request ||
        (request = message_read(&rpc->context, method->request, rpc_take_request(rpc))))
        method->serve(rpc, request);
}

void methods_refuse(Span path, Error *error) {
    Suggestion nearest = {.wanted = path};
    for (size_t i = 0; i < method_count; i++)
        suggestion_offer(&nearest, span_of(methods[i].path));
    error_set(error, ERROR_METHOD, "there is no method %.*s%s", SPAN_PRINT(path), nearest.text);
}

bool methods_have_service(Span name) {
    for (size_t i = 0; i < method_count; i++) {
        Span path = span_of(methods[i].path + 1);
        if (span_equal(span_split(&path, '/'), name))
            return true;
    }
    return false;
}
