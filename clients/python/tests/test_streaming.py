"""Loops run without waiting, in place and in constant memory."""

import os
import random
import signal
import socket
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from compare import assert_same
from harness import Server, wait_until

import arrayd as cp


@pytest.fixture(scope="module")
def small_server():
    device = os.environ.get("TEST_DEVICES", "cpu").split(",")[0]
    with Server("--device", device, "--memory-limit", "64MiB", "--spill-limit", "0") as running:
        yield running


@pytest.fixture
def small(small_server):
    session = cp.connect(f"127.0.0.1:{small_server.port}")
    yield small_server
    session.close()


def fill_by_rows(xp):
    m = xp.zeros((1000, 1000))
    for i in range(1000):
        m[i] = xp.arange(1000.0) * i
    return m


def step_in_place(xp, steps=2000):
    u = xp.zeros((1024, 1024), "f4")
    u[0] = 100
    for _ in range(steps):
        u[1:-1, 1:-1] = 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2])
    return u


def step_anew(xp, steps=300):
    u = xp.asarray(np.random.default_rng(0).random((1024, 1024), "f4"))
    for _ in range(steps):
        u = 0.5 * u + 0.25 * (xp.roll(u, 1, 0) + u[::-1])
    return u


def step_by_copies(xp, steps=300):
    u, sums = xp.ones((1024, 1024), "f4"), []
    for _ in range(steps):
        old = u.copy()
        change = old[2:] - old[:-2] * 0.5
        u[1:-1] -= 0.125 * change
        sums.append(u[1, 1] + change.max())
        u[...] = xp.maximum(u, 0)
    return u, xp.stack(sums)


@pytest.mark.parametrize("loop", [fill_by_rows, step_in_place, step_anew, step_by_copies])
def test_a_loop_runs_in_64_mebibytes(small, loop):
    assert_same(loop(cp), loop(np))


@pytest.mark.parametrize(
    "update",
    [
        "a += 1",
        "a[5] = 2",
        "a[...] = 3",
        "a[::2] *= a[::2]",
        "a[a > 9] = 0",
        "a[:] = b[0]",
        "a[[4, 2]] = 1",
    ],
)
def test_a_write_needs_no_second_copy(small, update):
    ours, theirs = (
        {"a": xp.asarray(np.arange(5 * 2**20)), "b": xp.arange(3) + 2} for xp in (cp, np)
    )
    for _ in range(2):
        exec(update, ours)
        exec(update, theirs)
        assert ours["a"].sum() == theirs["a"].sum()


def test_a_long_loop_takes_constant_memory_on_both_sides(session, held):
    a, sizes = cp.zeros((50, 50)), []
    tracemalloc.start()
    for _ in range(4):
        for i in range(2500):
            a[i % 50, : i % 49] += a[3, 4] + 1
        assert a.max() > 0
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[0] < 100_000
    wait_until(lambda: held() == 1, 10)


def test_a_loop_is_sent_before_any_reply_has_come(server):
    """A relay holds back every reply until the loop has ended."""
    is_open, late = threading.Event(), []
    is_open.set()

    def forward(source, target, gate):
        with source, target, suppress(OSError):
            while data := source.recv(1 << 16):
                gate()
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while True:
                near, far = (
                    listener.accept()[0],
                    socket.create_connection(("127.0.0.1", server.port)),
                )
                for ends in (
                    (near, far.dup(), lambda: None),
                    (far, near.dup(), lambda: is_open.wait(30) or late.append(1)),
                ):
                    threading.Thread(target=forward, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        session = cp.connect(f"127.0.0.1:{listener.getsockname()[1]}")
        a, wanted = cp.ones((100, 100)), np.ones((100, 100))
        is_open.clear()
        for array in (a, wanted):
            for i in range(100):
                for j in range(100):
                    array[i, :j] += 0.5
        is_open.set()
        assert_same(a, wanted)
        assert session.counts["pieces"] > 20 and not late
        session.close()
        listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("use", ["float(endless)", "cp.cuda.Device().synchronize()"])
def test_ctrl_c_ends_a_wait_and_leaves_the_arrays_usable(python, use):
    script = f"""
        import os, signal, threading
        import arrayd as cp

        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
        x = cp.arange(5000)
        endless = cp.sin(cp.arange(2.0**50)).sum()
        x[0] = 7
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {use}
        except KeyboardInterrupt:
            for i in range(100):
                x[1] = 8
            print(x[:3], x.sum())
    """
    assert python(script) == "[7 8 2] 12497514\n"


@pytest.mark.parametrize("between_waits", [1, 150])
def test_interruptions_at_any_point_lose_no_write(session, between_waits):
    def interrupt(*_):
        if state["may_raise"]:
            state["may_raise"] = False
            raise KeyboardInterrupt

    state, x, done, unsure = {"may_raise": False}, cp.zeros(5000, int), 0, 0
    before = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.0003, 0.0003)
    try:
        while unsure < 3000:
            try:
                state["may_raise"] = True
                x[:9] = x[:9] + 1
                if (done + unsure) % between_waits == 0:
                    x[0].item()
                state["may_raise"] = False
                done += 1
            except KeyboardInterrupt:
                unsure += 1
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    with ThreadPoolExecutor(1) as other:  # which a lock that was left held would stop
        locks = session.workspace.lock, session.workspace.stream.lock
        assert all(other.map(lambda lock: lock.acquire(timeout=5) and not lock.release(), locks))
    found = x.get()
    assert (
        done <= found[0] <= done + unsure and (found[:9] == found[0]).all() and not found[9:].any()
    )


def triangles(xp, a, v):
    for i in range(40):
        a[i, : i + 1] *= np.float64(0.5)
        for k in range(30):
            a[i, : i + 1] += np.float64(2) * a[k, i] * v[: i + 1]
            a[i] = xp.minimum(a[i], 1000 + k)


