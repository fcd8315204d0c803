#include "backend/cpu/schedule.h"

#include "backend/device.h"

#include <stdlib.h>

enum {
    TASK_ELEMENTS = 64 * BLOCK_ELEMENTS, // enough work to be worth waking a thread
    ENOUGH_TASKS = 256,                  // a reduction with fewer tiles splits them
    LONG_ROW = 512,    // a row from this length is a tile of its own, and columns are folded
    FOLD_LANES = 32,   // states that take turns, so that the loop vectorises
    FOLD_DEPTH = 2048, // elements that a state takes before it is merged away
    STATES_BYTES = KERNEL_MAX_REDUCTIONS * BLOCK_ELEMENTS * REDUCER_STATE_BYTES,
};

// A map is tiles of elements, and a scan tiles of whole rows. A reduction is tiles of results, each
// perhaps split along the reduced positions; a column reduction's tile lies within one run of
// `columns`, its last outer axis.
typedef struct {
    const Routine *routine;
    void *const *addresses;
    Signals *signals;
    const Context *context;
    Schedule schedule;
    bool by_columns;
    int64_t results, length, columns;
    int64_t tile, tiles_per_run, tiles, splits;
    int64_t tasks, batch; // a thread takes `batch` tasks at a time
    unsigned char *partials;
    bool merging; // the second pass of a split reduction
    atomic_int_fast64_t next;
} Job;

typedef struct {
    Job *job;
    Frame frame;
    unsigned char *totals, *running; // STATES_BYTES each
} Thread;

typedef struct {
    int64_t first;
    size_t count;
} Tile;

static Tile find_tile(const Job *job, int64_t index) {
    const int64_t column = index % job->tiles_per_run * job->tile;
    return (Tile){index / job->tiles_per_run * job->columns + column,
                  (size_t)MIN(job->tile, job->columns - column)};
}

static int count_reductions(const Thread *thread) {
    return thread->job->routine->reductions[thread->frame.pass].count;
}

static const Step *reduction_of(const Thread *thread, int reduction) {
    const Routine *routine = thread->job->routine;
    return &routine->steps[routine->reductions[thread->frame.pass].of[reduction]];
}

static unsigned char *states_of(unsigned char *states, int reduction) {
    return states + (size_t)reduction * BLOCK_ELEMENTS * REDUCER_STATE_BYTES;
}

static void start_states(const Thread *thread, unsigned char *states, size_t count) {
    for (int r = 0; r < count_reductions(thread); r++)
        reduction_of(thread, r)->reducer->start(states_of(states, r), count);
}

// Computes rows × columns elements from `first`, and takes them into `states`.
static void take_block(Thread *thread, unsigned char *states, int64_t first, size_t rows,
                       size_t columns) {
    const bool by_columns = thread->job->by_columns;
    frame_run(&thread->frame, SCOPE_ELEMENT, first, rows * columns);
    for (int r = 0; r < count_reductions(thread); r++) {
        const Step *step = reduction_of(thread, r);
        const ReducerLoops *reducer = step->reducer;
        const int16_t *operands = step->instruction->operands;
        const void *values = thread->frame.values[operands[0]];
        if (reducer->may_win && !by_columns && rows == 1 &&
            !reducer->may_win(states_of(states, r), values, columns))
            continue;
        const i64 *indices = reducer->may_win
                                 ? frame_indices(&thread->frame, operands[1], first, rows * columns)
                                 : values;
        (by_columns ? reducer->add_columns : reducer->add_rows)(states_of(states, r), values,
                                                                indices, rows, columns);
    }
}

// Takes `rows` runs of `width` positions, `pitch` apart, into the totals: column c goes to the
// total c modulo `count`.
static bool fold(Thread *thread, int64_t first, int64_t rows, size_t width, int64_t pitch,
                 size_t count) {
    const Job *job = thread->job;
    const int64_t block_rows = pitch == (int64_t)width ? BLOCK_ELEMENTS / pitch : 1;
    for (int64_t row = 0; row < rows;) {
        start_states(thread, thread->running, width);
        for (const int64_t end = MIN(rows, row + FOLD_DEPTH); row < end;) {
            const int64_t taken = MIN(block_rows, end - row);
            if (pitch > (int64_t)width && row + 2 < rows)
                frame_prefetch(&thread->frame, first + (row + 2) * pitch, width);
            take_block(thread, thread->running, first + row * pitch, (size_t)taken, width);
            row += taken;
        }
        for (int r = 0; r < count_reductions(thread); r++) {
            const ReducerLoops *reducer = reduction_of(thread, r)->reducer;
            for (size_t column = 0; column < width; column += count)
                reducer->merge(states_of(thread->totals, r),
                               states_of(thread->running, r) + column * reducer->state_bytes,
                               count);
        }
        if (row < rows && context_interrupted(job->context))
            return false;
    }
    return true;
}

