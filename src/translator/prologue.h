// What the two kinds of kernel have in common: the preamble and the parameters.
#ifndef ARRAYD_TRANSLATOR_PROLOGUE_H
#define ARRAYD_TRANSLATOR_PROLOGUE_H

#include "translator/kernel.h"
#include "translator/translation.h"

// Defines the placeholders, the options and the preamble. `slots` has TRANSLATION_MAX_SLOTS.
void prologue_run(Translation *t, Graph *graph, const UserKernel *kernel, Node **slots);

// Starts a part of the text, for the grammar's functions. False on failure.
bool prologue_open(Translation *t, const char *name, Span text);

// A part that is a list of statements, or one expression. NULL on failure.
const Term *prologue_parse_statements(Translation *t, const char *name, Span text);
const Term *prologue_parse_expression(Translation *t, const char *name, Span text);

// A variable that holds `value`, or nothing yet if that is NULL.
Operand prologue_add_variable(Translation *t, Span name, DType dtype, Node *value,
                              bool is_read_only);

// The parameter's array, to be indexed. NULL on failure.
Store *prologue_add_memory(Translation *t, const UserParameter *parameter, Node *array);

void prologue_add_indexer(Translation *t, const char *name, int64_t size, Store *coordinates);

#endif
