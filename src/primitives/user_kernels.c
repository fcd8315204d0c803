// Binds the arguments of CuPy's ElementwiseKernel and ReductionKernel, and has their text
// translated. These rows write nothing: they give what the outputs hold afterwards.
#include "backend/ir/overlap.h"
#include "graph/run/recording.h"
#include "runtime/convert.h"
#include "runtime/view.h"
#include "translator/kernel.h"
#include "translator/lexemes.h"

// The texts that every definition begins with.
enum { NAME, IN_PARAMS, OUT_PARAMS, PREAMBLE, OPTIONS, OWN_TEXTS };

typedef struct {
    Env *env;
    UserKernel kernel;
    size_t input_count;
    Value given; // for the inputs, and then for all outputs or none
} KernelCall;

static Span take_word(Span *rest) {
    size_t length = 0;
    while (length < rest->length && (unsigned char)rest->data[length] > ' ')
        length++;
    const Span word = {rest->data, length};
    *rest = span_trim(span_after(*rest, length));
    return word;
}

static bool read_parameters(KernelCall *bound, Span list, bool are_outputs) {
    Env *env = bound->env;
    UserKernel *kernel = &bound->kernel;
    for (list = span_trim(list); list.length > 0;) {
        const Span whole = span_split(&list, ',');
        Span rest = whole, type = take_word(&rest);
        const bool is_raw = span_is(type, "raw");
        type = is_raw ? take_word(&rest) : type;
        const UserParameter parameter = {take_word(&rest), type.length == 1 ? type : span_of(""),
                                         type.length == 1 ? DTYPE_NONE : dtype_find(type), is_raw,
                                         are_outputs};
        if (parameter.name.length == 0 || rest.length > 0 ||
            (type.length != 1 &&
             (parameter.dtype == DTYPE_NONE || !span_is(type, dtype_name(parameter.dtype)))))
            return FAIL(env->error, ERROR_VALUE,
                        "a parameter is written as 'T x' or 'raw float32 x', not as '%.*s'",
                        SPAN_PRINT(whole));
        if (kernel->count == USER_KERNEL_MAX_PARAMETERS)
            return FAIL(env->error, ERROR_TOO_LARGE, "a kernel may have up to %d parameters",
                        USER_KERNEL_MAX_PARAMETERS);
        if (!(kernel->parameters =
                  context_grow(env->context, kernel->parameters, kernel->count, sizeof parameter)))
            return false;
        kernel->parameters[kernel->count++] = parameter;
    }
    return true;
}

static bool is_array(Value value) {
    return value.kind == VALUE_ARRAY && !value_is_scalar(value);
}

static void decide(UserKernel *kernel, Span placeholder, DType dtype) {
    for (size_t k = 0; k < kernel->count; k++)
        if (kernel->parameters[k].dtype == DTYPE_NONE &&
            span_equal(kernel->parameters[k].placeholder, placeholder))
            kernel->parameters[k].dtype = dtype;
}

// Arrays decide the placeholders and must then match. Scalars are converted.
static bool bind_arguments(KernelCall *bound) {
    Env *env = bound->env;
    UserKernel *kernel = &bound->kernel;
    const Value *given = bound->given.items;
    for (size_t k = bound->given.count; k-- > 0;)
        if (is_array(given[k]))
            decide(kernel, kernel->parameters[k].placeholder, given[k].node->dtype);
    for (size_t k = 0; k < bound->given.count; k++) {
        UserParameter *each = &kernel->parameters[k];
        const bool is_number = value_is_number(given[k]);
        if (!is_number && given[k].kind != VALUE_ARRAY)
            return FAIL(env->error, ERROR_TYPE, "%.*s must be an array or a number, not a '%s'",
                        SPAN_PRINT(each->name), value_type_name(given[k]));
        if (each->is_output && !view_check_writable(env, given[k]))
            return false;
        const DType own = is_number ? value_default_dtype(given[k]) : given[k].node->dtype;
        decide(kernel, each->placeholder, own);
        each->is_scalar = !is_array(given[k]);
        if (!each->is_scalar && own != each->dtype)
            return FAIL(env->error, ERROR_TYPE, "Type is mismatched. %.*s is %s, but must be %s",
                        SPAN_PRINT(each->name), dtype_name(own), dtype_name(each->dtype));
        if (!(each->node = value_to_node(env, given[k], each->dtype)))
            return false;
        const View view = given[k].cell ? view_of(given[k]) : (View){0};
        each->is_contiguous = !given[k].cell || view_is_contiguous(&view, false);
        if (given[k].cell)
            view_note_extents(env, given[k], false);
    }
    for (size_t k = bound->given.count; k < kernel->count; k++) {
        UserParameter *each = &kernel->parameters[k];
        each->is_contiguous = true;
        if (each->dtype == DTYPE_NONE)
            return FAIL(env->error, ERROR_TYPE, "no input has the type %.*s, so give the outputs",
                        SPAN_PRINT(each->placeholder));
    }
    return true;
}

