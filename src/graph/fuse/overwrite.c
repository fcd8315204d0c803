#include "graph/fuse/overwrite.h"

#include "backend/ir/overlap.h"

#include <stdlib.h>

// A smaller array is copied whole, which takes fewer launches than copying around the region.
enum { MIN_PARTLY_COPIED_BYTES = 1 << 18 };

bool overwrite_is_safe(const Task *task, const Node *node) {
    const Kernel *kernel = &task->kernel;
    const Instruction *store = &kernel->instructions[kernel->instruction_count - 1];
    for (const Instruction *load = kernel->instructions; load < store; load++)
        if (load->access != KERNEL_UNUSED && task->nodes[load->access] == node &&
            kernel_store_conflicts(kernel, load, store))
            return false;
    return true;
}

static bool covers_most(const Node *update) {
    return !update->operands[2] && update->operands[1]->shape->size > update->shape->size / 2;
}

bool overwrite_needs_stored_values(const Task *task) {
    return task->base && !covers_most(task->target) && !overwrite_is_safe(task, task->base);
}

// A strided part of an array, the longest step first.
typedef struct {
    int axes;
    int64_t extents[KERNEL_MAX_AXES];
    Access access;
} Part;

static bool insert_copy(Graph *graph, Task **link, const Task *update, const Part *part) {
    for (int axis = 0; axis < part->axes; axis++)
        if (part->extents[axis] == 0)
            return true;
    Task *task = task_create(graph);
    if (!task)
        return false;
    task->nodes[0] = update->base;
    task->nodes[1] = task->target = update->target;
    kernel_describe_copy(&task->kernel, update->target->dtype, part->axes, part->extents,
                         &part->access, &part->access);
    task->next = *link;
    *link = task;
    return true;
}

// The update's region with positive steps. spans[i] is how far it reaches along the axes from i on.
// False unless each step passes over all of the shorter ones.
static bool find_nesting(const Node *update, Part *region, int64_t *spans) {
    const Shape *shape = update->operands[1]->shape;
    int order[SHAPE_MAX_AXES];
    layout_sort_axes(update->layout, shape, order);
    *region = (Part){.access.offset = update->layout->offset};
    for (int place = 0; place < shape->axes; place++) {
        const int64_t extent = shape->extents[order[place]],
                      stride = update->layout->strides[order[place]];
        if (extent == 1)
            continue;
        region->access.offset += MIN(stride, 0) * (extent - 1);
        region->extents[region->axes] = extent;
        region->access.strides[region->axes++] = llabs(stride);
    }
    spans[region->axes] = 1;
    for (int axis = region->axes - 1; axis >= 0; axis--) {
        if (region->access.strides[axis] < spans[axis + 1])
            return false;
        spans[axis] = spans[axis + 1] + region->access.strides[axis] * (region->extents[axis] - 1);
    }
    return true;
}

bool overwrite_copy_rest(Graph *graph, Task **link) {
    const Task *update = *link;
    const Node *target = update->target;
    const int64_t size = target->shape->size;
    Part region;
    int64_t spans[SHAPE_MAX_AXES + 1];
    if (update->invocation || node_bytes(target) < MIN_PARTLY_COPIED_BYTES ||
        !covers_most(target) || !find_nesting(target, &region, spans))
        return insert_copy(graph, link, update, &(Part){1, {size}, {0, {1}}});

    for (int axis = 0; axis < region.axes; axis++) {
        Part gaps = region;
        gaps.axes = axis + 2;
        gaps.extents[axis]--;
        gaps.extents[axis + 1] = region.access.strides[axis] - spans[axis + 1];
        gaps.access.strides[axis + 1] = 1;
        gaps.access.offset += spans[axis + 1];
        if (!insert_copy(graph, link, update, &gaps))
            return false;
    }
    const int64_t before = region.access.offset, end = before + spans[0], after = size - end;
    if (before == after)
        return insert_copy(graph, link, update, &(Part){2, {2, before}, {0, {end, 1}}});
    return insert_copy(graph, link, update, &(Part){1, {before}, {0, {1}}}) &&
           insert_copy(graph, link, update, &(Part){1, {after}, {end, {1}}});
}
