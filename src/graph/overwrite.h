// When a kernel may write into memory that it also reads, and what an update copies when it may
// not.
#ifndef ARRAYD_GRAPH_OVERWRITE_H
#define ARRAYD_GRAPH_OVERWRITE_H

#include "graph/task.h"

// Whether the task's target could lie in the memory of `node`: no element is read at another
// position than the one that writes it.
bool overwrite_is_safe(const Task *task, const Node *node);

// Of an update that cannot be done in place: whether to compute its values first, so that it can.
// That moves fewer bytes than a copy of the base unless the region is most of it.
bool overwrite_wants_values_apart(const Task *task);

// Inserts before the update at `*link` the tasks that copy what it leaves of its base.
bool overwrite_copy_rest(Graph *graph, Task **link);

#endif
