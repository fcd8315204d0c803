"""Morphology, labels, measurements and distance transforms, against SciPy."""

import numpy as np
import pytest
from harness import ApiError
from image_checks import check_all
from oracle import assert_same, check, numpy_run, random_array
from refusals import assert_refused_alike
from scipy import ndimage


def spots(shape, share, seed=0):
    return np.random.default_rng(seed).random(shape) < share


def snake(extent):
    """One path that goes down and up every other column."""
    path = np.ones((extent, extent), bool)
    path[1:, 1::4] = path[:-1, 3::4] = False
    return path


def launches(server, program, **inputs):
    for name, array in inputs.items():
        server.upload(name, array)
    return len(server.post(program, explain=True)["explain"]["kernels"])


def test_binary_morphology(server):
    calls = [
        f"{name}({image}, {settings})"
        for name, image in {
            "binary_erosion": "~x",
            "binary_dilation": "x.astype('f4')",
            "binary_opening": "~x",
            "binary_closing": "x",
        }.items()
        for settings in (
            "None",
            "s, 2, origin=(1, -1), mask=m, border_value=1, brute_force=True",
            "ones((6, 15)), origin=(-2, 1), border_value=1",
            "hypot(arange(-12, 13, 3)[:, None], arange(-14, 15)) < 15",
            "[1, 0, 1], axes=0",
            "iterations=0, mask=m",
        )
    ]
    calls += [
        "binary_dilation(x, eye(3), 10**9)",
        "binary_dilation(x.reshape(4, 10, 40), axes=(2, 0), origin=(1, 0))",
        "binary_erosion(~x.T, s, output=ones(x.shape, 'f4'))",
        "binary_erosion(x, zeros((3, 3)))",
        "binary_erosion(x[:0])",
        "binary_dilation(2)",
        "binary_dilation(x[None], ones((3, 1, 2)), border_value=1)",
        "binary_fill_holes(m[:, None], axes=(0, 2))",
        "binary_hit_or_miss(m)",
        "binary_hit_or_miss(m, eye(2), [[0, 1]], origin1=(0, -1))",
        "binary_propagation(x, mask=m)",
        "binary_propagation(x, tri(3), m, border_value=1)",
        "binary_propagation(x, [[1, 0, 1, 0, 1]], m)",
        "binary_fill_holes(m, ones((3, 3)))",
        "binary_fill_holes(m)",
        "binary_fill_holes(m.reshape(4, 10, 40), axes=(1, 2))",
        "generate_binary_structure(3, 2)",
        "generate_binary_structure(0, 1)",
        "iterate_structure(s, 3)",
        "iterate_structure(s, 2, (1, 0))[1]",
    ]
    inputs = {"x": spots((40, 40), 0.004), "m": spots((40, 40), 0.6, 1), "s": spots((3, 4), 0.6)}
    check_all(server, calls, **inputs)


def test_a_tuple_is_a_box_as_in_cupy(server):
    x = spots((9, 9), 0.1)
    wanted = ndimage.binary_dilation(x, np.ones((2, 3)))
    assert_same(server.run("ndimage.binary_dilation(x, (2, 3))", x=x), wanted)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
def test_grey_morphology(server, dtype):
    names = """grey_erosion grey_dilation grey_opening grey_closing morphological_gradient
        morphological_laplace white_tophat black_tophat"""
    calls = [
        f"{name}(x, {settings})"
        for name in names.split()
        for settings in (
            "(2, 3), origin=(-1, 1)",
            "footprint=s > 0, mode='constant', cval=3, output=zeros(x.shape)",
        )
    ]
    calls += [
        "white_tophat(x > 0, 2)",
        "grey_erosion(x[:0], 3)",
    ]
    x, s = random_array((6, 7), dtype), 3 * random_array((3, 4), "f8", 1)
    check_all(server, calls, x=x, s=s)
    # With heights, the result is that of float64, rounded once and held within the dtype.
    settings = (
        "structure=s, footprint=s > -1, mode='wrap', origin=(0, -1)",
        "structure=s[0], axes=0",
    )
    calls = [f"ndimage.{name}(x, {each})" for name in names.split() for each in settings]
    program = ", ".join(calls)
    wanted = numpy_run(program, x=x.astype("f8"), s=s)
    for call, found, exact in zip(calls, server.run(program, x=x, s=s), wanted, strict=True):
        if x.dtype.kind != "f":
            exact = np.clip(np.rint(exact), np.iinfo(dtype).min, np.iinfo(dtype).max)
        assert_same(found, exact.astype(dtype), label=call)


