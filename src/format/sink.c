#include "format/sink.h"

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 64 << 20 };

static Buffer *sink_create_buffer(Sink *sink, size_t bytes) {
    if (!sink->device)
        return buffer_create_on_host(sink->context, bytes);
    return device_create_buffer(sink->device(sink, bytes), NULL, sink->context, bytes);
}

bool filler_open(Filler *filler, Sink *sink, DType dtype, const Shape *shape) {
    filler->array = (Array){dtype, *shape, NULL};
    filler->array.buffer = filler->transfer.buffer =
        sink_create_buffer(sink, array_bytes(&filler->array));
    return filler->array.buffer != NULL;
}

static bool refuse_length(const Filler *filler, size_t got, bool more, Error *error) {
    return FAIL(error, ERROR_VALUE, "the data has %s%zu bytes, but %s of shape %s takes %zu",
                more ? "at least " : "", got, dtype_name(filler->array.dtype),
                shape_text(&filler->array.shape).text, array_bytes(&filler->array));
}

static bool feed_converted(Filler *filler, Span bytes, Error *error) {
    const size_t size = dtype_size(dtype_part(filler->array.dtype));
    unsigned char block[4096];
    size_t filled = 0;
    for (size_t i = 0, place = filler->received % size; i < bytes.length; i++) {
        const unsigned char byte = (unsigned char)bytes.data[i];
        filler->partial[size - 1 - place] = filler->array.dtype == DTYPE_BOOL ? byte != 0 : byte;
        if (++place < size)
            continue;
        memcpy(block + filled, filler->partial, size);
        place = 0;
        filled = (filled + size) % sizeof block;
        if (filled == 0 && !transfer_write(&filler->transfer, block, sizeof block, error))
            return false;
    }
    return transfer_write(&filler->transfer, block, filled, error);
}

bool filler_feed(Filler *filler, Span bytes, Error *error) {
    if (bytes.length > array_bytes(&filler->array) - filler->received)
        return refuse_length(filler, filler->received + bytes.length, true, error);
    const bool ok = filler->big_endian || filler->array.dtype == DTYPE_BOOL
                        ? feed_converted(filler, bytes, error)
                        : transfer_write(&filler->transfer, bytes.data, bytes.length, error);
    filler->received += bytes.length;
    return ok;
}

bool filler_finish(const Filler *filler, Error *error) {
    return filler->received == array_bytes(&filler->array) ||
           refuse_length(filler, filler->received, false, error);
}

void filler_close(Filler *filler) {
    transfer_close(&filler->transfer);
}

// Chunks double in size, so that a small spool is small and a large one has few.
static bool add_chunk(Spool *spool) {
    Context *context = spool->sink->context;
    const size_t bytes = MIN(MAX(spool->bytes, FIRST_CHUNK), LARGEST_CHUNK);
    Buffer *chunk = spool->bytes < STAGE_BYTES ? buffer_create_on_host(context, bytes)
                                               : sink_create_buffer(spool->sink, bytes);
    if (!chunk || !(spool->chunks =
                        context_grow(context, spool->chunks, spool->chunk_count, sizeof(Buffer *))))
        return false;
    transfer_close(&spool->transfer);
    spool->transfer.buffer = spool->chunks[spool->chunk_count++] = chunk;
    return true;
}

bool spool_write(Spool *spool, Span bytes) {
    Transfer *transfer = &spool->transfer;
    while (bytes.length > 0) {
        if ((!transfer->buffer || transfer->position == transfer->buffer->bytes) &&
            !add_chunk(spool))
            return false;
        const size_t count = MIN(bytes.length, transfer->buffer->bytes - transfer->position);
        if (!transfer_write(transfer, bytes.data, count, &spool->sink->context->error))
            return false;
        spool->bytes += count;
        bytes = span_after(bytes, count);
    }
    return true;
}

bool spool_replay(Spool *spool, bool (*take)(void *, Span), void *argument) {
    Context *context = spool->sink->context;
    Transfer *transfer = &spool->transfer;
    bool ok = transfer_flush(transfer, &context->error);
    size_t left = spool->bytes;
    for (size_t i = 0; ok && i < spool->chunk_count; i++) {
        transfer_close(transfer);
        transfer->buffer = spool->chunks[i];
        while (ok && left > 0 && transfer->position < transfer->buffer->bytes) {
            Span piece = {0};
            ok = context_check(context) && transfer_read(transfer, left, &piece, &context->error) &&
                 take(argument, piece);
            left -= piece.length;
        }
    }
    return ok;
}

void spool_close(Spool *spool) {
    transfer_close(&spool->transfer);
}
