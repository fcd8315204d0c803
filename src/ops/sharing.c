// cell_share of cell.h: which results are views of their arguments.
//
// A function that gives views is built a second time, on stand-ins for its arguments' cells. Where
// that yields a single view of a stand-in, it has the layout of the result within the cell.
#include "ops/cell.h"

static bool all_row_major(const Value *values, size_t count, int depth) {
    for (const Value *value = values; value < values + count; value++) {
        const bool nests = value_is_sequence(*value) && !value->is_plain && depth > 0;
        if (nests ? !all_row_major(value->items, value->count, depth - 1)
                  : value->kind == VALUE_ARRAY && !cell_is_row_major(*value))
            return false;
    }
    return true;
}

static bool has_cell(Value value) {
    return value.kind == VALUE_ARRAY && value.cell;
}

static Value put_in_doubt(Env *env, Value source, Value result, int flags) {
    Cell *cell = source.cell;
    result = cell_create(env, result, flags | OP_CREATES);
    if (result.kind == VALUE_ABSENT ||
        (!cell->doubt && !(cell->doubt = context_allocate(env->context, 1, sizeof *cell->doubt))))
        return NO_VALUE;
    result.cell->doubt = cell->doubt;
    result.cell->seen = cell->seen;
    result.is_read_only |= source.is_read_only;
    return result;
}

// `probed` is what became of `mark`, which stood in for the source's cell.
static Value share(Env *env, int flags, Value source, const Node *mark, const Node *probed,
                   Value result) {
    Region region = {*probed->shape,
                     probed->kind == NODE_VIEW ? *probed->layout : layout_contiguous(probed->shape),
                     NULL};
    Layout from_zero = region.layout;
    from_zero.offset = 0;
    const bool is_view =
        probed == mark || (probed->kind == NODE_VIEW && probed->operands[0] == mark);
    if (flags & OP_RESHAPES && !source.cell->is_row_major)
        return put_in_doubt(env, source, result, flags | OP_OTHER_ORDER);
    if (is_view && (!(flags & OP_CONTIGUOUS) || layout_is_contiguous(&from_zero, &region.shape))) {
        source.is_read_only |= (flags & OP_READ_ONLY) != 0;
        return cell_view(env, source, &region);
    }
    if (flags & OP_MAY_SHARE)
        return put_in_doubt(env, source, result, flags);
    if (flags & OP_MUST_SHARE && region.shape.size > 0)
        return FAIL_VALUE(env->error, ERROR_VALUE, "copy=False, but a copy is needed");
    return cell_create(env, result, flags);
}

static Value share_views(const Call *call, int flags, Value result) {
    Env *env = call->env;
    // Gathered arrays give a result each; otherwise all results come from the one.
    const bool gathered = call->op->parameters[0] == '*';
    const Value *sources = gathered ? call->args[0].items : call->args;
    const size_t count = gathered ? call->args[0].count : 1;
    const bool several = result.kind != VALUE_ARRAY;
    const size_t results = several ? result.count : 1;
    Node **marks = context_allocate(env->context, count, sizeof(Node *));
    Value *stand_ins = context_allocate(env->context, count + results, sizeof *stand_ins);
    if (!marks || !stand_ins)
        return NO_VALUE;
    for (size_t i = 0; i < count; i++) {
        stand_ins[i] = sources[i];
        if (!has_cell(sources[i]))
            continue;
        const Node *whole = sources[i].cell->node;
        const Region region = cell_region(sources[i]);
        marks[i] = graph_data(env->graph, &(Array){whole->dtype, *whole->shape, NULL});
        stand_ins[i] = value_array(graph_gather(env->graph, marks[i], &region));
    }
    Call probe = *call;
    probe.args[0] = gathered ? value_collection(VALUE_TUPLE, stand_ins, count) : stand_ins[0];
    const Value probed = error_failed(env->error) ? NO_VALUE : call->op->build(&probe);
    if (error_failed(env->error))
        return NO_VALUE;

    Value *shared = stand_ins + count;
    for (size_t i = 0; i < results; i++) {
        // einsum's subscripts come before its array.
        const size_t from = gathered ? i + (count > 1 && sources[0].kind == VALUE_STRING) : 0;
        const Value item = several ? result.items[i] : result;
        shared[i] = has_cell(sources[from]) ? share(env, flags, sources[from], marks[from],
                                                    (several ? probed.items[i] : probed).node, item)
                                            : cell_create(env, item, flags);
    }
    return several ? value_collection(result.kind, shared, results) : shared[0];
}

Value cell_share(const Call *call, Value result) {
    Env *env = call->env;
    int flags = call->flags;
    if (flags & OP_PYTHON || value_is_atom(result))
        return result;
    if (all_row_major(call->args, OP_MAX_PARAMETERS, SHAPE_MAX_AXES))
        flags |= OP_ROW_MAJOR;
    const Value first = call->args[0];
    if (flags & OP_VIEW && (has_cell(first) || call->op->parameters[0] == '*'))
        return share_views(call, flags, result);
    if (flags & OP_MAY_SHARE && has_cell(first))
        return put_in_doubt(env, first, result, flags);
    return flags & OP_MUST_SHARE
               ? FAIL_VALUE(env->error, ERROR_VALUE, "copy=False, but a copy is needed")
               : cell_create(env, result, flags);
}
