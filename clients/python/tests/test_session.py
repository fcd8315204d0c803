"""Handles, leases, names, transfers, threads and forks."""

import io
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from compare import run_examples
from harness import Server, wait_until

import arrayd as cp

FIRST_LINES = """
    import arrayd as cp
    x = cp.array([1, 2, 3, 4, 5]); print(x, cp.sum(x))
    a = cp.random.randn(1000, 1000); print(a.shape, abs(a.mean()) < 0.01)
    with cp.cuda.Device(1): b = cp.ones(3)
    print(cp.__version__, cp.cuda.runtime.runtimeGetVersion() >= 0, cp.asnumpy(a * 2).shape)
"""


def test_a_cupy_script_runs_and_leaves_nothing(python, server, held):
    version = server.get("/v1/info")["version"]
    wanted = ["[1 2 3 4 5] 15", "(1000, 1000) True", f"{version} True (1000, 1000)"]
    assert python(FIRST_LINES).splitlines() == wanted
    assert held() == 0


def test_the_manuals_examples_run():
    run_examples("docs/python.md")


def test_importing_needs_only_numpy_and_no_server(python):
    script = """
        import sys, numpy
        before = set(sys.modules)
        sys.addaudithook(lambda event, _: event == 'socket.connect' and sys.exit(1))
        import arrayd
        tops = {name.partition('.')[0] for name in set(sys.modules) - before}
        tops = {name for name in tops if 'cython' not in name}
        print(tops - sys.stdlib_module_names - {'numpy'})
    """
    assert python(script) == "{'arrayd'}\n"


def test_handles_are_freed_in_batches(session, held):
    arrays = [cp.full(10, i) for i in range(300)]
    cp.evaluate(*arrays)
    view = arrays[7][2:]
    assert held() == 300
    session.workspace.release()
    session.counts.clear()
    del arrays
    wait_until(lambda: held() == 1)
    assert 1 <= session.counts["releases"] <= 2 and view.sum() == 56


@pytest.mark.parametrize("part", [2**60, 1], ids=["ahead", "behind"])
def test_a_large_array_is_freed_along_with_the_next_request(server, monkeypatch, held, part):
    session = cp.connect(server.url)
    monkeypatch.setattr(cp._program, "_SPARE_PART", part)
    monkeypatch.setattr(session.link, "_spin_seconds", 0.001)  # as beside a GPU
    with monkeypatch.context() as patch:
        patch.setattr(session.keeper, "_tidy", lambda: None)
        for turn in range(6):
            x = cp.full(2**18, turn) if turn % 3 else cp.asarray(np.full(2**18, turn))
            assert x.get().max() == turn
            wait_until(lambda: held() == 1, 10)
            del x
    session.close()


def test_dropped_memory_is_free_for_the_next_request():
    with Server("--device", "cpu", "--memory-limit", "24MiB") as small:
        session = cp.connect(f"127.0.0.1:{small.port}")
        for turn in range(4):
            cycle = [cp.asarray(np.full(2**21, turn))]
            cycle.append(cycle)  # so that only a collection drops it
            assert cycle[0].max() == turn
            del cycle
        for make in (lambda: cp.ones(2**23).get(), lambda: cp.asarray(np.ones(2**23))):
            with pytest.raises(MemoryError):
                make()
        assert cp.ones(5).sum() == 5
        session.close()


def test_leases_last_as_long_as_the_process(server, held):
    script = """if True:
        import arrayd as cp
        cp.connect(ttl_s=1)
        x = cp.arange(100); cp.evaluate(x); print(flush=True)
        input()
    """
    environment = {**os.environ, "ARRAYD_URL": server.url}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as child:
        child.stdout.readline()
        time.sleep(1.6)
        assert held() == 1
        child.kill()
    wait_until(lambda: held() == 0, 20)


def test_a_lost_array_says_so(server):
    x = cp.asarray(np.ones(5000))
    server.delete(x._cell[0].id)
    for use in (x.get, (x + 1).get):
        with pytest.raises(cp.ArrayLostError, match="restarted"):
            use()


