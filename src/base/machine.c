#include "base/machine.h"

#include "base/numbers.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The first two numbers in one of the container's control files; 0 where there is no limit.
static void read_limit(const char *path, uint64_t numbers[2]) {
    char line[64] = "", *rest;
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    numbers[0] = strtoull(line, &rest, 10);
    numbers[1] = strtoull(rest, NULL, 10);
}

size_t machine_memory_bytes(void) {
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        uint64_t limit[2];
        read_limit(limits[i], limit);
        bytes = limit[0] ? MIN(bytes, limit[0]) : bytes;
    }
    return bytes;
}

int machine_core_count(void) {
    cpu_set_t allowed;
    const int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota[2];
    read_limit("/sys/fs/cgroup/cpu.max", quota);
    if (quota[0] && quota[1])
        return (int)MIN(cores, divide_up((int64_t)quota[0], (int64_t)quota[1]));
    return (int)cores;
}
