// Threads that run programs.
#ifndef ARRAYD_BASE_THREAD_H
#define ARRAYD_BASE_THREAD_H

#include <stdbool.h>

// Enough for the deepest program that the parser takes.
enum { THREAD_STACK_BYTES = 8 << 20 };

bool thread_start_detached(void *(*run)(void *), void *argument);

#endif
