"""Sorting, sets and quantiles, against NumPy."""

import numpy as np
import pytest
from harness import ApiError
from oracle import DTYPES, assert_same, check, edge_values, random_array

# x is of integers with repeats, and y of floats with NaN.
PROGRAMS = """
sort(x), sort(x, 0), sort(x, None), argsort(x, 1, kind='stable'), x.T.argsort(stable=True), sort(y), argsort(y, 0, 'stable')
sort(x[:0]), sort(x[:, :1], 1), argsort(x[:, :1], 1), argsort(3), sort(ones(5)), sort(x.reshape(-1, 2)), sum(sort(-x)[..., :2])
z = x[1].T; z.sort(); x[2, 0, ::-1].sort(); x[0, 0].partition(2); x[1:], x[0, 0, 2]
partition(x, 2)[..., 2], partition(x, [0, -1], 0)[[0, -1]], take_along_axis(x, argpartition(x, 3, 1), 1)[:, 3]
sort(3)
sort(x, 3)
sort(x, kind='bubble')
partition(x, 6)
partition(3, 0)
z = array(3); z.partition(0); z
partition(array(3), 0, None), argpartition(3, 0)
s = sort(x, None); searchsorted(s, x), s.searchsorted(y, 'right'), searchsorted(s[:64], 3), searchsorted(s[:0], [1]), searchsorted(s[:1], x)
s = y.ravel(); searchsorted(sort(s), y), searchsorted(sort(s), y, side='right'), searchsorted(s, [0, inf], sorter=argsort(s))
searchsorted(x, 1)
*unique(x, True, True, True), unique(y), unique(y, equal_nan=False), *unique(y, return_counts=True), unique(3), unique(x > 0)
*unique(x[:0], True, True, True), *unique_all(x), *unique_counts(y), unique_inverse(x[0]).inverse_indices, sort(unique_values(x))
isin(x, [3, 7, -2]), isin(x, x[0], invert=True), isin(y, y[0]), isin(x, []), isin(3, x), isin(x, [2.5, 1])
median(x), median(x, 1), median(x, (0, 2), keepdims=True), median(y, 2), nanmedian(y, 0), nanmedian(y), median(3), median(x > 0)
median(y.astype('f4'), 1), median(x[:0], 0), median(x[:0], 1), median([inf, inf, 1]), nanmedian([nan, nan]), median(x.astype('f2'))
quantile(x, 0.3), quantile(x, [0, 0.25, 1], 1), percentile(x, [[10, 90]], (0, 1), keepdims=True), quantile(y, 0.7, 2), percentile(x, 50)
nanquantile(y, [0.1, 0.55], 2), nanpercentile(y, 33), percentile(x.astype('f4'), 40), percentile(x.astype('f4'), [40]), quantile(x, [])
quantile(x, [0.3, 0.5], 2, method='lower'), quantile(x, 0.3, method='higher'), quantile(y, 0.5, 2, method='nearest'), quantile(x, 0.3, 2, method='midpoint')
quantile(x, 1), quantile(x, [0, 1], 1), nanquantile(y, 0), percentile(x, 100)
quantile(x, 1.5)
percentile(x, [50, -1])
quantile(x, y[0, 0] * nan)
quantile(x * 1j, 0.5)
"""  # noqa: E501


@pytest.mark.parametrize("program", PROGRAMS.strip().splitlines())
def test_as_in_numpy(server, program):
    x, y = random_array((4, 5, 6), "int32") // 8, random_array((4, 5, 6), "float64")
    y[y > 1] = np.nan
    check(server, program, 4, 1e-14, x=x, y=y)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_is_sorted_stably(server, dtype):
    values = edge_values(dtype)
    if values.dtype.kind == "c":
        odd = [complex(np.nan, 1), complex(2, np.nan), complex(np.nan, np.nan), complex(np.nan, -1)]
        values = np.append(values, np.array(odd, dtype))
    x = np.random.default_rng(0).choice(values, 5000)
    check(server, "sort(x), argsort(x, kind='stable')", x=x)


@pytest.mark.parametrize(
    "shape",
    [(1, 100003), (3, 2048), (3, 2049), (2, 8192), (5, 1025), (1000, 7), (20000, 3)],
    ids=str,
)
def test_rows_of_every_length(server, shape):
    program = "sort(x), argsort(x, stable=True), sort(x, 0), argsort(sort(x)[:, ::-1], stable=True)"
    check(server, program, x=random_array(shape, "int16"))


def test_topk_and_descending_keep_the_lowest_index_first(server):
    x = random_array((30, 50), "int8") // 16
    order = np.argsort(-x.astype(int), stable=True)
    program = "*topk(x, 7), topk(x, 3, 0, largest=False)[1], argsort(x, descending=True)"
    top = np.take_along_axis(x, order[:, :7], 1)
    expected = top, order[:, :7], np.argsort(x, 0, stable=True)[:3], order
    assert_same(server.run(program, x=x), expected)
    assert server.run("sort([1, nan, 3], descending=True)")[1:].tolist() == [3, 1]
    with pytest.raises(ApiError, match="k must be from 0 to 50, not 51"):
        server.run("topk(x, 51)", x=x)


def test_a_search_of_many_steps_is_split(server):
    check(
        server,
        "searchsorted(arange(2**20) * 3, x * 9999), isin(x * 999, arange(10**5))",
        x=random_array(500, "int64"),
    )


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float16", "float32"])
@pytest.mark.parametrize("k", [0, 1, 10, 300])
def test_topk_of_a_long_axis_selects_what_a_sort_would(server, dtype, k):
    x = (np.random.default_rng(k).random((20_011, 3)) * [2, 100, 30_000]).astype("i8").astype(dtype)
    if x.dtype.kind == "f":
        x[::4001, 1] = x[:19_000, 2] = np.nan
    program = f"*topk(x, {k}, 0), *topk(x, {k}, 0, largest=False)"
    rising, falling = np.argsort(x, 0, stable=True), np.argsort(x[::-1], 0, stable=True)[::-1]
    largest, where_largest, least, where_least = server.run(program, x=x)
    for values, places, order in (
        (largest, where_largest, len(x) - 1 - falling),
        (least, where_least, rising),
    ):
        np.testing.assert_array_equal(places, order[:k])
        np.testing.assert_array_equal(values, np.take_along_axis(x, order[:k], 0))
