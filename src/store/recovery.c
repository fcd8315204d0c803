// Reads the data folder at the start: finishes the changes that had happened, discards those that
// had not, and lists the arrays without loading them.
#include "base/log.h"
#include "store/entry.h"
#include "store/record.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Store *store;
    Context *context;
    bool is_settled; // no change is left unfinished
    Pointers records;
} Recovery;

// Stops at the first visit that is false.
static bool visit_files(int folder, bool (*visit)(void *, const char *), void *argument,
                        Error *error) {
    struct dirent **files;
    const int count = scandirat(folder, ".", &files, NULL, NULL);
    if (count < 0)
        return FAIL(error, ERROR_UNAVAILABLE, "--data-dir: cannot list it: %s", strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && (files[i]->d_name[0] == '.' || visit(argument, files[i]->d_name));
        free(files[i]);
    }
    free(files);
    return ok;
}

static bool ends_with(const char *file, const char *ending) {
    const char *last = strrchr(file, '.');
    return last && strcmp(last, ending) == 0;
}

static bool redo(void *argument, const char *file) {
    Recovery *recovery = argument;
    if (ends_with(file, ".commit") || ends_with(file, ".gone"))
        recovery->is_settled &= folder_redo(&recovery->store->folder, file);
    return true;
}

static bool keep_record(Recovery *recovery, const char *file) {
    Context scratch;
    context_init(&scratch);
    ArrayRecord *record = malloc(sizeof *record);
    const bool read = record && record_read_array(&recovery->store->folder, &scratch, file, record);
    const bool ok = record && !context_failed(&scratch) &&
                    (!read || context_push(recovery->context, &recovery->records, record));
    if (ok && read && record->stored.columns.buffer)
        buffer_retain(record->stored.columns.buffer);
    if (!ok || !read)
        free(record);
    context_finish(&scratch);
    return ok || FAIL_HOST_MEMORY(&recovery->context->error);
}

static bool gather(void *argument, const char *file) {
    Recovery *recovery = argument;
    DataFolder *folder = &recovery->store->folder;
    if (ends_with(file, ".new") && recovery->is_settled) {
        unlinkat(folder->descriptor, file, 0);
    } else if (ends_with(file, ".retired")) {
        folder->retired_version = MAX(folder->retired_version, strtoull(file, NULL, 10));
    } else if (ends_with(file, ".npy")) {
        const Stem stem = folder_stem(span_of(""), (Span){file, strlen(file) - strlen(".npy")});
        if (faccessat(folder->descriptor, folder_file(stem.text, ".json").text, F_OK, 0) != 0)
            folder_report(folder, file, "it has no record");
    }
    return !ends_with(file, ".json") || keep_record(recovery, file);
}

static int compare_ages(const void *a, const void *b) {
    const ArrayRecord *x = *(ArrayRecord *const *)a, *y = *(ArrayRecord *const *)b;
    return (x->written > y->written) - (x->written < y->written);
}

// The device that it was stored on, if this server has that.
static Device *find_device(const Depot *depot, const char *name) {
    for (int i = 0; i < depot->device_count; i++)
        if (strcmp(depot->devices[i]->name, name) == 0)
            return depot->devices[i];
    return depot->devices[0];
}

// Two records have one name only after a repair by hand. The one that was written last counts.
static bool list_array(Store *store, ArrayRecord *record) {
    Stored *stored = &record->stored;
    stored->device = find_device(store->depot, record->device);
    Entry *earlier = entry_find(store, span_of(stored->name[0] ? stored->name : stored->id));
    if (earlier) {
        folder_report(&store->folder,
                      folder_stem(span_of(stored->name), table_key(earlier->slot)).text,
                      "a later array has its name");
        entry_withdraw(store, earlier);
        entry_destroy(earlier);
    }
    Entry *entry = entry_prepare(store, stored);
    if (!entry)
        return false;
    entry->checksum = record->checksum;
    entry_publish(store, entry, NULL);
    folder_inspect_array(&store->folder, stored);
    return true;
}

static bool recover(Store *store, Context *context) {
    Recovery recovery = {store, context, true};
    DataFolder *folder = &store->folder;
    Error *error = &context->error;
    bool ok = folder_open(folder, error) &&
              visit_files(folder->descriptor, redo, &recovery, error) &&
              visit_files(folder->descriptor, gather, &recovery, error);
    store->forgotten_version = folder->retired_version;
    if (recovery.records.count > 0)
        qsort(recovery.records.items, recovery.records.count, sizeof(void *), compare_ages);
    for (size_t i = 0; i < recovery.records.count; i++) {
        ArrayRecord *record = recovery.records.items[i];
        ok = ok && (list_array(store, record) || FAIL_HOST_MEMORY(error));
        buffer_release(record->stored.columns.buffer);
        free(record);
    }
    if (ok && store->count > 0)
        log_write(LOG_INFO, "namespace %s has %zu persisted arrays", folder->name, store->count);
    return ok;
}

typedef struct {
    Depot *depot;
    Error *error;
} Root;

static bool recover_namespace(void *argument, const char *name) {
    const Root *root = argument;
    struct stat status;
    if (!depot_is_namespace(span_of(name)) ||
        fstatat(root->depot->disk->root, name, &status, 0) != 0 || !S_ISDIR(status.st_mode))
        return true;
    Context context;
    context_init(&context);
    context.caller.tenant = depot_enter(root->depot, span_of(name), &context.error);
    const bool ok = context.caller.tenant && recover(store_of(&context), &context);
    context_finish(&context);
    return ok || error_adopt(root->error, &context.error);
}

bool recovery_load(Depot *depot, Error *error) {
    return visit_files(depot->disk->root, recover_namespace, &(Root){depot, error}, error);
}
