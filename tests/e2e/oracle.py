"""Runs the same program text in NumPy, and judges the server's result element by element."""

import ast
import builtins
import copy
import functools
import warnings

import numpy as np
import pytest
import scipy
from harness import ApiError
from scipy import ndimage, signal, spatial, special

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = ["float16", "float32", "float64"]
DTYPES = ["bool", *INTEGERS, *FLOATS, "complex64", "complex128"]
PYTHONS = {name: getattr(builtins, name) for name in ("bool", "int", "float", "complex")}
NAMES = {name: getattr(np, name) for name in dir(np)} | PYTHONS | {"np": np, "cp": np}
NAMES |= {"ndimage": ndimage, "signal": signal, "spatial": spatial, "special": special}
NAMES["scipy"] = scipy


def imports_numpy(tree):
    modules = [
        name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in (
            [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
        )
    ]
    return any(module.split(".")[0] in ("numpy", "cupy") for module in modules)


def numpy_run(program, **inputs):
    """A program that imports NumPy runs in plain CPython. Any other has NumPy's names in scope."""
    tree = ast.parse(program)
    # A program may write into its inputs.
    names = ({} if "import" in program and imports_numpy(tree) else NAMES) | copy.deepcopy(inputs)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        exec(compile(ast.Module(tree.body[:-1], []), "program", "exec"), names)
        return eval(compile(ast.Expression(tree.body[-1].value), "program", "eval"), names)


def assert_same(actual, expected, ulps=0, atol=0, label=""):
    """Equal dtypes and shapes, and values within `ulps` units in the last place."""
    if isinstance(actual, tuple | dict):
        keys = range(len(expected)) if isinstance(actual, tuple) else list(expected)
        assert len(actual) == len(expected) and (isinstance(actual, tuple) or list(actual) == keys)
        for key in keys:
            assert_same(actual[key], expected[key], ulps, atol, f"{label} part {key!r}")
        return
    expected = np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), label
    with np.errstate(all="ignore"):
        if np.array_equal(actual, expected):
            return
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected, label)
        return
    info = np.finfo(expected.dtype)
    with np.errstate(all="ignore"):
        parts = (np.real, np.imag) if expected.dtype.kind == "c" else (np.real,)
        pairs = [(part(actual).astype(float), part(expected).astype(float)) for part in parts]
        size = functools.reduce(np.maximum, (np.where(np.isfinite(y), abs(y), 0) for _, y in pairs))
        allowed = atol + ulps * (float(info.eps) * size + float(info.smallest_subnormal))
        right = np.ones(actual.shape, bool)
        for x, y in pairs:
            right &= (x == y) | (np.isnan(x) & np.isnan(y)) | (abs(x - y) <= allowed)
    where = np.argwhere(~right)[:4].tolist()
    assert right.all(), f"{label}: {actual[~right][:4]} is not {expected[~right][:4]} at {where}"


def check(server, program, ulps=0, atol=0, **inputs):
    """The server gives NumPy's result, or the error that NumPy raises."""
    try:
        expected = numpy_run(program, **inputs)
    except (TypeError, ValueError, IndexError, ArithmeticError, KeyError, AttributeError) as error:
        with pytest.raises(ApiError) as refusal:
            server.run(program, **inputs)
        assert refusal.value.status == 400, program
        kinds = [kind.__name__ for kind in type(error).__mro__]
        assert refusal.value.type in kinds, f"{program}: {refusal.value} for {error!r}"
        return
    assert_same(server.run(program, **inputs), expected, ulps, atol, program)


def edge_values(dtype):
    """Ordinary and extreme values of a dtype."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        values = [0, 1, 2, 3, 7, 31, 64, 100, info.max - 1, info.max, -1, -2, -7, info.min]
        return np.array([value for value in values if value >= info.min], dtype)
    info = np.finfo(dtype)
    ordinary = [0.1, 0.5, 1, 1.5, 2, 2.5, 7, 89, 710, 1e-3]
    if dtype.kind == "c":
        parts = [0.0, -0.0, 0.3, -0.5, 1, -1, 2.5, -7, 1e-3]
        return np.array([complex(re, im) for re in parts for im in parts], dtype)
    values = [0.0, *ordinary, info.smallest_subnormal, info.tiny, info.max, np.inf]
    return np.array([*values, *(-value for value in values), np.nan], dtype)


def random_array(shape, dtype, seed=0):
    generator, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind in "biu":
        low, high = (0, 2) if dtype.kind == "b" else (0 if dtype.kind == "u" else -100, 100)
        return generator.integers(low, high, shape).astype(dtype)
    values = generator.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * generator.standard_normal(shape)
    return np.asarray(values).astype(dtype)
