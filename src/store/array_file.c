// An array's .npy file in the data folder. Its checksum is the XXH3-64 of all of its bytes.
#include "backend/transfer.h"
#include "base/file.h"
#include "format/npy.h"
#include "store/record.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

// Writing waits for the disk this far behind, so that the fsync at the end is short.
enum { WRITE_BEHIND_BYTES = 32 << 20 };

static FileName name_for(const Stored *stored, const char *ending) {
    return folder_file(folder_stem(span_of(stored->name), span_of(stored->id)).text, ending);
}

static bool write_hashed(int file, XXH3_state_t *hash, Span bytes) {
    XXH3_64bits_update(hash, bytes.data, bytes.length);
    return file_write(file, bytes);
}

// On failure either the context's error or errno is set.
static bool write_contents(int file, Context *context, const Array *array, uint64_t *checksum) {
    XXH3_state_t hash = {0};
    XXH3_64bits_reset(&hash);
    Text header = {0};
    npy_write_header(&header, array);
    bool ok = (!header.failed || FAIL_HOST_MEMORY(&context->error)) &&
              write_hashed(file, &hash, text_span(&header));
    Transfer transfer = {.buffer = array->buffer};
    while (ok && transfer.position < array->buffer->bytes) {
        Span bytes;
        ok = context_check(context) &&
             transfer_read(&transfer, STAGE_BYTES, &bytes, &context->error) &&
             write_hashed(file, &hash, bytes);
        if (ok && transfer.position % WRITE_BEHIND_BYTES == 0)
            ok = sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE) ==
                     0 ||
                 errno == ENOSYS || errno == EINVAL;
    }
    *checksum = XXH3_64bits_digest(&hash);
    const int reason = errno;
    transfer_close(&transfer);
    text_free(&header);
    errno = reason;
    return ok;
}

bool folder_write_array(DataFolder *folder, Context *context, const Stored *stored,
                        uint64_t *checksum) {
    const FileName name = name_for(stored, ".npy.new");
    const int file = file_create(folder->descriptor, name.text);
    if (file < 0 || !file_seal(file, write_contents(file, context, &stored->array, checksum)))
        return folder_refuse(folder, "write", name.text, &context->error);
    return record_write(folder, name_for(stored, ".json.new").text,
                        record_of_array(stored, *checksum), &context->error);
}

// Opens the file, and finds the length of its header. Returns what is wrong, or NULL.
static const char *open_array(const DataFolder *folder, const Stored *stored, int *file,
                              size_t *header_bytes) {
    struct stat status;
    *file = openat(folder->descriptor, name_for(stored, ".npy").text, O_RDONLY | O_CLOEXEC);
    // A full disk may have kept its commit from being finished.
    if (*file < 0 && errno == ENOENT)
        *file = openat(folder->descriptor, name_for(stored, ".npy.new").text, O_RDONLY | O_CLOEXEC);
    unsigned char preamble[10];
    if (*file < 0 || fstat(*file, &status) != 0)
        return strerror(errno);
    if (pread(*file, preamble, sizeof preamble, 0) != sizeof preamble)
        return "it has no header";
    *header_bytes = sizeof preamble + preamble[8] + ((size_t)preamble[9] << 8);
    return (size_t)status.st_size == *header_bytes + array_bytes(&stored->array)
               ? NULL
               : "its size is wrong";
}

void folder_inspect_array(const DataFolder *folder, const Stored *stored) {
    int file;
    size_t header_bytes;
    const char *fault = open_array(folder, stored, &file, &header_bytes);
    if (fault)
        folder_report(folder, name_for(stored, ".npy").text, fault);
    if (file >= 0)
        close(file);
}

// Returns what is wrong with the file, or NULL; the context may have failed all the same.
static const char *read_contents(int file, Context *context, size_t header_bytes, Buffer *buffer,
                                 uint64_t checksum) {
    const size_t whole = header_bytes + buffer->bytes, most = MIN(whole, STAGE_BYTES);
    char *piece = context_allocate(context, most, 1);
    XXH3_state_t hash = {0};
    XXH3_64bits_reset(&hash);
    Transfer transfer = {.buffer = buffer};
    const char *fault = NULL;
    for (size_t position = 0; !fault && position < whole && context_check(context);) {
        const size_t end = position < header_bytes ? header_bytes : whole;
        const ssize_t count = read(file, piece, MIN(most, end - position));
        if (count <= 0) {
            fault = count < 0 ? strerror(errno) : "it ends early";
            continue;
        }
        XXH3_64bits_update(&hash, piece, (size_t)count);
        if (position >= header_bytes)
            transfer_write(&transfer, piece, (size_t)count, &context->error);
        position += (size_t)count;
    }
    transfer_close(&transfer);
    return fault || context_failed(context) || XXH3_64bits_digest(&hash) == checksum
               ? fault
               : "its checksum is wrong";
}

bool folder_read_array(DataFolder *folder, Context *context, const Stored *stored,
                       uint64_t checksum) {
    int file;
    size_t header_bytes = 0;
    const char *fault = open_array(folder, stored, &file, &header_bytes);
    if (!fault)
        fault = read_contents(file, context, header_bytes, stored->array.buffer, checksum);
    if (file >= 0)
        close(file);
    if (!fault)
        return !context_failed(context);
    folder_report(folder, name_for(stored, ".npy").text, fault);
    return FAIL(&context->error, ERROR_INTERNAL,
                "the file of the array '%s' is damaged (%s); restore it from a backup, or store "
                "the array again",
                stored->name[0] ? stored->name : stored->id, fault);
}
