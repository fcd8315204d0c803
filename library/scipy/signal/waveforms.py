"""Waveforms."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, choice, flag, fresh, integer, number, real_array
from library.numpy._steps import count_of, vector

# For registers from 2 bits on, as SciPy chooses them: where each feeds back, beside at 0.
_TAPS = """1 2 3 3 5 6 7,6,1 5 7 9 11,10,4 12,11,8 13,12,2 14 15,13,4 14 11 18,17,14 17 19 21 18
23,22,17 22 25,24,20 26,25,22 25 27 29,28,7 28 31,30,10"""


def _phases(t: Like, share: Like) -> tuple[Any, Any]:
    """Each time within its period, and a share of the period that is NaN unless from 0 to 1."""
    share = real_array(share, np.float64)
    return real_array(t, np.float64) % (2 * np.pi), np.where(
        (share < 0) | (share > 1), np.nan, share
    )


def sawtooth(t: Like, width: Like = 1) -> Any:
    """It rises from -1 to 1 for a share of each period of 2 pi, and falls back in the rest."""
    phase, rise = _phases(t, width)
    falling = (np.pi * (rise + 1) - phase) / (np.pi * (1 - rise))
    return np.where(phase < rise * 2 * np.pi, phase / (np.pi * rise) - 1, falling)


def square(t: Like, duty: Like = 0.5) -> Any:
    """It is 1 for a share of each period of 2 pi, and -1 in the rest."""
    phase, high = _phases(t, duty)
    return np.where(np.isnan(high), high, np.where(phase < high * 2 * np.pi, 1.0, -1.0))


def gausspulse(
    t: Like,
    fc: float = 1000,
    bw: float = 0.5,
    bwr: float = -6,
    tpr: float = -60,
    retquad: bool = False,
    retenv: bool = False,
) -> Any:
    """A cosine under a bell curve, and if asked for the sine and the curve. For t='cutoff' it is
    the time at which the curve falls to tpr decibels."""
    fc, bw, bwr, tpr = number(fc), number(bw), number(bwr), number(tpr)
    if fc < 0 or bw <= 0 or bwr >= 0:
        raise ValueError("fc must not be negative, bw must be positive, and bwr negative")
    nepers = math.log(10) / 20
    decay = (np.pi * fc * bw) ** 2 / (-4 * bwr * nepers)
    if isinstance(t, str):
        if t != "cutoff" or tpr >= 0:
            raise ValueError("t can be the string 'cutoff', and tpr must then be negative")
        return np.sqrt(np.float64(-tpr * nepers) / decay)
    times = real_array(t, np.float64)
    curve = np.exp(-decay * times * times)
    parts = [curve * np.cos(2 * np.pi * fc * times)]
    parts += [curve * np.sin(2 * np.pi * fc * times)] * flag(retquad) + [curve] * flag(retenv)
    return tuple(parts) if len(parts) > 1 else parts[0]


def _cycles(t: Array, f0: float, t1: float, f1: float, method: str, vertex_zero: bool) -> Any:
    """The integral of the frequency."""
    kind = choice(
        method, "method", "linear lin li quadratic quad q logarithmic log lo hyperbolic hyp"
    )[:2]
    if kind == "li":
        return f0 * t + (f1 - f0) / (2 * t1) * t * t
    if kind[0] == "q":
        bend = (f1 - f0) / (3 * t1 * t1)
        return f0 * t + bend * t**3 if vertex_zero else f1 * t + bend * ((t1 - t) ** 3 - t1**3)
    if f0 * f1 == 0 or (kind == "lo" and f0 * f1 < 0):
        raise ValueError(f"a sweep that is {method} cannot go from {f0:g} to {f1:g}")
    if f0 == f1:
        return f0 * t
    if kind == "lo":
        rate = math.log(f1 / f0) / t1
        return f0 / rate * np.expm1(rate * t)
    pole = f1 * t1 / (f1 - f0)
    return -f0 * pole * np.log(np.abs(1 - t / pole))


def chirp(
    t: Like,
    f0: float,
    t1: float,
    f1: float,
    method: str = "linear",
    phi: float = 0,
    vertex_zero: bool = True,
    *,
    complex: bool = False,
) -> Any:
    """A cosine whose frequency sweeps from f0 at time 0 to f1 at t1. Its phase is in degrees."""
    ends = number(f0), number(t1), number(f1)
    cycles = _cycles(real_array(t, np.float64), *ends, method, flag(vertex_zero))
    phase = 2 * np.pi * cycles + np.radians(phi)
    return np.exp(1j * phase) if flag(complex) else np.cos(phase)


def sweep_poly(t: Like, poly: Like, phi: float = 0) -> Any:
    """The same for a frequency that is a polynomial of the time, with its highest power first."""
    cycles = np.polyval(np.polyint(np.atleast_1d(poly)), real_array(t, np.float64))
    return np.cos(2 * np.pi * cycles + np.radians(phi))


def unit_impulse(shape: Any, idx: Any = None, dtype: Any = float) -> Any:
    """Zeros with a 1 at an index, which is 0 by default and can be 'mid'."""
    result = np.zeros(shape, dtype)
    if isinstance(idx, str) and idx == "mid":
        idx = tuple([n // 2 for n in result.shape])
    elif idx is None or not isinstance(idx, (tuple, list)) and np.ndim(idx) == 0:
        idx = (0 if idx is None else idx,) * result.ndim
    result[idx] = 1
    return result


def _product(a: int, b: int, modulus: int, bits: int) -> int:
    """Of polynomials whose coefficients are their bits."""
    result = 0
    for place in range(bits - 1, -1, -1):
        result = result << 1 ^ a * (b >> place & 1)
        result ^= modulus * (result >> bits)
    return result


def _continued(sequence: Array, modulus: int, length: int) -> Any:
    """The bits of x**k modulo the register's polynomial tell which elements from i on add up to
    element i + k. So each round nearly doubles what is known."""
    bits = sequence.size
    stride = 2
    while sequence.size < length:
        known, jump = sequence.size, _product(stride, 1 << (bits - 1), modulus, bits)
        count = min(known - bits + 1, length - known)
        more: Any = np.zeros(count, np.int8)
        for place in range(bits):
            more = more ^ sequence[place : place + count] if jump >> place & 1 else more
        sequence, stride = np.concatenate([sequence, more]), _product(stride, stride, modulus, bits)
    return sequence


def max_len_seq(
    nbits: int, state: Like = None, length: int | None = None, taps: Like = None
) -> Any:
    """The zeros and ones of a shift register with feedback, and its state after them."""
    bits, most = integer(nbits), 32 if taps is None else 120
    if not 2 <= bits <= most:
        raise ValueError(f"nbits must be from 2 to {most}, not {bits}")
    default = _TAPS.split()[min(bits, 32) - 2].split(",")
    places = {int(each) for each in (default if taps is None else np.ravel(taps).tolist())}
    if not places or min(places) < 0 or max(places) > bits:
        raise ValueError("taps needs elements, from 0 to nbits")
    count = 2**bits - 1 if length is None else count_of(length, "length")
    first = np.ones(bits, bool) if state is None else vector(state, "state", bool)
    if first.size != bits or (state is not None and not np.any(first)):
        raise ValueError("state must have nbits elements, not all 0")
    modulus = 1 << bits | 1
    for place in places:
        modulus ^= 1 << place % bits
    sequence = _continued(first.astype(np.int8), modulus, count + bits)
    return fresh((sequence[:count], sequence[count:]))