static bool read_call(Call *call, size_t text_count, KernelCall *bound) {
    const Value texts = call->args[0];
    bool are_texts = value_is_sequence(texts) && texts.count == text_count;
    for (size_t k = 0; are_texts && k < text_count; k++)
        are_texts = texts.items[k].kind == VALUE_STRING;
    if (!are_texts)
        return FAIL(call->env->error, ERROR_TYPE, "the definition must be %zu strings", text_count);
    *bound = (KernelCall){call->env,
                          {texts.items[NAME].string, texts.items[OPTIONS].string,
                           texts.items[PREAMBLE].string, .shape = shape_scalar},
                          .given = call->args[1]};
    if (!read_parameters(bound, texts.items[IN_PARAMS].string, false))
        return false;
    bound->input_count = bound->kernel.count;
    if (!read_parameters(bound, texts.items[OUT_PARAMS].string, true))
        return false;
    if (bound->given.count != bound->input_count && bound->given.count != bound->kernel.count)
        return FAIL(call->env->error, ERROR_TYPE,
                    "Wrong number of arguments. It takes %zu, or %zu with the outputs, not %zu",
                    bound->input_count, bound->kernel.count, bound->given.count);
    return bind_arguments(bound);
}

// Broadcasts those of the first arguments that are arrays and not raw, and tells if there are any.
static bool find_shape(KernelCall *bound, size_t count) {
    UserKernel *kernel = &bound->kernel;
    bool is_found = false;
    for (const UserParameter *each = kernel->parameters; each < kernel->parameters + count; each++)
        if (!each->is_raw && !each->is_scalar)
            is_found |= shape_broadcast(&kernel->shape, each->node->shape, &kernel->shape,
                                        bound->env->error);
    return is_found;
}

static bool check_outputs(const KernelCall *bound, const Shape *shape) {
    for (size_t k = bound->input_count; k < bound->given.count; k++) {
        const UserParameter *each = &bound->kernel.parameters[k];
        if (!each->is_raw && !shape_equal(each->node->shape, shape))
            return FAIL(bound->env->error, ERROR_VALUE,
                        "Out shape is mismatched. %.*s has %s, but needs %s",
                        SPAN_PRINT(each->name), shape_text(each->node->shape).text,
                        shape_text(shape).text);
    }
    return !error_failed(bound->env->error);
}

// In bytes.
static Footprint find_footprint(const View *view) {
    const Region *region = &view->region;
    const int64_t unit = view_unit_bytes(view);
    Footprint footprint = {0};
    footprint_repeat(&footprint, region->layout.offset * unit, 1, (int64_t)dtype_size(view->dtype));
    for (int axis = 0; axis < region->shape.axes; axis++)
        footprint_repeat(&footprint, 0, region->layout.strides[axis] * unit,
                         region->shape.extents[axis]);
    return footprint;
}

// An input may be the very array that an output is. Any other overlap would be a race on a GPU.
static bool compare_memory(KernelCall *bound, size_t earlier, size_t output) {
    Graph *graph = bound->env->graph;
    UserParameter *parameters = bound->kernel.parameters;
    const View a = view_of(bound->given.items[earlier]), b = view_of(bound->given.items[output]);
    if (a.region.shape.size == 0 || b.region.shape.size == 0)
        return true;
    const Footprint first = find_footprint(&a), second = find_footprint(&b);
    recording_note_margin(graph, first.lowest - second.lowest);
    recording_note_margin(graph, second.lowest - first.lowest);
    recording_note_margin(graph, first.highest - second.lowest);
    recording_note_margin(graph, second.highest - first.lowest);
    if (earlier < bound->input_count && a.dtype == b.dtype && first.lowest == second.lowest &&
        shape_equal(&a.region.shape, &b.region.shape) &&
        layout_equal(&a.region.layout, &b.region.layout, a.region.shape.axes)) {
        parameters[earlier].alias = &parameters[output];
        return true;
    }
    return !footprints_overlap(&first, &second) ||
           FAIL(bound->env->error, ERROR_VALUE,
                "%.*s overlaps the output %.*s, so the elements would race; pass a copy",
                SPAN_PRINT(parameters[earlier].name), SPAN_PRINT(parameters[output].name));
}

static bool find_aliases(KernelCall *bound) {
    const Value *given = bound->given.items;
    for (size_t output = bound->input_count; output < bound->given.count; output++)
        for (size_t k = 0; k < output; k++)
            if (given[k].cell == given[output].cell && !compare_memory(bound, k, output))
                return false;
    return true;
}

