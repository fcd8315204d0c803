// GPUs without hardware, for tests: one library in place of CUDA's runtime and driver. Memory,
// streams, events and modules each belong to a device, and a call that uses one while another
// device is current ends the process with a message.
//
// STANDIN_GPUS           their compute capabilities; "90 90" unless set
// STANDIN_PROCESSORS     the multiprocessors of each; 2 unless set
// STANDIN_WATCHDOG       1 if they limit the time of a launch
// STANDIN_DOUBLE_RATIO   their speed in float32 over that in float64; 2 unless set
// STANDIN_PEERS          1 if the first two reach each other's memory
// STANDIN_DRIVER         the driver's version of CUDA, such as 12020; the build's unless set
// STANDIN_RUNTIME        the same for the runtime
// STANDIN_INIT_STATUS    what starting the driver gives
// STANDIN_WRONG_NVRTC    a version of NVRTC whose trial kernel gives a wrong result
// STANDIN_COMPILES_TAPE  1 if NVRTC is to compile the tape too, as it does every other kernel
// STANDIN_REMEMBERS      1 to spare NVRTC a kernel that it has compiled for this binary before
// STANDIN_LAUNCH_STATUS  what every launch but the trial's gives, running nothing
// STANDIN_FAULT          a file. While it holds "KIND N STATUS", N more calls of the kind succeed
//                        and count N down; the rest give STATUS, and leave -1. The kinds are
//                        allocate, compile, load, launch, graph, copy, peer and wait.
#ifndef ARRAYD_TESTS_STANDIN_H
#define ARRAYD_TESTS_STANDIN_H

#include <stdbool.h>
#include <stddef.h>

#define STANDIN_MEMORY ((size_t)4 << 30)

int standin_setting(const char *name, int fallback);
int standin_driver(void);

// 0 beyond the last GPU.
int standin_capability(int device);

// The status that a call of this kind is to fail with, or 0.
int standin_fault(const char *kind);

// The current device, and the bytes that it owns.
int standin_device(void);
size_t standin_held(void);

// Registers `bytes` of new zeroed memory with the current device.
void *standin_create(size_t bytes);

// Returns its size.
size_t standin_destroy(void *object, const char *call);

// Ends the process unless the current device owns all of these bytes.
void standin_require(const void *address, size_t bytes, const char *call);

// Ends the process if the address is in another device's memory.
void standin_forbid_foreign(const void *address, const char *call);

#endif
