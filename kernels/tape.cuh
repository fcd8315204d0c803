// Runs a step of a tape, whose form tape.h has. A thread takes an element at a time.
//
// A Body has the step's operations, to be interpreted or compiled in. Either way these functions do
// the work, so the bits are the same.

typedef Tape Arguments;

__shared__ u64 words[TAPE_WORDS];

struct Thread {
    Signals *signals;
    u32 step; // the word at which it begins
    u32 place[TAPE_AXES];
    u64 *slots;
    State *states; // of each reduction, and then of a serial loop
};

enum { LOOP_STATE = 4 };

FN const TapeStep &step_of(const Thread &thread) {
    return *(const TapeStep *)&words[thread.step];
}

FN TapeOperation operation_at(u32 word) {
    return value_of<TapeOperation>(words[word]);
}

FN u64 operand(const Thread &thread, u32 index) {
    return index < TAPE_SLOTS ? thread.slots[index]
                              : words[thread.step + sizeof(TapeStep) / 8 - TAPE_SLOTS + index];
}

FN void find_place(Thread &thread, u32 axes, u32 position) {
    const TapeStep &step = step_of(thread);
#pragma unroll
    for (u32 axis = 0; axis < TAPE_AXES; axis++) {
        thread.place[axis] = position;
        position = 0;
        if (axis + 1 < axes && axis + 1 < TAPE_AXES) {
            position = __umulhi(thread.place[axis] << 8, step.magics[axis]);
            thread.place[axis] -= position * step.extents[axis];
        }
    }
}

// The element at this distance from the thread's place in an access.
FN i64 locate(const Thread &thread, TapeOperation operation, i64 size, i64 distance) {
    const u64 *access = &words[thread.step + operation.access];
    u32 offset = 0;
#pragma unroll
    for (int axis = 0; axis < TAPE_AXES; axis += 2) {
        const u64 strides = access[1 + axis / 2];
        offset += thread.place[axis] * (u32)strides + thread.place[axis + 1] * (u32)(strides >> 32);
    }
    return (i64)access[0] + ((i32)offset + distance) * size;
}

FN char *address_of(const Thread &thread, TapeOperation operation, u64 distance) {
    return (char *)locate(thread, operation, operation.width & 31, (i64)distance);
}

