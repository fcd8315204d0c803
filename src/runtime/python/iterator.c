// Iterators, of python.h. An array or list is read as it is by the time that each item is taken.
#include "runtime/cell.h"
#include "runtime/operator.h"
#include "runtime/python/python.h"

// The slots of most forms. A zip has whether it is strict, then its iterators, and then the items
// that it has taken so far.
enum { SOURCE, POSITION, EXTRA, PART, SLOT_COUNT };
enum { ZIP_IS_STRICT, ZIP_ITERATORS };

Integer range_count(Value range) {
    const Integer step = range.items[2].integer;
    return MAX(0, (range.items[1].integer - range.items[0].integer + step - (step > 0 ? 1 : -1)) /
                      step);
}

static Value create(Env *env, IteratorForm form, Value source, Integer position, Integer extra) {
    Value iterator = source.kind == VALUE_ABSENT
                         ? source
                         : value_record(env->context, VALUE_ITERATOR, SLOT_COUNT);
    if (iterator.kind == VALUE_ABSENT)
        return iterator;
    iterator.guessed = source.guessed;
    iterator.record->form = (int)form;
    iterator.record->slots[SOURCE] = source;
    iterator.record->slots[POSITION] = value_integer(position);
    iterator.record->slots[EXTRA] = value_integer(extra);
    return iterator;
}

static Value create_of_mapping(Env *env, Value mapping, DictPart part) {
    if (mapping.kind == VALUE_SET)
        mapping_order(mapping);
    const Value iterator = create(env, ITERATOR_MAPPING, mapping, 0, mapping_count(mapping));
    if (iterator.kind != VALUE_ABSENT)
        iterator.record->slots[PART] = value_integer(part);
    return iterator;
}

static Value create_of_object(Env *env, Value object) {
    const Value method = object_find_special(env, object, "__iter__");
    if (method.kind == VALUE_ABSENT &&
        object_find_special(env, object, "__getitem__").kind != VALUE_ABSENT)
        return create(env, ITERATOR_INDEXED, object, 0, 0);
    const Value given = method.kind == VALUE_ABSENT ? NO_VALUE : python_call(env, method, NULL, 0);
    if (given.kind == VALUE_ITERATOR)
        return given;
    const Value next =
        given.kind == VALUE_OBJECT ? object_find_special(env, given, "__next__") : NO_VALUE;
    return next.kind != VALUE_ABSENT ? create(env, ITERATOR_OBJECT, next, 0, 0)
                                     : FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' is not iterable",
                                                  value_type_name(object));
}

Value iterator_create(Env *env, Value value) {
    size_t count;
    env->guessed |= cell_read(env, value).guessed;
    switch (value.kind) {
    case VALUE_ABSENT:
    case VALUE_ITERATOR:
        return value;
    case VALUE_RANGE:
        return create(env, ITERATOR_RANGE, value.items[2], value.items[0].integer,
                      range_count(value));
    case VALUE_STRING:
        return create(env, ITERATOR_STRING, value, 0, 0);
    case VALUE_DICT:
    case VALUE_SET:
        return create_of_mapping(env, value, DICT_KEYS);
    case VALUE_DICT_VIEW:
        return create_of_mapping(env, *value.self, (DictPart)value.key);
    case VALUE_OBJECT:
        return create_of_object(env, value);
    default:
        return operator_count_items(env, value, &count) ? create(env, ITERATOR_ITEMS, value, 0, 0)
                                                        : NO_VALUE;
    }
}

Value iterator_reversed(Env *env, Value sequence) {
    if (sequence.kind == VALUE_RANGE) {
        const Integer step = sequence.items[2].integer, count = range_count(sequence);
        return create(env, ITERATOR_RANGE, value_integer(-step),
                      sequence.items[0].integer + (count - 1) * step, count);
    }
    const Value method = object_find_special(env, sequence, "__reversed__");
    if (method.kind != VALUE_ABSENT)
        return python_call(env, method, NULL, 0);
    if (sequence.kind == VALUE_SET || sequence.kind == VALUE_ITERATOR)
        return FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' is not reversible",
                          value_type_name(sequence));
    if (!value_is_sequence(sequence) && sequence.kind != VALUE_ARRAY)
        sequence = iterator_collect(env, VALUE_TUPLE, sequence);
    size_t count;
    return sequence.kind != VALUE_ABSENT && operator_count_items(env, sequence, &count)
               ? create(env, ITERATOR_REVERSED, sequence, count, 0)
               : NO_VALUE;
}

Value iterator_enumerate(Env *env, Value iterable, Integer start) {
    return create(env, ITERATOR_ENUMERATE, iterator_create(env, iterable), start, 0);
}

