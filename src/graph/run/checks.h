// Errors that depend on data, and so are found only when the graph runs.
//
// A pending check is a status, such as that of a library call, which fails the program unless it is
// all zeros. Every run computes the pending checks, whether or not it needs the call's results, and
// the wait that ends a batch reads those that were launched. So no value reaches the host after a
// check that fails, and its error has the place of the call.
//
// A check node (NODE_CHECK or NODE_BOUND) instead raises a fault in the kernel that computes it. If
// both kinds fail in one batch, the one that the program built first is reported.
#ifndef ARRAYD_GRAPH_RUN_CHECKS_H
#define ARRAYD_GRAPH_RUN_CHECKS_H

#include "graph/build/graph.h"

// The program fails if an element of the int32 `status` is not 0. `problem` is the message, or for
// a LinAlgError what follows "the matrix". It is borrowed, and graph_keep keeps it. The check runs
// at once if the graph has no site, or has a `verify`.
bool graph_require(Graph *graph, bool dry_run, Node *status, ErrorKind kind, const char *problem);

// Runs the pending checks and waits. If the program has failed already, the error of a check that
// fails takes the place of that later one. A program must end with this or with graph_run.
bool graph_settle(Graph *graph);

// These two are not for a dry run. The first also runs the check nodes beneath `held`. If those
// `are_all` that may be used later, it runs them as graph_advance would. The second runs one check
// node, and stores nothing.
bool graph_settle_held(Graph *graph, const Pointers *held, bool are_all);
bool graph_verify_now(Graph *graph, Node *check);

// Whether graph_settle_held would have nothing to do.
static inline bool graph_is_settled(const Graph *graph) {
    return graph->checks.count == 0 && !graph->checks.has_unverified_nodes;
}

#endif
