#include "lang/steps/plan.h"

#include "lang/liveness.h"

static size_t count_names(const Syntax *node) {
    size_t count = node->kind == SYNTAX_NAME;
    for (const Syntax *child = node->first; child; child = child->next)
        count += count_names(child);
    return count;
}

static void add_mentions(StepPlan *plan, const Syntax *node) {
    Step *step = &plan->steps[plan->count];
    if (node->kind == SYNTAX_NAME && node->variable) {
        StepName *name = &plan->names[node->variable->slot];
        const bool is_view = node->next && node->next->kind == SYNTAX_ATTRIBUTE &&
                             span_is(node->next->name, "strided");
        step->mentions[step->mention_count++] = (Mention){name, is_view};
        name->last_step = plan->count;
        name->reads++;
        name->view_reads += is_view;
    }
    for (const Syntax *child = node->first; child; child = child->next)
        add_mentions(plan, child);
}

static bool refuse(Context *context, const Syntax *node) {
    error_set(&context->error, ERROR_SYNTAX,
              "a step is one line: 'name = expression', and perhaps after a ';' a write into that "
              "name; it has no import, function or comprehension");
    error_locate(&context->error, node->position.line, node->position.column);
    return false;
}

static bool is_definition(const Syntax *node) {
    return node->kind == SYNTAX_ASSIGNMENT && node->first->kind == SYNTAX_NAME &&
           !node->first->next->next;
}

static bool is_write(const Syntax *node) {
    return syntax_is_expression(node) ||
           ((node->kind == SYNTAX_ASSIGNMENT || node->kind == SYNTAX_AUGMENTED) &&
            node->first->kind == SYNTAX_CHAIN);
}

// Takes the statements of one line off the list. `mentions` has room for theirs.
static bool add_step(Context *context, StepPlan *plan, Syntax **list, Mention *mentions) {
    Syntax *definition = *list, *next = definition->next;
    Syntax *write = next && next->position.line == definition->position.line ? next : NULL;
    *list = write ? write->next : next;
    if (!is_definition(definition) || (write && !is_write(write)))
        return refuse(context, definition);
    definition->next = NULL;
    Step *step = &plan->steps[plan->count];
    *step = (Step){definition, write, &plan->names[definition->first->variable->slot], mentions};
    step->target->last_step = plan->count;
    add_mentions(plan, definition->first->next);
    step->definition_mentions = step->mention_count;
    if (write) {
        write->next = NULL;
        add_mentions(plan, write);
    }
    plan->count++;
    return true;
}

static bool add_loops(Context *context, const OpTable *table, const Rolled *rolled,
                      StepPlan *plan) {
    for (const RolledLoop *loop = rolled->loops; loop < rolled->loops + rolled->loop_count;
         loop++) {
        Unit *unit = unit_resolve(context, table, parse_source(context, loop->text, SOURCE_PROGRAM),
                                  SOURCE_PROGRAM, span_of("__main__"));
        if (!unit || !liveness_analyse(context, unit))
            return false;
        plan->steps[loop->step].loop = unit;
    }
    return true;
}

bool step_plan_create(Context *context, const OpTable *table, const Rolled *rolled,
                      StepPlan *plan) {
    const Span text = rolled->text;
    Syntax *tree = text.length > 0 ? parse_source(context, text, SOURCE_PROGRAM)
                                   : context_allocate(context, 1, sizeof *tree);
    if (tree && text.length == 0)
        tree->kind = SYNTAX_BLOCK;
    Unit *unit = unit_resolve(context, table, tree, SOURCE_PROGRAM, span_of("__main__"));
    if (!unit)
        return false;
    if (unit->top.next || unit->imports.count > 0 || unit->stars.count > 0)
        return refuse(context, unit->top.next ? unit->top.next->node : unit->tree);
    unit->collects = false;
    size_t count = 0;
    int line = 0;
    for (const Syntax *node = unit->tree->first; node;
         line = node->position.line, node = node->next)
        count += node->position.line != line;
    if (count > STEPS_MAX_COUNT)
        return FAIL(&context->error, ERROR_TOO_LARGE, "a piece may have up to %d steps, not %zu",
                    STEPS_MAX_COUNT, count);
    *plan = (StepPlan){unit, context_reserve(context, count, sizeof(Step)), 0,
                       context_reserve(context, (size_t)unit->top.slot_count, sizeof(StepName))};
    Mention *mentions = context_reserve(context, count_names(unit->tree), sizeof *mentions);
    if (context_failed(context))
        return false;
    for (Variable *variable = unit->top.first; variable; variable = variable->next)
        plan->names[variable->slot] = (StepName){variable, .slot = NO_SLOT, .failure = NO_FAILURE};
    for (Syntax *list = unit->tree->first; list;
         mentions += plan->steps[plan->count - 1].mention_count) {
        if (plan->count > 0 &&
            list->position.line == plan->steps[plan->count - 1].definition->position.line)
            return refuse(context, list);
        if (!add_step(context, plan, &list, mentions))
            return false;
    }
    return rolled->loop_count == 0 || add_loops(context, table, rolled, plan);
}

StepName *step_plan_find(const StepPlan *plan, Span name) {
    const Variable *variable = table_get(&plan->unit->top.names, name);
    return variable ? &plan->names[variable->slot] : NULL;
}