// Leaves in the totals the tile's states over the reduced positions [begin, end).
static void accumulate(Thread *thread, Tile tile, int64_t begin, int64_t end) {
    const Job *job = thread->job;
    start_states(thread, thread->totals, tile.count);
    if (!job->by_columns) {
        // A tile of several rows is one block.
        for (int64_t at = begin, blocks = 1; at < end; at += BLOCK_ELEMENTS, blocks++) {
            if (at + 3 * BLOCK_ELEMENTS <= end)
                frame_prefetch(&thread->frame, tile.first * job->length + at + 2 * BLOCK_ELEMENTS,
                               BLOCK_ELEMENTS);
            take_block(thread, thread->totals, tile.first * job->length + at, tile.count,
                       (size_t)MIN(end - at, BLOCK_ELEMENTS));
            if (blocks % FOLD_DEPTH == 0 && context_interrupted(job->context))
                return;
        }
        return;
    }
    // Few columns are taken several rows abreast.
    const int64_t columns = job->columns;
    const int64_t first =
        (tile.first / columns * job->length + begin) * columns + tile.first % columns;
    const int64_t abreast = end - begin >= LONG_ROW ? divide_up(FOLD_LANES, columns) : 1;
    const int64_t rows = (end - begin) / abreast, rest = (end - begin) % abreast;
    if (fold(thread, first, rows, tile.count * (size_t)abreast, columns * abreast, tile.count) &&
        rest > 0)
        take_block(thread, thread->totals, first + rows * abreast * columns, (size_t)rest,
                   tile.count);
}

static void finish(Thread *thread, Tile tile) {
    for (int r = 0; r < count_reductions(thread); r++) {
        const Step *step = reduction_of(thread, r);
        step->reducer->result(thread->frame.scratch + step->scratch, states_of(thread->totals, r),
                              tile.count);
    }
    frame_run(&thread->frame, SCOPE_ROW, tile.first, tile.count);
}

static size_t partial_bytes(const Job *job) {
    return (size_t)job->tile * REDUCER_STATE_BYTES;
}

static unsigned char *partial_of(const Job *job, int64_t task, int reduction) {
    return job->partials +
           (size_t)(task * job->routine->reductions[0].count + reduction) * partial_bytes(job);
}

static void merge_splits(Thread *thread, int64_t index) {
    const Job *job = thread->job;
    const Tile tile = find_tile(job, index);
    start_states(thread, thread->totals, tile.count);
    for (int r = 0; r < count_reductions(thread); r++)
        for (int64_t split = 0; split < job->splits; split++)
            reduction_of(thread, r)->reducer->merge(states_of(thread->totals, r),
                                                    partial_of(job, index * job->splits + split, r),
                                                    tile.count);
    finish(thread, tile);
}

static void scan(Thread *thread, Tile tile) {
    const Job *job = thread->job;
    const Kernel *kernel = job->routine->kernel;
    Frame *frame = &thread->frame;
    const Step *step = &job->routine->steps[kernel_find(kernel, CODE_SCAN) - kernel->instructions];
    step->reducer->start(thread->totals, tile.count);
    frame->scan.states = thread->totals;
    frame->scan.by_columns = job->by_columns;
    // The positions of a block must be neighbours, so a part of the columns goes a row at a time.
    const int64_t columns = job->by_columns ? job->columns : 1;
    const int64_t first = tile.first / columns * job->length * columns + tile.first % columns;
    const int64_t most = MAX(1, BLOCK_ELEMENTS / columns);
    for (int64_t done = 0, blocks = 1; done < job->length; done += most, blocks++) {
        const size_t taken = (size_t)MIN(most, job->length - done);
        frame->scan.columns = job->by_columns ? tile.count : taken;
        frame_run(frame, SCOPE_ELEMENT, first + done * columns, taken * tile.count);
        if (blocks % FOLD_DEPTH == 0 && context_interrupted(job->context))
            return;
    }
}

