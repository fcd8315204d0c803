#include "lang/steps/report.h"

bool report_open(StepReport *report, Context *context, size_t most_casualties) {
    *report = (StepReport){context_reserve(context, STEPS_MAX_FAILURES, sizeof(StepFailure)),
                           context_reserve(context, most_casualties, sizeof(Casualty))};
    return !context_failed(context);
}

int report_add_failure(StepReport *report, const Error *error, int input) {
    if (report->failure_count < STEPS_MAX_FAILURES)
        report->failures[report->failure_count++] = (StepFailure){*error, input};
    return (int)report->failure_count - 1;
}

void report_add_casualty(StepReport *report, size_t place, int failure, bool is_lost) {
    report->casualties[report->casualty_count++] =
        (Casualty){(int32_t)place, (uint8_t)failure, is_lost};
}
