// The small files of the data folder. Each is a JSON object that opens with the XXH3-64 of the rest
// of its bytes, and has the version of the folder's format:
//
//   {"checksum": "0123456789abcdef", "format": 1, ...}
#ifndef ARRAYD_STORE_RECORD_H
#define ARRAYD_STORE_RECORD_H

#include "store/folder.h"

#include <jansson.h>

enum { RECORD_FORMAT = 1 };

// Takes over `members`, an object, which may be NULL for a failed allocation. The file is new, and
// on the disk afterwards.
bool record_write(DataFolder *folder, const char *file, json_t *members, Error *error);

// An owned object, or NULL for a file that has been reported.
json_t *record_read(const DataFolder *folder, const char *file);

// What is recorded of an array.
typedef struct {
    Stored stored; // without its buffer and device
    char device[16];
    uint64_t checksum;
    int64_t written; // nanoseconds since 1970
} ArrayRecord;

json_t *record_of_array(const Stored *stored, uint64_t checksum);

// False for a file that has been reported. The context holds the columns.
bool record_read_array(const DataFolder *folder, Context *context, const char *file,
                       ArrayRecord *record);

#endif
