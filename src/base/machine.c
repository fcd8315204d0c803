#include "base/machine.h"

#include "base/cgroup.h"
#include "base/numbers.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

static size_t memory_bytes;
static int core_count;

static void measure(void) {
    const size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    const CgroupLimits limits = cgroup_read_limits("");
    cpu_set_t allowed;
    const int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : sysconf(_SC_NPROCESSORS_ONLN);
    memory_bytes = MIN(bytes, limits.memory_bytes);
    core_count = (int)MIN((uint64_t)cores, limits.core_count);
}

static pthread_once_t measured = PTHREAD_ONCE_INIT;

size_t machine_memory_bytes(void) {
    pthread_once(&measured, measure);
    return memory_bytes;
}

int machine_core_count(void) {
    pthread_once(&measured, measure);
    return core_count;
}