def test_heights_do_not_wrap_round(server):
    program = """x, s = uint8([0, 1, 100, 254, 255]), [0, 2, 0]
ndimage.grey_erosion(x, structure=s), ndimage.grey_dilation(x, structure=s), ndimage.grey_erosion(
    x > 0, structure=[0, 1, 0])"""
    wanted = np.uint8([0, 0, 1, 100, 253]), np.uint8([2, 100, 254, 255, 255]), np.zeros(5, bool)
    assert_same(server.run(program), wanted)


def test_labels_have_scipys_numbers(server):
    arguments = """x; x.T * 0.5, ones((3, 3)); x, eye(3); x, [[0, 1, 0]] * 3; x, zeros((3, 3))
        x, [[1, 0, 1], [1, 1, 1], [1, 0, 1]]; x.ravel(); x[:0]; x & False; 3; y; y, output='u1'
        x.reshape(6, 10, 15); x.reshape(6, 10, 15) & y[:10, :15], ones((3, 3, 3))"""
    calls = [f"label({each.strip()})" for each in arguments.replace("\n", ";").split(";")]
    calls = [f"{call}[{part}]" for call in calls for part in (0, 1)]
    check_all(server, calls, x=spots((30, 30), 0.5), y=snake(33))
    check(server, "y = ones((9, 9), 'i2'); ndimage.label(x, output=y), y", x=spots((9, 9), 0.5))


def test_a_long_path_takes_few_rounds(server):
    """The path has 8,000 elements."""
    x = snake(128)
    assert launches(server, "ndimage.label(x)[1]", x=x) < 100
    assert launches(server, "ndimage.binary_fill_holes(~x).sum()") < 100


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
def test_measurements(server, dtype):
    """The elements are distinct, since SciPy's choice among equals varies."""
    x = np.random.default_rng(0).permutation(120).reshape(4, 5, 6).astype(dtype)
    names = """sum sum_labels mean variance standard_deviation minimum maximum minimum_position
        maximum_position center_of_mass"""
    choices = ["None", "n", "n, 2", "n, [3, 9, 0, 3]", "n * 10**9, [10**9, 5]", "n / 2, [0.5, 7]"]
    calls = [f"{name}(x, {each})" for name in names.split() for each in choices]
    calls += [f"median(x, {each})" for each in (*choices[:3], "n, [[4, 1], [0, 2]]", "n[0], [1]")]
    calls += [f"extrema(x.T, n.T, [1, 2])[{part}]" for part in range(4)]
    calls += [f"histogram(x, 10, 90, 4, {each})" for each in choices[:3]]
    calls += ["histogram(x, 0, 119, 7, n, [9, 1])[1]", "mean(x, n, [])", "mean(x, n, 9)"]
    calls += [
        "labeled_comprehension(x, n, [2, 9, 1], np.ptp, float, -1)",
        "labeled_comprehension(x, n, 2, lambda a, places: places[-1], int, 0, True)",
        "labeled_comprehension(x, n, None, np.sum, float, 0)",
    ]
    tolerance = 1e-6 if dtype == "float32" else 1e-14
    check_all(server, calls, tolerance / np.finfo("f8").eps, x=x, n=random_array(x.shape, "i8") % 5)


def test_measurements_of_nan_ties_and_missing_labels(server):
    inputs = {"x": np.array([2, np.nan, 1, 5, 5, 5]), "n": np.array([1, 1, 1, 2, 2, 2])}
    calls = ["minimum(x, n, [1])", "maximum(x, n, [1])", "minimum(x, n, 1)", "mean(x, n, [1, 2])"]
    check_all(server, [*calls, "minimum_position(x, n, 2)", "maximum_position(x, n, 2)"], **inputs)
    program = """(*ndimage.extrema(x, n, [2])[2:], ndimage.median(x, n, [7, 2]),
        ndimage.histogram(x, 0, 5, 2, n, [7])[0] is None)"""
    assert_same(server.run(program, **inputs), ([[3]], [[5]], [np.nan, 5.0], True))


def test_more_labels_take_no_more_kernels(server):
    program = "ndimage.variance(x, x % {0}, arange({0})), ndimage.median(x, x % {0}, arange({0}))"
    x = np.arange(900)
    assert launches(server, program.format(300), x=x) <= launches(server, program.format(3)) + 2