Value iterator_zip(Env *env, Value iterables, bool is_strict) {
    const Value zip =
        value_record(env->context, VALUE_ITERATOR, ZIP_ITERATORS + 2 * iterables.count);
    if (zip.kind == VALUE_ABSENT)
        return zip;
    zip.record->form = ITERATOR_ZIP;
    zip.record->slots[ZIP_IS_STRICT] = value_bool(is_strict);
    for (size_t i = 0; i < iterables.count && !error_failed(env->error); i++)
        zip.record->slots[ZIP_ITERATORS + i] = iterator_create(env, iterables.items[i]);
    return error_failed(env->error) ? NO_VALUE : zip;
}

bool iterator_read_range(Value iterator, Integer *next, Integer *step) {
    if (iterator.record->form != ITERATOR_RANGE)
        return false;
    *next = iterator.record->slots[POSITION].integer;
    *step = iterator.record->slots[SOURCE].integer;
    return true;
}

void iterator_skip_range(Value iterator, Integer count) {
    Value *slots = iterator.record->slots;
    slots[POSITION].integer += count * slots[SOURCE].integer;
    slots[EXTRA].integer -= count;
}

static Value next_of_mapping(Env *env, Value *slots) {
    if ((Integer)mapping_count(slots[SOURCE]) != slots[EXTRA].integer)
        return FAIL_VALUE(env->error, ERROR_RAISED, "the %s changed size during iteration",
                          value_type_name(slots[SOURCE]));
    size_t position = (size_t)slots[POSITION].integer;
    const Value *entry = mapping_next(slots[SOURCE], &position);
    slots[POSITION].integer = position;
    if (!entry)
        return NO_VALUE;
    return slots[PART].integer == DICT_ITEMS ? value_pair(env->context, entry[0], entry[1])
                                             : entry[slots[PART].integer];
}

static Value next_of_zip(Env *env, Record *zip) {
    const size_t count = (zip->count - ZIP_ITERATORS) / 2;
    const Value *iterators = zip->slots + ZIP_ITERATORS;
    Value *taken = zip->slots + ZIP_ITERATORS + count;
    size_t done = 0;
    while (done < count && (taken[done] = iterator_next(env, iterators[done])).kind != VALUE_ABSENT)
        done++;
    Value *items =
        done == count && count > 0 ? context_reserve(env->context, count, sizeof *items) : NULL;
    if (items)
        memcpy(items, taken, count * sizeof *items);
    memset(taken, 0, count * sizeof *taken);
    for (size_t i = 1; done < count && i < count && zip->slots[ZIP_IS_STRICT].integer; i++)
        if (done > 0 || iterator_next(env, iterators[i]).kind != VALUE_ABSENT)
            return FAIL_VALUE(env->error, ERROR_VALUE, "zip: the arguments differ in length");
    return value_collection(VALUE_TUPLE, items, count);
}

// `ending` is the error that only says that there are no more.
static Value end_on(Env *env, ErrorKind ending, Value item) {
    if (env->error->kind == ending)
        env_clear_error(env);
    return item;
}

static Value advance(Env *env, Record *iterator) {
    Value *slots = iterator->slots;
    const Value source = slots[SOURCE];
    Integer *position = &slots[POSITION].integer;
    size_t count;
    switch ((IteratorForm)iterator->form) {
    case ITERATOR_ITEMS:
        return operator_count_items(env, source, &count) && *position < (Integer)count
                   ? operator_item(env, source, (size_t)(*position)++)
                   : NO_VALUE;
    case ITERATOR_REVERSED:
        return operator_count_items(env, source, &count) && *position > 0 &&
                       *position <= (Integer)count
                   ? operator_item(env, source, (size_t)-- * position)
                   : NO_VALUE;
    case ITERATOR_RANGE:
        if (slots[EXTRA].integer == 0)
            return NO_VALUE;
        slots[EXTRA].integer--;
        *position += source.integer;
        return value_integer(*position - source.integer);
    case ITERATOR_STRING: {
        const Span rest = span_after(source.string, (size_t)*position);
        count = rest.length ? string_character_bytes(rest.data[0]) : 0;
        *position += count;
        return count ? string_of((Span){rest.data, count}) : NO_VALUE;
    }
    case ITERATOR_MAPPING:
        return next_of_mapping(env, slots);
    case ITERATOR_ENUMERATE: {
        const Value item = iterator_next(env, source);
        return item.kind == VALUE_ABSENT
                   ? item
                   : value_pair(env->context, value_integer((*position)++), item);
    }
    case ITERATOR_OBJECT:
        return end_on(env, ERROR_STOP_ITERATION, python_call(env, source, NULL, 0));
    case ITERATOR_INDEXED:
        return end_on(env, ERROR_INDEX,
                      operator_subscript(env, source, value_integer((*position)++)));
    default:
        return next_of_zip(env, iterator);
    }
}

