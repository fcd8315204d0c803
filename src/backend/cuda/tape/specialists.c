#include "backend/cuda/tape/specialists.h"

#include "backend/cuda/module.h"
#include "backend/cuda/tape/source.h"
#include "base/thread.h"

#include <stdlib.h>

enum {
    MOST_KEPT = 64,
    MOST_COMPILING = 3,
    STEPS_WORTH_A_COMPILE = 400,
};

typedef struct Specialist {
    Specialists *owner;
    atomic_int holders;
    bool is_compiling;
    Compiled compiled; // without a function while it compiles, or if that failed
    Bodies bodies;
} Specialist;

struct Specialists {
    Gpu *gpu;
    pthread_mutex_t mutex; // guards the rest, and a specialist until it is compiled
    pthread_cond_t compiled;
    int count, compiling;
    Specialist *kept[MOST_KEPT]; // the most recently used first
};

Specialists *specialists_open(Gpu *gpu) {
    Specialists *self = calloc(1, sizeof *self);
    if (self)
        *self = (Specialists){gpu, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return self;
}

// As cache_finish does, it leaves the modules loaded.
void specialists_close(Specialists *self) {
    if (!self)
        return;
    pthread_mutex_lock(&self->mutex);
    while (self->compiling > 0)
        pthread_cond_wait(&self->compiled, &self->mutex);
    pthread_mutex_unlock(&self->mutex);
    for (int i = 0; i < self->count; i++)
        free(self->kept[i]);
    free(self);
}

static void let_go(Specialist *specialist) {
    if (--specialist->holders > 0)
        return;
    if (specialist->compiled.module)
        gpu_unload(specialist->owner->gpu, specialist->compiled.module);
    free(specialist);
}

void specialists_share(HeldSpecialists *to, const HeldSpecialists *from) {
    *to = *from;
    for (int i = 0; i < to->count; i++)
        to->items[i]->holders++;
}

void specialists_let_go(HeldSpecialists *held) {
    while (held->count > 0)
        let_go(held->items[--held->count]);
}

static void move_to_front(Specialists *self, int place, Specialist *specialist) {
    memmove(self->kept + 1, self->kept, (size_t)place * sizeof(Specialist *));
    self->kept[0] = specialist;
}

// One that fails stays in the list, so that it is not tried again.
static void *compile(void *argument) {
    Specialist *specialist = argument;
    Specialists *self = specialist->owner;
    Context context;
    context_init(&context);
    Text source = {0};
    Compiled compiled = {0};
    tape_emit_source(&source, &specialist->bodies);
    gpu_build(self->gpu, &context, &source, &compiled);
    context_finish(&context);
    pthread_mutex_lock(&self->mutex);
    specialist->compiled = compiled;
    specialist->is_compiling = false;
    self->compiling--;
    pthread_cond_broadcast(&self->compiled);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

// Called with the mutex held. Returns the one that had to make room, or NULL.
static Specialist *start_compile(Specialists *self, const Bodies *bodies) {
    Specialist *oldest = self->count == MOST_KEPT ? self->kept[MOST_KEPT - 1] : NULL;
    const bool may_start = self->compiling < MOST_COMPILING && !(oldest && oldest->is_compiling);
    Specialist *specialist = may_start ? malloc(sizeof *specialist) : NULL;
    if (specialist)
        *specialist = (Specialist){self, 1, true, .bodies = *bodies};
    if (!specialist || !thread_start_detached(compile, specialist)) {
        free(specialist);
        return NULL;
    }
    self->compiling++;
    self->count += !oldest;
    move_to_front(self, self->count - 1, specialist);
    return oldest;
}

static void forget(Interpreted *lately) {
    lately->steps = lately->bodies.count = lately->bodies.operation_count = 0;
    lately->bodies.has_long_tapes = false;
}

// Whether the bodies of the tapes so far are worth a compile.
static bool note_interpreted(Interpreted *lately, const Tape *tape) {
    const int steps = bodies_gather(&lately->bodies, tape);
    lately->steps += steps;
    const bool is_hot = steps > 0 && lately->steps >= STEPS_WORTH_A_COMPILE;
    if (steps == 0)
        forget(lately);
    return is_hot;
}

const Compiled *specialists_find(Specialists *self, HeldSpecialists *held, Interpreted *lately,
                                 Tape *tape) {
    for (int i = held->count - 1; i >= 0; i--)
        if (bodies_number(&held->items[i]->bodies, tape))
            return &held->items[i]->compiled;
    Specialist *found = NULL, *evicted = NULL;
    pthread_mutex_lock(&self->mutex);
    bool is_expected = false; // one would serve, though it may not be ready
    for (int i = 0; i < self->count && !found; i++) {
        if (!bodies_number(&self->kept[i]->bodies, tape))
            continue;
        if (self->kept[i]->compiled.function)
            move_to_front(self, i, found = self->kept[i]);
        is_expected = true;
    }
    const bool is_usable = found && held->count < SPECIALISTS_MOST_HELD;
    if (is_usable) {
        found->holders++;
        held->items[held->count++] = found;
    } else if (!is_expected && note_interpreted(lately, tape)) {
        evicted = start_compile(self, &lately->bodies);
        forget(lately);
    }
    pthread_mutex_unlock(&self->mutex);
    if (evicted)
        let_go(evicted);
    return is_usable ? &found->compiled : NULL;
}
