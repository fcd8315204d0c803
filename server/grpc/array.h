// Writes Array messages. Each is in the arena and borrows from its source, or is NULL with the
// error set.
#ifndef ARRAYD_SERVER_GRPC_ARRAY_H
#define ARRAYD_SERVER_GRPC_ARRAY_H

#include "arrayd/v1/arrayd.pb-c.h"
#include "format/document.h"
#include "service/eval.h"

// Whether a reply has room for them beside a chunk of data.
bool array_names_fit(const Names *names);

// The dtype, shape and columns alone.
Arrayd__V1__Array *array_message_of_type(Context *context, const Stored *stored);

Arrayd__V1__Array *array_message_of_stored(Context *context, const Stored *stored);

// With the data, as raw bytes or JSON, if the part is returned.
Arrayd__V1__Array *array_message_of_part(Context *context, const EvalReply *reply,
                                         const ResultPart *part);

// Whether the parts' messages fit in one reply. It needs only their dtypes and shapes.
bool array_messages_fit(const EvalReply *reply, Error *error);

#endif
