// Moves a buffer's bytes between the host and its device, from the first to the last, through two
// blocks of pinned memory: the device copies one while the host works on the other. It takes no
// lane, so the network may set its pace.
#ifndef ARRAYD_BACKEND_TRANSFER_H
#define ARRAYD_BACKEND_TRANSFER_H

#include "backend/device.h"

// Starts as {.buffer = b}, and then either reads or writes. End it with transfer_close.
typedef struct {
    Buffer *buffer;   // borrowed
    size_t position;  // bytes written or read so far
    Stage *stages[2]; // for the even and the odd blocks; the buffer is retained while there are any
} Transfer;

// The data is on the device once the buffer's last byte has been written. Do not pass its end.
bool transfer_write(Transfer *transfer, const void *bytes, size_t count, Error *error);

// Ends the writing of a buffer that is not full, and puts what was written on the device.
bool transfer_flush(Transfer *transfer, Error *error);

// Gives the next bytes, at least one and at most `most`, valid until the next call. Where `most` is
// always a multiple of a dtype's size, they are whole elements.
bool transfer_read(Transfer *transfer, size_t most, Span *bytes, Error *error);

void transfer_close(Transfer *transfer);

// A copy of `source` on `device`, or on the host for NULL, held until the context finishes.
Buffer *transfer_copy(Context *context, Buffer *source, Device *device);

#endif
