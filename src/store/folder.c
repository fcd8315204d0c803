#include "store/folder.h"

#include "base/file.h"
#include "base/log.h"
#include "store/record.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Makes a folder that is missing, and those above it. -1, with errno set, on failure.
static int open_or_make(int base, const char *path) {
    enum { FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC };
    const int existing = openat(base, path, FLAGS);
    if (existing >= 0 || errno != ENOENT || !path[0])
        return existing;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const int parent = open_or_make(base, dirname(copy));
    return parent >= 0 && file_seal(parent, mkdirat(base, path, 0750) == 0 || errno == EEXIST)
               ? openat(base, path, FLAGS)
               : -1;
}

DataRoot *data_root_open(const char *path, Error *error) {
    DataRoot *disk = malloc(sizeof *disk);
    if (!disk) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    *disk = (DataRoot){path, open_or_make(AT_FDCWD, path), -1};
    if (disk->root >= 0 &&
        (disk->lock = openat(disk->root, ".lock", O_RDWR | O_CREAT | O_CLOEXEC, 0640)) >= 0 &&
        flock(disk->lock, LOCK_EX | LOCK_NB) == 0)
        return disk;
    error_set(error, ERROR_UNAVAILABLE, "--data-dir: cannot open %s: %s", path,
              errno == EWOULDBLOCK ? "it is locked, and in use by another arrayd"
                                   : strerror(errno));
    data_root_close(disk);
    return NULL;
}

void data_root_close(DataRoot *disk) {
    if (disk->lock >= 0)
        close(disk->lock);
    if (disk->root >= 0)
        close(disk->root);
    free(disk);
}

bool folder_open(DataFolder *folder, Error *error) {
    pthread_mutex_lock(&folder->mutex);
    if (folder->descriptor < 0)
        folder->descriptor = open_or_make(folder->disk->root, folder->name);
    const bool ok = folder->descriptor >= 0 || folder_refuse(folder, "open", "", error);
    pthread_mutex_unlock(&folder->mutex);
    return ok;
}

void folder_close(DataFolder *folder) {
    if (folder->descriptor >= 0)
        close(folder->descriptor);
}

Stem folder_stem(Span name, Span id) {
    Stem stem;
    snprintf(stem.text, sizeof stem.text, "%.*s%s%.*s", (int)name.length, name.data,
             name.length ? "." : "", (int)id.length, id.data);
    return stem;
}

FileName folder_file(const char *stem, const char *ending) {
    FileName name;
    snprintf(name.text, sizeof name.text, "%.*s%.15s", (int)sizeof(Stem), stem, ending);
    return name;
}

bool folder_refuse(const DataFolder *folder, const char *action, const char *file, Error *error) {
    const int reason = errno;
    if (error_failed(error))
        return false;
    log_write(LOG_ERROR, "cannot %s %s/%s/%s: %s", action, folder->disk->path, folder->name, file,
              strerror(reason));
    if (reason == ENOSPC || reason == EDQUOT || reason == EFBIG)
        return FAIL(error, ERROR_DISK_FULL,
                    "the disk of the data folder is full (%s); delete persisted arrays",
                    strerror(reason));
    return FAIL(error, ERROR_INTERNAL, "cannot %s the data folder: %s", action, strerror(reason));
}

void folder_report(const DataFolder *folder, const char *file, const char *fault) {
    atomic_fetch_add(&folder->disk->damaged_files, 1);
    log_write(LOG_ERROR, "%s/%s/%s is damaged, and is kept as it is: %s", folder->disk->path,
              folder->name, file, fault);
}

// A file that is not there has been dealt with before.
static bool erase(const DataFolder *folder, const char *stem, const char *ending) {
    return unlinkat(folder->descriptor, folder_file(stem, ending).text, 0) == 0 || errno == ENOENT;
}

static bool move(const DataFolder *folder, const char *stem, const char *from, const char *to) {
    return renameat(folder->descriptor, folder_file(stem, from).text, folder->descriptor,
                    folder_file(stem, to).text) == 0 ||
           errno == ENOENT;
}

static bool discard(const DataFolder *folder, const char *stem) {
    return erase(folder, stem, ".json.new") && erase(folder, stem, ".npy.new");
}

void folder_discard(DataFolder *folder, const FolderChange *change) {
    for (size_t i = 0; i < change->added_count; i++)
        discard(folder, change->added[i].text);
}

static bool add_array(const DataFolder *folder, const char *stem) {
    return move(folder, stem, ".npy.new", ".npy") && move(folder, stem, ".json.new", ".json");
}

static bool remove_array(const DataFolder *folder, const char *stem) {
    return discard(folder, stem) && erase(folder, stem, ".json") && erase(folder, stem, ".npy");
}

