// Opens the devices that --device lists.
#include "backend/cpu/cpu.h"
#include "backend/device.h"
#include "sched/scheduler.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    bool is_gpu;
    int index;
} Choice;

typedef struct {
    int count, cpus;
    Choice items[SCHEDULER_MAX_DEVICES];
} Choices;

static bool file_starts_with(const char *folder, const char *name, const char *prefix) {
    char path[256], line[16] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    const bool matches =
        file && fgets(line, sizeof line, file) && span_starts_with(span_of(line), prefix);
    if (file)
        fclose(file);
    return matches;
}

// Looks at the hardware, since a GPU without a working driver must not pass for no GPU.
static bool nvidia_gpu_is_present(void) {
    bool present =
        access("/dev/nvidia0", F_OK) == 0 || access("/usr/lib/wsl/lib/libcuda.so.1", F_OK) == 0;
    glob_t found;
    if (!present && glob("/sys/bus/pci/devices/*", 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            present |= file_starts_with(found.gl_pathv[i], "vendor", "0x10de") &&
                       file_starts_with(found.gl_pathv[i], "class", "0x03");
        globfree(&found);
    }
    return present;
}

static bool add_choice(Choices *choices, Choice choice, Error *error) {
    for (int i = 0; i < choices->count; i++)
        if (choices->items[i].is_gpu == choice.is_gpu && choices->items[i].index == choice.index)
            return FAIL(error, ERROR_VALUE, "--device names %s:%d twice",
                        choice.is_gpu ? "cuda" : "cpu", choice.index);
    if (choices->count == SCHEDULER_MAX_DEVICES)
        return FAIL(error, ERROR_VALUE, "--device may name up to %d devices",
                    SCHEDULER_MAX_DEVICES);
    choices->items[choices->count++] = choice;
    choices->cpus += !choice.is_gpu;
    return true;
}

static bool choose_named(Scheduler *scheduler, Span name, Choices *choices, Error *error) {
    Span number = name;
    const Span kind = span_split(&number, ':');
    const bool numbered = kind.length < name.length;
    Integer index = 0;
    if (!span_among(kind, "cuda cpu") ||
        (numbered && (!integer_parse(number, &index) || index < 0 || index > 999)))
        return FAIL(
            error, ERROR_VALUE,
            "--device: '%.*s' is no device; list some of cuda, cuda:N, cpu and cpu:N, or give auto",
            SPAN_PRINT(name));
    if (span_is(kind, "cpu"))
        return add_choice(choices, (Choice){false, (int)index}, error);
    int gpus;
    if (!cuda_count_devices(scheduler->cuda, &gpus, error))
        return false;
    if (index >= gpus)
        return FAIL(error, ERROR_VALUE, "--device: there is no %.*s; the last GPU is cuda:%d",
                    SPAN_PRINT(name), gpus - 1);
    for (int gpu = (int)index; gpu < (numbered ? (int)index + 1 : gpus); gpu++)
        if (!add_choice(choices, (Choice){true, gpu}, error))
            return false;
    return true;
}

static bool choose(Scheduler *scheduler, Span list, Choices *choices, Error *error) {
    if (span_is(list, "auto")) {
        Error reason = {0};
        int gpus;
        scheduler->found_no_gpu = !cuda_count_devices(scheduler->cuda, &gpus, &reason);
        if (scheduler->found_no_gpu && nvidia_gpu_is_present())
            return FAIL(
                error, ERROR_UNAVAILABLE,
                "this machine has an NVIDIA GPU that cannot be used: %s. To do without it, give "
                "--device cpu",
                reason.message);
        list = span_of(scheduler->found_no_gpu ? "cpu" : "cuda");
    }
    do {
        if (!choose_named(scheduler, span_split(&list, ','), choices, error))
            return false;
    } while (list.length > 0);
    return true;
}

bool scheduler_open(Scheduler *scheduler, const SchedulerOptions *options, Error *error) {
    *scheduler = (Scheduler){cuda_open(options->cuda_path, options->cuda_architecture, error)};
    Choices choices = {0};
    if (!scheduler->cuda || !choose(scheduler, span_of(options->devices), &choices, error))
        return false;
    for (const Choice *choice = choices.items; choice < choices.items + choices.count; choice++) {
        Device *device = choice->is_gpu
                             ? cuda_open_device(scheduler->cuda, choice->index, error)
                             : cpu_open(choice->index, choices.cpus, options->cpu_threads, error);
        if (!device)
            return false;
        device->memory_limit = options->memory_limit
                                   ? MIN(options->memory_limit, device->memory_total)
                                   : device->memory_total / 10 * 9;
        Station *station = &scheduler->stations[scheduler->count++];
        station->device = device;
        if (!lanes_open(&station->lanes, device, options->queue_depth, error))
            return false;
    }
    return true;
}

void scheduler_close(Scheduler *scheduler) {
    for (Station *station = scheduler->stations; station < scheduler->stations + scheduler->count;
         station++) {
        lanes_close(&station->lanes);
        device_close(station->device);
    }
    if (scheduler->cuda)
        cuda_close(scheduler->cuda);
}