def test_a_name_is_shared_between_processes(python, held):
    python("import arrayd as cp; cp.store('shared', cp.arange(6000).reshape(2, -1).T * 2)")
    x = cp.attach("shared")
    about = cp.stored()["shared"]
    assert about["shape"] == [3000, 2] and "expires_in_s" not in about
    x[0] = -1
    assert cp.attach("shared")[0].tolist() == [0, 6000]
    with pytest.raises(cp.ConflictError):
        cp.store("shared", x, if_version=0)
    assert cp.store("shared", [1, 2], if_version=about["version"]) > about["version"]
    cp.forget("shared")
    assert x[:2].tolist() == [[-1, -1], [2, 6002]]
    for missing in (cp.attach, cp.forget):
        with pytest.raises(KeyError, match="shared"):
            missing("shared")
    with pytest.raises(ValueError, match="name"):
        cp.store("not a name", x)


@pytest.mark.parametrize("size", [0, 6, 300_000])
@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "u8", "f2", ">f8", "c8"])
def test_a_transfer_keeps_every_element(dtype, size):
    host = (np.arange(size * 2) % 251).astype(dtype).reshape(2, size)[:, ::-1].T
    x = cp.asarray(host)
    assert np.array_equal((x == x).all().get(), True) and np.array_equal(x.get(), host)
    for out in (np.empty(host.shape, x.dtype), np.empty(host.shape, x.dtype, "F")):
        assert x.get(out=out) is out and np.array_equal(out, host)


def test_transfers_make_no_second_copy():
    import tracemalloc

    host = np.ones((2048, 2048)).T
    tracemalloc.start()
    x = cp.asarray(host, "float32")
    uploading = tracemalloc.get_traced_memory()[1]
    back = x.get()
    downloading = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert uploading < back.nbytes / 4 and downloading < back.nbytes * 1.25


def test_files(tmp_path):
    cp.save(tmp_path / "a.npy", cp.arange(5000))
    cp.savez(tmp_path / "b.npz", b=cp.arange(3))
    cp.savetxt(tmp_path / "c.txt", cp.eye(2))
    assert cp.loadtxt(tmp_path / "c.txt").tolist() == [[1, 0], [0, 1]]
    assert cp.load(tmp_path / "a.npy")[-1] == 4999 and cp.load(tmp_path / "b.npz")["b"].sum() == 3


@pytest.mark.parametrize("terminal", [False, True])
def test_a_long_transfer_shows_a_bar_in_a_terminal(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(cp._progress, "QUIET_SECONDS", 60)
    cp.asarray(np.ones(2**19)).get()
    assert screen.getvalue() == ""
    monkeypatch.setattr(cp._progress, "QUIET_SECONDS", 0)
    cp.asarray(np.ones(2**19)).get()
    shown = screen.getvalue()
    assert ("uploading [#" in shown and "downloading [" in shown) if terminal else shown == ""


def test_threads_share_arrays(held):
    shared, rows = cp.arange(5000.0) * 2, cp.zeros((8, 100))

    def work(row):
        for column in range(12):
            rows[row, column] = (shared + row).max()
            rows[row, cp.arange(1) + 50 + column] += 1
        return float(cp.random.rand())

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert len(set(pool.map(work, range(8)))) == 8
    finally:
        sys.setswitchinterval(interval)
    assert rows.sum(axis=1).tolist() == [12 * (9999 + row) for row in range(8)]


def test_a_fork_uses_its_parents_arrays_and_frees_only_its_own(python, held):
    script = """
        import multiprocessing, os, sys
        import arrayd as cp

        x = cp.arange(5000); cp.evaluate(x)

        def work(turn):
            global kept
            kept = x + turn; cp.evaluate(kept)
            return int(kept.max()), float(cp.random.rand())

        if os.fork() == 0:
            work(0); del x; sys.exit()
        os.wait()
        pool = multiprocessing.get_context('fork').Pool(2)
        pending = pool.map_async(work, range(40), 1)
        assert all(x.min() == 0 for _ in range(50))
        tops, draws = zip(*pending.get())
        pool.close(); pool.join()
        print(tops == tuple(range(4999, 5039)), len(set(draws)), x.sum())
    """
    assert python(script) == "True 40 12497500\n"
    assert held() == 0


def test_arrays_stay_with_their_server(server):
    old, small = cp.asarray(np.ones(5000)), cp.asarray([2.0])
    other = cp.connect(server.url)
    assert (old * small).sum() == 10_000 and other.counts["programs"] == 0
    with pytest.raises(ValueError, match="different sessions"):
        old + cp.ones(5000)
    other.close()
