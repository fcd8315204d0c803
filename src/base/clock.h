// Monotonic time, and waiting by it.
#ifndef ARRAYD_BASE_CLOCK_H
#define ARRAYD_BASE_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

int64_t clock_now(void);

// Cheaper than a comparison with clock_now while the time is far off.
bool clock_has_reached(int64_t time);
void clock_sleep(int64_t nanoseconds);

// Waits for a signal, but no longer than until `time`.
void clock_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t time);

#endif
