// How a reduction gets into a draft: as one of the kernel's own, unrolled, or along rows that stay
// on chip.
#ifndef ARRAYD_GRAPH_FOLD_H
#define ARRAYD_GRAPH_FOLD_H

#include "graph/lower.h"

int fold_lower(Draft *draft, Node *node, Path path);

// Whether it is unrolled into a consumer that it does not correspond to one for one.
bool fold_is_unrolled(const Node *node);

// Whether two reductions go over the same space and axes.
bool fold_matches(const Node *a, const Node *b);

// The reduction that `source` is computed from, if `path` broadcasts it back along rows of the
// space and those can stay on chip; else NULL.
Node *fold_find_kept(Draft *draft, Node *source, const Path *path);

// Gives each element its row's value of `source`.
int fold_repeat(Draft *draft, Node *source, Node *kept, Path path);

#endif