#define ARITHMETIC(T, NAME)                                                                        \
    case TAPE_ADD_##NAME:                                                                          \
        return word_of(add_##T(value_of<T>(a), value_of<T>(b)));                                   \
    case TAPE_SUBTRACT_##NAME:                                                                     \
        return word_of(subtract_##T(value_of<T>(a), value_of<T>(b)));                              \
    case TAPE_MULTIPLY_##NAME:                                                                     \
        return word_of(multiply_##T(value_of<T>(a), value_of<T>(b)));                              \
    case TAPE_DIVIDE_##NAME:                                                                       \
        return word_of(divide_##T(value_of<T>(a), value_of<T>(b)));                                \
    case TAPE_APPLY_##NAME:                                                                        \
        return apply_##T(operation.c, a, b);

// Gives the result's first word, and writes a second one itself. `next` is the word to go on from.
FN u64 execute(Thread &thread, TapeOperation operation, u32 &next) {
    const u64 a = operand(thread, operation.a), b = operand(thread, operation.b);
    u64 *high = &thread.slots[operation.out + 1];
    switch (operation.code) {
        ARITHMETIC(f64, F64)
        ARITHMETIC(f32, F32)
    case TAPE_APPLY_I64:
        return narrow(apply_i64(operation.c, a, b), operation.width);
    case TAPE_APPLY_U64:
        return apply_u64(operation.c, a, b);
    case TAPE_APPLY_C64:
        return apply_c64(operation.c, a, b);
    case TAPE_APPLY_C128: {
        const Pair pair = apply_c128(operation.c, a, operand(thread, operation.a + 1), b,
                                     operand(thread, operation.b + 1));
        if (operation.width == 16)
            *high = pair.high;
        return pair.low;
    }
    case TAPE_LOAD: {
        const char *address = address_of(thread, operation, operation.c ? a : 0);
        if (operation.width == 16)
            *high = ((const u64 *)address)[1];
        return load(address, operation.width);
    }
    case TAPE_STORE: {
        char *address = address_of(thread, operation, operation.c ? b : 0);
        if (operation.c && b == NOWHERE)
            return 0;
        store(address, operation.width, a);
        if (operation.width == 16)
            ((u64 *)address)[1] = operand(thread, operation.a + 1);
        return 0;
    }
    case TAPE_ADD_TO_I64:
    case TAPE_ADD_TO_F64:
    case TAPE_RAISE_I64: {
        char *address = address_of(thread, operation, b);
        if (b == NOWHERE)
            return 0;
        if (operation.code == TAPE_ADD_TO_I64)
            combine_add((i64 *)address, (i64)a);
        else if (operation.code == TAPE_ADD_TO_F64)
            combine_add((f64 *)address, value_of<f64>(a));
        else
            combine_maximum((i64 *)address, (i64)a);
        return 0;
    }
    case TAPE_INDEX:
        return locate(thread, operation, 1, 0);
    case TAPE_SELECT:
        if (operation.width == 16)
            *high = operand(thread, (a ? operation.b : operation.c) + 1);
        return a ? b : operand(thread, operation.c);
    case TAPE_CHECK:
        if (operation.width == 16)
            *high = operand(thread, operation.a + 1);
        if (b)
            thread.signals->fault = operation.c;
        return a;
    case TAPE_BOUND:
        return bounded(thread.signals, (i64)a, (i64)b);
    case TAPE_NARROW:
        return narrow(a, operation.width);
    case TAPE_F64_FROM_F32:
        return word_of((f64)value_of<f32>(a));
    case TAPE_F32_FROM_F64:
        return word_of((f32)value_of<f64>(a));
    case TAPE_CAST:
        return narrow(cast(operation.c, a), operation.width);
    case TAPE_LOOP: {
        u32 &trip = thread.place[TAPE_AXES - 1];
        const u64 so_far = take_trip(operation.c, thread.states[LOOP_STATE], trip == 0, a, b);
        if (++trip < step_of(thread).extents[TAPE_AXES - 1])
            next -= operation.access + 1;
        else
            trip = 0;
        return so_far;
    }
    default:
        return draw(operation.c, a, locate(thread, operation, 1, 0));
    }
}

// What a thread is in one pass of a step.
struct Member {
    int team;
    bool warp_has_row, is_active, is_first_pass, is_last_pass;
};

// The step's reduction or scan with this number.
FN void join(const Thread &thread, const Member &member, TapeOperation operation, u32 number,
             bool scans, bool repeats) {
    const u64 a = operand(thread, operation.a), b = operand(thread, operation.b);
    u64 &out = thread.slots[operation.out];
    State &state = thread.states[number];
#define SCAN_CASE(name, Type)                                                                      \
    case TAPE_##name##_##Type:                                                                     \
        out = run_on<name##_of_##Type>(state, member.is_first_pass, member.is_active, a,           \
                                       member.team, member.warp_has_row);                          \
        break;
#define REDUCE_CASE(name, Type)                                                                    \
    case TAPE_##name##_##Type:                                                                     \
        take<name##_of_##Type>(state, member.is_first_pass, member.is_active, a, b);               \
        if (member.is_last_pass)                                                                   \
            out = total<name##_of_##Type>(state, member.team, member.warp_has_row, repeats);       \
        break;
    if (number > 0 && member.is_last_pass && member.team > WARP)
        __syncthreads();
    if (scans)
        switch (operation.code) { TOTALS(SCAN_CASE) }
    else
        switch (operation.code) { REDUCERS(REDUCE_CASE) }
}

template <typename Body> FN void run_step(Thread &thread, const Body &body) {
    const TapeStep &step = step_of(thread);
    const u32 bits = body.has_teams ? step.team_bits : 0, team = 1U << bits, rows = step.rows,
              length = body.has_teams ? step.length : 1;
#pragma unroll 1
    for (u32 first_row = 0; first_row < rows; first_row += TAPE_THREADS >> bits) {
        const u32 row = first_row + (threadIdx.x >> bits);
        const bool warp_has_row = first_row + ((threadIdx.x & -WARP) >> bits) < rows;
        if (!warp_has_row && team <= WARP)
            return;
#pragma unroll 1
        for (u32 done = 0; done < length; done += team) {
            const u32 column = done + (threadIdx.x & (team - 1));
            const Member member = {(int)team, warp_has_row, row < rows && column < length,
                                   done == 0, done + team >= length};
            find_place(thread, body.axes, row * length + column);
            if (member.is_active)
                body.before(thread);
            if (!body.has_joins)
                continue;
            body.join_all(thread, member);
            if (body.repeats)
                find_place(thread, body.axes, row * length);
            if (body.scans ? member.is_active
                           : member.is_last_pass && row < rows &&
                                 column - done < (body.repeats ? length : 1))
                body.after(thread);
        }
    }
}
