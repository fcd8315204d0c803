#include "base/clock.h"

#include <time.h>

static struct timespec to_timespec(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

int64_t clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

void clock_sleep(int64_t nanoseconds) {
    const struct timespec span = to_timespec(nanoseconds);
    nanosleep(&span, NULL);
}

void clock_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t time) {
    const struct timespec until = to_timespec(time);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}
