"""The filters of scipy.ndimage, against SciPy."""

import numpy as np
import pytest
from harness import ApiError
from oracle import check, random_array

MODES = ["reflect", "mirror", "nearest", "wrap", "constant"]


@pytest.mark.parametrize("mode", MODES)
def test_filters_at_the_edges(server, mode):
    edge = f"mode='{mode}', cval=2.5"
    calls = [
        f"ndimage.correlate(x, w, {edge}, origin=(1, -2))",
        f"ndimage.convolve(x.T, w, {edge}, origin=(-1, 1))",
        f"ndimage.correlate(x[:2, :1], w, {edge})",
        f"ndimage.gaussian_filter(x, (1.5, 3), (0, 2), {edge})",
        f"ndimage.uniform_filter(x[::-1], (2, 5), {edge}, origin=(-1, 0))",
        f"ndimage.sobel(x, 0, {edge})",
    ]
    check(
        server,
        ", ".join(calls),
        0,
        1e-13,
        x=random_array((7, 9), "f8"),
        w=random_array((3, 4), "f8", 1),
    )


def test_filters_take_scipys_arguments(server):
    x = random_array((4, 5, 6), "float32")
    calls = [
        "ndimage.gaussian_filter(x, 1, order=1, radius=2, axes=(2, 0), mode=['wrap', 'nearest'])",
        "ndimage.gaussian_filter(x, [0, 0.7, 0], truncate=2, output=float64)",
        "ndimage.correlate(x, [1, 2, 3], axes=1), ndimage.prewitt(x)",
        "ndimage.uniform_filter(x[:0])",
        "ndimage.correlate(where(x > 1, nan, x)[0], eye(3))",
    ]
    check(server, ", ".join(calls), 2, 1e-7, x=x)
    whole = abs(random_array((9, 9), "int16"))
    check(
        server,
        "ndimage.sobel(x), ndimage.uniform_filter(x, 4), ndimage.convolve(x, eye(2))",
        x=whole,
    )


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("correlate(x, ones(3))", "2 axes"),
        ("correlate(x, ones((3, 3)), origin=2)", "origin 2"),
        ("convolve(x, ones((0, 3)))", "0 elements"),
        ("sobel(x, mode='edge')", "mode"),
        ("sobel(x, output=x[1:])", "output"),
        ("gaussian_filter(x, (1, 2, 3))", "2 axes"),
        ("gaussian_filter(x, 1, -1)", "order"),
    ],
)
def test_a_wrong_filter_says_why(server, call, text):
    with pytest.raises(ApiError, match=f"^400.*{text}"):
        server.run(f"x = ones((4, 4)); ndimage.{call}")


FURTHER_FILTERS = [
    "gaussian_filter1d(x, 1.5, 0, 1, mode=mode)",
    "gaussian_filter1d(x, 0.8, mode=mode, cval=3, radius=2)",
    "uniform_filter1d(x, 4, mode=mode, origin=-1)",
    "laplace(x, mode=mode, cval=2)",
    "laplace(x, output='f8', mode=[mode, 'wrap'])",
    "laplace(x, axes=0, mode=mode)",
    "gaussian_laplace(x, (1, 0.6), mode=mode, output='f8')",
    "gaussian_gradient_magnitude(x, 1.2, mode=mode, output='f8', truncate=2)",
    "minimum_filter(x, (2, 5), mode=mode, cval=1, origin=(0, -2))",
    "maximum_filter(x, 12, mode=mode, cval=70)",
    "maximum_filter(x, 3, axes=1, mode=mode, output='f4')",
    "minimum_filter(x, footprint=[[0, 1], [1, 1], [1, 0]], mode=mode, origin=(1, -1))",
    "maximum_filter(x[:0], 3)",
]


@pytest.mark.parametrize("call", FURTHER_FILTERS)
@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
def test_derivatives_and_extremes_of_windows(server, call, dtype):
    x, eps = random_array((13, 17), dtype), np.finfo(np.result_type(dtype, "f4")).eps
    for mode in ("reflect", "constant", "nearest", "mirror", "wrap"):
        check(server, f"mode = '{mode}'; ndimage.{call}", 8, 8 * float(eps), x=x)


@pytest.mark.parametrize(
    "call",
    [
        "laplace(x)",
        "minimum_filter(x, 3)",
        "maximum_filter(x, footprint=eye(3))",
        "uniform_filter1d(x, 5)",
        "gaussian_filter1d(x, 1)",
        "gaussian_laplace(x, 1)",
        "gaussian_gradient_magnitude(x, 1)",
    ],
)
def test_a_filter_fuses_with_its_caller(server, call):
    server.upload("x", random_array((300, 400), "float32"))
    alone = server.stats(f"ndimage.{call}", store="y")["kernels"]
    assert server.stats(f"mean(abs(ndimage.{call} - x))")["kernels"] == alone