// Takes away the file that stands for a change, once all of that change is `done` and on the disk.
static bool conclude(const DataFolder *folder, const char *file, bool done) {
    if (done && fsync(folder->descriptor) == 0 && erase(folder, file, ""))
        return true;
    log_write(LOG_WARNING, "%s/%s/%s will be finished at the next start: %s", folder->disk->path,
              folder->name, file, strerror(errno));
    return false;
}

static bool raise_retired_version(DataFolder *folder, uint64_t version) {
    pthread_mutex_lock(&folder->mutex);
    bool ok = true;
    if (version > folder->retired_version) {
        const FileName old = folder_file(integer_text(folder->retired_version).text, ".retired"),
                       new = folder_file(integer_text(version).text, ".retired");
        const int at = folder->descriptor;
        ok = (renameat(at, old.text, at, new.text) == 0 ||
              mknodat(at, new.text, S_IFREG | 0640, 0) == 0 || errno == EEXIST) &&
             fsync(at) == 0;
        folder->retired_version = ok ? version : folder->retired_version;
    }
    pthread_mutex_unlock(&folder->mutex);
    return ok;
}

// The one rename. If the disk does not confirm it, it is taken back.
static bool take_effect(const DataFolder *folder, const char *stem, const char *from,
                        const char *to) {
    if (!move(folder, stem, from, to))
        return false;
    if (fsync(folder->descriptor) == 0)
        return true;
    const int reason = errno;
    move(folder, stem, to, from);
    errno = reason;
    return false;
}

static json_t *list_stems(const Stem *stems, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < count; i++)
        if (json_array_append_new(list, json_string(stems[i].text)) != 0) {
            json_decref(list);
            return NULL;
        }
    return list;
}

static bool commit_by_record(DataFolder *folder, const FolderChange *change, Error *error) {
    const char *stem = (change->added_count ? change->added : change->removed)->text;
    // A stem is added once and removed once, so these two names are never in use.
    const FileName base = folder_file(stem, change->added_count ? ".in" : ".out"),
                   file = folder_file(base.text, ".commit");
    json_t *record = json_object();
    if (json_object_set_new(record, "add", list_stems(change->added, change->added_count)) ||
        json_object_set_new(record, "remove", list_stems(change->removed, change->removed_count))) {
        json_decref(record);
        record = NULL;
    }
    if (!record_write(folder, folder_file(base.text, ".new").text, record, error) ||
        fsync(folder->descriptor) != 0 || !take_effect(folder, base.text, ".new", ".commit")) {
        folder_refuse(folder, "write", file.text, error);
        erase(folder, base.text, ".new");
        return false;
    }
    bool done = true;
    for (size_t i = 0; i < change->added_count; i++)
        done &= add_array(folder, change->added[i].text);
    for (size_t i = 0; i < change->removed_count; i++)
        done &= remove_array(folder, change->removed[i].text);
    conclude(folder, file.text, done);
    return true;
}

static bool remove_one(DataFolder *folder, const char *stem, Error *error) {
    // Its own commit may be unfinished.
    if (!add_array(folder, stem) || !take_effect(folder, stem, ".json", ".gone"))
        return folder_refuse(folder, "write", folder_file(stem, ".gone").text, error);
    conclude(folder, folder_file(stem, ".gone").text, remove_array(folder, stem));
    return true;
}

bool folder_commit(DataFolder *folder, const FolderChange *change, Error *error) {
    const bool ok = (raise_retired_version(folder, change->retired_version) ||
                     folder_refuse(folder, "write", "", error)) &&
                    (change->added_count == 0 && change->removed_count == 1
                         ? remove_one(folder, change->removed->text, error)
                         : commit_by_record(folder, change, error));
    if (!ok)
        folder_discard(folder, change);
    return ok;
}

static bool apply_to_list(const DataFolder *folder, const json_t *list,
                          bool (*apply)(const DataFolder *, const char *)) {
    bool done = true;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *stem = json_string_value(json_array_get(list, i));
        done &= stem && !strchr(stem, '/') && apply(folder, stem);
    }
    return done;
}

bool folder_redo(DataFolder *folder, const char *file) {
    const char *ending = strrchr(file, '.');
    if (strcmp(ending, ".gone") == 0) {
        const Stem stem = folder_stem(span_of(""), (Span){file, (size_t)(ending - file)});
        return conclude(folder, file, remove_array(folder, stem.text));
    }
    json_t *record = record_read(folder, file);
    const bool done =
        record &&
        conclude(folder, file,
                 apply_to_list(folder, json_object_get(record, "add"), add_array) &&
                     apply_to_list(folder, json_object_get(record, "remove"), remove_array));
    json_decref(record);
    return done;
}
