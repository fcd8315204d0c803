#include "store/record.h"

#include "backend/backend.h"
#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { MAX_RECORD_BYTES = 1 << 30 };

typedef struct {
    char text[40];
} Opening;

static Opening opening_for(Span rest) {
    Opening opening;
    snprintf(opening.text, sizeof opening.text, "{\"checksum\": \"%016" PRIx64 "\", ",
             (uint64_t)XXH3_64bits(rest.data, rest.length));
    return opening;
}

static int append_dumped(const char *bytes, size_t count, void *text) {
    text_append(text, bytes, count);
    return 0;
}

bool record_write(DataFolder *folder, const char *file, json_t *members, Error *error) {
    Text rest = {0};
    text_format(&rest, "\"format\": %d, ", RECORD_FORMAT);
    rest.failed |= !members || json_dump_callback(members, append_dumped, &rest, JSON_EMBED) != 0;
    text_add(&rest, "}\n");
    json_decref(members);
    bool ok = !rest.failed || FAIL_HOST_MEMORY(error);
    if (ok) {
        const Opening opening = opening_for(text_span(&rest));
        const int descriptor = file_create(folder->descriptor, file);
        ok = (descriptor >= 0 &&
              file_seal(descriptor, file_write(descriptor, span_of(opening.text)) &&
                                        file_write(descriptor, text_span(&rest)))) ||
             folder_refuse(folder, "write", file, error);
    }
    text_free(&rest);
    return ok;
}

static const char *parse(Span bytes, json_t **record) {
    const size_t length = strlen(opening_for(span_of("")).text);
    if (bytes.length < length ||
        !span_starts_with(bytes, opening_for(span_after(bytes, length)).text))
        return "its checksum is wrong";
    if (!(*record = json_loadb(bytes.data, bytes.length, 0, NULL)))
        return "it is not JSON";
    return json_integer_value(json_object_get(*record, "format")) == RECORD_FORMAT
               ? NULL
               : "it has the format of a later version of arrayd";
}

json_t *record_read(const DataFolder *folder, const char *file) {
    Text text = {0};
    json_t *record = NULL;
    const char *fault = file_load(folder->descriptor, file, MAX_RECORD_BYTES, &text)
                            ? parse(text_span(&text), &record)
                            : strerror(errno);
    text_free(&text);
    if (!fault)
        return record;
    folder_report(folder, file, fault);
    json_decref(record);
    return NULL;
}

json_t *record_of_array(const Stored *stored, uint64_t checksum) {
    json_t *shape = json_array(), *columns = json_array();
    int failures = 0;
    for (int axis = 0; axis < stored->array.shape.axes; axis++)
        failures |= json_array_append_new(shape, json_integer(stored->array.shape.extents[axis]));
    for (size_t i = 0; i < stored->columns.count; i++)
        failures |= json_array_append_new(columns, json_string(stored->columns.items[i]));
    char digits[20];
    snprintf(digits, sizeof digits, "%016" PRIx64, checksum);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    // clang-format off
    json_t *record = failures || !shape || !columns ? NULL : json_pack(
        "{ss ss sI ss sO sO ss sI sI ss}",
        "id", stored->id,
        "name", stored->name,
        "version", (json_int_t)stored->version,
        "dtype", dtype_name(stored->array.dtype),
        "shape", shape,
        "columns", columns,
        "device", stored->device->name,
        "lease_ns", (json_int_t)stored->lease,
        "written_ns", (json_int_t)now.tv_sec * SECOND + now.tv_nsec,
        "file_checksum", digits);
    // clang-format on
    json_decref(columns);
    json_decref(shape);
    return record;
}

static bool read_shape(const json_t *list, Shape *shape) {
    int64_t extents[SHAPE_MAX_AXES];
    const size_t axes = json_array_size(list);
    for (size_t axis = 0; axis < MIN(axes, SHAPE_MAX_AXES); axis++)
        extents[axis] = json_integer_value(json_array_get(list, axis));
    return axes <= SHAPE_MAX_AXES && shape_make(shape, (int)axes, extents, &(Error){0});
}

static bool read_columns(Context *context, const json_t *list, Names *columns) {
    const size_t count = json_array_size(list);
    Span *texts = context_allocate(context, count, sizeof *texts);
    for (size_t i = 0; texts && i < count; i++) {
        const char *text = json_string_value(json_array_get(list, i));
        texts[i] = span_of(text ? text : "");
    }
    return texts && names_make(context, texts, count, columns);
}

static bool unpack_array(Context *context, json_t *json, ArrayRecord *record) {
    Stored *stored = &record->stored;
    const char *id, *name, *dtype, *device, *digits;
    json_int_t version, lease, written;
    json_t *shape, *columns;
    if (json_unpack(json, "{ss ss sI ss so so ss sI sI ss}", "id", &id, "name", &name, "version",
                    &version, "dtype", &dtype, "shape", &shape, "columns", &columns, "device",
                    &device, "lease_ns", &lease, "written_ns", &written, "file_checksum",
                    &digits) != 0)
        return false;
    *record = (ArrayRecord){{.version = (uint64_t)version,
                             .array.dtype = dtype_find(span_of(dtype)),
                             .is_persisted = true,
                             .lease = lease},
                            .checksum = strtoull(digits, NULL, 16),
                            .written = written};
    snprintf(stored->id, sizeof stored->id, "%s", id);
    snprintf(stored->name, sizeof stored->name, "%s", name);
    snprintf(record->device, sizeof record->device, "%s", device);
    return strchr(stored->id, '-') && version > 0 && lease >= 0 && lease < INT64_MAX / 2 &&
           stored->array.dtype != DTYPE_NONE && read_shape(shape, &stored->array.shape) &&
           read_columns(context, columns, &stored->columns);
}

bool record_read_array(const DataFolder *folder, Context *context, const char *file,
                       ArrayRecord *record) {
    json_t *json = record_read(folder, file);
    if (!json)
        return false;
    const Stored *stored = &record->stored;
    const bool ok =
        unpack_array(context, json, record) &&
        strcmp(
            folder_file(folder_stem(span_of(stored->name), span_of(stored->id)).text, ".json").text,
            file) == 0;
    if (!ok)
        folder_report(folder, file, "it does not describe the array that it is named for");
    json_decref(json);
    return ok;
}
