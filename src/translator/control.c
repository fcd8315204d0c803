// Runs statements.
#include "translator/translation.h"

static void run_sequence(Translation *t, const Term *first) {
    for (const Term *each = first; each && !c_is_never(t->active); each = each->next)
        statement_run(t, each);
}

static void run_if(Translation *t, const Term *term) {
    const Term *yes = term->first->next;
    Node *condition = expression_as(t, term->first, DTYPE_BOOL);
    if (c_is_constant(condition)) {
        statement_run(t, c_is_always(condition) ? yes : yes->next);
        return;
    }
    Fork fork = fork_open(t, condition);
    statement_run(t, yes);
    fork_switch(t, &fork);
    statement_run(t, yes->next);
    fork_close(t, &fork);
}

static void leave_unless(Translation *t, const Term *condition, Exit *exit) {
    Graph *graph = t->graph;
    Node *holds = condition->kind == TERM_EMPTY ? NULL : expression_as(t, condition, DTYPE_BOOL);
    if (!holds || c_is_always(holds))
        return;
    Fork fork = fork_open(t, NOT(holds));
    exit_take(t, exit);
    fork_switch(t, &fork);
    fork_close(t, &fork);
}

// It ends when nobody is known to be left, so a counter that all elements share must bound it.
static void run_loop(Translation *t, const Term *term) {
    const Term *condition = term->first->next, *step = condition->next;
    const Targets outer = t->targets;
    const Lexeme *outer_loop = t->loop;
    const Extent extent = scope_open(t);
    statement_run(t, term->first);
    Exit broken = exit_open(t);
    t->loop = outer_loop ? outer_loop : term->at;
    if (term->kind == TERM_FOR)
        leave_unless(t, condition, &broken);
    while (translation_spend(t, term->at, 1) && !c_is_never(t->active)) {
        Exit continued = exit_open(t);
        t->targets.broken = &broken;
        t->targets.continued = &continued;
        statement_run(t, step->next);
        exit_close(t, &continued);
        statement_run(t, step);
        leave_unless(t, condition, &broken);
    }
    exit_close(t, &broken);
    scope_close(t, extent);
    t->loop = outer_loop;
    t->targets = outer;
}

static bool is_default(const Term *term) {
    return term->kind == TERM_CASE && term->first->kind == TERM_EMPTY;
}

static Node *match(Translation *t, const Term *label, Node *value) {
    return c_binary(t->graph, label->at, C_EQUAL, value, expression_number(t, label->first));
}

// Those for whom no `case` is.
static Node *match_none(Translation *t, const Term *block, Node *value) {
    Graph *graph = t->graph;
    Node *is_taken = c_zero(graph, DTYPE_BOOL);
    for (const Term *each = block->first; each && translation_spend(t, each->at, 1);
         each = each->next)
        if (each->kind == TERM_CASE && !is_default(each))
            is_taken = c_either(graph, is_taken, match(t, each, value));
    return NOT(is_taken);
}

static void run_switch(Translation *t, const Term *term) {
    const Term *block = term->first->next;
    Node *value = expression_number(t, term->first);
    const Extent extent = scope_open(t);
    const Path entry = path_save(t);
    Exit broken = exit_open(t), *outer = t->targets.broken;
    bool has_default = false;
    t->targets.broken = &broken;
    t->active = c_zero(t->graph, DTYPE_BOOL);
    for (const Term *each = block->first; each && translation_spend(t, each->at, 1);
         each = each->next) {
        if (each->kind != TERM_CASE) {
            statement_run(t, each);
            continue;
        }
        if (t->scope != extent.scope)
            lexeme_refuse(t->context, each->at, "a `case` after a declaration");
        has_default |= is_default(each);
        path_admit(t, entry,
                   is_default(each) ? match_none(t, block, value) : match(t, each, value));
    }
    if (!has_default)
        path_admit(t, entry, match_none(t, block, value));
    scope_close(t, extent);
    exit_close(t, &broken);
    t->targets.broken = outer;
}

static void jump(Translation *t, const Term *term, Exit *exit) {
    if (exit)
        exit_take(t, exit);
    else
        lexeme_refuse(t->context, term->at, "`%.*s` in this place", SPAN_PRINT(term->at->text));
}

static void run_return(Translation *t, const Term *term) {
    Store *result = t->targets.result;
    const Operand value = expression_run(t, term->first);
    if (result && t->targets.function->result->kind == TERM_AUTO && result->dtype == DTYPE_NONE &&
        value.kind)
        result->dtype = value.dtype;
    if (result && result->dtype != DTYPE_NONE)
        t->slots[result->first] =
            c_convert(t->graph, term->at, operand_load(t, term->at, value), result->dtype);
    jump(t, term, t->targets.returned);
}

static void run_by_kind(Translation *t, const Term *term) {
    const Extent extent = scope_open(t);
    switch (term->kind) {
    case TERM_VARIABLE:
        variable_declare(t, term);
        break;
    case TERM_TYPEDEF:
        if (term->first->is_pointer || term->first->is_reference)
            lexeme_refuse(t->context, term->at, "a name for a pointer's or a reference's type");
        scope_bind(t, term->at->text, (Operand){OPERAND_TYPE, type_resolve(t, term->first)});
        break;
    case TERM_SEQUENCE:
        run_sequence(t, term->first);
        break;
    case TERM_BLOCK:
        run_sequence(t, term->first);
        scope_close(t, extent);
        break;
    case TERM_IF:
        run_if(t, term);
        break;
    case TERM_FOR:
    case TERM_DO:
        run_loop(t, term);
        break;
    case TERM_SWITCH:
        run_switch(t, term);
        break;
    case TERM_BREAK:
        jump(t, term, t->targets.broken);
        break;
    case TERM_CONTINUE:
        jump(t, term, t->targets.continued);
        break;
    case TERM_RETURN:
        run_return(t, term);
        break;
    default:
        expression_run(t, term);
    }
}

void statement_run(Translation *t, const Term *term) {
    t->depth++;
    if (translation_spend(t, term->at, 1) && !c_is_never(t->active))
        run_by_kind(t, term);
    t->depth--;
}
