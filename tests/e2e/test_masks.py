"""Work on what a mask selects is done on the whole array where that gives NumPy's result."""

import numpy as np
import pytest
from oracle import check

DATA = {
    "x": np.random.default_rng(1).normal(size=(6, 7)),
    "y": np.random.default_rng(2).normal(size=(6, 7)),
    "k": np.arange(-20, 22).reshape(6, 7),
    "v": np.arange(42.0),
}

ONE_KERNEL = [
    "x[x > 0] = x[x > 0] ** -1.5",
    "m = y > 0; x[m] = sqrt(y[m]) * x[m] + 2",
    "x[x < 0] *= -2",
    "m = k % 3 == 0; x[m] += maximum(k[m], y[0, 0])",
    "m = x > 9; x[m] = y[m]",
]

COUNTED = [
    "x[x > 0] = x[x > 0][::-1]",
    "x[x > 0] = x[x > 0] - mean(x[x > 0])",
    "x[x > 0] = x[x > 0] * len(x[x > 0])",
    "x[x > 0] = x[x > 0] + x[x > 0].size",
    "x[k > 0] = y[k <= 0]",
    "x[k > 0] = y[k > 0] + v",
    "x[k > -99] = y[k > -99] + v",
    "v[:21] = x[k > 0]",
    "v[...] += x[k > 0]",
    "x[0] = y[k > 14]",
    "x[k[:, 0] > 0] = y[k > 14]",
    "v[v[v > -1] > 5] = v[v[v > -1] > 5] * 2",
    "k[k > 0] = 2 ** k[k > 0]",
    "k[k != 0] = 2 ** k[k != 0]",
    "k[k > 0] += x[k > 0]",
    "d = {}; d[1] = x[k > 0]; v = d[1]",
    "w = v[:21]; x[k > 0] = add(x[k > 0], 1, w)",
    "n = []\nf = lambda a: n.append(1) or a + len(n)\nx[k > 0] = f(1) + x[k > 0] * f(x[k > 0])",
    "n = []\nf = lambda a: n.append(1) or a + len(n)\nx[k > 0] = x[k > 0] * f(2)",
    "p = x[k > 0]; x += 1; y[k > 0] = p * 2",
    "v = stack([sum(x[k > 0] * y[k > 0]), mean(k[x > 0]), sum(x[k > 99]), sum(1 / k[k != 0])])",
]


@pytest.mark.parametrize("statement", ONE_KERNEL + COUNTED)
def test_masks(server, statement):
    check(server, f"{statement}\nx, y, k, v", ulps=4, atol=1e-14, **DATA)


@pytest.mark.parametrize("statement", ONE_KERNEL)
def test_a_write_to_the_same_places_needs_no_count(server, statement):
    for name, array in DATA.items():
        server.upload(name, array)
    assert server.stats(f"{statement}\nx")["kernels"] == 1


def test_a_sum_of_selected_elements_does_not_gather_them(server):
    server.upload("x", DATA["x"])
    assert server.stats("part = x[x > 0]\nmean(part * part)")["kernels"] == 2
