// The limits of the control groups that this process is in, of either version.
//
// A container's limit lies at the top of the tree that it sees. Those of a systemd unit or a Slurm
// job lie deeper, often on a parent of the process's own group, so the smallest on the path counts.
#ifndef ARRAYD_BASE_CGROUP_H
#define ARRAYD_BASE_CGROUP_H

#include <stdint.h>

// Each is UINT64_MAX where there is no limit.
typedef struct {
    uint64_t memory_bytes, core_count;
} CgroupLimits;

// `root` goes before every path, and is "" but in tests.
CgroupLimits cgroup_read_limits(const char *root);

#endif
