// Classes and their objects, of python.h.
#include "runtime/cell.h"
#include "runtime/python/python.h"
#include "runtime/table.h"

enum { MAX_LINEAGE = 100 };

static Value lineage_of(Value class) {
    return class.record->slots[CLASS_LINEAGE];
}

static bool is_among(Value class, const Value *classes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (classes[i].record == class.record)
            return true;
    return false;
}

bool class_derives(Value class, Value base) {
    return is_among(base, lineage_of(class).items, lineage_of(class).count);
}

// The first class that begins one of the lists and is in the rest of none.
static const Value *find_next_base(const Value *lists, size_t count) {
    for (const Value *list = lists; list < lists + count; list++) {
        bool is_free = list->count > 0;
        for (const Value *other = lists; is_free && other < lists + count; other++)
            is_free =
                other->count < 2 || !is_among(*list->items, other->items + 1, other->count - 1);
        if (is_free)
            return list->items;
    }
    return NULL;
}

// Python's order of search, C3: each class comes before its bases, which keep their order.
static Value linearise(Env *env, Value class, const Value *bases, size_t count) {
    Value *lists = context_reserve(env->context, count + 1, sizeof *lists);
    Cell order = {.contents = {VALUE_TUPLE}};
    if (!lists || !cell_append(env, &order, class))
        return NO_VALUE;
    for (size_t i = 0; i < count; i++)
        lists[i] = lineage_of(bases[i]);
    lists[count] = (Value){VALUE_TUPLE, .items = bases, .count = count};
    for (const Value *next; (next = find_next_base(lists, count + 1));) {
        if (order.contents.count == MAX_LINEAGE)
            return FAIL_VALUE(env->error, ERROR_TOO_LARGE, "a class may have up to %d bases in all",
                              MAX_LINEAGE - 1);
        if (!cell_append(env, &order, *next))
            return NO_VALUE;
        for (Value *list = lists; list <= lists + count; list++)
            if (list->count > 0 && list->items->record == next->record) {
                list->items++;
                list->count--;
            }
    }
    for (size_t i = 0; i <= count; i++)
        if (lists[i].count > 0)
            return FAIL_VALUE(env->error, ERROR_TYPE, "the bases have no consistent order");
    return order.contents;
}

// That of the library's exception of this name, or else of the nearest base that has one.
static ErrorKind find_error_kind(Span name, Value lineage, bool is_built_in) {
    ErrorKind found = is_built_in && span_is(name, "BaseException") ? ERROR_RAISED : ERROR_NONE;
    for (ErrorKind kind = ERROR_VALUE; is_built_in && kind < ERROR_MEMBER; kind++)
        if (error_is_catchable(kind) && span_is(name, error_info(kind)->type))
            return kind;
    for (size_t i = 1; i < lineage.count && (found == ERROR_NONE || found == ERROR_RAISED); i++)
        if (lineage.items[i].record->form != ERROR_NONE)
            found = (ErrorKind)lineage.items[i].record->form;
    return found;
}

static bool check_members(Env *env, Value members, bool is_built_in) {
    static const char *const unsupported[] = {
        "__new__",      "__setattr__", "__delattr__",     "__getattribute__",  "__init_subclass__",
        "__set_name__", "__del__",     "__array_ufunc__", "__array_function__"};
    for (size_t i = 0; !is_built_in && i < COUNT_OF(unsupported); i++)
        if (value_is_given(mapping_get_name(env, members, span_of(unsupported[i]))))
            return FAIL(env->error, ERROR_SYNTAX, "a class with %s is not supported",
                        unsupported[i]);
    // As in Python, objects that define equality are no keys unless they define a hash too.
    return mapping_get_name(env, members, span_of("__eq__")).kind == VALUE_ABSENT ||
           mapping_get_name(env, members, span_of("__hash__")).kind != VALUE_ABSENT ||
           mapping_set(env, members, value_string(span_of("__hash__")), value_none());
}

Value class_create(Env *env, Span name, Value bases, Value members, bool is_built_in) {
    size_t count = bases.count;
    if (count > 0 && bases.items[count - 1].kind == VALUE_FUNCTION &&
        span_is(op_name(bases.items[count - 1].op), "builtins.object"))
        count--;
    if (count >= MAX_LINEAGE)
        return FAIL_VALUE(env->error, ERROR_TOO_LARGE, "a class may have up to %d bases in all",
                          MAX_LINEAGE - 1);
    for (size_t i = 0; i < count; i++)
        if (bases.items[i].kind != VALUE_CLASS)
            return FAIL_VALUE(env->error, ERROR_TYPE,
                              "a base must be an exception or a class of the program's; list, "
                              "dict, ndarray and the like cannot be one");
    const Value class = value_record(env->context, VALUE_CLASS, CLASS_SLOTS);
    if (class.kind == VALUE_ABSENT || !check_members(env, members, is_built_in))
        return NO_VALUE;
    Value *slots = class.record->slots;
    slots[CLASS_NAME] = value_string(context_copy(env->context, name));
    slots[CLASS_MEMBERS] = members;
    slots[CLASS_LINEAGE] = linearise(env, class, bases.items, count);
    class.record->code = is_built_in ? env->table : NULL;
    class.record->form = (int)find_error_kind(name, slots[CLASS_LINEAGE], is_built_in);
    return error_failed(env->error) ? NO_VALUE : class;
}

static Value find_from(Env *env, Value class, size_t first, Span name) {
    const Value lineage = lineage_of(class);
    Value member = NO_VALUE;
    for (size_t i = first; i < lineage.count && member.kind == VALUE_ABSENT; i++)
        member = mapping_get_name(env, lineage.items[i].record->slots[CLASS_MEMBERS], name);
    return member;
}

