"""The filters of scipy.ndimage, against SciPy."""

import numpy as np
import pytest
from image_checks import assert_refused, check_all
from oracle import assert_same, check, random_array
from scipy import ndimage, special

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


WRONG = [
    ("correlate(x, ones(3))", "2 axes"),
    ("correlate(x, ones((3, 3)), origin=2)", "origin 2"),
    ("correlate(x, x, mode=['wrap', 'wrap'])", "one mode"),
    ("correlate(x, x * 1j, cval=1j)", "cval"),
    ("correlate(x * 1j, x, output=x)", "complex"),
    ("convolve(x, ones((0, 3)))", r"\(0, 3\)"),
    ("correlate1d(x, [])", "shape"),
    ("convolve1d(x, [1], 2)", "axis"),
    ("sobel(x, mode='edge')", "mode"),
    ("sobel(x, output=x[1:])", "output"),
    ("gaussian_filter(x, (1, 2, 3))", "2 axes"),
    ("gaussian_filter(x, 1, -1)", "order"),
    ("minimum_filter(x, footprint=eye(2), mode=['wrap', 'wrap'])", "full footprint"),
    ("minimum_filter(x, footprint=0 * x)", "zeros"),
    ("maximum_filter1d(x, 0)", "at least 1"),
    ("median_filter(x)", "size or a footprint"),
    ("median_filter(x * 1j, 3)", "complex"),
    ("median_filter(x, -1)", "negative"),
    ("median_filter(x, footprint=0 * x)", "no rank"),
    ("rank_filter(x, -10, 3)", "no rank -10"),
    ("percentile_filter(x, 101, 3)", "percentile"),
    ("generic_filter1d(x, print, 0)", "at least 1"),
    ("fourier_shift(x, 1, output=float64)", "output"),
    ("fourier_ellipsoid(x[None, None], 1)", "3 axes"),
    ("fourier_gaussian(x, 1, axis=2)", "axis"),
]


def test_a_wrong_filter_raises_scipys_error_and_says_why(server):
    for call, text in WRONG:
        assert_refused(server, f"x = ones((4, 4)); ndimage.{call}", text)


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
    "maximum_filter(x, footprint=eye(3), mode=mode, cval=99.5, output='f4')",
    "minimum_filter(x, footprint=ones((2, 3)), mode=mode, cval=inf)",
    "minimum_filter1d(x, 4, 0, mode=mode, origin=1)",
    "correlate1d(x, [1, 2, 4, 8], 0, mode=mode, cval=2, origin=-2)",
    "convolve1d(x, [1, 2, 4, 8], mode=mode, origin=1)",
]


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
def test_derivatives_and_extremes_of_windows(server, dtype):
    x, eps = random_array((13, 17), dtype), np.finfo(np.result_type(dtype, "f4")).eps
    for mode in MODES:
        check_all(server, FURTHER_FILTERS, 8, 8 * float(eps), f"mode = '{mode}'", x=x)


def test_integer_results_of_one_axis_are_added_in_scipys_order(server):
    weights = ["[0.1, 0.2, 0.7]", "[0.1, 0.8, 0.1]", "[0.3, 0.2, 0.2, 0.3]", "[0.3, 0.5, -0.3]"]
    calls = [f"{name}1d(x, {w})" for name in ("correlate", "convolve") for w in weights]
    check_all(server, calls, x=np.arange(200).repeat(4).reshape(-1, 4))


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_images_and_weights(server, dtype):
    calls = [
        "correlate(z, w, mode='constant', cval=1 - 2j)",
        "convolve(z.real, w)",
        "correlate(z, w.real, output=float64)",
        "correlate1d(z, w[0], 0)",
        "convolve1d(z.real, w[0], origin=-1)",
        "gaussian_filter(z, 1)",
        "uniform_filter(z, (2, 70), mode='constant', cval=1j)",
        "sobel(z)",
        "laplace(z)",
        "gaussian_laplace(z, 1)",
    ]
    z, w = random_array((5, 6), dtype), random_array((2, 3), dtype, 1)
    check_all(server, calls, 8, 8 * float(np.finfo(dtype).eps), z=z, w=w)


