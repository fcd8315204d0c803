// Fails each host allocation of a request in turn. The linker sends the allocator's calls here.
#include "unit.h"

#include "service/eval.h"
#include "service/upload.h"

static _Thread_local long countdown; // the allocation that makes it 0 fails

#define WRAP(Result, name, failure, parameters, arguments)                                         \
    Result __real_##name parameters;                                                               \
    Result __wrap_##name parameters {                                                              \
        return --countdown == 0 ? (failure) : __real_##name arguments;                             \
    }
WRAP(void *, malloc, NULL, (size_t bytes), (bytes))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t bytes), (old, bytes))
WRAP(void *, aligned_alloc, NULL, (size_t unit, size_t bytes), (unit, bytes))
WRAP(int, posix_memalign, 1, (void **memory, size_t unit, size_t bytes), (memory, unit, bytes))

static bool upload(Service *service, Context *context) {
    const UploadRequest request = {span_of("x"), .hints = {DTYPE_FLOAT32, -1, .length = -1}};
    Upload *started = upload_begin(service, context, &request);
    return started && upload_feed(started, span_of("[[1, 2, 3], [4, 5, 6]]")) &&
           upload_finish(started, &(UploadReply){0});
}

static bool upload_table(Service *service, Context *context) {
    const UploadRequest request = {
        span_of("x"), .hints = {DTYPE_NONE, -1, .length = -1, .columns = span_of("b,a")}};
    Upload *started = upload_begin(service, context, &request);
    return started && upload_feed(started, span_of("Title\nn;a;b\nx;1,5;2\n#off\ny;3;\n")) &&
           upload_finish(started, &(UploadReply){0});
}

static bool evaluate(Service *service, Context *context) {
    const Destination names[] = {{.store = true, .name = span_of("x")},
                                 {.store = true, .name = span_of("y")}};
    const EvalRequest request = {
        span_of("m = mean(x, axis=0); d = {'a': x - m}\n"
                "def f(a, k=1):\n    a[k] += cumsum(a[[0]])\n"
                "for i, row in enumerate(x):\n    f(d['a'], k=i)\n    m = m + row[row > 0]\n"
                "d['a'] * [1, 2, 3] + m, x[argmax(x[:, 0])], std(randn(99999))"),
        .store_form = RESULT_TUPLE, .destinations = names, .destination_count = 2};
    return service_eval(service, context, &request, &(EvalReply){0});
}

static uint64_t version_of_x(Service *service) {
    Context context;
    Stored stored = {0};
    context_init(&context);
    service_describe(service, &context, span_of("x"), &stored);
    context_finish(&context);
    return stored.version;
}

// Serves the request on a new service, with one allocation failing, and says whether it got that
// far. Some failures are survived, such as the first try of a device's allocation.
static bool fail_one(bool (*request)(Service *, Context *), bool has_x, long failing) {
    const ServiceOptions options = {{"cpu", .queue_depth = 1, .cpu_threads = 1}};
    Service *service = service_open(&options, &(Error){0});
    Context context;
    context_init(&context);
    assert_true(service && (!has_x || upload(service, &context)));
    context_finish(&context);
    const Device *device = service->scheduler.stations[0].device;
    const size_t used = device->memory_used;

    context_init(&context);
    countdown = failing;
    const bool ok = request(service, &context), reached = countdown <= 0;
    countdown = 0;
    context_finish(&context);
    assert_int_equal(context.error.kind, ok || !reached ? ERROR_NONE : ERROR_MEMORY);
    assert_int_equal(version_of_x(service), has_x + ok);
    assert_true(ok || (store_count(service->store) == has_x && device->memory_used == used));
    service_close(service);
    return reached;
}

TEST(a_request_that_runs_out_of_host_memory_changes_nothing) {
    long uploads = 1, tables = 1, programs = 1;
    while (fail_one(upload, false, uploads))
        uploads++;
    while (fail_one(upload_table, true, tables))
        tables++;
    while (fail_one(evaluate, true, programs))
        programs++;
    assert_true(uploads > 5 && tables > 10 && programs > 20);
}

RUN_TESTS(cmocka_unit_test(a_request_that_runs_out_of_host_memory_changes_nothing))
