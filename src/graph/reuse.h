// Work that a draft has in common with other kernels of its run: whether to do it once for both, to
// store it, or to do it again.
#ifndef ARRAYD_GRAPH_REUSE_H
#define ARRAYD_GRAPH_REUSE_H

#include "graph/draft.h"

// Has a reduction's draft also store those of the run's `reductions` that read the same data.
void reuse_adopt_siblings(Draft *draft, const Pointers *reductions);

// The topmost node that another kernel, or another pass of this one, needs too, and that is dearer
// to compute again than to load; or NULL. It is among the first `own_visits`, which are the
// target's: a sibling's nodes may lie above the target, and would ask for it in turn.
Node *reuse_find_stored(const Draft *draft, int own_visits);

#endif
