#include "format/reader.h"

bool reader_gather(Text *head, size_t wanted, Span *bytes, Error *error) {
    const size_t taken = MIN(bytes->length, wanted - MIN(head->length, wanted));
    text_append(head, bytes->data, taken);
    *bytes = span_after(*bytes, taken);
    return head->failed ? FAIL_HOST_MEMORY(error) : head->length >= wanted;
}

bool reader_knows_shape(const ReadHints *hints) {
    bool is_known = hints->axes >= 0;
    for (int axis = 0; axis < hints->axes; axis++)
        is_known &= hints->extents[axis] != -1;
    return is_known;
}

bool reader_check_text(Span body, size_t start, Error *error) {
    for (size_t i = start; i < MIN(body.length, READER_HEAD_BYTES); i++)
        if (!reader_is_text((uint8_t)body.data[i]))
            return FAIL(error, ERROR_VALUE,
                        "the body is not .npy, .npz, safetensors, JSON or CSV, since it has the "
                        "control character 0x%02X at byte %zu; unpack what is not one gzip or zstd "
                        "file, and for bare bytes add ?format=raw&dtype=...",
                        (uint8_t)body.data[i], i);
    return true;
}
