// The request's context reaches allocations, the queue and the kernel cache.
#include "unit.h"

#include "backend/cpu/cpu.h"
#include "backend/cuda/cache.h"
#include "backend/device.h"
#include "sched/lanes.h"

typedef struct {
    Device *device;
    Context context;
} Fixture;

static int set_up(void **state) {
    static Fixture fixture;
    context_init(&fixture.context);
    fixture.device = cpu_open(0, 1, 1, &fixture.context.error);
    fixture.device->memory_limit = 1000;
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    context_finish(&fixture->context);
    assert_int_equal(fixture->device->memory_used, 0);
    device_close(fixture->device);
    return 0;
}

static void expect_error(Context *context, ErrorKind kind) {
    assert_int_equal(context->error.kind, kind);
    context->error = (Error){0};
}

TEST(allocations_are_refused_beyond_the_quota_or_when_interrupted) {
    Fixture *fixture = *state;
    Context *context = &fixture->context;
    static Tenant tenant;
    context->caller = (Caller){&tenant, ROLE_READ, 500};
    assert_non_null(device_create_buffer(fixture->device, NULL, context, 300));
    assert_null(device_create_buffer(fixture->device, NULL, context, 201));
    expect_error(context, ERROR_MEMORY);
    const atomic_bool cancelled = true;
    context->cancel = &cancelled;
    assert_null(device_create_buffer(fixture->device, NULL, context, 1));
    expect_error(context, ERROR_CANCELLED);
    context->cancel = NULL;
    context->deadline = context->started;
    assert_null(device_create_buffer(fixture->device, NULL, context, 1));
    expect_error(context, ERROR_DEADLINE);
    assert_int_equal(context->memory.peak, 300);
}

static Context other;

static bool finish_other(Context *context, Device *device, size_t bytes) {
    (void)context, (void)device, (void)bytes;
    const bool held = other.deferred != NULL;
    context_finish(&other);
    return held;
}

TEST(a_full_device_asks_the_request_to_reclaim) {
    Fixture *fixture = *state;
    Context *context = &fixture->context;
    context_init(&other);
    assert_non_null(device_create_buffer(fixture->device, NULL, &other, 800));
    context->memory = (MemoryAccount){.reclaim = finish_other};
    assert_non_null(device_create_buffer(fixture->device, NULL, context, 700));
    assert_null(device_create_buffer(fixture->device, NULL, context, 700));
    expect_error(context, ERROR_MEMORY);
}

TEST(waiting_for_a_lane_ends_at_the_deadline) {
    Fixture *fixture = *state;
    Context *context = &fixture->context;
    Lanes lanes;
    assert_true(lanes_open(&lanes, fixture->device, 1, &context->error));
    for (int i = 0; i < LONG_LANES; i++)
        assert_non_null(lanes_acquire(&lanes, context, false));
    assert_non_null(lanes_acquire(&lanes, context, true));
    context_set_timeout(context, 1);
    assert_null(lanes_acquire(&lanes, context, false));
    expect_error(context, ERROR_DEADLINE);
    assert_int_equal(lanes.waiting, 0);

    // A full queue refuses only a request that has not begun.
    lanes.depth = 0;
    assert_null(lanes_acquire(&lanes, context, false));
    expect_error(context, ERROR_BUSY);
    context->progress.kernels = 1;
    assert_null(lanes_acquire(&lanes, context, false));
    expect_error(context, ERROR_DEADLINE);
    lanes_close(&lanes);
}

typedef struct {
    Lanes *lanes;
    Tenant *tenant;
    char *order; // each adds its namespace's name once it has a lane
    pthread_t thread;
} Claimant;

static void *claim_lane(void *argument) {
    const Claimant *claimant = argument;
    Context context;
    context_init(&context);
    context.caller.tenant = claimant->tenant;
    Lane *lane = lanes_acquire(claimant->lanes, &context, true);
    claimant->order[strlen(claimant->order)] = claimant->tenant->name[0];
    lanes_release(claimant->lanes, lane);
    return NULL;
}

TEST(namespaces_take_turns_however_many_requests_each_has_queued) {
    Fixture *fixture = *state;
    Context *context = &fixture->context;
    static Tenant tenants[] = {{"a"}, {"b"}, {"c"}};
    Lanes lanes;
    assert_true(lanes_open(&lanes, fixture->device, 4, &context->error));
    Lane *held = NULL;
    for (int i = 0; i < BRIEF_LANES; i++)
        held = lanes_acquire(&lanes, context, true);
    static const char arrivals[] = "aaaabbc";
    char order[sizeof arrivals] = "";
    Claimant claimants[sizeof arrivals - 1];
    for (int i = 0, running, waiting = 0; i < (int)COUNT_OF(claimants); i++) {
        claimants[i] = (Claimant){&lanes, &tenants[arrivals[i] - 'a'], order};
        assert_int_equal(pthread_create(&claimants[i].thread, NULL, claim_lane, &claimants[i]), 0);
        while (waiting <= i)
            lanes_count(&lanes, &running, &waiting);
    }
    context->caller.tenant = tenants;
    assert_null(lanes_acquire(&lanes, context, true));
    expect_error(context, ERROR_BUSY);
    lanes_release(&lanes, held);
    for (size_t i = 0; i < COUNT_OF(claimants); i++)
        pthread_join(claimants[i].thread, NULL);
    assert_string_equal(order, "abcabaa");
    lanes_close(&lanes);
}

