// The CPU as a device.
#ifndef ARRAYD_BACKEND_CPU_CPU_H
#define ARRAYD_BACKEND_CPU_CPU_H

#include "backend/backend.h"

// Opens "cpu:INDEX" as one of `sharing` devices that divide the machine's memory and cores.
// `threads` of 0 takes that share of the cores. Close it through its backend.
Device *cpu_open(int index, int sharing, int threads, Error *error);

#endif