def recurrence(xp, a, v):
    total = 0
    for i in range(1, 40):
        for j in range(1, 40):
            a[i, j] = (a[i, j - 1] + a[:j, i] @ v[:j] + v[j]) % 7
            total += a[j, i]
    return total


def leapfrog(xp, a, v):
    old, kept = a.copy(), []
    for step in range(200):
        new = a.copy()
        new[1:-1] = (2 * a[1:-1] - old[2:] + v) % 11
        old, a = a, new
        kept += [a[3, step % 40]] * (step % 50 == 49)
    return old, a, kept


@pytest.mark.parametrize("loop", [triangles, recurrence, leapfrog])
def test_the_server_replays_a_loop_of_small_steps(server, loop):
    ours, theirs = (
        [xp.asarray(np.arange(1600.0).reshape(40, 40) % 5), xp.asarray(np.ones(40))]
        for xp in (cp, np)
    )
    before = server.metrics()["iterations_replayed_total"]
    assert_same([loop(cp, *ours), ours], [loop(np, *theirs), theirs])
    assert server.metrics()["iterations_replayed_total"] > before or loop is leapfrog


def test_reading_element_after_element_waits_once_for_a_block(session):
    wanted = np.arange(3000.0) ** 2
    x = cp.asarray(wanted)
    assert [float(each) for each in x] == wanted.tolist() and session.counts["programs"] <= 12
    x[2999] = -1
    assert [float(x[i]) for i in (2998, 2997, 2999)] == [*wanted[[2998, 2997]], -1]
    parts = (x + 1j).view("f4")
    assert [parts[i].item() for i in range(9)] == parts[:9].tolist()
    small = cp.asarray([4, 3, 9, 1, 0, 2])
    assert [int(each) for each in small] == [4, 3, 9, 1, 0, 2]
    with pytest.raises(IndexError):
        small[small[2]]


def test_work_on_what_a_mask_selects_does_not_wait(session):
    def change(x, y):
        mask = x % 3 == 0
        x[mask] = x[mask] ** 2 + y[mask]
        y[y > 50] = -y[y > 50]
        return x, y, x[mask].mean(), (x[x < 0] * 2).sum(), y[mask]

    found = change(*[cp.asarray(np.arange(3000).reshape(-1, 3)) for _ in "xy"])
    assert session.counts["programs"] == 0 and session.counts["dry_runs"] == 0
    assert_same(found, change(*[np.arange(3000).reshape(-1, 3) for _ in "xy"]))
    with pytest.raises(ValueError):
        found[0][found[0] > 5] = found[0][found[0] > 50]


def random_statement(choose, arrays):
    """On the list `a`. Some of them fail."""
    i, k = choose.randrange(len(arrays)), choose.randrange(len(arrays))
    shape = arrays[i].shape

    def item(extent):
        ends = [choose.choice([None, choose.randint(-extent, extent)]) for _ in range(2)]
        whole = slice(*ends, choose.choice([1, 1, 2, -1]))
        return choose.randint(-extent - 1, extent) if choose.random() < 0.2 else whole

    key = (*map(item, shape[: choose.randint(0, len(shape))]), ...)
    places = f"xp.arange(3) * {choose.randint(0, 3)}"
    return choose.choice(
        [
            f"a.append(a[{i}][{key}])",
            f"a.append(a[{i}].T)",
            f"a.append(a[{i}].reshape(-1))",
            f"a.append(a[{i}].ravel('{choose.choice('CFAK')}'))",
            f"a.append(a[{i}].copy('{choose.choice('CFAK')}'))",
            f"a.append(xp.flip(a[{i}][None]))",
            f"a.append(xp.asarray(a[{i}] * 3 % 11))",
            f"a.append(xp.asarray(a[{i}] + a[{k}].sum() % 7))",
            f"a.append(a[{i}].view('i4'))",
            f"a[{i}].shape = -1",
            f"a[{i}][{key}] = {choose.randrange(50)}",
            f"a[{i}][{key}] += a[{k}].sum() % 5",
            f"a[{i}][{key}] = xp.flip(a[{i}][{key}]).copy()",
            f"a[{i}] ^= a[{i}] >> 1",
            f"a[{i}][a[{i}] % 3 == 0] = 1",
            f"if a[{i}].size: a[{i}][{places}] = 4",
            f"a[{i}] += 0.5",
            f"a[{i}][...] = a[{k}].copy()",
            f"a[{i}] += a[{k}].ravel()[{places}].sum(); xp.asnumpy(a[{i}])",
            f"for j in range({choose.randrange(200)}): a[{i}][{key}] ^= j",
            f"a[{i}].tolist()",
            f"a[1:] and a.pop({i})",
            f"a[1:] and a.pop({i})",
        ]
    )


def run_statement(statement, arrays, xp):
    try:
        exec(
            statement if xp is cp else statement.replace("xp.asnumpy", "id"),
            {"a": arrays, "xp": xp},
        )
    except (IndexError, ValueError, TypeError, AttributeError) as error:
        return [isinstance(error, kind) for kind in (IndexError, ValueError, TypeError)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_SEEDS", 40))))
def test_random_views_writes_failures_and_drops(seed, held):
    choose = random.Random(seed)
    start = np.arange(4 * 6 * choose.choice([3, 40, 6000])).reshape(4, 6, -1)
    ours, theirs = [cp.asarray(start)], [start]
    for _ in range(50):
        statement = random_statement(choose, theirs)
        assert run_statement(statement, ours, cp) == run_statement(statement, theirs, np), statement
    assert_same(ours, theirs)
    assert [each.flags.c_contiguous for each in ours] == [
        each.flags.c_contiguous for each in theirs
    ]
    ours.clear()
