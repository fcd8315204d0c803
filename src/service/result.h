// Turns a program's value into a reply: computes its parts, and stores those that were asked for.
#ifndef ARRAYD_SERVICE_RESULT_H
#define ARRAYD_SERVICE_RESULT_H

#include "service/eval.h"

// Checks the destinations' names, which can be done before the program runs.
bool result_check_destinations(const EvalRequest *request, Error *error);

bool result_deliver(Service *service, Env *env, const EvalRequest *request, Value value,
                    EvalReply *reply);

#endif
