"""The interpolation of scipy.ndimage, against SciPy."""

import numpy as np
import pytest
from image_checks import assert_refused, check_all
from oracle import assert_same, numpy_run, random_array
from scipy import ndimage

MODES = ["constant", "grid-constant", "nearest", "mirror", "reflect", "wrap", "grid-wrap"]


@pytest.mark.parametrize("order", range(6))
def test_orders_and_modes(server, order):
    """The axes are long enough for SciPy's prefilter to be exact in every mode."""
    calls = [
        f"{call}, order={order}, mode='{mode}', cval=1.5)"
        for mode in MODES
        for call in (
            "map_coordinates(x[0], [arange(-50, 70, 0.5)]",
            "map_coordinates(x[0, :3], [arange(-9, 9, 0.25)], prefilter=False",
            "rotate(x, 25",
            "zoom(x, (1.3, 0.6), grid_mode=True",
            "shift(x[:1], (0.3, -2.5)",
        )
    ]
    calls += [f"spline_filter1d(x, {order}, 0, mode='{mode}')" for mode in MODES]
    check_all(server, calls, 0, 1e-12, x=random_array((20, 21), "float64"))


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32", "complex64", "complex128"])
def test_dtypes_and_forms(server, dtype):
    calls = [
        "zoom(x, (2, 1, 1.7))",
        "zoom(x[0], (0.2, 3), order=0)",
        "zoom(x[:0], 2)",
        "shift(x, (0, 1, -0.3), mode='grid-mirror', prefilter=False)",
        "rotate(x, -100, (2, 0), order=2)",
        "rotate(x.T, 270, order=1)",
        "rotate(x[0], 10, reshape=False, order=5)",
        "affine_transform(x, eye(3) + 0.11, (0.21, -1, 0), (2, 3, 4), mode='mirror')",
        "affine_transform(x, [[0.9, 0.23, 0, 0.1], [0, 1, 0, 0], [0, 0, 0.7, 1]])",
        "affine_transform(x[0], [[0.7, 0, 1], [0, 1.1, 0], [0, 0, 1]])",
        "affine_transform(x[0], [0.7, -1], (0.2, 4))",
        "affine_transform(x[0], [[0.3], [0.9]], output_shape=(7,))",
        "map_coordinates(x, arange(24).reshape(3, 2, 4) / 7)",
        "map_coordinates(x[0, 0], [[nan, inf, 1.3]], cval=7)",
        "map_coordinates(x[0, 0], zeros((1, 0)))",
        "spline_filter(x, 4, complex128 if iscomplexobj(x) else float64)",
        "spline_filter(x[0, 0, 0], output=x.dtype)",
    ]
    atol = 1e-12 if dtype == "complex128" else 1e-9
    check_all(server, calls, 1, atol, x=random_array((4, 5, 6), dtype))


def test_integer_results_round_and_saturate(server):
    """At a half, the order of the arithmetic decides."""
    calls = [
        "zoom(x, (1.9, 2.5), order=1, grid_mode=True, mode='nearest')",
        "shift(x, (0.1, 0.5), order=1)",
        "affine_transform(x, [[0.1, 0.7], [0.3, 0.2]], 0.4, order=1)",
        "affine_transform(x, [[0.1, 0.7], [0.3, 0.2]], 0.4, order=0)",
        *(f"shift(x * 3.5, 1, '{t}', 0, cval=-inf)" for t in ("uint8", "int8", "int64")),
        "shift(x * 1e30, 1, 'int64', 0)",
        "shift(abs(x) / 50, 0, bool, 0)",
    ]
    check_all(server, calls, x=random_array((30, 30), "int16"))


def test_the_output_may_be_the_input(server):
    setup = "y = x.copy(); ndimage.shift(y, 0.5, y); z = zeros((2, 9), 'f4')"
    calls = ["shift(y, 0, order=0)", "affine_transform(x, [1, 0.5], output=z)", "zoom(z, 1)"]
    check_all(server, calls, 1, 1e-9, setup, x=random_array((5, 6), "float64"))


def test_where_scipy_is_not_exact(server):
    x, z = random_array(3, "float64"), random_array(6, "complex128")
    # The spline goes through the elements of a short axis too.
    assert_same(
        server.run("ndimage.map_coordinates(x, [[0, 1, 2]], order=5, mode='reflect')", x=x),
        x,
        0,
        1e-13,
    )
    parts = [ndimage.zoom(part, 2, mode="grid-wrap", grid_mode=True) for part in (z.real, z.imag)]
    zoomed = server.run("ndimage.zoom(z, 2, mode='grid-wrap', grid_mode=True)", z=z)
    assert_same(zoomed, parts[0] + 1j * parts[1], 0, 1e-13)
    ends = "array([ndimage.zoom(ones(n), m / n)[-1] for n in (28, 29, 30) for m in range(2, 90)])"
    assert_same(server.run(ends), np.ones(264), 0, 1e-13)
    assert not numpy_run(ends).all()
    spoilt = server.run("x = ones(200); x[100] = nan; isnan(ndimage.spline_filter(x))")
    assert np.flatnonzero(spoilt).tolist() == list(range(70, 131))


def test_taps_are_not_stored(server):
    server.upload("x", random_array((256, 256), "float64"))
    for order in (0, 1, 3):
        program = f"ndimage.rotate(x, 30, reshape=False, order={order}, prefilter=False)"
        assert server.stats(program, store="y")["kernels"] == 1
    program = "ndimage.affine_transform(x.reshape(32, 32, 64), eye(3) + 0.1)"
    assert server.stats(program, store="y")["peak_bytes"] < 8 * 8 * 256**2


def test_wrong_arguments(server):
    for call, text in [
        ("shift(x[0, 0], 1)", "have an axis"),
        ("shift(x, 1, order=6)", "from 0 to 5"),
        ("shift(x, 1, mode='edge')", "mode"),
        ("shift(x, (1, 2, 3))", "2 axes"),
        ("shift(x * 1j, 1, output=x)", "complex"),
        ("shift(x, 1, cval=1j)", "complex"),
        ("zoom(x, -1)", "shape"),
        ("zoom(x, 2, output=x)", "output"),
        ("rotate(x[0], 1)", "two axes"),
        ("rotate(x, 1, (0, 1.5))", "two axes"),
        ("affine_transform(x, ones((3, 3)))", "last row"),
        ("affine_transform(x, ones(3))", "matrix"),
        ("map_coordinates(x, [[1]])", "2 coordinates"),
        ("map_coordinates(x, [[1j], [1]])", "complex"),
        ("spline_filter(x, 1)", "from 2 to 5"),
        ("spline_filter1d(x, axis=2)", "axis"),
    ]:
        assert_refused(server, f"x = ones((4, 4)); ndimage.{call}", text)
