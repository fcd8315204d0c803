#include "backend/transfer.h"

static bool is_staged(const Buffer *buffer) {
    return buffer->device && buffer->device->backend->stage_take;
}

static Stage **stage_at(Transfer *transfer, size_t position) {
    return &transfer->stages[position / STAGE_BYTES % 2];
}

// Makes the stage of the block at `start` idle.
static bool await_block(Transfer *transfer, size_t start, Error *error) {
    Device *device = transfer->buffer->device;
    Stage **stage = stage_at(transfer, start);
    if (*stage)
        return device->backend->stage_wait(device, *stage, error);
    if ((*stage = device->backend->stage_take(device, error)))
        buffer_retain(transfer->buffer);
    return *stage != NULL;
}

// Starts to copy the STAGE_BYTES of the buffer that begin at `start`, or what is left of it.
static bool copy_block(Transfer *transfer, CopyDirection direction, size_t start, Error *error) {
    Buffer *buffer = transfer->buffer;
    return buffer->device->backend->stage_copy(buffer->device, *stage_at(transfer, start),
                                               direction, (char *)buffer->data + start,
                                               MIN(buffer->bytes - start, STAGE_BYTES), error);
}

// Waits for the copies under way.
static bool return_stages(Transfer *transfer, Error *error) {
    bool ok = true;
    for (Stage **stage = transfer->stages; stage < transfer->stages + 2; stage++) {
        if (!*stage)
            continue;
        Device *device = transfer->buffer->device;
        ok &= device->backend->stage_wait(device, *stage, error);
        device->backend->stage_return(device, *stage);
        *stage = NULL;
        buffer_release(transfer->buffer);
    }
    return ok;
}

bool transfer_write(Transfer *transfer, const void *bytes, size_t count, Error *error) {
    const Buffer *buffer = transfer->buffer;
    if (count > 0 && !is_staged(buffer)) {
        memcpy((char *)buffer->data + transfer->position, bytes, count);
        transfer->position += count;
        return true;
    }
    for (Span rest = {bytes, count}; rest.length > 0;) {
        const size_t filled = transfer->position % STAGE_BYTES, start = transfer->position - filled;
        const size_t taken = MIN(rest.length, STAGE_BYTES - filled);
        if (filled == 0 && !await_block(transfer, start, error))
            return false;
        memcpy((*stage_at(transfer, start))->bytes + filled, rest.data, taken);
        rest = span_after(rest, taken);
        transfer->position += taken;
        if (filled + taken == STAGE_BYTES && !copy_block(transfer, COPY_TO_DEVICE, start, error))
            return false;
    }
    return count == 0 || transfer->position < buffer->bytes || transfer_flush(transfer, error);
}

bool transfer_flush(Transfer *transfer, Error *error) {
    const size_t filled = transfer->position % STAGE_BYTES, start = transfer->position - filled;
    return (filled == 0 || !*stage_at(transfer, start) ||
            copy_block(transfer, COPY_TO_DEVICE, start, error)) &&
           return_stages(transfer, error);
}

static bool fetch_block(Transfer *transfer, size_t start, Error *error) {
    return start >= transfer->buffer->bytes || (await_block(transfer, start, error) &&
                                                copy_block(transfer, COPY_TO_HOST, start, error));
}

bool transfer_read(Transfer *transfer, size_t most, Span *bytes, Error *error) {
    const Buffer *buffer = transfer->buffer;
    const size_t position = transfer->position, used = position % STAGE_BYTES;
    bytes->length = MIN(MIN(most, STAGE_BYTES - used), buffer->bytes - position);
    if (is_staged(buffer)) {
        if (used == 0 && !((position > 0 || fetch_block(transfer, 0, error)) &&
                           fetch_block(transfer, position + STAGE_BYTES, error) &&
                           await_block(transfer, position, error)))
            return false;
        bytes->data = (const char *)(*stage_at(transfer, position))->bytes + used;
    } else {
        bytes->data = (const char *)buffer->data + position;
    }
    transfer->position += bytes->length;
    return true;
}

void transfer_close(Transfer *transfer) {
    Error ignored = {0};
    return_stages(transfer, &ignored);
    *transfer = (Transfer){0};
}

Buffer *transfer_copy(Context *context, Buffer *source, Device *device) {
    Buffer *copy = device ? device_create_buffer(device, NULL, context, source->bytes)
                          : buffer_create_on_host(context, source->bytes);
    if (copy && device && source->device && device->backend->reaches &&
        device->backend->reaches(device, source->device))
        return device->backend->copy_from(device, context, copy->data, source->device, source->data,
                                          source->bytes)
                   ? copy
                   : NULL;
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
