#include "lang/definition.h"

Value definition_find_help(const Syntax *block) {
    const Syntax *first = block->first;
    return first && first->kind == SYNTAX_LITERAL && first->value->kind == VALUE_STRING
               ? *first->value
               : value_none();
}

Value definition_create(Context *context, const Syntax *node) {
    const NameScope *scope = node->scope;
    const Value function =
        value_record(context, VALUE_DEFINITION,
                     DEFINITION_SLOTS + (size_t)(scope->default_count + scope->capture_count));
    if (function.kind == VALUE_ABSENT)
        return function;
    function.record->code = scope;
    function.record->slots[DEFINITION_NAME] = value_string(node->name);
    function.record->slots[DEFINITION_HELP] = definition_find_help(node->first);
    return function;
}