def test_boxes_and_indices_of_labels(server):
    program = """
boxes = [ndimage.find_objects(*each) for each in ([n], [n.T[::-1], 9], [n[0, 0]])]
sides = [[-1] if box is None else [end for side in box for end in (side.start, side.stop)]
         for each in boxes for box in each]
places = ndimage.value_indices(n, ignore_value=0)
lines = [line for key in places for line in places[key]]
[end for box in sides for end in box], list(places), *lines
"""
    labels = np.where(spots((5, 6, 7), 0.1), random_array((5, 6, 7), "i8") % 8 - 1, 0)
    check(server, program, n=labels)
    narrow = server.run("ndimage.value_indices(arange(300) // 299, adaptive_index_dtype=True)[1]")
    assert_same(narrow, (np.array([299], "u2"),))


def test_distances_are_exact(server):
    """`far` has distances beyond the first try's reach, lines without background, and ties."""
    far = np.ones((50, 90), bool)
    far[[3, 3, 11, 40, 41, 44, 20], [0, 8, 4, 30, 2, 7, 31]] = False
    arguments = """x; x.T, (1.5, 0.7); x.ravel(); x.reshape(5, 6, 20), (3, 1, 2); far; far, (0.3, 2)
        far.reshape(2, 25, 90), (9, 1, 1); ones((3, 40)); x[:0]; 0"""
    calls = [
        f"distance_transform_edt({each.strip()}, return_indices=True)[{part}]"
        for each in arguments.replace("\n", ";").split(";")
        for part in (0, 1)
    ]
    calls += [
        f"{name}({image}, '{metric}')"
        for name in ("distance_transform_cdt", "distance_transform_bf")
        for metric in ("taxicab", "chessboard")
        for image in ("far", "x.reshape(5, 6, 20)", "ones(3)")
    ]
    calls += [
        "distance_transform_bf(x, sampling=(2, 3))",
        "distance_transform_cdt(x, ones((3, 3), bool))",
    ]
    x = ~spots((20, 30), 0.03)
    check_all(server, calls, x=x, far=far)
    program = """d, i = ones(x.shape), ones((2, *x.shape), 'i4')
ndimage.distance_transform_edt(x, None, True, True, d, i) is None, d, i"""
    check(server, program, x=x)
    short = server.run("ndimage.distance_transform_edt(x, float64_distances=False)", x=x)
    assert_same(short, ndimage.distance_transform_edt(x).astype("f4"))


@pytest.mark.parametrize("metric, norm", [("taxicab", np.sum), ("chessboard", np.max)])
def test_steps_lead_to_a_nearest_background(server, metric, norm):
    x = ~spots((6, 9, 20), 0.01)
    steps, ends = server.run(f"ndimage.distance_transform_cdt(x, '{metric}', True, True)", x=x)
    assert not x[tuple(ends)].any()
    np.testing.assert_array_equal(norm(abs(ends - np.indices(x.shape)), 0), steps)


def test_bad_arguments(server):
    calls = """binary_erosion(x * 1j); binary_erosion(x, [1]); binary_erosion(x, ones((0, 3)))
        binary_dilation(x, iterations=1.5); binary_dilation(x, mask=x[0]); label(x, [1, 1, 1])
        binary_opening(x, output=x[0]); binary_closing(x, origin=(0, 0, 0)); label(x, ones((3, 5)))
        label(x, tri(3)); label(arange(600) % 2, output='u1'); label(x, output=x[0])
        grey_erosion(x); grey_erosion(x, structure=x, mode=['wrap'] * 2); sum(x * 1j, x, [1])
        grey_erosion(x, structure=[1]); morphological_gradient(x > 0, 2); find_objects(x)
        value_indices(x); minimum(x, x, 9); extrema(x[:0]); mean(x, [1, 2], [1])
        histogram(x, 1, 0, 2); histogram(x, 0, 1, 2, None, 1); histogram(x, 0, 1, 2, [1], [0.5])
        distance_transform_edt(x, [1]); distance_transform_edt(x, return_distances=False)
        distance_transform_edt(x, distances=x[0]); distance_transform_edt(x, indices=x)
        distance_transform_cdt(x, 'x'); distance_transform_bf(x, 'x')"""
    calls = ";".join(f"ndimage.{call.strip()}" for call in calls.replace("\n", ";").split(";"))
    assert_refused_alike(server, "x = eye(3)", calls)


@pytest.mark.parametrize(
    "call, text",
    [
        ("binary_erosion(eye(3), origin=2)", "origin 2"),
        ("generate_binary_structure(10**9, 1)", "up to"),
        ("find_objects([10**12])", "up to"),
        ("distance_transform_cdt(eye(3), eye(3))", "not supported"),
        ("distance_transform_edt(eye(3), nan)", "finite"),
    ],
)
def test_limits(server, call, text):
    with pytest.raises(ApiError, match=f"^400 .*{text}"):
        server.post(f"ndimage.{call}")
