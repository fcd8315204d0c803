// arrayd doctor: what the machine has, whether its GPUs are usable, and the remedy if not.
#ifndef ARRAYD_SERVER_DOCTOR_H
#define ARRAYD_SERVER_DOCTOR_H

#include "backend/cuda/cuda_backend.h"

#include <jansson.h>

enum { DOCTOR_USABLE = 0, DOCTOR_UNUSABLE = 1, DOCTOR_NO_GPU = 3 };

// Prints the report, and returns the exit status.
int doctor_run(const CudaOptions *options, bool as_json);

// Prints the report's JSON for people.
void doctor_print(const json_t *report);

#endif
