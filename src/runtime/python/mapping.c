// Dicts and sets, of python.h.
//
// A few entries are searched in order. More have an index, which is built when it is first needed:
// an open hash table of their numbers from 1. Removing an entry leaves its place in the index,
// where it leads to a hole or to another key and is passed over.
#include "runtime/cell.h"
#include "runtime/convert.h"
#include "runtime/python/python.h"

#include <stdlib.h>

enum { MOST_WITHOUT_INDEX = 8, MOST_SEARCHED_BY_NAME = 16, PROBES_BETWEEN_CHECKS = 1 << 10 };

Value mapping_create(Env *env, ValueKind kind) {
    const Value mapping = cell_adopt(env, (Value){kind, .is_plain = true});
    if (mapping.cell)
        mapping.cell->is_hashed = true;
    return mapping;
}

size_t mapping_count(Value mapping) {
    return mapping.cell->contents.count / 2 - mapping.cell->holes;
}

const Value *mapping_next(Value mapping, size_t *position) {
    const Value *contents = &mapping.cell->contents;
    while (*position < contents->count) {
        const Value *entry = &contents->items[*position];
        *position += 2;
        if (entry->kind != VALUE_ABSENT)
            return entry;
    }
    return NULL;
}

static Value copy_entries(Env *env, Value mapping) {
    Value copy = mapping.cell->contents;
    Value *items = context_reserve(env->context, 2 * mapping_count(mapping), sizeof *items);
    if (!items)
        return NO_VALUE;
    copy.items = items;
    copy.count = 0;
    size_t position = 0;
    for (const Value *entry; (entry = mapping_next(mapping, &position)); copy.count += 2)
        memcpy(items + copy.count, entry, 2 * sizeof *items);
    return copy;
}

Value mapping_without_holes(Env *env, Value mapping) {
    return mapping.cell && mapping.cell->holes ? copy_entries(env, mapping)
                                               : cell_read(env, mapping);
}

Value mapping_copy(Env *env, Value mapping) {
    const Value copy = cell_adopt(env, copy_entries(env, mapping));
    if (copy.cell) {
        copy.cell->capacity = copy.count;
        copy.cell->is_hashed = mapping.cell->is_hashed;
    }
    return copy;
}

// The entries of a dict that a builder made are borrowed, and have no hashes yet.
static bool hash_keys(Env *env, Cell *cell) {
    Value *items = cell_reserve(env, cell, cell->contents.count);
    for (size_t i = 0; items && i < cell->contents.count; i += 2)
        if (!python_hash(env, items[i], &items[i].hash))
            return false;
    return cell->is_hashed = items != NULL;
}

static void close_holes(Cell *cell) {
    Value *items = (Value *)cell->contents.items;
    size_t count = 0;
    for (size_t i = 0; i < cell->contents.count; i += 2)
        if (items[i].kind != VALUE_ABSENT) {
            memmove(items + count, items + i, 2 * sizeof *items);
            count += 2;
        }
    cell->contents.count = count;
    cell->holes = 0;
    cell->index = NULL;
}

static void add_to_index(Cell *cell, size_t position) {
    uint32_t place = cell->contents.items[position].hash & (cell->index_size - 1);
    while (cell->index[place])
        place = (place + 1) & (cell->index_size - 1);
    cell->index[place] = (uint32_t)(position / 2 + 1);
    cell->index_used++;
}

static bool build_index(Env *env, Cell *cell) {
    const size_t count = cell->contents.count;
    cell->index_size = UINT32_C(1) << log2_up((int64_t)count * 3 / 2);
    cell->index_used = 0;
    if (!(cell->index = context_allocate(env->context, cell->index_size, sizeof *cell->index)))
        return false;
    for (size_t i = 0; i < count; i += 2)
        if (cell->contents.items[i].kind != VALUE_ABSENT)
            add_to_index(cell, i);
    return true;
}

static bool equals_key(Env *env, const Cell *cell, size_t position, const Value *key) {
    const Value *items = cell->contents.items;
    const uint32_t *index = cell->index;
    const bool equal = python_equal(env, items[position], *key);
    // A key's __eq__ can reach the dict.
    if (items != cell->contents.items || index != cell->index || position >= cell->contents.count ||
        items[position].kind == VALUE_ABSENT)
        return FAIL(env->error, ERROR_RAISED, "the dict changed while its keys were compared");
    return equal;
}

static inline bool holds_key(Env *env, const Cell *cell, size_t position, const Value *key) {
    if (position >= cell->contents.count)
        return false;
    const Value *held = &cell->contents.items[position];
    if (held->hash != key->hash || held->kind == VALUE_ABSENT)
        return false;
    return held->kind == VALUE_STRING && key->kind == VALUE_STRING
               ? span_equal(held->string, key->string)
               : equals_key(env, cell, position, key);
}

