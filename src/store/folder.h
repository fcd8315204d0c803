// The data folder, which has a folder for each namespace:
//
//   .lock                 held by the one server that has it open
//   NAMESPACE/STEM.npy    an array, where STEM is NAME.ID or, without a name, ID
//   NAMESPACE/STEM.json   its record: what it is, and the checksum of that file
//   NAMESPACE/N.retired   empty; no name that was deleted here had a version above N
//
// No file is written twice, and no stem is used again. A change writes its files as *.new, and then
// a record of the stems that it adds and removes. The rename of that record to *.commit is the
// moment at which the change happens. What follows, the renaming and removing of the files, may be
// done again and in any order, and the next start does so. A lone removal needs no room on the
// disk: it happens when STEM.json becomes STEM.gone.
#ifndef ARRAYD_STORE_FOLDER_H
#define ARRAYD_STORE_FOLDER_H

#include "store/store.h"

typedef struct DataRoot {
    const char *path; // borrowed
    int root, lock;
    _Atomic uint64_t damaged_files;
} DataRoot;

// Makes the folder if need be. Fails if another server has it.
DataRoot *data_root_open(const char *path, Error *error);
void data_root_close(DataRoot *disk);

typedef struct {
    DataRoot *disk;
    const char *name;      // borrowed
    pthread_mutex_t mutex; // guards the next two while they may change
    int descriptor;        // -1 until folder_open
    uint64_t retired_version;
} DataFolder;

// Call it before the others, any number of times.
bool folder_open(DataFolder *folder, Error *error);
void folder_close(DataFolder *folder);

typedef struct {
    char text[STORE_MAX_NAME + 1 + STORE_ID_BYTES];
} Stem;

typedef struct {
    char text[sizeof(Stem) + 16];
} FileName;

Stem folder_stem(Span name, Span id);
FileName folder_file(const char *stem, const char *ending);

// Sets the error from errno, and is false.
bool folder_refuse(const DataFolder *folder, const char *action, const char *file, Error *error);

// Logs and counts a file that cannot be used.
void folder_report(const DataFolder *folder, const char *file, const char *fault);

// Writes an array and its record as *.new, and gives the array's checksum.
bool folder_write_array(DataFolder *folder, Context *context, const Stored *stored,
                        uint64_t *checksum);

// Fills the array's buffer. A file that is not as it was written is reported, and is an error.
bool folder_read_array(DataFolder *folder, Context *context, const Stored *stored,
                       uint64_t checksum);

// Reports the array's file if it is missing or of the wrong size.
void folder_inspect_array(const DataFolder *folder, const Stored *stored);

typedef struct {
    Stem *added, *removed;
    size_t added_count, removed_count;
    uint64_t retired_version; // the highest of the names that leave the disk
} FolderChange;

// The added arrays have been written. If this fails they are discarded, and nothing has changed.
bool folder_commit(DataFolder *folder, const FolderChange *change, Error *error);
void folder_discard(DataFolder *folder, const FolderChange *change);

// Finishes the change of a *.commit or *.gone file. False if the file is still there.
bool folder_redo(DataFolder *folder, const char *file);

#endif
