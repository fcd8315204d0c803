#include "graph/replay/replay.h"

#include "backend/backend.h"
#include "graph/build/windows.h"
#include "graph/replay/abreast.h"
#include "graph/replay/pool.h"
#include "graph/run/advance.h"
#include "graph/run/batch.h"
#include "graph/run/pending.h"

enum {
    MOST_WORK_OF_A_LAUNCH = 1 << 28, // on average, in the units of kernel_element_cost
    MOST_BYTES = 64 << 20,           // that an iteration allocates
    SHARE_OF_MEMORY = 16,            // and it may take no more than this part of a limit
    MOST_ARENA_GROWTH = 1 << 20,
    MOST_GROWING_ITERATIONS = 1024, // for which blocks are sized at once

    MOST_ELEMENTS_ABREAST = 1 << 22,
    // Going side by side may call for a compile, which pays only after so many small launches.
    LAUNCHES_WORTH_A_COMPILE = 1000,

    // A CUDA graph has about so many launches, and pays if it is launched so many times.
    CAPTURED_LAUNCHES = 32,
    FEWEST_CAPTURE_USES = 8,
    LONGEST_ROTATION = 6, // iterations after which the state is back in its blocks
};

typedef struct {
    Replay given;
    Graph *graph;
    const Backend *backend;
    int64_t done, count;
    double work;   // of an iteration
    int64_t bytes; // that it allocates
    size_t most_bytes, most_arena;
    size_t capacities[RECORDING_MAX_BLOCKS];
    Pool pool;
    Kernel wide;
} Player;

// The rest of the replay decides whether the lane is a brief one.
static bool take_lane(Player *player) {
    const double rest = player->work * (double)(player->count - player->done);
    return batch_take_lane(player->graph, MIN(rest, BRIEF_WORK + 1.));
}

static bool enter_lane(Player *player) {
    return player->graph->batch.lane || take_lane(player);
}

static bool launch_call(Player *player, const RecordedLaunch *launch) {
    Context *context = player->graph->context;
    LibraryCall call = launch->call;
    for (int i = 0; i < LIBRARY_ARRAYS; i++)
        if (launch->blocks[i] != NO_BLOCK)
            call.arrays[i].data =
                (char *)player->pool.blocks[launch->blocks[i]].memory + launch->call_offsets[i];
    return enter_lane(player) &&
           (player->backend->call_library(player->graph->batch.lane, context, &call) ||
            site_blame(&launch->site, &context->error));
}

static const void *prepare(Player *player, const Kernel *kernel) {
    return player->backend->prepare(player->graph->device, player->graph->context, kernel);
}

static bool launch_kernel(Player *player, RecordedLaunch *launch, int64_t abreast) {
    const Replay *given = &player->given;
    Kernel *kernel = &launch->kernel;
    const uint64_t *parameters =
        given->parameter_count
            ? (const uint64_t *)(given->parameters + (size_t)player->done * given->parameter_count)
            : NULL;
    for (int word = 0; parameters && word < kernel->scalar_words; word++)
        if (launch->parameters[word] != NO_PARAMETER)
            memcpy(&kernel->scalars[word], parameters + launch->parameters[word],
                   sizeof *parameters);
    if (abreast > 1)
        abreast_widen(kernel = &player->wide, given->recording, given->trend, launch, abreast);
    else if (!launch->prepared ||
             (given->trend->fields.count > 0 && !player->backend->still_suits(launch->prepared)))
        launch->prepared = prepare(player, kernel);
    const void *prepared = abreast > 1 ? prepare(player, kernel) : launch->prepared;
    void *addresses[KERNEL_MAX_ACCESSES];
    for (int i = 0; i < kernel->access_count; i++)
        addresses[i] =
            launch->blocks[i] == NO_BLOCK ? NULL : player->pool.blocks[launch->blocks[i]].memory;
    return prepared && enter_lane(player) &&
           player->backend->launch(player->graph->batch.lane, player->graph->context, kernel,
                                   prepared, addresses);
}

static void count_iterations(Player *player, int64_t count, int64_t launches) {
    player->done += count;
    player->graph->batch.work += player->work * (double)count;
    player->graph->context->progress.kernels += launches;
}

// Makes the iteration that the recording's numbers describe, with as many after it as go abreast.
static bool play(Player *player, int64_t abreast) {
    const Recording *recording = player->given.recording;
    bool ok = true;
    for (const Event *event = recording->events;
         ok && event < recording->events + recording->event_count; event++) {
        RecordedLaunch *launch =
            event->kind == EVENT_LAUNCH ? recording->launches[event->index] : NULL;
        if (launch)
            ok = launch->kernel.instruction_count ? launch_kernel(player, launch, abreast)
                                                  : launch_call(player, launch);
        else if (event->kind == EVENT_FREE)
            pool_give(&player->pool, event->index);
        else
            ok =
                enter_lane(player) && pool_take(&player->pool, event->index,
                                                player->capacities[event->index] * (size_t)abreast);
    }
    player->graph->is_torn |= !ok;
    if (!ok)
        return false;
    pool_end_iteration(&player->pool);
    count_iterations(player, abreast, recording->launch_count);
    return true;
}

static bool keep_pace(Player *player) {
    return graph_keep_pace(player->graph) && context_check(player->graph->context);
}

