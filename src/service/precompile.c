#include "service/precompile.h"

#include "base/clock.h"
#include "base/machine.h"
#include "base/thread.h"

#include <stdlib.h>

enum {
    MOST_KERNELS = 256,
    MOST_COMPILERS = 15,
    DRY_RUN_MS = 250, // about one compile
};

typedef struct {
    struct Precompiler *owner;
    pthread_t thread;
    Context context; // it holds its kernels in the cache
} Helper;

typedef struct Precompiler {
    const Precompilation *of;
    Device *device;
    atomic_bool is_over;
    Helper scout;

    pthread_mutex_t mutex; // guards the rest, of which only the scout changes the counts of lists
    pthread_cond_t changed;
    bool has_all;
    uint64_t identities[MOST_KERNELS];
    Kernel *kernels[MOST_KERNELS];
    int kernel_count, taken, idle;
    Helper compilers[MOST_COMPILERS];
    int compiler_count;
} Precompiler;

// Of all requests together, which have a core each of their own to compile on.
static atomic_int running_compilers;

// NULL once there will be no more.
static const Kernel *take(Precompiler *self) {
    pthread_mutex_lock(&self->mutex);
    self->idle++;
    while (self->taken == self->kernel_count && !self->has_all)
        pthread_cond_wait(&self->changed, &self->mutex);
    self->idle--;
    const Kernel *kernel =
        self->taken < self->kernel_count && !self->is_over ? self->kernels[self->taken++] : NULL;
    pthread_mutex_unlock(&self->mutex);
    return kernel;
}

// A compile that fails is left for the request to repeat and report.
static void *compile(void *argument) {
    Helper *helper = argument;
    Device *device = helper->owner->device;
    for (const Kernel *kernel; (kernel = take(helper->owner));)
        if (!device->backend->prepare(device, &helper->context, kernel))
            break;
    running_compilers--;
    return NULL;
}

static bool start_helper(Precompiler *self, Helper *helper, void *(*run)(void *)) {
    helper->owner = self;
    helper->context = (Context){.started = clock_now(),
                                .cancel = &self->is_over,
                                .halt = self->of->context->halt,
                                .caller = self->of->context->caller,
                                .host.share = self->of->context->host.share};
    return thread_start(&helper->thread, run, helper);
}

static void add_compiler(Precompiler *self) {
    if (++running_compilers < machine_core_count() && self->compiler_count < MOST_COMPILERS &&
        start_helper(self, &self->compilers[self->compiler_count], compile))
        self->compiler_count++;
    else
        running_compilers--;
}

static void observe(void *argument, const Kernel *kernel) {
    Precompiler *self = argument;
    const uint64_t identity = self->device->backend->identify(self->device, kernel);
    for (int i = 0; i < self->kernel_count; i++)
        if (self->identities[i] == identity)
            return;
    Kernel *copy = self->kernel_count < MOST_KERNELS ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return;
    *copy = *kernel;
    pthread_mutex_lock(&self->mutex);
    self->identities[self->kernel_count] = identity;
    self->kernels[self->kernel_count++] = copy;
    const bool needs_more = self->kernel_count - self->taken > self->idle;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->mutex);
    if (needs_more)
        add_compiler(self);
}

// The request's own arrays may change or move while it runs, so the dry run gets only their forms.
static const Operand *outline_operands(Context *context, const Operand *given, size_t count) {
    Operand *operands = context_allocate(context, count, sizeof *operands);
    for (size_t i = 0; operands && i < count; i++) {
        operands[i] = given[i];
        if (given[i].kind == OPERAND_LIST)
            operands[i].items = outline_operands(context, given[i].items, given[i].count);
        Array *form =
            given[i].kind == OPERAND_ARRAY ? context_allocate(context, 1, sizeof *form) : NULL;
        if (form) {
            *form = (Array){given[i].array->dtype, given[i].array->shape};
            operands[i].array = form;
        }
    }
    return operands;
}

static void *scout(void *argument) {
    Helper *helper = argument;
    Precompiler *self = helper->owner;
    const EvalRequest *real = self->of->request;
    const EvalRequest request = {
        real->expr,
        real->function,
        real->index,
        outline_operands(&helper->context, real->operands, real->operand_count),
        real->operand_count,
        real->positional_count,
        .device = real->device,
        .timeout_ms = DRY_RUN_MS,
        .dry_run = true,
        .explain = true,
        .hooks = {self, .observe = observe}};
    if (!context_failed(&helper->context))
        self->of->evaluate(self->of->service, &helper->context, &request, &(EvalReply){0});
    context_finish(&helper->context);
    pthread_mutex_lock(&self->mutex);
    self->has_all = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static void start(void *owner, Device *device) {
    Precompilation *precompilation = owner;
    precompilation->context->before_compile.call = NULL;
    Precompiler *self =
        running_compilers + 1 < machine_core_count() ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return;
    self->of = precompilation;
    self->device = device;
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->changed, NULL);
    if (start_helper(self, &self->scout, scout))
        precompilation->started = self;
    else
        free(self);
}

void precompile_arm(Precompilation *precompilation) {
    precompilation->context->before_compile.call = start;
    precompilation->context->before_compile.owner = precompilation;
}

void precompile_finish(Precompilation *precompilation) {
    Progress *progress = &precompilation->context->progress;
    Precompiler *self = precompilation->started;
    precompilation->context->before_compile.call = NULL;
    if (!self)
        return;
    self->is_over = true;
    pthread_join(self->scout.thread, NULL);
    for (Helper *helper = self->compilers; helper < self->compilers + self->compiler_count;
         helper++) {
        pthread_join(helper->thread, NULL);
        progress->compiled += helper->context.progress.compiled;
        progress->cache_hits -= MIN(progress->cache_hits, helper->context.progress.compiled);
        progress->compile_ms += helper->context.progress.compile_ms;
        context_finish(&helper->context);
    }
    for (int i = 0; i < self->kernel_count; i++)
        free(self->kernels[i]);
    free(self);
}
