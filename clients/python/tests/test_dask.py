"""dask.array with the client's chunks, in one process and on a cluster."""

import asyncio
import gc
from collections import Counter

import cluster
import dask
import dask.array as da
import numpy as np
import pytest
from compare import run_examples
from dask.sizeof import sizeof
from distributed import Client, LocalCluster, futures_of, wait
from distributed.comm import connect
from harness import wait_until

import arrayd as cp
import arrayd.dask

MIB = 1 << 20
EXPRESSIONS = """
(x * 2 + x.mean(axis=0)).std(axis=1)
x.T @ x
x.min(), x.max(axis=0), x.var(), da.nanmean(x), da.nanmax(x, axis=1), (x > 0.5).any(axis=0)
x.argmax(axis=0), x.argmin(), x.cumsum(axis=0), da.count_nonzero(x > 0.5)
x[5:50:3, ::-1], x[[1, 30, 2]], x[x > 0.9], x.reshape(6, 10, 8), x.rechunk((7, 5))
da.concatenate([x, x]), da.stack([x, x]), da.where(x > 0.5, x, 0), x.astype('f4'), x + np.ones(8)
da.tensordot(x, x, (0, 0)), da.einsum('ij,ik->jk', x, x), da.linalg.norm(x), da.linalg.svd(x)[1]
da.percentile(x[:, 0], [10, 50]), da.median(x, 0), da.unique((x * 4).astype(int))
x.map_overlap(lambda block: block[::-1], depth=1, boundary='reflect'), da.fft.rfft(x)
da.histogram(x, 4, (0, 1))[0], da.bincount((x[:, 0] * 5).astype(int), minlength=5), x.topk(2, 0)
"""


@pytest.mark.parametrize("expression", EXPRESSIONS.strip().splitlines())
def test_dask_gives_with_these_chunks_what_it_does_with_numpys(expression):
    host = da.from_array(np.random.default_rng(0).random((60, 8)), (20, 8))
    results = [
        dask.compute(*eval(f"{expression},", {"x": x, "da": da, "np": np}), scheduler="threads")
        for x in (host.to_backend("arrayd"), host)
    ]
    for found, wanted in zip(*results, strict=True):
        assert isinstance(found, cp.ndarray)
        np.testing.assert_allclose(found.get(), wanted, 1e-10, 1e-12, strict=True)


def test_the_backend_makes_chunks_on_the_server(session):
    with dask.config.set({"array.backend": "arrayd", "scheduler": "sync"}):
        x = (
            da.ones(9000, chunks=3000)
            + da.arange(9000, chunks=3000)
            + da.full(9000, 2, chunks=3000)
        )
        drawn = [da.random.default_rng(1).normal(size=9000, chunks=3000) for _ in range(2)]
        old = da.random.RandomState(1).uniform(size=9000, chunks=3000)
        assert isinstance(x._meta, cp.ndarray) and x.sum().compute() == 9000 * 9005 / 2
        assert (drawn[0] == drawn[1]).all().compute() and 0.4 < old.mean().compute() < 0.6
        assert not (drawn[0][:3000] == drawn[0][3000:6000]).any().compute()
    assert session.counts["bytes_uploaded"] == 0 and session.counts["bytes_downloaded"] < 1000
    assert x.to_backend("numpy").compute(scheduler="sync")[-1] == 9002


def test_sizes_and_tokens(session):
    x = cp.ones((100, 50))
    assert [sizeof(each) for each in (x, x[::2], cp.broadcast_to(x, (9, 100, 50)))] == [
        40_000,
        20_000,
        40_000,
    ]
    tokens = [dask.tokenize.tokenize(each) for each in (x, x.copy(), x[1:], x[:-1], x + 1)]
    x[0] = 2
    assert tokens[0] == tokens[1] and len({*tokens, dask.tokenize.tokenize(x)}) == 5
    assert session.counts["bytes_downloaded"] == 0


@pytest.fixture(scope="module")
def three():
    # Which tasks are stolen, and so which chunks move, would depend on the machine's load.
    with (
        dask.config.set({"distributed.scheduler.work-stealing": False}),
        cluster.start(3, "--memory-limit", "256MiB", "--spill-limit", "0") as running,
    ):
        yield running


def memory_used(servers):
    return [server.devices()[0]["memory_used"] for server in servers]


@pytest.fixture
def emptied(three):
    """The cluster, whose living servers must end with nothing."""
    yield three
    gc.collect()  # Dask leaves futures in cycles
    living = [server for server in three.servers if server.process.poll() is None]
    wait_until(lambda: not any(server.list()["arrays"] for server in living), 20)
    wait_until(lambda: not any(memory_used(living)), 20)


def counts(client):
    return sum(client.run(lambda: cp.current_session().counts).values(), Counter())


def make_array():
    """600 MiB, in 75 chunks."""
    with dask.config.set({"array.backend": "arrayd"}):
        return da.random.default_rng(3).normal(5, 2, (75 * 2**16, 16), chunks=(2**16, 16))


@pytest.fixture(scope="module")
def wanted(shared_session):
    """By NumPy, from the same chunks."""
    cp._session._chosen["current"] = shared_session
    x = make_array()
    assert x.nbytes == 600 * MIB
    total, gram = 0, 0
    for block in x.blocks:
        host = block.compute(scheduler="sync").get()
        total, gram = total + host.sum(), gram + host.T @ host
    return total / x.size, np.sqrt(np.trace(gram) / x.size - (total / x.size) ** 2), gram


