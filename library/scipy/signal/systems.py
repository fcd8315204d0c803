"""Linear systems.

A system is (num, den), (zeros, poles, gain) or (A, B, C, D). A discrete one ends with its dt.
An object of models.py stands for such a tuple.
"""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, flag, fresh, integer, number, real_array
from library.numpy._steps import vector, wide, zero_padded
from library.scipy.linalg.exponentials import expm
from library.scipy.signal._filters import filled_line
from library.scipy.signal._recurrence import evolve
from library.scipy.signal.forms import normalize
from library.scipy.signal.responses import freqs, freqs_zpk, freqz, freqz_zpk
from library.scipy.signal.state_space import abcd_normalize, ss2tf, ss2zpk, tf2ss, zpk2ss

_WEIGHTS = {"bilinear": 0.5, "tustin": 0.5, "euler": 0.0, "forward_diff": 0.0, "backward_diff": 1.0}


def _is_object(system: Any) -> bool:
    return hasattr(system, "_parts")


def _dt(system: Any) -> float:
    return number(system.dt if _is_object(system) else system[-1])


def _parts(system: Any, is_discrete: bool = False) -> Any:
    if _is_object(system):
        if (system.dt is None) == is_discrete:
            kind = "discrete" if is_discrete else "continuous"
            raise AttributeError(f"a {kind} system is needed, and this one's dt is {system.dt}")
        return system._parts
    if not isinstance(system, (tuple, list)):
        raise TypeError(f"a system must be a tuple or an lti, not a {type(system).__name__}")
    if len(system) - is_discrete not in (2, 3, 4):
        ending = ", and then its dt" if is_discrete else ""
        raise ValueError(f"a system has 2, 3 or 4 parts{ending}; this tuple has {len(system)}")
    return system[: len(system) - is_discrete]


def _matrices(system: Any, is_discrete: bool = False) -> list[Array]:
    parts = _parts(system, is_discrete)
    convert: Any = [tf2ss, zpk2ss, abcd_normalize][len(parts) - 2]
    return [wide(each) for each in convert(*parts)]


def _held(A: Array, B: Array, dt: Any) -> tuple[Array, Array, Array]:
    """What a step does to the state, what a constant input adds, and what a ramp to it adds."""
    states, inputs = B.shape
    driven = np.hstack([A * dt, B * dt, np.zeros(B.shape)])
    whole = expm(np.vstack([driven, np.eye(2 * inputs, states + 2 * inputs, states + inputs)]))
    moved, constant, ramp = np.split(whole[:states], [states, states + inputs], 1)
    return moved, constant, ramp


def _discretised(A: Array, B: Array, C: Array, D: Array, dt: float, method: str, alpha: Any) -> Any:
    if method in ("zoh", "foh", "impulse"):
        moved, constant, ramp = _held(A, B, dt)
        if method == "zoh":
            return moved, constant, C, D
        if method == "foh":
            return moved, constant - ramp + moved @ ramp, C, D + C @ ramp
        check(np.abs(D) <= 1e-8, ValueError("method='impulse' needs a strictly proper system"))
        return moved, moved @ B * dt, C, C @ B * dt
    alpha = _WEIGHTS.get(method, alpha)
    if alpha is None or not 0 <= alpha <= 1:
        raise ValueError(f"method='gbt' needs an alpha from 0 to 1, not {alpha}")
    implicit = np.eye(len(A)) - alpha * dt * A
    moved = np.linalg.solve(implicit, implicit + dt * A)
    driven = np.linalg.solve(implicit, dt * B)
    return moved, driven, np.linalg.solve(implicit.T, C.T).T, D + alpha * (C @ driven)


def cont2discrete(system: Any, dt: float, method: str = "zoh", alpha: float | None = None) -> Any:
    """The discrete system in the same form. A tuple has dt at its end."""
    method = choice(method, "method", " ".join(["zoh foh impulse gbt", *_WEIGHTS]))
    (A, B, C, D), alpha = _matrices(system), None if alpha is None else number(alpha)
    parts = _discretised(A, B, C, D, number(dt), method, alpha)
    form = len(_parts(system))
    parts = fresh(parts) if form == 4 else (ss2tf if form == 2 else ss2zpk)(*parts)
    return type(system)(*parts, dt=dt) if _is_object(system) else (*parts, dt)


def _first_state(given: Like, count: int) -> Array:
    return np.zeros(count) if given is None else np.broadcast_to(wide(np.ravel(given)), (count,))


def _inputs(given: Like, rows: int | None, columns: int) -> Array:
    u = wide(np.atleast_1d(given))
    u = u[:, None] if u.ndim == 1 else u
    if u.ndim != 2 or len(u) == 0 or u.shape != (rows or len(u), columns):
        raise ValueError(f"the input needs a row for each time, of {columns}, not shape {u.shape}")
    return u


def lsim(system: Any, U: Like, T: Like, X0: Like = None, interp: bool = True) -> Any:
    """The times, outputs and states of a continuous system with the inputs U at even times T."""
    (A, B, C, D), times = _matrices(system), filled_line(real_array(T), "T")
    t, interp = wide(times), flag(interp)
    dt = t[min(1, t.size - 1)] - t[0]
    check(t[0] >= 0, ValueError("the first time must not be negative"))
    check(np.isclose(np.diff(t), dt), ValueError("the times must be evenly spaced"))
    is_idle = U is None or (isinstance(U, (int, float)) and U == 0)
    u = np.zeros((t.size, B.shape[1])) if is_idle else _inputs(U, t.size, B.shape[1])
    moved, constant, ramp = _held(A, B, dt)
    added = u[:-1] @ constant.T + (np.diff(u, 1, 0) @ ramp.T if interp else 0)
    first = _first_state(X0, len(A))
    x = evolve(moved, first if X0 is None else expm(A * t[0]) @ first, added)
    return fresh(times), np.squeeze(x @ C.T + u @ D.T).copy(), np.squeeze(x).copy()