def test_axes_in_another_order(server):
    calls = [
        "correlate(x, w, origin=(0, -1), axes=(2, 0))",
        "correlate(x[0], w, origin=(0, 1), axes=(1, 0))",
        "median_filter(x, (2, 3), origin=(0, -1), axes=(2, 0))",
        "minimum_filter(x, footprint=w > 0, axes=(2, 1))",
        "minimum_filter(x, footprint=w > -9, axes=(2, 1))",
        "gaussian_laplace(x, (1, 0.5), mode=['wrap', 'nearest'], axes=(2, 0))",
        "gaussian_gradient_magnitude(x, 1, mode=['wrap', 'nearest'], axes=(2, 0))",
    ]
    check_all(
        server, calls, 0, 1e-13, x=random_array((4, 5, 6), "f8"), w=random_array((2, 3), "f8")
    )


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64", "float32", "float64"])
def test_ranks_by_each_method(server, dtype):
    calls = [f"median_filter(x, 3, mode='{mode}', cval=1.5)" for mode in MODES]
    calls += [f"rank_filter(x, {rank}, (2, 3), origin=(-1, 1))" for rank in (0, 2, 4, -1)]
    calls += [f"percentile_filter(x, {share}, (6, 5))" for share in (0, 33, -10, 100)]
    calls += [
        "median_filter(x, 5, output=float64)",
        "median_filter(x.reshape(3, 3, -1), 3)",
        "median_filter(x, footprint=tri(4, 5), mode='wrap')",
        "median_filter(x, footprint=tri(9), mode='constant', cval=1)",
        "median_filter(line, 131, axes=1, mode='nearest')",
        "rank_filter(line.T, 7, (140, 1), origin=(9, 0))",
        "maximum_filter1d(line, 70, origin=-3)",
        "minimum_filter(line, footprint=ones((2, 90)))",
        "median_filter(x, 1)",
        "median_filter(x[0, 0], 3)",
        "median_filter(x[:0], 3)",
    ]
    check_all(server, calls, x=random_array((9, 11), dtype), line=random_array((2, 400), dtype))


def test_a_window_with_a_nan_has_no_rank(server):
    x = random_array(400, "float32")
    x[[5, 6]], x[300], x[250] = np.nan, np.inf, -np.inf
    for size in (5, 31, 131):
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, size // 2, "wrap"), size)
        result = server.run(f"ndimage.median_filter(x, {size}, mode='wrap')", x=x)
        assert_same(result, np.median(windows, 1))


def test_a_footprint_with_holes_on_a_line(server):
    """SciPy takes the holes for elements if the image has one axis."""
    x, footprint = random_array(9, "float64"), [1, 0, 1, 0, 1]
    expected = ndimage.median_filter(x[None], footprint=[footprint])[0]
    assert_same(server.run(f"ndimage.median_filter(x, footprint={footprint})", x=x), expected)


def test_ranks_store_no_window(server):
    server.upload("x", random_array((256, 256), "float32"))
    for size, images in ((5, 3), (7, 8), ((1, 201), 30)):
        stats = server.stats(f"ndimage.median_filter(x, {size})", store="y")
        assert stats["peak_bytes"] < images * 4 * 256**2


def test_filters_by_a_programs_function(server):
    functions = """def ends(window, a, b=0):
    return a * window[0] + b * window[-1]
def differences(line, result, scale):
    result[:] = scale * (line[2:] - line[:-2])
def second(image, axis, output, mode, cval, middle):
    return ndimage.correlate1d(image, [1, middle, 1], axis, output, mode, cval)"""
    calls = [
        "generic_filter(x, ends, (2, 3), extra_arguments=(0.5,), extra_keywords={'b': 2})",
        "generic_filter(x, np.median, footprint=tri(3), mode='constant', cval=0.5, output='f8')",
        "generic_filter(x, np.std, footprint=tri(3), output='f8')",
        "generic_filter(x, np.sum, 2, axes=0, origin=-1)",
        "generic_filter1d(x, differences, 3, 0, mode='wrap', extra_arguments=(0.5,))",
        "generic_laplace(x, second, mode=['wrap', 'mirror'], extra_arguments=(-3,))",
        "generic_gradient_magnitude(x, ndimage.sobel, output='f8')",
        "generic_gradient_magnitude(x, ndimage.prewitt, output='f8', axes=())",
    ]
    check_all(server, calls, 8, 0, functions, x=random_array((4, 5), "int16"))


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex64", "complex128"])
def test_fourier_filters(server, dtype):
    calls = [
        f"{name}({arguments})"
        for name in ("fourier_gaussian", "fourier_uniform", "fourier_ellipsoid", "fourier_shift")
        for arguments in ("x, (1.5, 0.9, 2)", "x[0], 2.5, 9", "x[0, 0], 3, 10, 0", "x[:0], 1")
    ]
    check_all(server, calls, 8, 1e-13, x=random_array((3, 4, 5), dtype))


def test_a_small_ellipsoid(server):
    """SciPy's own formula cancels at low frequencies."""
    r = np.pi * np.arange(1, 1000) / 10_000
    result = server.run("ndimage.fourier_ellipsoid(ones((1, 1, 1000)), 1, 10_000)[0, 0, 1:]")
    assert_same(result, 3 * special.spherical_jn(1, r) / r, 0, 1e-13)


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
