// The Body of any step: it reads the operations from the tape.

// No load of a group waits for the one before it.
FN void preload(const Thread &thread, u32 first, u32 count) {
    enum { GROUP = 4 };
#pragma unroll 1
    for (u32 done = 0; done < count; done += GROUP) {
        TapeOperation operations[GROUP];
        u32 low[GROUP], high[GROUP];
#pragma unroll
        for (u32 i = 0; i < GROUP; i++)
            if (done + i < count) {
                operations[i] = operation_at(first + done + i);
                const u32 *address = (const u32 *)address_of(thread, operations[i], 0);
                low[i] = address[0];
                high[i] = address[operations[i].width >> 3 & 1];
            }
#pragma unroll
        for (u32 i = 0; i < GROUP; i++)
            if (done + i < count)
                thread.slots[operations[i].out] =
                    narrow((u64)high[i] << 32 | low[i], operations[i].width);
    }
}

// Were this a LARGE_FN that takes the Thread by value, NVRTC 13.0 would read that from the kernel's
// own arguments.
FN void execute_all(Thread &thread, u32 first, u32 count) {
#pragma unroll 1
    for (u32 next = first; next < first + count;) {
        const TapeOperation operation = operation_at(next++);
        thread.slots[operation.out] = execute(thread, operation, next);
    }
}

struct Interpreted {
    static const bool has_teams = true;
    const TapeStep &step;
    u32 first, axes;
    bool has_joins, scans, repeats;

    __device__ void before(Thread &thread) const {
        preload(thread, first, step.loads);
        execute_all(thread, first + step.loads, step.before);
    }
    __device__ void join_all(const Thread &thread, const Member &member) const {
#pragma unroll 1
        for (u32 i = 0; i < step.joins; i++)
            join(thread, member, operation_at(first + step.loads + step.before + i), i, scans,
                 repeats);
    }
    __device__ void after(Thread &thread) const {
        execute_all(thread, first + step.loads + step.before + step.joins, step.after);
    }
};

FN void run_body(Thread &thread) {
    const TapeStep &step = step_of(thread);
    run_step(thread, Interpreted{step, thread.step + step.first_operation, step.axes,
                                 step.joins > 0, step.scans != 0, step.repeats != 0});
}
