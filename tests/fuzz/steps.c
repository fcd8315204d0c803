// A text of steps. If it has loops, it must be accepted with them rolled up just if it is without.
#include "fuzz.h"

#include "lang/steps/plan.h"
#include "primitives/families.h"

// False too if it is refused for its size.
static bool is_accepted(const OpTable *table, const Rolled *text, bool *is_large) {
    Context context;
    StepPlan plan;
    context_init(&context);
    const bool ok = step_plan_create(&context, table, text, &plan);
    require_outcome(ok, &context);
    *is_large |= context.error.kind == ERROR_TOO_LARGE;
    context_finish(&context);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static OpTable table;
    static bool is_open;
    Context context;
    context_init(&context);
    REQUIRE(is_open || (is_open = op_table_open(&table, op_families, &context.error)));
    const Span text = {(const char *)data, size};
    StepLines lines = {.inputs = &(Given){span_of("x")}, .input_count = 1};
    Rolled rolled;
    bool is_large = false;
    const bool accepts_plain = is_accepted(&table, &(Rolled){text}, &is_large);
    if (lines_read(&lines, &context, text, NULL, 0) && rolling_find(&context, &lines, &rolled))
        REQUIRE(is_accepted(&table, &rolled, &is_large) == accepts_plain || is_large);
    context_finish(&context);
    return 0;
}
