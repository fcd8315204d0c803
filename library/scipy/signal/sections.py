"""Forms of a linear system.

A list of roots has one of each conjugate pair, as a complex number, and then the real ones.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, Like, choice, flag
from library.scipy.signal._filters import fitted, gain, short_line
from library.scipy.signal.forms import tf2zpk


def _halved(roots: Array) -> list[Any]:
    slack = 100 * float(np.finfo(np.result_type(roots, 1.0)).eps)
    values = sorted(roots.tolist(), key=lambda each: (each.real, abs(each.imag)))
    reals = [float(each.real) for each in values if abs(each.imag) <= slack * abs(each)]
    lower = [each.conjugate() for each in values if each.imag < -slack * abs(each)]
    pairs = []
    for root in [each for each in values if each.imag > slack * abs(each)]:
        twin = _take(lower, _distance_to(root)) if lower else np.inf
        if abs(twin - root) <= slack * abs(root):
            pairs.append((root + twin) / 2)
    if 2 * len(pairs) + len(reals) != len(values):
        raise ValueError("every complex root needs its conjugate, and none may be NaN")
    return pairs + reals


def _distance_to(point: complex) -> Callable[[complex], float]:
    return lambda root: abs(root - point)


def _take(roots: list[Any], key: Callable[[complex], float], kind: Any = (float, complex)) -> Any:
    """Removes the least of that kind."""
    keys = [(key(each), place) for place, each in enumerate(roots) if isinstance(each, kind)]
    if not keys:
        raise IndexError("these zeros and poles cannot be paired in that way")
    return roots.pop(min(keys)[1])


def _count_real(roots: list[Any]) -> int:
    return len([each for each in roots if isinstance(each, float)])


def _quadratic(roots: list[Any]) -> list[float]:
    if len(roots) == 1 and isinstance(roots[0], complex):
        roots = [roots[0], roots[0].conjugate()]
    if len(roots) == 2:
        return [1.0, 0 - (roots[0] + roots[1]).real, (roots[0] * roots[1]).real]
    return [0.0, 1.0, -roots[0]] if roots else [0.0, 0.0, 1.0]


def _next_section(
    z: list[Any], p: list[Any], margin: Callable[[complex], float], is_minimal: bool
) -> list[float]:
    """Removes the pole with the least margin, and the roots that go with it."""
    poles = [_take(p, margin)]
    near, is_real = _distance_to(poles[0]), isinstance(poles[0], float)
    if is_real and _count_real(p) == 0:
        zeros, origin = [_take(z, near, float)] if z else [], [] if is_minimal else [0.0]
        return _quadratic(zeros + origin) + _quadratic(poles + origin)
    if not is_real and len(z) == len(p) + 1 and _count_real(p) == _count_real(z) == 1:
        # The last real zero is kept for the last real pole.
        return _quadratic([_take(z, near, complex)]) + _quadratic(poles)
    if is_real:
        poles.append(_take(p, margin, float))
    zeros = [_take(z, near)] if z else []
    if z and isinstance(zeros[0], float):
        zeros.append(_take(z, near, float))
    return _quadratic(zeros) + _quadratic(poles)


def zpk2sos(z: Like, p: Like, k: Any, pairing: str | None = None, *, analog: bool = False) -> Any:
    """Second-order sections. Each pole gets the nearest zeros, and the sharpest comes last."""
    z, p, k, analog = short_line(z, "z"), short_line(p, "p"), complex(gain(k)), flag(analog)
    pairing = ("minimal" if analog else "nearest") if pairing is None else pairing
    is_minimal = choice(pairing, "pairing", "nearest keep_odd minimal") == "minimal"
    count = max(z.size, p.size)
    if analog and not is_minimal:
        raise ValueError("for an analog filter, pairing must be 'minimal'")
    if is_minimal and z.size > p.size:
        raise ValueError("pairing='minimal' needs at least as many poles as zeros")
    if k.imag != 0:
        raise ValueError("k must be real")
    if count == 0:
        return np.array([[0, 0, k.real, 0, 0, 1] if analog else [k.real, 0, 0, 1, 0, 0]])
    if not is_minimal:
        count += count % 2 * (pairing == "nearest")
        z, p = fitted(z, count), fitted(p, count)

    def margin(pole: complex) -> float:
        return abs(pole.real if analog else 1 - abs(pole))

    zeros, poles = _halved(z), _halved(p)
    rows = [_next_section(zeros, poles, margin, is_minimal) for _ in range((count + 1) // 2)]
    rows[-1][:3] = [each * k.real for each in rows[-1][:3]]
    return np.array(rows[::-1])


def tf2sos(b: Like, a: Like, pairing: str | None = None, *, analog: bool = False) -> Any:
    """The second-order sections of a transfer function."""
    z, p, k = tf2zpk(b, a)
    return zpk2sos(z, p, k, pairing, analog=analog)