def _times(A: Array, T: Like, N: int | None) -> Array:
    """By default, for seven of the slowest mode's time constants."""
    count = 100 if N is None else integer(N)
    if T is not None:
        return np.atleast_1d(T)
    slowest = np.min(np.abs(np.linalg.eigvals(A).real))
    return np.linspace(0, 7 / np.where(slowest == 0, 1, slowest), count)


def step(system: Any, X0: Like = None, T: Like = None, N: int | None = None) -> Any:
    """The times, and a continuous system's response to a step."""
    matrices = _matrices(system)
    times = _times(matrices[0], T, N)
    return lsim(matrices, np.ones(times.shape), times, X0, False)[:2]


def impulse(system: Any, X0: Like = None, T: Like = None, N: int | None = None) -> Any:
    """The times, and its response to an impulse."""
    matrices = _matrices(system)
    A, B = matrices[:2]
    if B.shape[1] != 1:
        raise ValueError(f"the system must have one input, not {B.shape[1]}")
    return lsim(matrices, None, _times(A, T, N), B[:, 0] + _first_state(X0, len(A)), False)[:2]


def dlsim(system: Any, u: Like, t: Like = None, x0: Like = None) -> Any:
    """The times and outputs of a discrete system, and in state-space form also its states."""
    (A, B, C, D), dt = _matrices(system, True), _dt(system)
    if t is None:
        u = _inputs(u, None, B.shape[1])
        times = np.linspace(0, (len(u) - 1) * dt, len(u))
    else:
        t = wide(filled_line(real_array(t), "t"))
        u, end = _inputs(u, t.size, B.shape[1]), number(t[-1])
        check(np.diff(t) > 0, ValueError("the times must increase"))
        times = np.linspace(0, end, math.floor(end / dt) + 1)
        after = np.minimum(np.maximum(np.searchsorted(t, times), 1), t.size - 1)
        shares = np.where(t.size > 1, (t[after] - times) / (t[after] - t[after - 1]), 0)[:, None]
        u = u[after - 1] * shares + u[after] * (1 - shares)
    x = evolve(A, _first_state(x0, len(A)), u[:-1] @ B.T)
    return (times, x @ C.T + u @ D.T, fresh(x))[: 3 if len(_parts(system, True)) == 4 else 2]


def _from_each_input(system: Any, x0: Like, t: Like, n: int | None, is_step: bool) -> Any:
    matrices, count = _matrices(system, True), 100 if n is None else integer(n)
    t = np.linspace(0, count * _dt(system), count, False) if t is None else vector(t, "t")
    shape = np.ones((t.size, 1)) if is_step else np.eye(t.size, 1)
    runs = [
        dlsim((*matrices, _dt(system)), shape * each, t, x0)
        for each in np.eye(matrices[1].shape[1])
    ]
    return runs[0][0], tuple([each[1] for each in runs])


def dstep(system: Any, x0: Like = None, t: Like = None, n: int | None = None) -> Any:
    """The times, and a discrete system's responses to a step at each input."""
    return _from_each_input(system, x0, t, n, True)


def dimpulse(system: Any, x0: Like = None, t: Like = None, n: int | None = None) -> Any:
    """The times, and its responses to an impulse at each input."""
    return _from_each_input(system, x0, t, n, False)


def _single(parts: Any) -> Any:
    """A system with one input and one output, as (num, den) or (zeros, poles, gain)."""
    if len(parts) == 4 and abcd_normalize(*parts)[3].shape == (1, 1):
        return ss2zpk(*parts)
    if len(parts) == 3:
        return parts
    if len(parts) == 2 and len(np.atleast_2d(parts[0])) == 1:
        return normalize(*parts)
    raise ValueError("the system must have one input and one output")


def freqresp(system: Any, w: Like = None, n: int = 10000) -> Any:
    """The angular frequencies, and a continuous system's response at them."""
    parts, count = _single(_parts(system)), integer(n)
    respond: Any = freqs if len(parts) == 2 else freqs_zpk
    return respond(*parts, count if w is None else w)


def dfreqresp(system: Any, w: Like = None, n: int = 10000, whole: bool = False) -> Any:
    """The frequencies in radians for each sample, and a discrete system's response at them."""
    parts, count, _ = _single(_parts(system, True)), integer(n), _dt(system)
    if len(parts) == 3:
        return freqz_zpk(parts[0], parts[1], parts[2], count if w is None else w, whole)
    b, a = [zero_padded(each, 0, max(map(len, parts)) - each.size, 0) for each in parts]
    return freqz(b, a, count if w is None else w, whole)


def _in_decibels(w: Array, h: Array) -> Any:
    return w, 20 * np.log10(np.abs(h)), np.degrees(np.unwrap(np.angle(h)))


def bode(system: Any, w: Like = None, n: int = 100) -> Any:
    """The angular frequencies, a continuous system's gain in decibels, and its phase in degrees."""
    return _in_decibels(*freqresp(system, w, n))


def dbode(system: Any, w: Like = None, n: int = 100) -> Any:
    """The same for a discrete system. The frequencies come back divided by its dt."""
    w, h = dfreqresp(system, w, n)
    return _in_decibels(w / _dt(system), h)