static void count_release(void *count) {
    ++*(int *)count;
}

TEST(a_sweep_takes_only_what_is_new_and_not_kept) {
    Fixture *fixture = *state;
    Context *context = &fixture->context;
    static int old, kept, dropped;
    assert_true(context_defer(context, count_release, &old));
    context_allow_sweeps(context);
    assert_true(context_defer(context, count_release, &kept) &&
                context_defer(context, count_release, &dropped));
    assert_non_null(device_create_buffer(fixture->device, NULL, context, 300));
    char *wanted = context_allocate(context, 64, 1);
    Pointers addresses = {0};
    assert_true(context_push(context, &addresses, wanted + 63) &&
                context_push(context, &addresses, &kept));
    const size_t total = context->arena.total;
    assert_non_null(context_allocate(context, 4096, 1));

    context_sweep(context, &addresses);
    assert_true(old == 0 && kept == 0 && dropped == 1);
    assert_int_equal(context->arena.total, total);
    assert_true(context->memory.held == 0 && fixture->device->memory_used == 0);
    context_finish(context);
    assert_true(old == 1 && kept == 1 && dropped == 1);
}

TEST(memory_that_a_sweep_took_comes_back_cleared) {
    Context *context = &((Fixture *)*state)->context;
    static const char zeros[100];
    context_allow_sweeps(context);
    for (int round = 0; round < 2; round++) {
        char *bytes = context_allocate(context, sizeof zeros, 1);
        assert_memory_equal(bytes, zeros, sizeof zeros);
        memset(bytes, 1, sizeof zeros);
        context_sweep(context, &(Pointers){0});
        assert_int_equal(context->arena.total, 0);
    }
}

static bool build(void *builds, Context *context, Compiled *compiled) {
    (void)context, (void)compiled;
    return ++*(int *)builds != 1;
}

static void unload(void *unloads, void *module) {
    (void)module;
    ++*(int *)unloads;
}

TEST(the_cache_forgets_failures_and_evicts_only_what_nobody_holds) {
    Context *context = &((Fixture *)*state)->context;
    Cache cache;
    int builds = 0, unloads = 0;
    cache_init(&cache, 1, unload, &unloads);
    assert_null(cache_get(&cache, context, span_of("a"), build, &builds));
    const Compiled *first = cache_get(&cache, context, span_of("a"), build, &builds);
    assert_non_null(cache_get(&cache, context, span_of("b"), build, &builds));
    assert_ptr_equal(cache_get(&cache, context, span_of("a"), build, &builds), first);
    assert_true(builds == 3 && unloads == 0);
    context_finish(context);
    assert_int_equal(unloads, 1);
    cache_finish(&cache);
}

static bool count_pause(void *pauses) {
    return ++*(int *)pauses <= 2;
}

static bool build_beside_another(void *cache, Context *context, Compiled *compiled) {
    (void)compiled;
    return cache_get(cache, context, span_of("b"), build, &(int){1}) != NULL;
}

TEST(a_build_pauses_its_request_and_holds_up_no_other_kernel) {
    Context *context = &((Fixture *)*state)->context;
    Cache cache;
    int pauses = 0, builds = 1;
    context->pause.call = count_pause;
    context->pause.owner = &pauses;
    cache_init(&cache, 4, unload, NULL);
    assert_non_null(cache_get(&cache, context, span_of("a"), build_beside_another, &cache));
    assert_non_null(cache_get(&cache, context, span_of("a"), build, &builds));
    assert_int_equal(pauses, 2);
    // The third pause fails.
    assert_null(cache_get(&cache, context, span_of("c"), build, &builds));
    assert_int_equal(builds, 1);
    context_finish(context);
    cache_finish(&cache);
}

#define WITH_DEVICE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
RUN_TESTS(WITH_DEVICE(allocations_are_refused_beyond_the_quota_or_when_interrupted),
          WITH_DEVICE(a_full_device_asks_the_request_to_reclaim),
          WITH_DEVICE(namespaces_take_turns_however_many_requests_each_has_queued),
          WITH_DEVICE(a_sweep_takes_only_what_is_new_and_not_kept),
          WITH_DEVICE(memory_that_a_sweep_took_comes_back_cleared),
          WITH_DEVICE(a_build_pauses_its_request_and_holds_up_no_other_kernel),
          WITH_DEVICE(waiting_for_a_lane_ends_at_the_deadline),
          WITH_DEVICE(the_cache_forgets_failures_and_evicts_only_what_nobody_holds))
