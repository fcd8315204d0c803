// The limits of control groups, read from trees that are laid out as the kernel's are.
#include "unit.h"

#include "base/cgroup.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define UNIFIED "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static void put(const char *root, const char *name, const char *text) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int make_root(void **state) {
    *state = strdup("/tmp/arrayd-cgroup-XXXXXX");
    return !mkdtemp(*state);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **state) {
    const int status = nftw(*state, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}

static void no_files_is_no_limit(void **state) {
    assert_true(cgroup_read_limits(*state).memory_bytes == UINT64_MAX);
    assert_true(cgroup_read_limits(*state).core_count == UINT64_MAX);
}

static void a_container_has_its_limit_at_the_top(void **state) {
    put(*state, "proc/self/cgroup", "0::/\n");
    put(*state, "proc/self/mountinfo", UNIFIED);
    put(*state, "sys/fs/cgroup/memory.max", "4096\n");
    put(*state, "sys/fs/cgroup/cpu.max", "max 100000\n");
    assert_int_equal(cgroup_read_limits(*state).memory_bytes, 4096);
    assert_true(cgroup_read_limits(*state).core_count == UINT64_MAX);
}

static void a_systemd_unit_has_the_least_limit_on_its_path(void **state) {
    put(*state, "proc/self/cgroup", "0::/gpu.slice/a:b.service\n");
    put(*state, "proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" UNIFIED);
    put(*state, "sys/fs/cgroup/other.slice/memory.max", "1000\n");
    put(*state, "sys/fs/cgroup/gpu.slice/memory.max", "8000\n");
    put(*state, "sys/fs/cgroup/gpu.slice/cpu.max", "250000 100000\n");
    put(*state, "sys/fs/cgroup/gpu.slice/a:b.service/memory.max", "max\n");
    assert_int_equal(cgroup_read_limits(*state).memory_bytes, 8000);
    assert_int_equal(cgroup_read_limits(*state).core_count, 3);
    put(*state, "sys/fs/cgroup/gpu.slice/a:b.service/memory.high", "6000\n");
    assert_int_equal(cgroup_read_limits(*state).memory_bytes, 6000);
}

static void a_slurm_job_under_version_1(void **state) {
    put(*state, "proc/self/cgroup",
        "7:cpuset:/other\n5:cpu,cpuacct:/slurm/job_9\n4:memory:/slurm/job_9/step_0\n0::/\n");
    put(*state, "proc/self/mountinfo",
        "38 36 0:34 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
        "40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n");
    put(*state, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(*state, "sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n");
    put(*state, "sys/fs/cgroup/memory/slurm/job_9/memory.limit_in_bytes", "5000\n");
    put(*state, "sys/fs/cgroup/memory/slurm/job_9/step_0/memory.limit_in_bytes", "7000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_quota_us", "200000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_period_us", "100000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/slurm/job_9/cpu.cfs_quota_us", "-1\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/slurm/job_9/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cgroup_read_limits(*state).memory_bytes, 5000);
    assert_int_equal(cgroup_read_limits(*state).core_count, 2);
}

// As Docker does under version 1, where a container sees the host's names for its groups.
static void a_mount_of_a_part_of_the_tree(void **state) {
    put(*state, "proc/self/cgroup", "4:memory:/a\\x2db/box/inner\n");
    put(*state, "proc/self/mountinfo",
        "40 36 0:36 /a\\134x2db/box /my\\040groups ro - cgroup cgroup rw,memory\n"
        "41 36 0:36 /a\\134x2db/bo /other ro - cgroup cgroup rw,memory\n");
    put(*state, "other/memory.limit_in_bytes", "1000\n");
    put(*state, "my groups/memory.limit_in_bytes", "9000\n");
    assert_int_equal(cgroup_read_limits(*state).memory_bytes, 9000);
    put(*state, "my groups/inner/memory.limit_in_bytes", "3000\n");
    assert_int_equal(cgroup_read_limits(*state).memory_bytes, 3000);
}

#define IN_A_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

RUN_TESTS(IN_A_ROOT(no_files_is_no_limit), IN_A_ROOT(a_container_has_its_limit_at_the_top),
          IN_A_ROOT(a_systemd_unit_has_the_least_limit_on_its_path),
          IN_A_ROOT(a_slurm_job_under_version_1), IN_A_ROOT(a_mount_of_a_part_of_the_tree))
