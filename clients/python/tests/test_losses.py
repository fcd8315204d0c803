"""An array outlives a failed update, a long sleep, and its parent's dropping it after a fork."""

import sys
import time

import numpy as np
import pytest
from compare import START
from harness import Server, wait_until

import arrayd as cp

# Each fails only when it runs, since only the server has `far`, an index that is out of range.
UPDATES = """
a += v[far]
a **= -far
a[...] = v[far]
a[2:4] = v[far[:2]]
a[::2] *= v[far[::2]]
a[[0, 1]] = v[far[:2]]
a[a > 2] += v[far[0]]
a.flat[:] = v[far]
a.view('u8')[0] = v[far[0]]
xp.add(v[far], 1, out=a)
xp.copyto(a, v[far])
xp.take(v, far, out=a)
a += v[far.to_device(1)].to_device(1)[far.to_device(1)]
"""


@pytest.mark.parametrize("use", ["a.get()", "a.sum().get()", "len(a[a > 0])", "xp.evaluate(a)"])
@pytest.mark.parametrize("update", UPDATES.strip().splitlines())
def test_a_failed_update_leaves_the_old_value(update, use):
    names = {"xp": cp, "np": np}
    exec(f"{START}far = xp.arange(8) + 50; a = v * 2; a += 1; view = a[1:]", names)
    with pytest.raises((IndexError, ValueError)):
        exec(f"{update}; {use}", names)
    assert names["a"].tolist() == [7, 3, 9, 3, 11, 19, 5, 13] and names["view"][0] == 3


def test_only_the_updates_that_fail_are_undone():
    a, b = cp.arange(4), cp.zeros(4, int)
    bad = a[cp.arange(4) + 2]
    a += 10
    a += bad
    b[...] = bad
    b[...] = bad
    b += a
    a *= 2
    with pytest.raises(IndexError) as failure:
        cp.evaluate(a, b)
    assert "3 earlier writes" in failure.value.__notes__[0]
    assert (a.tolist(), b.tolist()) == ([20, 22, 24, 26], [10, 11, 12, 13])
    with pytest.raises(IndexError):
        bad.get()


def test_an_error_elsewhere_undoes_nothing():
    a = cp.arange(4)
    a += 1
    with pytest.raises(IndexError) as failure:
        a[a].get()
    assert a.tolist() == [1, 2, 3, 4] and not hasattr(failure.value, "__notes__")


def test_later_writes_go_on_and_the_error_names_its_line():
    a = cp.zeros(4, int)
    a += cp.arange(4)[cp.arange(4) + 2]
    line = sys._getframe().f_lineno - 1
    for _ in range(1000):
        a[1:] += 1
    with pytest.raises(IndexError) as failure:
        a.get()
    assert f'test_losses.py", line {line}' in "".join(failure.value.__notes__)
    assert a.tolist() == [0, 1000, 1000, 1000]


@pytest.fixture
def small():
    with Server("--device", "cpu", "--memory-limit", "24MiB", "--spill-limit", "0") as running:
        session = cp.connect(f"127.0.0.1:{running.port}")
        yield running
        session.close()


@pytest.mark.parametrize(
    "update", ["a[...] = a[::-1]", "a[1:] += a[:-1]", "a.sort()", "a += a.cumsum()"]
)
def test_an_update_that_does_not_fit_leaves_the_old_value(small, update):
    a, other = cp.asarray(np.arange(2**21)), cp.zeros(3)
    a[0] = 7
    exec(update, {"a": a})
    a[1] = other[1] = 9
    with pytest.raises(cp.cuda.memory.OutOfMemoryError):
        a.get()
    assert np.array_equal(a.get(), [7, 9, *range(2, 2**21)]) and other.sum() == 9


def test_a_value_that_a_piece_cannot_keep_raises_with_its_line(small):
    a, counter = cp.asarray(np.arange(2**21)), cp.zeros(3)
    lost = a.cumsum()
    line = sys._getframe().f_lineno - 1
    for _ in range(100):
        counter[0] += 1
    assert counter.sum() == 100
    for use in (cp.cuda.Device().synchronize, lost.get, (lost[:2] + 1).get, lost.sum().item):
        with pytest.raises(MemoryError) as failure:
            use()
        assert f'test_losses.py", line {line}' in failure.value.__notes__[0]
    cp.cuda.Device().synchronize()
    assert a[5] == 5


def test_an_update_that_passes_its_deadline_leaves_the_old_value(server):
    session = cp.connect(server.url, timeout_s=0.3)
    a = cp.arange(3.0)
    a += cp.sin(cp.arange(2.0**40)).sum()
    with pytest.raises(TimeoutError):
        a.get()
    assert a.tolist() == [0, 1, 2]
    session.close()


def test_old_values_are_not_kept_for_long(session, held):
    a, piece = cp.zeros(2**21), np.ones(2**21)
    for turn in range(14):
        cp.multiply(cp.asarray(piece), turn, out=a)
        session.workspace.release()
        assert held() <= 11
    cp.evaluate(a)
    wait_until(lambda: held() == 1, 10)


def make_each_way():
    arrays = [cp.asarray(np.arange(5000)), cp.arange(5000), cp.unique(cp.arange(5000))]
    cp.store("kept", arrays[0])
    arrays.append(cp.attach("kept"))
    cp.forget("kept")
    cp.evaluate(*arrays)
    return arrays, [each._cell[0].id for each in arrays]


def test_the_default_lease_outlasts_a_sleep(server, monkeypatch):
    assert cp.Session().lease == {"ttl_s": 300, "grace_s": 86400}
    monkeypatch.setitem(cp._session._DEFAULT_LEASE, "ttl_s", 0.3)
    session = cp.connect(server.url)
    arrays, ids = make_each_way()
    monkeypatch.setattr(session.keeper, "renew", lambda: None)
    wait_until(lambda: all(server.describe(id).get("lapsed") for id in ids), 10)
    assert [int(each.sum()) for each in arrays] == [12_497_500] * 4
    session.close()


def test_an_explicit_lease_is_exact(server, monkeypatch, held):
    session = cp.connect(server.url, ttl_s=0.5)
    arrays, _ = make_each_way()
    monkeypatch.setattr(session.keeper, "renew", lambda: None)
    time.sleep(0.5)
    wait_until(lambda: held() == 0, 10)
    with pytest.raises(cp.ArrayLostError, match="for 0.5 s$"):
        arrays[0].get()
    session.close()


def test_a_name_stays_on_the_disk_until_it_is_taken_off(tmp_path):
    with Server("--device", "cpu", "--data-dir", str(tmp_path)) as durable:
        session = cp.connect(f"127.0.0.1:{durable.port}")
        for options, wanted in (({"persist": True}, True), ({}, True), ({"persist": False}, None)):
            cp.store("x", [1, 2], **options)
            assert cp.stored()["x"].get("persist") == wanted
        session.close()


def test_a_forked_child_keeps_what_its_parent_drops(python, held):
    script = """
        import multiprocessing, time
        import numpy as np
        import arrayd as cp

        def work(x):
            dropped.wait()
            print(x.sum(), flush=True)

        context, session = multiprocessing.get_context('fork'), cp.current_session()
        dropped = context.Event()
        x = cp.asarray(np.ones(2**18))
        child = context.Process(target=work, args=(x,))
        id = x._cell[0].id
        child.start()
        del x
        cp.ones(5000).get(); session.workspace.release()
        dropped.set(); child.join()
        while id in str(session.request('GET', '/v1/arrays?page_size=10000')):
            time.sleep(0.05)
    """
    assert python(script) == "262144.0\n"
    assert held() == 0