// Makes iterations until the state is back in its blocks, and keeps their launches if it is.
static const void *capture(Player *player, int64_t least) {
    Graph *graph = player->graph;
    const size_t state_bytes = (size_t)player->given.recording->state_count * sizeof(MemoryBlock);
    MemoryBlock state[RECORDING_MAX_BLOCKS];
    memcpy(state, player->pool.blocks, state_bytes);
    if (!enter_lane(player))
        return NULL;
    Lane *lane = graph->batch.lane;
    player->backend->begin_capture(lane);
    bool is_back = false;
    for (int64_t made = 1; !is_back && made < least + LONGEST_ROTATION && play(player, 1); made++)
        is_back = made >= least && memcmp(state, player->pool.blocks, state_bytes) == 0;
    const void *captured =
        graph->batch.lane == lane ? player->backend->end_capture(lane, graph->context) : NULL;
    return is_back ? captured : NULL;
}

// For iterations that are all the same. The first few take their blocks and prepare the kernels.
static bool play_captured(Player *player) {
    const int launches = player->given.recording->launch_count;
    const int64_t least = divide_up(CAPTURED_LAUNCHES, launches);
    if (player->count < FEWEST_CAPTURE_USES * least + 2 * LONGEST_ROTATION)
        return true;
    for (int settling = 0; settling < 2; settling++)
        if (!play(player, 1))
            return false;
    const int64_t first = player->done;
    const void *captured = capture(player, least);
    const int64_t each = player->done - first;
    while (captured && player->count - player->done >= each && keep_pace(player) &&
           enter_lane(player) &&
           player->backend->launch_captured(player->graph->batch.lane, player->graph->context,
                                            captured))
        count_iterations(player, each, each * launches);
    return !context_failed(player->graph->context);
}

// `elements` are those of an iteration's largest kernel.
static int64_t find_most_abreast(const Player *player, int64_t elements) {
    const bool avoids_compile = player->backend->identify && elements <= KERNEL_MOST_SMALL &&
                                player->graph->context->progress.kernels < LAUNCHES_WORTH_A_COMPILE;
    const int64_t most = (avoids_compile ? KERNEL_MOST_SMALL : MOST_ELEMENTS_ABREAST) / elements;
    return MIN(MIN(most, (int64_t)player->most_bytes / (player->bytes + 1)),
               player->count - player->done);
}

static bool play_in_turn(Player *player) {
    const Replay *given = &player->given;
    const int64_t elements =
        given->parameter_count ? 0 : abreast_measure(given->recording, given->trend);
    // Where iterations depend on one another, the search for some that do not becomes rarer.
    int64_t next_search = elements ? 0 : INT64_MAX, interval = 1;
    while (player->done < player->count &&
           player->graph->context->arena.total < player->most_arena) {
        trend_advance(given->trend, 1);
        if (!trend_is_safe(given->trend)) {
            trend_advance(given->trend, -1);
            break;
        }
        int64_t abreast = 1;
        if (player->done >= next_search) {
            abreast =
                abreast_count(given->recording, given->trend, find_most_abreast(player, elements));
            interval = abreast > 1 ? 1 : 2 * interval;
            next_search = player->done + interval / 2;
        }
        if (!play(player, abreast) || !keep_pace(player))
            return false;
        trend_advance(given->trend, abreast - 1);
        if (abreast > 1)
            pool_trim(&player->pool);
    }
    return true;
}

// Gives each block room for its largest size, which is that of the first or the last iteration.
static void measure(Player *player) {
    const Recording *recording = player->given.recording;
    const Trend *trend = player->given.trend;
    player->work = 0;
    player->bytes = 0;
    for (int i = recording->state_count; i < recording->block_count; i++) {
        const int64_t *bytes = &recording->blocks[i].bytes;
        const int64_t step = trend->changes_sizes ? trend_step_of(trend, bytes) : 0;
        player->capacities[i] = (size_t)(*bytes + MAX(step, 0) * player->count);
        player->bytes += (int64_t)player->capacities[i];
    }
    for (int i = 0; i < recording->launch_count; i++) {
        RecordedLaunch *launch = recording->launches[i];
        launch->prepared = NULL;
        player->work +=
            LAUNCH_WORK + (launch->kernel.instruction_count
                               ? kernel_work(&launch->kernel)
                               : (double)launch->call.batch * library_item_work(&launch->call));
    }
}

int64_t replay_run(Graph *graph, const Replay *replay, int64_t count) {
    const Context *context = graph->context;
    const size_t limit =
        MIN(graph->device->memory_limit, context->caller.quota ? context->caller.quota : SIZE_MAX);
    Player player;
    player.given = *replay;
    player.graph = graph;
    player.backend = graph->device->backend;
    player.done = 0;
    player.count = replay->trend->changes_sizes ? MIN(count, MOST_GROWING_ITERATIONS) : count;
    player.most_bytes = MIN(MOST_BYTES, limit / SHARE_OF_MEMORY);
    player.most_arena = context->arena.total + MOST_ARENA_GROWTH;
    measure(&player);
    if ((size_t)player.bytes > player.most_bytes ||
        player.work > (double)MOST_WORK_OF_A_LAUNCH * replay->recording->launch_count)
        return 0;
    const bool repeats = replay->trend->fields.count == 0 && replay->parameter_count == 0;
    if (graph->windows)
        graph->windows->made = 0; // the state keeps its nodes, but not their values
    pool_open(&player.pool, graph, replay->recording, replay->state);
    const bool ok = take_lane(&player) &&
                    (!repeats || !player.backend->begin_capture || play_captured(&player)) &&
                    play_in_turn(&player);
    pool_close(&player.pool, replay->state);
    return ok ? player.done : -1;
}
