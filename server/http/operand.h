// Reads a program's input, or a call's argument, from its JSON text.
#ifndef ARRAYD_SERVER_HTTP_OPERAND_H
#define ARRAYD_SERVER_HTTP_OPERAND_H

#include "service/eval.h"

// An input's list is an array. An argument's is a Python list, which may also be a shape or hold
// refs.
bool operand_read(Context *context, Span text, bool is_argument, Operand *operand);

#endif
