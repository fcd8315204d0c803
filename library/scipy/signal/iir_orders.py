"""Design of recursive filters.

A band's edges are analog here. Those of a digital filter are warped as Tustin's transform needs.
"""

import math
from typing import Any

import numpy as np

from library.core import Like, choice, integer, number
from library.scipy.signal._elliptic import modulus, period_ratio
from library.scipy.signal._filters import frequencies, rate, ripple


def _discrimination(gpass: float, gstop: float) -> float:
    if not 0 < number(gpass) <= number(gstop):
        raise ValueError(f"0 < gpass <= gstop must hold, but they are {gpass} and {gstop}")
    return ripple(gstop) / ripple(gpass)


def _in_prototype(w: float, passed: list[float], is_inverted: bool) -> float:
    """The frequency of the low-pass prototype, whose pass band ends at 1, that w stands for."""
    low, high = passed if len(passed) == 2 else (0, passed[0])
    above, below = abs(w * w - low * high), abs(w * (high - low))
    above, below = (below, above) if is_inverted else (above, below)
    return above / below if below else math.inf


def _from_prototype(w: float, passed: list[float], is_inverted: bool) -> list[float]:
    width = passed[0] if len(passed) == 1 else abs(passed[1] - passed[0])
    width = width / w if is_inverted else width * w
    if len(passed) == 1:
        return [width]
    high = width / 2 + math.sqrt(width * width / 4 + passed[0] * passed[1])
    return [passed[0] * passed[1] / high, high]


def _order(family: str, selectivity: float, discrimination: float) -> float:
    """As a fraction."""
    if family == "butter":
        return math.log(discrimination) / math.log(selectivity)
    if family == "cheby":
        return math.acosh(discrimination) / math.acosh(selectivity)
    return period_ratio(modulus(1 / discrimination)) / period_ratio(modulus(1 / selectivity))


def _least(kind: str, wp: Like, ws: Like, gpass: float, gstop: float, analog: bool, fs: Any) -> Any:
    discrimination = _discrimination(gpass, gstop)
    passed, stopped = frequencies(wp, analog, fs), frequencies(ws, analog, fs)
    if len(passed) not in (1, 2) or len(stopped) != len(passed):
        raise ValueError("wp and ws must have one frequency each, or two each")
    if not analog:
        passed, stopped = [[math.tan(math.pi * w / 2) for w in each] for each in (passed, stopped)]
    is_inverted = (passed[0] >= stopped[0]) == (len(passed) == 1)
    if len(passed) == 2 and is_inverted:
        # The order is least once a pass band has grown so that both bands have one centre.
        square = stopped[0] * stopped[1]
        passed = [max(passed[0], square / passed[1]), min(passed[1], square / passed[0])]
    selectivity = min([_in_prototype(w, passed, is_inverted) for w in stopped])
    order = math.ceil(_order(kind.rstrip("12"), selectivity, discrimination))
    natural = 1.0
    if order and kind == "butter":
        natural = math.pow(ripple(gpass), -1 / order)
    elif order and kind == "cheby2":
        natural = math.cosh(math.acosh(discrimination) / order)
    edges = _from_prototype(natural, passed, is_inverted)
    edges = edges if analog else [math.atan(w) / math.pi * rate(fs, 2.0) for w in edges]
    return order, np.array(edges) if len(edges) == 2 else np.float64(edges[0])


def band_stop_obj(
    wp: float, ind: int, passb: Like, stopb: Like, gpass: float, gstop: float, type: str
) -> Any:
    """The order, as a fraction, of an analog band-stop filter with wp for its edge passb[ind]."""
    passed, stopped = frequencies(passb, True, None), frequencies(stopb, True, None)
    passed[integer(ind)] = number(wp)
    selectivity = min([_in_prototype(w, passed, True) for w in stopped])
    family = choice(type, "type", "butter cheby ellip")
    return np.float64(_order(family, selectivity, _discrimination(gpass, gstop)))


def buttord(
    wp: Like, ws: Like, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> Any:
    """The least N, and its Wn, for butter to lose at most gpass dB up to wp and gstop from ws."""
    return _least("butter", wp, ws, gpass, gstop, analog, fs)


def cheb1ord(
    wp: Like, ws: Like, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> Any:
    """As buttord, for cheby1."""
    return _least("cheby1", wp, ws, gpass, gstop, analog, fs)


def cheb2ord(
    wp: Like, ws: Like, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> Any:
    """As buttord, for cheby2."""
    return _least("cheby2", wp, ws, gpass, gstop, analog, fs)


def ellipord(
    wp: Like, ws: Like, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> Any:
    """As buttord, for ellip."""
    return _least("ellip", wp, ws, gpass, gstop, analog, fs)
