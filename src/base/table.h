// A hash table from bytes to pointers that keeps the order of insertion. It takes no lock.
#ifndef ARRAYD_BASE_TABLE_H
#define ARRAYD_BASE_TABLE_H

#include "base/span.h"

typedef struct TableEntry TableEntry;

enum { TABLE_ENTRY_BYTES = 112 }; // about what an entry takes, besides its key

// Starts as {0}. Keys are copied; values are borrowed.
typedef struct {
    TableEntry *head;
} Table;

TableEntry *table_find(const Table *table, Span key);

// The key's value, or NULL.
void *table_get(const Table *table, Span key);

// The key must be absent. NULL when there is no memory, and the table is then unchanged.
TableEntry *table_add(Table *table, Span key, void *value);

void table_remove(Table *table, TableEntry *entry);

size_t table_count(const Table *table);

// Empties the table, passing each value to `release` unless that is NULL.
void table_clear(Table *table, void (*release)(void *));

// From table->head, oldest first; NULL after the last.
TableEntry *table_next(const TableEntry *entry);
Span table_key(const TableEntry *entry);
void *table_value(const TableEntry *entry);

#endif
