// A row's parameters, as they are read once from its text.
#ifndef ARRAYD_RUNTIME_SIGNATURE_H
#define ARRAYD_RUNTIME_SIGNATURE_H

#include "runtime/op.h"

// What a parameter means in every row that has it.
typedef enum {
    MEANING_OWN,
    MEANING_OUT,
    MEANING_WHERE,
    MEANING_INITIAL,
    MEANING_DEVICE,
    MEANING_CASTING,
    MEANING_ORDER,
    MEANING_SUBOK
} Meaning;

typedef struct {
    Span names[OP_MAX_PARAMETERS];
    Meaning meanings[OP_MAX_PARAMETERS];
    size_t count;
    size_t positional; // parameters that may be given by position
    size_t required;
    bool gathers; // parameter `positional` takes the remaining positional arguments, as a tuple
    bool gathers_keywords; // the last parameter takes the keyword arguments, as a dict
} Signature;

Signature signature_read(const Op *op);

#endif
