"""scipy.fft and scipy.fftpack, against SciPy."""

import itertools

import numpy as np
import pytest
from oracle import check, random_array
from refusals import assert_refused_alike

ONE_AXIS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
TWO_AXES = ["fft2", "ifft2", "rfft2", "irfft2", "hfft2", "ihfft2"]
ANY_AXES = ["fftn", "ifftn", "rfftn", "irfftn", "hfftn", "ihfftn"]
COSINES = ["dct", "idct", "dst", "idst"]
MANY_COSINES = ["dctn", "idctn", "dstn", "idstn"]
NORMS = [None, "ortho", "forward"]


def compare(server, module, calls, dtype="float64", roundings=256):
    """Within so many roundings of 1: the results are sums of up to 100 normal values."""
    x = random_array((4, 5, 6), dtype)
    x = x % 3 if x.dtype.kind in "iu" else x
    eps = np.finfo("f4" if dtype in ("float16", "float32", "complex64") else "f8").eps
    program = f"from scipy import {module} as f\n" + ", ".join(f"f.{call}" for call in calls)
    check(server, program, 16, roundings * float(eps), x=x)


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "float64", "complex64"])
def test_dtypes(server, dtype):
    def calls(names):
        real = ("rfft", "ihfft") if dtype == "complex64" else ()
        return [f"{name}(x)" for name in names if not name.startswith(real)]

    compare(server, "fft", calls(ONE_AXIS + TWO_AXES + ANY_AXES + COSINES), dtype)
    older = ONE_AXIS[: 2 if dtype == "complex64" else 4] + TWO_AXES[:2] + ANY_AXES[:2]
    compare(server, "fftpack", calls(older), dtype)


def test_lengths_axes_and_norms(server):
    calls = [f"{name}(x.T, 7, 0, {n!r}, True, -1)" for name in ONE_AXIS for n in NORMS]
    calls += [f"{name}(x[::-1], (3, -1), (2, 0), {n!r})" for name in ANY_AXES for n in NORMS]
    calls += [f"{name}(x, 3)" for name in ANY_AXES] + ["irfftn(x[..., :1])", "fftn(x, axes=())"]
    calls += [f"{name}(x, 3, (2, 7), (2, 0), 'ortho')" for name in MANY_COSINES]
    compare(server, "fft", [*calls, "dct(x[:0])", "dstn(x, axes=())", "fft(x[:0])"])


def test_cosines_and_sines(server):
    cases = list(itertools.product(COSINES, (1, 2, 3, 4)))
    calls = [f"{name}(x[0], {kind}, {n}, 0)" for name, kind in cases for n in (2, 3, 5, 8)]
    calls += [f"{name}(x[0], {kind}, 1)" for name, kind in cases if kind > 1 or "dst" in name]
    rest = ["norm='ortho'", "norm='ortho', orthogonalize=0", "norm='forward', orthogonalize=1"]
    calls += [f"{name}(x[0], {kind}, {each})" for name, kind in cases for each in rest]
    compare(server, "fft", calls)


def test_fftpack(server):
    calls = [f"{name}(x, {n}, 1)" for name in ("rfft", "irfft") for n in (1, 2, 5, 8)]
    calls += [f"{name}(x[0] / 9, 3, norm={n!r})" for name in COSINES + MANY_COSINES for n in NORMS]
    calls += ["fftn(x[0], shape=(3, 2))", "rfftfreq(5, 0.1)", "fftfreq(5)", "next_fast_len(13)"]
    compare(server, "fftpack", calls)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_hankel_transforms(server, dtype):
    """The last two settings make one direction or the other singular. A bias magnifies errors."""
    settings = ["0.3, 0.5", "0.2, 2, 0.1, 0.4", "0.3, -1", "0.3, 0, 0.1, -1", "0.3, 0, 0.1, 1"]
    calls = [
        f"{f}({a}, {s})" for f in ("fht", "ifht") for a in ("x[0]", "x[0].T") for s in settings
    ]
    compare(server, "fft", [*calls, "fhtoffset(0.2, 1, 0.3, 0.1)"], dtype, 2048)


def test_helpers(server):
    calls = ["fftfreq(5, 2)", "rfftfreq(6)", "fftshift(x, 1)", "ifftshift(x)"]
    targets = [0, 1, 2, 13, 97, 1021, 93059, 10**9 + 1]
    names = ["next_fast_len", "prev_fast_len"]
    calls += [f"{name}({n}, {real})" for name in names for n in targets for real in (False, True)]
    compare(server, "fft", calls)


def test_bad_arguments(server):
    calls = """fft(x, 0); fft(x, axis=3); fft(x, workers=0); fft(x, norm='l2'); fftn(x, axes=(0, 0))
    fftn(x, (2, 2), 0); fftn(x, (2, 2, 2, 2)); fftn(x, 2.5); fft2(x[0, 0]); rfft(x + 1j)
    rfftn(x, axes=()); irfft(x[..., :1]); dct(x, 5); dct(x, n=-1); dst(x, axis=3); dctn(x[:0])
    next_fast_len(-1); next_fast_len(2.5); fftpack.irfft(x + 1j); dct(x[..., :1], 1)"""
    setup = "from scipy import fftpack\nfrom scipy.fft import "
    setup += "fft, fftn, fft2, rfft, rfftn, irfft, dct, dst, dctn, next_fast_len"
    assert_refused_alike(server, setup, calls, x=np.ones((2, 3, 4)))
