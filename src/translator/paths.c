// How the elements of the loop part ways and meet again.
#include "translator/translation.h"

bool translation_spend(Translation *t, const Lexeme *at, size_t work) {
    enum { WORK_BETWEEN_CHECKS = 1 << 14 };
    if ((t->work += work) > TRANSLATION_MAX_WORK ||
        t->graph->nodes - t->first_node > TRANSLATION_MAX_NODES)
        lexeme_refuse(t->context, t->loop ? t->loop : at,
                      t->loop ? "a loop whose length depends on the data, or that unrolls to over "
                                "%d operations,"
                              : "a kernel of over %d operations",
                      TRANSLATION_MAX_NODES);
    if (t->work > t->next_check) {
        t->next_check = t->work + WORK_BETWEEN_CHECKS;
        context_check(t->context);
    }
    if (context_failed(t->context))
        t->active = NULL;
    return t->active != NULL;
}

static Path save(Translation *t, size_t count) {
    Node **slots = context_reserve(t->context, count, sizeof(Node *));
    if (!slots)
        return (Path){0};
    t->work += count / 4;
    return (Path){t->active, memcpy(slots, t->slots, count * sizeof(Node *)), count};
}

Path path_save(Translation *t) {
    return save(t, t->slot_count);
}

static void restore(Translation *t, Path path) {
    t->active = path.active;
    if (path.count > 0)
        memcpy(t->slots, path.slots, path.count * sizeof(Node *));
}

// `chooser` tells the path's elements from the active ones.
static void join(Translation *t, Path path, Node *chooser) {
    if (c_is_never(path.active))
        return;
    if (c_is_never(t->active)) {
        restore(t, path);
        return;
    }
    for (size_t k = 0; k < path.count; k++) {
        Node *own = t->slots[k], *theirs = path.slots[k];
        t->slots[k] = own && theirs ? c_select(t->graph, chooser, theirs, own) : own ? own : theirs;
    }
    t->active = c_either(t->graph, path.active, t->active);
}

void path_admit(Translation *t, Path path, Node *condition) {
    path.active = c_both(t->graph, path.active, condition);
    t->work += path.count / 4;
    join(t, path, condition);
}

Fork fork_open(Translation *t, Node *condition) {
    Graph *graph = t->graph;
    Fork fork = {condition, path_save(t), t->active, t->away};
    fork.other.active = c_both(graph, fork.other.active, NOT(condition));
    t->active = c_both(graph, t->active, condition);
    return fork;
}

void fork_switch(Translation *t, Fork *fork) {
    const Path taken = path_save(t);
    restore(t, fork->other);
    fork->other = taken;
}

void fork_close(Translation *t, Fork *fork) {
    join(t, fork->other, fork->condition);
    if (t->away == fork->away)
        t->active = fork->entered;
}

Exit exit_open(Translation *t) {
    return (Exit){{.count = t->slot_count}, t->active, 0, t->away};
}

void exit_take(Translation *t, Exit *exit) {
    if (c_is_never(t->active))
        return;
    join(t, exit->path, exit->path.active);
    exit->path = save(t, exit->path.count);
    exit->arrivals++;
    t->away++;
    t->active = c_zero(t->graph, DTYPE_BOOL);
}

void exit_close(Translation *t, Exit *exit) {
    join(t, exit->path, exit->path.active);
    if ((t->away -= exit->arrivals) == exit->away)
        t->active = exit->entered;
}
