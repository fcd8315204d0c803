// Reads a program's input, or a call's argument, from its message.
#ifndef ARRAYD_SERVER_GRPC_OPERAND_H
#define ARRAYD_SERVER_GRPC_OPERAND_H

#include "arrayd/v1/arrayd.pb-c.h"
#include "format/reader.h"
#include "service/eval.h"

// The operand borrows from the message, which may be NULL for None. In a dry run an array may be
// its dtype and shape alone.
bool operand_from_value(Context *context, const Arrayd__V1__Value *value, bool dry_run,
                        Operand *operand);
bool operand_from_array(Context *context, const Arrayd__V1__ArrayData *array, bool dry_run,
                        Operand *operand);

// The same for a program's input, which gets its name.
bool operand_from_input(Context *context, const char *name, const Arrayd__V1__Value *value,
                        bool dry_run, Operand *operand);

// Sets the hints' dtype and shape from fields, each of which may be empty.
bool operand_read_type(const char *dtype, const int64_t *shape, size_t axes, ReadHints *hints,
                       Error *error);

#endif
