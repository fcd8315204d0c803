#include "backend/cpu/workers.h"

#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

typedef struct Offer {
    struct Offer *prev, *next;
    void (*work)(void *);
    void *job;
    int wanted;  // helpers; the offer is listed while this is above 0
    int working; // helpers inside `work`
} Offer;

struct Workers {
    pthread_mutex_t mutex;
    pthread_cond_t offered, finished;
    Offer *offers;
    bool closing;
    int count;
    pthread_t threads[];
};

static void withdraw(Workers *workers, Offer *offer) {
    offer->wanted = 0;
    DL_DELETE(workers->offers, offer);
}

static void *help(void *argument) {
    Workers *workers = argument;
    pthread_mutex_lock(&workers->mutex);
    while (!workers->closing) {
        Offer *offer = workers->offers;
        if (!offer) {
            pthread_cond_wait(&workers->offered, &workers->mutex);
            continue;
        }
        if (--offer->wanted == 0)
            withdraw(workers, offer);
        offer->working++;
        pthread_mutex_unlock(&workers->mutex);
        offer->work(offer->job);
        pthread_mutex_lock(&workers->mutex);
        if (--offer->working == 0)
            pthread_cond_broadcast(&workers->finished);
    }
    pthread_mutex_unlock(&workers->mutex);
    return NULL;
}

Workers *workers_open(int helpers, Error *error) {
    Workers *workers = calloc(1, sizeof *workers + (size_t)helpers * sizeof(pthread_t));
    if (!workers) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    pthread_mutex_init(&workers->mutex, NULL);
    pthread_cond_init(&workers->offered, NULL);
    pthread_cond_init(&workers->finished, NULL);
    for (; workers->count < helpers; workers->count++)
        if (pthread_create(&workers->threads[workers->count], NULL, help, workers) != 0) {
            error_set(error, ERROR_UNAVAILABLE, "cannot start %d threads; lower --cpu-threads",
                      helpers);
            workers_close(workers);
            return NULL;
        }
    return workers;
}

void workers_close(Workers *workers) {
    pthread_mutex_lock(&workers->mutex);
    workers->closing = true;
    pthread_cond_broadcast(&workers->offered);
    pthread_mutex_unlock(&workers->mutex);
    for (int i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->finished);
    pthread_cond_destroy(&workers->offered);
    pthread_mutex_destroy(&workers->mutex);
    free(workers);
}

void workers_run(Workers *workers, int helpers, void (*work)(void *), void *job) {
    if (helpers <= 0 || workers->count == 0) {
        work(job);
        return;
    }
    Offer offer = {.work = work, .job = job, .wanted = helpers};
    pthread_mutex_lock(&workers->mutex);
    DL_APPEND(workers->offers, &offer);
    pthread_cond_broadcast(&workers->offered);
    pthread_mutex_unlock(&workers->mutex);

    work(job);

    pthread_mutex_lock(&workers->mutex);
    if (offer.wanted > 0)
        withdraw(workers, &offer);
    while (offer.working > 0)
        pthread_cond_wait(&workers->finished, &workers->mutex);
    pthread_mutex_unlock(&workers->mutex);
}
