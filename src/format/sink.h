// Where a reader puts the array that it reads.
#ifndef ARRAYD_FORMAT_SINK_H
#define ARRAYD_FORMAT_SINK_H

#include "backend/transfer.h"

typedef struct Sink {
    Context *context;
    // The device for about so many bytes; the same at every call. NULL for the request's host
    // memory.
    Device *(*device)(struct Sink *sink, size_t bytes);
} Sink;

// Takes an array's bytes in pieces of any size, and makes them native: little-endian, and each bool
// 0 or 1. Starts as {0}; end it with filler_close.
typedef struct {
    Array array;
    size_t received;
    bool big_endian;
    unsigned char partial[8]; // of a number that is cut between two pieces
    Transfer transfer;
} Filler;

// Allocates the array.
bool filler_open(Filler *filler, Sink *sink, DType dtype, const Shape *shape);

// It is an error to give too many bytes here, or to have given too few at the finish.
bool filler_feed(Filler *filler, Span bytes, Error *error);
bool filler_finish(const Filler *filler, Error *error);
void filler_close(Filler *filler);

// Keeps bytes whose number is not known beforehand, to be replayed once. The first mebibyte is on
// the host and the rest on the sink's device. Starts as {sink}; end it with spool_close.
typedef struct {
    Sink *sink;
    Buffer **chunks;
    size_t chunk_count, bytes;
    Transfer transfer;
} Spool;

bool spool_write(Spool *spool, Span bytes);

// Passes the bytes to `take` in pieces that are multiples of 4 KiB, but for the last.
bool spool_replay(Spool *spool, bool (*take)(void *, Span), void *argument);
void spool_close(Spool *spool);

#endif