Value class_find(Env *env, Value class, Span name) {
    return find_from(env, class, 0, name);
}

Value object_create(Env *env, Value class) {
    const Value object = value_record(env->context, VALUE_OBJECT, OBJECT_SLOTS);
    const Value attributes = mapping_create(env, VALUE_DICT);
    if (error_failed(env->error))
        return NO_VALUE;
    object.record->slots[OBJECT_CLASS] = class;
    object.record->slots[OBJECT_ATTRIBUTES] = attributes;
    return object;
}

static Value class_of(Value value) {
    return value.kind == VALUE_OBJECT ? value.record->slots[OBJECT_CLASS] : value;
}

// A method of a member that is itself an object, such as a property's __get__.
static Value find_descriptor(Env *env, Value member, const char *name) {
    return member.kind == VALUE_OBJECT ? object_find_special(env, member, name) : NO_VALUE;
}

// What a class's member is when it is reached through `owner`, an object or the class itself.
static Value bind_member(Env *env, Value member, Value owner) {
    const bool is_object = owner.kind == VALUE_OBJECT;
    if (member.kind == VALUE_DEFINITION && !member.self && is_object)
        return value_bind(env->context, member, owner);
    const Value get = env_check_stack(env) ? find_descriptor(env, member, "__get__") : NO_VALUE;
    return get.kind == VALUE_ABSENT
               ? member
               : python_call(env, get, (Value[]){is_object ? owner : value_none(), class_of(owner)},
                             2);
}

Value object_find_special(Env *env, Value value, const char *name) {
    if (value.kind == VALUE_OBJECT) {
        env->builders++;
        const Value method =
            bind_member(env, class_find(env, class_of(value), span_of(name)), value);
        env->builders--;
        return method;
    }
    const char *prefix = python_method_prefix(value);
    const Op *op = prefix ? op_find(env->table, span_of(prefix), span_of(name)) : NULL;
    return op ? value_bind(env->context, (Value){VALUE_FUNCTION, .op = op}, value) : NO_VALUE;
}

static Value inherited_attribute(Env *env, const Value *slots, Span name) {
    const Value owner = slots[1], lineage = lineage_of(class_of(owner));
    size_t first = 0;
    while (first < lineage.count && lineage.items[first++].record != slots[0].record)
        ;
    const Value member = find_from(env, class_of(owner), first, name);
    if (member.kind == VALUE_ABSENT && span_is(name, "__init__"))
        return op_find_value(env->table, span_of("core."), span_of("initialise"));
    return bind_member(env, member, owner);
}

Value object_attribute(Env *env, Value value, Span name) {
    const Value *slots = value.record->slots;
    if (value.kind == VALUE_SUPER)
        return inherited_attribute(env, slots, name);
    if (value.kind == VALUE_CLASS && span_among(name, "__name__ __qualname__ __mro__"))
        return slots[span_is(name, "__mro__") ? CLASS_LINEAGE : CLASS_NAME];
    if (value.kind == VALUE_CLASS && span_is(name, "__dict__"))
        return slots[CLASS_MEMBERS];
    const Value member = class_find(env, class_of(value), name);
    if (value.kind == VALUE_OBJECT &&
        find_descriptor(env, member, "__set__").kind == VALUE_ABSENT) {
        const Value own = mapping_get_name(env, slots[OBJECT_ATTRIBUTES], name);
        if (own.kind != VALUE_ABSENT)
            return own;
    }
    if (member.kind != VALUE_ABSENT || value.kind == VALUE_CLASS)
        return bind_member(env, member, value);
    if (span_among(name, "__class__ __dict__"))
        return slots[span_is(name, "__dict__") ? OBJECT_ATTRIBUTES : OBJECT_CLASS];
    return python_call(env, object_find_special(env, value, "__getattr__"),
                       (Value[]){value_string(name)}, 1);
}

bool object_set_attribute(Env *env, Value value, Span name, Value item) {
    const bool deletes = item.kind == VALUE_ABSENT;
    const Value set = value.kind == VALUE_OBJECT
                          ? find_descriptor(env, class_find(env, class_of(value), name),
                                            deletes ? "__delete__" : "__set__")
                          : NO_VALUE;
    if (set.kind != VALUE_ABSENT)
        return python_call(env, set, (Value[]){value, item}, deletes ? 1 : 2).kind != VALUE_ABSENT;
    if (value.kind == VALUE_OBJECT && span_is(name, "__class__")) {
        if (item.kind != VALUE_CLASS || item.record->form != class_of(value).record->form)
            return FAIL(env->error, ERROR_TYPE, "__class__ must be a class of the same kind");
        value.record->slots[OBJECT_CLASS] = item;
        return true;
    }
    Value *attributes = &value.record->slots[value.kind == VALUE_OBJECT  ? OBJECT_ATTRIBUTES
                                             : value.kind == VALUE_CLASS ? CLASS_MEMBERS
                                                                         : DEFINITION_ATTRIBUTES];
    if (attributes->kind == VALUE_ABSENT)
        *attributes = mapping_create(env, VALUE_DICT);
    if (error_failed(env->error))
        return false;
    if (!deletes)
        return mapping_set(env, *attributes, value_string(name), item);
    Value *entry = mapping_find(env, *attributes, value_string(name));
    if (entry)
        mapping_remove(*attributes, entry);
    return entry || FAIL(env->error, ERROR_ATTRIBUTE, "'%s' has no attribute '%.*s'",
                         value_type_name(value), SPAN_PRINT(name));
}