Value iterator_next(Env *env, Value iterator) {
    if (error_failed(env->error) || !env_check_stack(env))
        return NO_VALUE;
    Value item = iterator.record->form == ITERATOR_GENERATOR
                     ? env->interpreter->resume(env, iterator.record)
                     : advance(env, iterator.record);
    item.guessed |= iterator.guessed && item.kind != VALUE_ABSENT;
    return error_failed(env->error) ? NO_VALUE : cell_adopt(env, item);
}

Integer iterator_remaining(Env *env, Value iterator) {
    const Record *record = iterator.record;
    const Value *slots = record->slots;
    size_t count = 0;
    if (!env_check_stack(env))
        return 0;
    switch (record->form) {
    case ITERATOR_ITEMS:
        operator_count_items(env, slots[SOURCE], &count);
        return MAX(0, (Integer)count - slots[POSITION].integer);
    case ITERATOR_REVERSED:
        return slots[POSITION].integer;
    case ITERATOR_RANGE:
        return slots[EXTRA].integer;
    case ITERATOR_MAPPING:
        return slots[POSITION].integer ? 0 : slots[EXTRA].integer;
    case ITERATOR_ENUMERATE:
        return iterator_remaining(env, slots[SOURCE]);
    case ITERATOR_ZIP: {
        Integer least = 0;
        for (size_t i = 0; i < (record->count - ZIP_ITERATORS) / 2 && context_check(env->context);
             i++) {
            const Integer inner = iterator_remaining(env, slots[ZIP_ITERATORS + i]);
            least = i == 0 ? inner : MIN(least, inner);
        }
        return least;
    }
    default:
        return 0;
    }
}

// Refuses at once to take `count` items that would be too many values or array operations.
static bool check_room(Env *env, Value iterator, size_t count, size_t *values) {
    const Record *record = iterator.record;
    const size_t inner = record->form == ITERATOR_ZIP         ? (record->count - ZIP_ITERATORS) / 2
                         : record->form == ITERATOR_ENUMERATE ? 1
                                                              : 0;
    *values += record->form == ITERATOR_ENUMERATE ? 2 : 1;
    bool ok = context_check_room(env->context, count, *values * sizeof(Value));
    for (size_t i = 0; ok && i < inner; i++)
        ok = check_room(env,
                        record->slots[record->form == ITERATOR_ZIP ? ZIP_ITERATORS + i : SOURCE],
                        count, values);
    return ok && (record->form > ITERATOR_REVERSED ||
                  operator_check_items(env, record->slots[SOURCE], count));
}

bool iterator_check_room(Env *env, Value iterator) {
    const size_t count = (size_t)MIN(iterator_remaining(env, iterator), INT64_MAX);
    return !error_failed(env->error) &&
           (count == 0 || check_room(env, iterator, count, &(size_t){0}));
}

static Value collect(Env *env, Value value) {
    const Value iterator = iterator_create(env, value);
    Cell list = {.contents = {VALUE_LIST, .is_plain = true}};
    if (value.kind != VALUE_ABSENT &&
        (iterator.kind == VALUE_ABSENT || !iterator_check_room(env, iterator)))
        return NO_VALUE;
    const size_t count = value.kind == VALUE_ABSENT ? 0 : (size_t)iterator_remaining(env, iterator);
    list.contents.items = context_reserve(env->context, list.capacity = count + 1, sizeof(Value));
    for (Value item; value.kind != VALUE_ABSENT && context_check(env->context) &&
                     (item = iterator_next(env, iterator)).kind != VALUE_ABSENT;)
        cell_append(env, &list, item);
    return error_failed(env->error) ? NO_VALUE : list.contents;
}

Value iterator_collect(Env *env, ValueKind kind, Value value) {
    Value sequence;
    if (value_is_sequence(value)) {
        value = cell_read(env, value);
        Value *items = context_reserve(env->context, value.count, sizeof *items);
        if (items && value.count > 0)
            memcpy(items, value.items, value.count * sizeof *items);
        sequence = value_collection(kind, items, value.count);
    } else {
        env->builders++;
        sequence = collect(env, value);
        env->builders--;
    }
    if (sequence.kind == VALUE_ABSENT)
        return sequence;
    sequence.kind = kind;
    sequence.is_shape = value.is_shape;
    sequence.guessed |= value.guessed;
    return sequence;
}
