#include "base/table.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)XXH3_64bits((key), (length)))
#include <uthash.h>

struct TableEntry {
    UT_hash_handle hh;
    void *value;
    char key[];
};

TableEntry *table_find(const Table *table, Span key) {
    TableEntry *entry;
    HASH_FIND(hh, table->head, key.data, (unsigned)key.length, entry);
    return entry;
}

void *table_get(const Table *table, Span key) {
    const TableEntry *entry = table_find(table, key);
    return entry ? entry->value : NULL;
}

TableEntry *table_add(Table *table, Span key, void *value) {
    TableEntry *entry = calloc(1, sizeof *entry + key.length + 1);
    if (!entry)
        return NULL;
    memcpy(entry->key, key.data, key.length);
    entry->value = value;
    HASH_ADD_KEYPTR(hh, table->head, entry->key, (unsigned)key.length, entry);
    if (!entry->hh.tbl) {
        free(entry);
        return NULL;
    }
    return entry;
}

void table_remove(Table *table, TableEntry *entry) {
    HASH_DELETE(hh, table->head, entry);
    free(entry);
}

size_t table_count(const Table *table) {
    return HASH_COUNT(table->head);
}

void table_clear(Table *table, void (*release)(void *)) {
    TableEntry *entry = table->head;
    HASH_CLEAR(hh, table->head);
    for (TableEntry *next; entry; entry = next) {
        next = entry->hh.next;
        if (release)
            release(entry->value);
        free(entry);
    }
}

TableEntry *table_next(const TableEntry *entry) {
    return entry->hh.next;
}

Span table_key(const TableEntry *entry) {
    return (Span){entry->key, entry->hh.keylen};
}

void *table_value(const TableEntry *entry) {
    return entry->value;
}