// The one output, or a tuple. One that the kernel has not filled in is empty.
static Value give_outputs(const KernelCall *bound, const Shape *shape) {
    Graph *graph = bound->env->graph;
    const size_t count = bound->kernel.count - bound->input_count;
    Value *items = context_reserve(graph->context, count, sizeof *items);
    for (size_t k = 0; items && k < count; k++) {
        const UserParameter *each = &bound->kernel.parameters[bound->input_count + k];
        items[k] = value_array(!each->node ? graph_constant(graph, each->dtype, (Scalar){0}, shape)
                               : each->is_raw ? each->node
                                              : graph_reshape(graph, each->node, shape));
    }
    return items && count == 1 ? items[0] : value_collection(VALUE_TUPLE, items, count);
}

static Value build_elementwise(Call *call) {
    enum { LOOP_PREP = OWN_TEXTS, OPERATION, AFTER_LOOP, TEXTS };
    Env *env = call->env;
    KernelCall bound;
    int64_t size = -1;
    bool merges_axes = true;
    if (!read_call(call, TEXTS, &bound) || !argument_int64(env, call->args[2], &size) ||
        !argument_flag(env, call->args[3], &merges_axes))
        return NO_VALUE;
    UserKernel *kernel = &bound.kernel;
    const bool has_shape = find_shape(&bound, bound.given.count);
    // What is a scalar in a program, such as x.sum(), is an array in CuPy.
    bool has_scalar = false;
    for (size_t k = 0; k < bound.input_count; k++)
        has_scalar |= !kernel->parameters[k].is_raw && value_is_scalar(bound.given.items[k]);
    if (size == -1 ? !has_shape && !has_scalar : has_shape)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          has_shape
                              ? "Specified 'size' can be used only if all arrays are raw"
                              : "Loop size is undecided. Give size=, or an array that is not raw");
    if ((size != -1 && !shape_make(&kernel->shape, 1, &size, env->error)) ||
        !check_outputs(&bound, &kernel->shape) || !find_aliases(&bound))
        return NO_VALUE;
    const Value *texts = call->args[0].items;
    const ElementwiseText text = {texts[LOOP_PREP].string, texts[OPERATION].string,
                                  texts[AFTER_LOOP].string, !merges_axes};
    return kernel->shape.size == 0 || translate_elementwise(call->graph, kernel, &text)
               ? give_outputs(&bound, &kernel->shape)
               : NO_VALUE;
}

static Value build_reduction(Call *call) {
    enum { MAP = OWN_TEXTS, REDUCE, POST_MAP, IDENTITY, TYPE, TEXTS };
    Env *env = call->env;
    KernelCall bound;
    AxisSet axes = 0;
    bool keeps_axes = false;
    if (!read_call(call, TEXTS, &bound) || !argument_flag(env, call->args[3], &keeps_axes))
        return NO_VALUE;
    UserKernel *kernel = &bound.kernel;
    find_shape(&bound, bound.input_count);
    if (!argument_axes(env, call->args[2], &kernel->shape, &axes))
        return NO_VALUE;
    if (kernel->count == bound.input_count)
        return FAIL_VALUE(env->error, ERROR_VALUE, "a reduction needs an output");
    for (size_t k = bound.input_count; k < kernel->count; k++)
        if (kernel->parameters[k].is_raw)
            return FAIL_VALUE(env->error, ERROR_NOT_IMPLEMENTED,
                              "a reduction with a raw output " NEEDS_A_COMPILER);
    const Shape shape = shape_reduce(&kernel->shape, axes, keeps_axes);
    const Value *texts = call->args[0].items;
    const ReductionText text = {texts[MAP].string, texts[REDUCE].string, texts[POST_MAP].string,
                                texts[IDENTITY].string, texts[TYPE].string};
    if (shape.size > 0 && kernel->shape.size == 0 && text.identity.length == 0)
        return FAIL_VALUE(env->error, ERROR_VALUE, "there are no elements, and no identity");
    return check_outputs(&bound, &shape) &&
                   (shape.size == 0 || translate_reduction(call->graph, kernel, &text, axes))
               ? give_outputs(&bound, &shape)
               : NO_VALUE;
}

const Op ops_user_kernels[] = {
    {"elementwise_kernel", "definition, /, *args, size=None, reduce_dims=True", RULE_OTHER,
     "What the outputs of an ElementwiseKernel hold after a call, which writes nothing. The "
     "definition is its name, in_params, out_params, preamble, options (a line each), loop_prep, "
     "operation and after_loop.",
     build_elementwise, 0, OP_CREATES},
    {"reduction_kernel", "definition, /, *args, axis=None, keepdims=False", RULE_OTHER,
     "The same for a ReductionKernel. After the options come its map_expr, reduce_expr, "
     "post_map_expr, identity and reduce_type.",
     build_reduction, 0, OP_CREATES},
    {NULL},
};