// A scalar on the device is fetched once, and kept as a constant.
static bool prepare_key(Env *env, Value *key) {
    if (value_is_scalar(*key) && key->node->kind != NODE_CONSTANT) {
        const char *element = array_fetch(env, key->node);
        if (!element)
            return false;
        Scalar scalar = {0};
        memcpy(scalar.bytes, element, dtype_size(key->node->dtype));
        if (!(key->node = graph_constant(env->graph, key->node->dtype, scalar, &shape_scalar)))
            return false;
        key->guessed |= env->guessed;
    }
    env->guessed |= key->guessed;
    return python_hash(env, *key, &key->hash);
}

static Value *find(Env *env, Cell *cell, Value *key) {
    if (!prepare_key(env, key) || (!cell->is_hashed && !hash_keys(env, cell)))
        return NULL;
    if (!cell->index && cell->contents.count / 2 <= MOST_WITHOUT_INDEX) {
        for (size_t i = 0; i < cell->contents.count && !error_failed(env->error); i += 2)
            if (holds_key(env, cell, i, key))
                return (Value *)&cell->contents.items[i];
        return NULL;
    }
    if (!cell->index && !build_index(env, cell))
        return NULL;
    for (uint32_t probe = 0; !error_failed(env->error); probe++) {
        const size_t number = cell->index[(key->hash + probe) & (cell->index_size - 1)];
        if (number == 0 ||
            ((probe + 1) % PROBES_BETWEEN_CHECKS == 0 && !context_check(env->context)))
            break;
        if (holds_key(env, cell, 2 * (number - 1), key))
            return (Value *)&cell->contents.items[2 * (number - 1)];
    }
    return NULL;
}

Value *mapping_find(Env *env, Value mapping, Value key) {
    return find(env, mapping.cell, &key);
}

Value mapping_get_name(Env *env, Value mapping, Span name) {
    // The attributes of most objects and classes are so few that a hash would cost more.
    const Value *contents = &mapping.cell->contents;
    bool has_only_strings = contents->count / 2 <= MOST_SEARCHED_BY_NAME;
    for (size_t i = 0; has_only_strings && i < contents->count; i += 2) {
        has_only_strings = contents->items[i].kind == VALUE_STRING;
        if (has_only_strings && span_equal(contents->items[i].string, name))
            return contents->items[i + 1];
    }
    if (has_only_strings)
        return NO_VALUE;
    const Value *entry = mapping_find(env, mapping, value_string(name));
    return entry ? entry[1] : NO_VALUE;
}

bool mapping_set(Env *env, Value mapping, Value key, Value item) {
    Cell *cell = mapping.cell;
    const Value *entry = find(env, cell, &key);
    if (error_failed(env->error))
        return false;
    if (entry)
        return cell_set_item(env, cell, (size_t)(entry + 1 - cell->contents.items), item);
    if (cell->holes > cell->contents.count / 4)
        close_holes(cell);
    const size_t end = cell->contents.count;
    cell->is_sorted &=
        value_is_whole(key) && (end == 0 || cell->contents.items[end - 2].integer < key.integer);
    if (!cell_reserve(env, cell, end + 2))
        return false;
    cell_append(env, cell, key);
    cell_append(env, cell, item);
    if (cell->index && cell->index_used >= cell->index_size / 3 * 2)
        cell->index = NULL;
    if (cell->index)
        add_to_index(cell, end);
    return true;
}

void mapping_remove(Value mapping, Value *entry) {
    Cell *cell = mapping.cell;
    Value *contents = &cell->contents;
    entry[0] = entry[1] = NO_VALUE;
    cell->holes++;
    for (; contents->count > 0 && contents->items[contents->count - 2].kind == VALUE_ABSENT;
         cell->holes--)
        contents->count -= 2;
}

Value mapping_refuse_key(Env *env, Value key) {
    Writer writer = {env, .limit = 140};
    if (!display_value(&writer, key, true))
        return NO_VALUE;
    env->failure.argument = key;
    return FAIL_VALUE(env->error, ERROR_KEY, "there is no key %.*s",
                      SPAN_PRINT(writer_span(&writer)));
}

static int compare_keys(const void *first, const void *second) {
    const Integer a = ((const Value *)first)->integer, b = ((const Value *)second)->integer;
    return (a > b) - (a < b);
}

void mapping_order(Value set) {
    Cell *cell = set.cell;
    if (cell->is_sorted || mapping_count(set) < 2)
        return;
    size_t position = 0;
    for (const Value *entry; (entry = mapping_next(set, &position));)
        if (!value_is_whole(*entry))
            return;
    close_holes(cell);
    qsort((Value *)cell->contents.items, mapping_count(set), 2 * sizeof(Value), compare_keys);
    cell->is_sorted = true;
}
