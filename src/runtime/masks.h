// Work on the elements that a mask selects can often be done on the whole array instead, and the
// mask applied to its result. That fuses, where finding the mask's places takes several passes.
#ifndef ARRAYD_RUNTIME_MASKS_H
#define ARRAYD_RUNTIME_MASKS_H

#include "runtime/op.h"

// Whether the index is an array of bools with the array's own shape.
bool mask_covers(const Node *array, Value index);

// Notes that `part` is what a mask that covers `whole` takes of it.
void mask_note(Graph *graph, Node *part, Node *whole, Node *mask);

// See MaskGuess. A second mask is refused, since it could be made from the first one's placeholder.
static inline bool mask_may_guess(const Env *env, const Node *mask) {
    return env->builders == 0 && mask->shape->size > 1 &&
           (env->mask_guess == MASK_GUESS_MADE ? env->guessed_mask == mask->id
                                               : env->mask_guess == MASK_GUESS_ALLOWED);
}

// A placeholder for the part.
Node *mask_guess(Env *env, Node *whole, Node *mask);

// If `part` is computed elementwise from numbers and from the recent parts of one mask: the same
// of the whole arrays. Otherwise NULL. `mask` is that mask, or NULL to have it found.
Node *mask_expand(Graph *graph, Node *part, Node **mask);

// Call before what has an effect, or may tell how many elements an array has. False, with an error
// that has the statement begun again, if a count has been guessed.
static inline bool mask_end_guessing(Env *env) {
    if (env->mask_guess == MASK_GUESS_MADE)
        return FAIL(env->error, ERROR_VALUE, "the count of a mask is needed");
    env->mask_guess = MASK_GUESS_NEVER;
    return true;
}

bool mask_is_costly(const Node *mask);

#endif
