// Two GPUs without hardware, for tests: one library in place of CUDA's runtime and driver, and
// wrapped around the real NVRTC. Memory, streams, events and modules each belong to a device, and a
// call that uses one while another device is current ends the process with a message.
#ifndef ARRAYD_TESTS_STANDIN_H
#define ARRAYD_TESTS_STANDIN_H

#include <stdbool.h>
#include <stddef.h>

// Registers `bytes` of new zeroed memory with the current device.
void *standin_create(size_t bytes);
void standin_destroy(void *object, const char *call);

// Ends the process unless the current device owns all of these bytes.
void standin_require(const void *address, size_t bytes, const char *call);

// Ends the process if the address is in another device's memory.
void standin_forbid_foreign(const void *address, const char *call);

#endif
