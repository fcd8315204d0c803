#include "base/clock.h"

#include <time.h>

#define MOST_TICK_AGE (100 * MILLISECOND) // ten of the slowest kernel's ticks

static struct timespec to_timespec(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

int64_t clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

bool clock_has_reached(int64_t time) {
    struct timespec tick;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &tick);
    return tick.tv_sec * SECOND + tick.tv_nsec + MOST_TICK_AGE >= time && clock_now() >= time;
}

void clock_sleep(int64_t nanoseconds) {
    const struct timespec span = to_timespec(nanoseconds);
    nanosleep(&span, NULL);
}

void clock_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t time) {
    const struct timespec until = to_timespec(time);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}
