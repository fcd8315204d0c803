// Runs one piece of a workspace: steps that turn stored arrays into new ones, in their own memory
// where the piece also releases them. lang/steps/steps.h says what a step is.
#ifndef ARRAYD_SERVICE_PIECE_H
#define ARRAYD_SERVICE_PIECE_H

#include "lang/steps/steps.h"
#include "service/evaluation.h"

typedef struct {
    Span workspace;
    uint64_t number;
    const EvalRequest *eval; // only its expr, operands, lease, device and timeout count
    Batch kept, released;    // names of the steps, and refs
} PieceRequest;

// False, and then nothing has changed, only if it could not begin. The report is in the arena.
bool piece_run(Service *service, Context *context, const PieceRequest *request, StepReport *report);

// The input whose lack is the failure; `data` is NULL if there is none. A piece that is sent again
// may not have it.
static inline Span piece_name_input(const PieceRequest *request, const StepFailure *failure) {
    return failure->input >= 0 && (size_t)failure->input < request->eval->operand_count
               ? request->eval->operands[failure->input].name
               : (Span){0};
}

#endif
