// Append and PATCH: the changes that make a stored array from its last version.
#ifndef ARRAYD_SERVICE_REVISE_H
#define ARRAYD_SERVICE_REVISE_H

#include "service/service.h"
#include "store/store.h"

typedef struct {
    Span ref;
    const Terms *terms; // only their conditions count
    Array values;       // the context holds them
    const Names *columns;
    bool is_flat; // their shape was not given, and says only how many there are
    bool is_cast; // the client chose their dtype, and so accepts what a cast to the array's loses
} Edit;

// Adds rows, or one row, and gives the index of the first.
bool revise_append(Service *service, Context *context, const Edit *edit, Stored *stored,
                   int64_t *offset);

// As `array[index] = values`. An index without `data` is all of the array.
bool revise_patch(Service *service, Context *context, const Edit *edit, Span index, Stored *stored);

#endif
