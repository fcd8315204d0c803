// The functions and constants that CUDA and CuPy's headers give a kernel.
#ifndef ARRAYD_TRANSLATOR_MATHS_H
#define ARRAYD_TRANSLATOR_MATHS_H

#include "translator/arithmetic.h"

enum { MATHS_MAX_ARGUMENTS = 3 };

bool maths_has_function(Span name);

// It refuses a name that it does not have.
Node *maths_call(Graph *graph, const Lexeme *name, Node **x, size_t count);

bool maths_has_constant(Span name);
Node *maths_constant(Graph *graph, const Lexeme *name);

// numeric_limits<dtype>::name()
Node *maths_limit(Graph *graph, const Lexeme *name, DType dtype);

#endif
