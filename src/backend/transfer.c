#include "backend/transfer.h"

static bool is_staged(const Buffer *buffer) {
    return buffer->device && buffer->device->backend->stage_take;
}

static bool take_stage(Transfer *transfer, Error *error) {
    Device *device = transfer->device = transfer->buffer->device;
    if (!transfer->stage)
        transfer->stage = device->backend->stage_take(device, error);
    return transfer->stage != NULL;
}

// Copies the STAGE_BYTES of the buffer that begin at `start`, or what is left of it.
static bool copy_block(Transfer *transfer, CopyDirection direction, size_t start, Error *error) {
    Buffer *buffer = transfer->buffer;
    return buffer->device->backend->stage_copy(buffer->device, transfer->stage, direction,
                                               (char *)buffer->data + start,
                                               MIN(buffer->bytes - start, STAGE_BYTES), error);
}

bool transfer_write(Transfer *transfer, const void *bytes, size_t count, Error *error) {
    const Buffer *buffer = transfer->buffer;
    if (count > 0 && !is_staged(buffer)) {
        memcpy((char *)buffer->data + transfer->position, bytes, count);
        transfer->position += count;
        return true;
    }
    for (Span rest = {bytes, count}; rest.length > 0;) {
        const size_t filled = transfer->position % STAGE_BYTES;
        const size_t taken = MIN(rest.length, STAGE_BYTES - filled);
        if (!take_stage(transfer, error))
            return false;
        memcpy(transfer->stage->bytes + filled, rest.data, taken);
        rest = span_after(rest, taken);
        const size_t start = transfer->position - filled;
        transfer->position += taken;
        const bool complete = filled + taken == STAGE_BYTES || transfer->position == buffer->bytes;
        if (complete && !copy_block(transfer, COPY_TO_DEVICE, start, error))
            return false;
    }
    return true;
}

bool transfer_flush(Transfer *transfer, Error *error) {
    const size_t filled = transfer->position % STAGE_BYTES;
    return !transfer->stage || filled == 0 ||
           copy_block(transfer, COPY_TO_DEVICE, transfer->position - filled, error);
}

bool transfer_read(Transfer *transfer, size_t most, Span *bytes, Error *error) {
    const Buffer *buffer = transfer->buffer;
    const size_t used = transfer->position % STAGE_BYTES;
    bytes->length = MIN(MIN(most, STAGE_BYTES - used), buffer->bytes - transfer->position);
    if (is_staged(buffer)) {
        if (!take_stage(transfer, error) ||
            (used == 0 && !copy_block(transfer, COPY_TO_HOST, transfer->position, error)))
            return false;
        bytes->data = (const char *)transfer->stage->bytes + used;
    } else {
        bytes->data = (const char *)buffer->data + transfer->position;
    }
    transfer->position += bytes->length;
    return true;
}

void transfer_close(Transfer *transfer) {
    if (transfer->stage)
        transfer->device->backend->stage_return(transfer->device, transfer->stage);
    *transfer = (Transfer){0};
}

Buffer *transfer_copy(Context *context, Buffer *source, Device *device) {
    Buffer *copy = device ? device_create_buffer(device, NULL, context, source->bytes)
                          : buffer_create_on_host(context, source->bytes);
    Transfer reader = {.buffer = source}, writer = {.buffer = copy};
    bool ok = copy != NULL;
    while (ok && reader.position < source->bytes) {
        Span bytes;
        ok = context_check(context) &&
             transfer_read(&reader, STAGE_BYTES, &bytes, &context->error) &&
             transfer_write(&writer, bytes.data, bytes.length, &context->error);
    }
    transfer_close(&writer);
    transfer_close(&reader);
    return ok ? copy : NULL;
}
