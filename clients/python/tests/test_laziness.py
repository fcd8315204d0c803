"""What is sent, and when."""

import json
import pickle

import numpy as np
import pytest
from compare import assert_same

import arrayd as cp


@pytest.fixture
def programs(session, monkeypatch):
    """The text and the number of kernels of each program that runs."""
    ran, request = [], session.workspace.stream.request

    def with_stats(given, meanwhile=None):
        if not given.data.startswith(b"POST /v1/eval "):
            return request(given, meanwhile)
        body = json.loads(given.data.partition(b"\r\n\r\n")[2])
        reply = request(session.link.write("POST", "/v1/eval", {**body, "stats": True}), meanwhile)
        ran.append([body["expr"], reply["stats"]["kernels"]])
        return reply

    monkeypatch.setattr(session.workspace.stream, "request", with_stats)
    return ran


def test_a_chain_is_one_request_and_one_kernel(programs, session):
    host = np.random.default_rng(0).random((100, 100))
    x = cp.asarray(host)
    difference = x[1:] - x[:-1]
    result = cp.mean(cp.tanh(difference) ** 2 * 3)
    assert (result.shape, result.dtype, programs) == ((), np.float64, [])
    assert float(result) == pytest.approx(np.mean(np.tanh(np.diff(host, axis=0)) ** 2 * 3))
    assert [kernels for _, kernels in programs] == [1]
    assert session.counts["dry_runs"] == 0


def test_a_dry_run_is_asked_once(session):
    for _ in range(3):
        x = cp.random.rand(7, 13)
        results = [cp.tile(x[row], 3).reshape(3, -1).T for row in range(7)]
    assert results[0].shape == (13, 3)
    assert session.counts["dry_runs"] == 2


def test_a_computed_value_is_kept(programs):
    x = cp.arange(5000.0) * 2
    total = x.sum()
    assert float(total) == float(total) == x.get().sum() == x.get().sum()
    assert len(programs) == 2
    assert x.max() == 9998 and "arange" not in programs[-1][0]


def count(programs, word):
    return sum(text.count(word) for text, _ in programs)


def test_what_is_expensive_runs_once(programs):
    a = cp.ones((40, 40))
    product = a @ a
    first, second = product + 1, product * 2
    del product
    assert (float(first.sum()), float(second.sum()), float(first.max())) == (65600, 128000, 41)
    counts, edges = cp.histogram(a, 4, (0, 2))
    assert counts.tolist() == [0, 0, 1600, 0] and edges.tolist() == [0, 0.5, 1, 1.5, 2]
    assert (count(programs, "matmul"), count(programs, "histogram")) == (1, 1)


def test_what_is_cheap_is_kept_when_it_is_needed_again(programs):
    x = cp.arange(5000.0)
    for _ in range(20):
        x = cp.sqrt(x)
        assert x.min() == 0
    assert count(programs, "sqrt") <= 40


def test_what_does_not_fit_is_not_kept():
    x = cp.arange(2**40)
    assert [int(x[-1]) for _ in range(3)] == [2**40 - 1] * 3


def test_a_long_loop_goes_in_pieces_and_waits_once(session):
    x, y = cp.zeros(10), cp.ones(10)
    for _ in range(1500):
        y = y + 1
        x += y
    assert x[0] == 1500 * 1503 / 2
    assert 5 <= session.counts["pieces"] <= 20 and session.counts["programs"] == 1


def test_common_calls_of_changing_shapes_ask_for_no_dry_run(session):
    def work(xp, sizes):
        a, total = xp.asarray(np.arange(3600.0).reshape(60, 60) / 3600), 0.0
        for n in sizes:
            row, block = a[n, :n], a[:n, 1 : n + 1]
            parts = xp.flip(row) @ block.T, xp.outer(row, row).max(0), xp.dot(block, row) * 0.1**n
            joined = xp.concatenate([xp.stack(parts).sum(axis=0), xp.zeros(n), xp.full(n, n / 7)])
            picked = xp.where(joined > n, abs(joined), 0.5)[xp.arange(n)] + xp.ones_like(row)
            a[n, :n] = xp.tanh(picked.reshape(-1, 1) * block.ravel()[:n]).mean(axis=1)
            total += xp.argmax(row) + xp.any(block > 0.5)
        return total, a

    cp.evaluate(*work(cp, [3]))
    session.counts.clear()
    assert_same(work(cp, range(4, 59)), work(np, range(4, 59)))
    assert session.counts["dry_runs"] == 0


def test_a_large_value_goes_on_fusing_through_pieces_and_writes():
    vast = cp.arange(2.0**20)[:, None] - cp.arange(2.0**20)
    vast **= 2
    counter = cp.zeros(3)
    for _ in range(500):
        counter[1] += 1
    assert (counter[1], vast[5, 2]) == (500, 9)


def test_a_chain_holds_few_large_arrays(held):
    total, piece, most = cp.zeros(2**21), np.ones(2**21), 0
    for _ in range(20):
        total += cp.asarray(piece)
        most = max(most, held())
    assert total[5] == 20 and most <= 11


def test_synchronize_computes_what_is_held(programs):
    x, y = cp.ones(100) * 2, cp.ones(100) * 3
    cp.cuda.Stream.null.synchronize()
    assert (x.get().sum(), y.get().sum(), len(programs)) == (200, 300, 1)


def test_printing_downloads_only_what_is_shown(session):
    assert "..." in repr(cp.ones((500, 500)))
    assert session.counts["bytes_downloaded"] == 7 * 7 * 8


def test_a_draw_has_the_same_numbers_however_it_is_used():
    x = cp.random.randn(5000)
    first, total = x[:10].get(), float(x.sum())
    assert (x - x).max() == 0
    assert np.array_equal(x.get()[:10], first) and x.get().sum() == pytest.approx(total)
    assert not (cp.random.randn(5000) == x).any()


def test_seeds():
    def draws(source):
        shuffled = cp.arange(20)
        source.shuffle(shuffled)
        return [
            source.normal(size=3).tolist(),
            source.integers(0, 99, 5).tolist(),
            shuffled.tolist(),
        ]

    cp.random.seed(5)
    first, second = draws(cp.random), draws(cp.random)
    cp.random.seed(5)
    assert draws(cp.random) == first != second and sorted(first[2]) == list(range(20)) != first[2]
    generator = cp.random.default_rng(6)
    assert draws(generator) == draws(cp.random.RandomState(6)) != first
    assert draws(pickle.loads(pickle.dumps(generator))) == draws(generator)
    assert len({float(each.random()) for each in generator.spawn(3)}) == 3
    assert draws(cp.random.default_rng()) != draws(cp.random.default_rng())