static void run_task(Thread *thread, int64_t task) {
    const Job *job = thread->job;
    if (job->merging) {
        merge_splits(thread, task);
        return;
    }
    const Tile tile = find_tile(job, task / job->splits);
    if (job->schedule == SCHEDULE_SCAN) {
        scan(thread, tile);
        return;
    }
    if (job->routine->kernel->inner_axes == 0) {
        frame_run(&thread->frame, SCOPE_ELEMENT, tile.first, tile.count);
        return;
    }
    if (job->schedule == SCHEDULE_RESIDENT_ROW) {
        for (thread->frame.pass = 0; thread->frame.pass < job->routine->passes.count;
             thread->frame.pass++) {
            accumulate(thread, tile, 0, job->length);
            finish(thread, tile);
        }
        return;
    }
    const int64_t share = divide_up(divide_up(job->length, job->splits), FOLD_LANES) * FOLD_LANES;
    const int64_t begin = MIN(task % job->splits * share, job->length);
    accumulate(thread, tile, begin, MIN(begin + share, job->length));
    if (job->splits == 1)
        finish(thread, tile);
    for (int r = 0; job->splits > 1 && r < count_reductions(thread); r++)
        memcpy(partial_of(job, task, r), states_of(thread->totals, r),
               tile.count * reduction_of(thread, r)->reducer->state_bytes);
}

// A thread that gets no memory takes no task, which leaves them to the others.
static void work(void *argument) {
    Job *job = argument;
    const size_t states = job->routine->kernel->inner_axes ? STATES_BYTES : 0;
    unsigned char *memory = aligned_alloc(64, 2 * states + job->routine->scratch_bytes);
    if (!memory)
        return;
    Thread thread = {.job = job, .totals = memory, .running = memory + states};
    thread.frame = (Frame){job->routine, job->addresses, job->signals, memory + 2 * states, {0}};
    frame_start(&thread.frame, (size_t)(job->results * job->length));
    for (int64_t task; (task = atomic_fetch_add(&job->next, job->batch)) < job->tasks &&
                       !context_interrupted(job->context);)
        for (const int64_t end = MIN(task + job->batch, job->tasks); task < end; task++)
            run_task(&thread, task);
    free(memory);
}

static bool run_tasks(Workers *workers, Job *job, Context *context, int64_t tasks, int64_t size) {
    job->tasks = tasks;
    job->batch = divide_up(TASK_ELEMENTS, size);
    job->next = 0;
    // One thread alone combines values that meet in an element, which also fixes their order.
    const Instruction *scatter = kernel_find(job->routine->kernel, CODE_SCATTER);
    const bool alone = scatter && scatter->op != COMBINE_REPLACE;
    workers_run(workers, alone ? 0 : (int)MIN(tasks / job->batch - 1, 1024), work, job);
    return context_check(context) && (job->next >= tasks || FAIL_HOST_MEMORY(&context->error));
}

bool schedule_run(Workers *workers, Lane *lane, Context *context, const Routine *routine,
                  void *const *addresses) {
    const Kernel *kernel = routine->kernel;
    Job job = {routine,
               addresses,
               lane->signals,
               context,
               kernel_schedule(kernel),
               .results = kernel_outer_count(kernel),
               .length = kernel_inner_count(kernel)};
    const bool by_columns = job.by_columns = kernel->inner_axes && kernel_runs_across_rows(kernel);
    job.columns = by_columns ? kernel->extents[kernel->outer_axes - 1] : job.results;
    job.tile = by_columns              ? BLOCK_ELEMENTS
               : job.length < LONG_ROW ? BLOCK_ELEMENTS / job.length
                                       : 1;
    job.tile = MIN(job.tile, job.columns);
    job.tiles_per_run = divide_up(job.columns, job.tile);
    job.tiles = job.results / job.columns * job.tiles_per_run;
    const int64_t tile_elements = job.tile * job.length;
    job.splits = MAX(1, MIN(ENOUGH_TASKS / job.tiles, tile_elements / TASK_ELEMENTS));
    if (job.schedule == SCHEDULE_SCAN || job.schedule == SCHEDULE_RESIDENT_ROW)
        job.splits = 1;
    if (job.splits == 1)
        return run_tasks(workers, &job, context, job.tiles, tile_elements);

    const size_t bytes =
        (size_t)(job.tiles * job.splits * routine->reductions[0].count) * partial_bytes(&job);
    job.partials = device_allocate(lane->device, lane, context, bytes);
    if (!job.partials)
        return false;
    bool ok = run_tasks(workers, &job, context, job.tiles * job.splits, TASK_ELEMENTS);
    job.merging = true;
    ok = ok && run_tasks(workers, &job, context, job.tiles, job.tile * job.splits);
    device_free(lane->device, lane, context, job.partials, bytes);
    return ok;
}
