"""Design of recursive filters."""

import math
from typing import Any

from library.core import Like, choice, flag, number
from library.scipy.signal._filters import frequencies
from library.scipy.signal.forms import zpk2tf
from library.scipy.signal.iir_orders import buttord, cheb1ord, cheb2ord, ellipord
from library.scipy.signal.prototypes import besselap, buttap, cheb1ap, cheb2ap, ellipap
from library.scipy.signal.sections import zpk2sos
from library.scipy.signal.substitutions import (
    bilinear_zpk,
    lp2bp_zpk,
    lp2bs_zpk,
    lp2hp_zpk,
    lp2lp_zpk,
)

# The spellings of each.
_BANDS = [
    "lowpass low lp l",
    "highpass high hp h",
    "bandpass band pass bp",
    "bandstop bands stop bs",
]
_FAMILIES = [
    "butter butterworth",
    "cheby1 chebyshev1 chebyshevi",
    "cheby2 chebyshev2 chebyshevii",
    "ellip elliptic cauer",
    "bessel_phase bessel",
    "bessel_delay",
    "bessel_mag",
]


def _spelled(value: str, name: str, spellings: list[str]) -> str:
    word = choice(value.lower(), name, " ".join(spellings))
    return next(each.split()[0] for each in spellings if word in each.split())


def _prototype(family: str, N: int, rp: Any, rs: Any) -> Any:
    for name, value, users in (("rp", rp, "cheby1 ellip"), ("rs", rs, "cheby2 ellip")):
        if value is None and family in users:
            raise ValueError(f"a filter of type {family} needs {name}")
        if value is not None and number(value) < 0:
            raise ValueError(f"{name} must be positive, not {value}")
    if family == "ellip":
        return ellipap(N, rp, rs)
    if family.startswith("cheby"):
        return cheb1ap(N, rp) if family == "cheby1" else cheb2ap(N, rs)
    return buttap(N) if family == "butter" else besselap(N, family.split("_")[1])


def iirfilter(
    N: int,
    Wn: Like,
    rp: float | None = None,
    rs: float | None = None,
    btype: str = "band",
    analog: bool = False,
    ftype: str = "butter",
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """A filter of any family, from its order and its critical frequencies."""
    band, family = _spelled(btype, "btype", _BANDS), _spelled(ftype, "ftype", _FAMILIES)
    output, analog = choice(output.lower(), "output", "ba zpk sos"), flag(analog)
    edges, count = frequencies(Wn, analog, fs), 2 if band.startswith("band") else 1
    if len(edges) != count:
        raise ValueError(f"a {band} filter needs {count} of the frequencies Wn, not {len(edges)}")
    if not all([0 < each < (math.inf if analog else 1) for each in edges]):
        raise ValueError("Wn must be above 0, and for a digital filter below Nyquist's frequency")
    if count == 2 and edges[0] >= edges[1]:
        raise ValueError("Wn[0] must be less than Wn[1]")
    z, p, k = _prototype(family, N, rp, rs)
    edges = edges if analog else [math.tan(math.pi * each / 2) for each in edges]
    if count == 1:
        z, p, k = (lp2lp_zpk if band == "lowpass" else lp2hp_zpk)(z, p, k, edges[0])
    else:
        transform = lp2bp_zpk if band == "bandpass" else lp2bs_zpk
        z, p, k = transform(z, p, k, math.sqrt(edges[0] * edges[1]), edges[1] - edges[0])
    if not analog:
        z, p, k = bilinear_zpk(z, p, k, 0.5)
    if output == "zpk":
        return z, p, k
    return zpk2tf(z, p, k) if output == "ba" else zpk2sos(z, p, k, analog=analog)


def iirdesign(
    wp: Like,
    ws: Like,
    gpass: float,
    gstop: float,
    analog: bool = False,
    ftype: str = "ellip",
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """The filter of least order that loses at most gpass decibels up to wp, and gstop from ws."""
    family = _spelled(ftype, "ftype", _FAMILIES[:4])
    passed, stopped = frequencies(wp, analog, fs), frequencies(ws, analog, fs)
    if not all([0 < each < (math.inf if analog else 1) for each in passed + stopped]):
        raise ValueError("wp and ws must be above 0, and if digital below Nyquist's frequency")
    find = {"butter": buttord, "cheby1": cheb1ord, "cheby2": cheb2ord, "ellip": ellipord}[family]
    order, edges = find(wp, ws, gpass, gstop, analog, fs)
    if len(passed) == 2 and (passed[0] - stopped[0]) * (passed[1] - stopped[1]) >= 0:
        raise ValueError("one of the bands wp and ws must lie within the other")
    bands = ["lp", "hp"] if len(passed) == 1 else ["bs", "bp"]
    band = bands[passed[0] >= stopped[0]]
    return iirfilter(order, edges, gpass, gstop, band, analog, family, output, fs)


def butter(
    N: int,
    Wn: Like,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """Butterworth's filter, whose pass band is as flat as can be."""
    return iirfilter(N, Wn, None, None, btype, analog, "butter", output, fs)


def cheby1(
    N: int,
    rp: float,
    Wn: Like,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """Chebyshev's filter with rp decibels of ripple in the pass band."""
    return iirfilter(N, Wn, rp, None, btype, analog, "cheby1", output, fs)


def cheby2(
    N: int,
    rs: float,
    Wn: Like,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """Chebyshev's filter with a stop band that is rs decibels down."""
    return iirfilter(N, Wn, None, rs, btype, analog, "cheby2", output, fs)


def ellip(
    N: int,
    rp: float,
    rs: float,
    Wn: Like,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """The elliptic filter, which ripples in both bands and falls the most steeply."""
    return iirfilter(N, Wn, rp, rs, btype, analog, "ellip", output, fs)


def bessel(
    N: int,
    Wn: Like,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    norm: str = "phase",
    fs: float | None = None,
) -> Any:
    """Bessel's filter, whose analog form has the flattest group delay."""
    return iirfilter(N, Wn, None, None, btype, analog, "bessel_" + norm, output, fs)
