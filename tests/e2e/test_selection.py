"""Medians, quantiles and partitions of long rows, which select, against NumPy."""

import numpy as np
import pytest
from oracle import assert_same

N = 2**22 + 3
RNG = np.random.default_rng(5)


def with_nans(share):
    x = RNG.standard_normal(N, "float32")
    x[RNG.random(N) < share] = np.nan
    return x


def misleading():
    """The sampled places hold the largest elements, so the bounds miss."""
    count = int((4.5 * N) ** (2 / 3))
    taken, x = np.arange(count), RNG.standard_normal(N, "float32")
    x[taken * N // count + ((taken * 2654435761) >> 13) % (N // count)] += 100
    return x


DATA = {
    "normal": lambda: RNG.standard_normal(N),
    "ascending": lambda: np.arange(N, dtype="float32"),
    "few values": lambda: RNG.integers(0, 3, N, "uint8"),
    "the ends of a dtype": lambda: RNG.choice([-(2**63), 0, 2**63 - 1], N, p=[0.2, 0.5, 0.3]),
    "a few NaN": lambda: with_nans(1e-5),
    "mostly NaN": lambda: with_nans(0.7),
    "misleading": misleading,
}


@pytest.mark.parametrize("name", DATA)
def test_one_long_row(request, server, name):
    if name not in ("a few NaN", "misleading"):
        request.getfixturevalue("full_speed")
    x = DATA[name]()
    server.upload("x", x)
    for program in [
        "median(x)",
        "nanmedian(x)",
        "nanquantile(x, [0.0, 1.0], method='lower')",
        "percentile(x, 60)",
    ]:
        assert_same(server.run(program), eval(program, vars(np) | {"x": x}), 2, label=program)
    ordered = np.sort(x)
    for k in (0, N // 3, -1):
        moved, places = server.run(f"partition(x, {k}), argpartition(x, {k})")
        assert (np.bincount(places, minlength=N) == 1).all()
        for parts in (moved, x[places]):
            np.testing.assert_array_equal(parts[k], ordered[k])
            np.testing.assert_array_equal(np.sort(parts[:k]), ordered[:k])
            np.testing.assert_array_equal(np.sort(parts[k:]), ordered[k:])


@pytest.mark.filterwarnings("ignore:All-NaN")
def test_several_long_rows(server):
    x = RNG.standard_normal((2**16 + 1, 2, 33), "float32")
    x[:40000, 0, 5] = x[:, 1, 7] = x[9, 1, 9] = np.nan
    server.upload("x", x)
    for program in [
        "median(x, 0)",
        "nanmedian(x, 0, keepdims=True)",
        "nanpercentile(x, [1, 80], 0)",
        "quantile(x, [0.1, 0.2, 0.3], (0, 1), method='nearest')",
        "partition(x, 77, 0)[77]",
        "take_along_axis(x, argpartition(x, -5, 0), 0)[-5]",
    ]:
        wanted = eval(program, vars(np) | {"x": x})
        np.testing.assert_allclose(server.run(program), wanted, rtol=1e-6, err_msg=program)


def test_a_selection_sorts_only_a_small_part(server):
    server.upload("x", RNG.standard_normal(N))
    assert server.stats("median(x)")["peak_bytes"] < 0.7 * N * 8
    assert server.post("median(x), partition(x, 5)", dry_run=True)