def check(results, wanted):
    for found, right in zip(results, wanted, strict=True):
        np.testing.assert_allclose(found.get(), right, 1e-10)


def test_the_manuals_examples_run(emptied, server):
    addresses = {
        "tcp://scheduler:8786": emptied.client.scheduler.address,
        "http://node0:7470": server.url,
    }
    with dask.config.set(
        {"array.backend": "numpy", "scheduler": dask.config.get("scheduler", None)}
    ):
        run_examples("docs/dask.md", addresses.items())


def test_a_chunk_moves_whole(emptied):
    client = emptied.client
    made = client.submit(lambda: (cp.arange(3_000_000) ** 2).reshape(1000, -1).T, workers=[0])
    wait(made)
    assert client.nbytes(summary=False)[made.key] == 24_000_000
    assert memory_used(emptied.servers) == [24_000_000, 0, 0]
    moved = client.submit(lambda x: x[::-1], made, workers=[1])
    assert np.array_equal(
        moved.result().get(), (np.arange(3_000_000) ** 2).reshape(1000, -1).T[::-1]
    )
    assert memory_used(emptied.servers)[1] >= 24_000_000


def test_a_chunk_that_cannot_move_fails_its_reader(emptied):
    client = emptied.client
    large = [client.submit(cp.full, 140 * MIB, i, "u1", workers=[i]) for i in range(2)]
    bad = client.submit(lambda: cp.ones(9)[cp.arange(900)], workers=[0])
    wait(large)
    for source, error in ((large[0], MemoryError), (bad, IndexError)):
        reader = client.submit(lambda x: float(x.max()), source, workers=[1])
        assert isinstance(reader.exception(), error)


@pytest.mark.parametrize("reads", [False, True])
def test_a_move_that_breaks_off_keeps_no_chunk(emptied, reads):
    client = emptied.client
    chunk = client.submit(lambda: cp.ones(2**22), workers=[0], pure=False)
    wait(chunk)
    (address,) = client.who_has(chunk)[chunk.key]

    async def break_off():
        comm = await connect(address, deserialize=False)
        await comm.write({"op": "get_data", "keys": [chunk.key], "who": None, "reply": True})
        await (comm.read() if reads else comm.stream.read_bytes(8))
        comm.abort()

    def count_failures():
        lines = client.get_worker_logs(workers=[address])[address]
        return sum("failed during get data" in line and "Traceback" in line for _, line in lines)

    before = count_failures()
    asyncio.run(break_off())
    wait_until(lambda: count_failures() > before, 20)


def test_an_array_that_no_one_server_could_hold(emptied, wanted):
    client, x = emptied.client, make_array()
    parts = []
    for name in range(3):
        parts.append(client.persist(x.blocks[25 * name : 25 * name + 25], workers=[name]))
    x = da.concatenate(parts)
    wait(parts)
    assert memory_used(emptied.servers) == [200 * MIB] * 3
    assert sum(client.nbytes(summary=False)[each.key] for each in futures_of(x)) == 600 * MIB
    before = counts(client)
    check(dask.compute(x.mean(), x.std(), x.T @ x), wanted)
    assert (counts(client) - before)["bytes_downloaded"] < 60 * MIB


def test_lost_chunks_are_recomputed(emptied, wanted):
    client, x = emptied.client, make_array()
    held = client.persist(x.blocks[:30])
    wait(held)
    victim = int(np.argmax(memory_used(emptied.servers)))
    assert memory_used(emptied.servers)[victim] >= 80 * MIB
    x = da.concatenate([held, x.blocks[30:]])
    futures = client.compute([x.mean(), x.std(), x.T @ x])
    tasks = client.cluster.scheduler.tasks

    def half_done():
        states = [task.state for task in list(tasks.values())]
        return 0 < sum(state in ("waiting", "queued") for state in states) < len(states) / 2

    wait_until(lambda: len(tasks) > 150 and half_done())
    cluster.end(emptied.servers[victim].process)
    cluster.end(emptied.workers[victim])
    assert not all(future.done() for future in futures)
    check(client.gather(futures), wanted)
    assert len(client.nthreads()) == 2
    wait(held)
    assert sum(memory_used(s for s in emptied.servers if s.process.poll() is None)) >= 240 * MIB


def test_a_worker_ends_with_its_server(emptied):
    client = emptied.client
    victim = next(i for i, worker in enumerate(emptied.workers) if worker.poll() is None)
    chunk = client.submit(cp.arange, 5000, workers=[victim], allow_other_workers=True)
    wait(chunk)
    cluster.end(emptied.servers[victim].process)
    assert client.submit(lambda x: int(x.sum()), chunk).result() == 12_497_500
    assert emptied.workers[victim].wait(20) == 1


def test_pairing_a_running_cluster(server):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1}
    with LocalCluster(**options) as local, Client(local, set_as_default=False) as client:
        with pytest.raises(ValueError, match="no server"):
            arrayd.dask.pair(client, {"other": server.url})
        arrayd.dask.pair(client, {0: server.url})
        assert client.submit(lambda: cp.current_session().url).result() == server.url
    with (
        LocalCluster(processes=False, protocol="tcp://", **options) as local,
        Client(local) as client,
        pytest.raises(ValueError, match="process of its own"),
    ):
        arrayd.dask.pair(client, {0: server.url})
