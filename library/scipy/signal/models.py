"""Linear systems.

A form has a continuous and a discrete class, of which an object takes one as it is made.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, Like, fresh, peek
from library.scipy.linalg.builders import block_diag
from library.scipy.signal.forms import normalize, tf2zpk, zpk2tf
from library.scipy.signal.state_space import abcd_normalize, ss2tf, ss2zpk, tf2ss, zpk2ss
from library.scipy.signal.systems import (
    bode,
    cont2discrete,
    dbode,
    dfreqresp,
    dimpulse,
    dlsim,
    dstep,
    freqresp,
    impulse,
    lsim,
    step,
)


def _interval(dt: Any) -> Any:
    if dt is None:
        raise ValueError("a discrete system needs a dt, which is True if it is unknown")
    peek(dt)
    return dt


def _part(place: int, shaped: Callable[[Any], Any], about: str) -> Any:
    def read(self: Any) -> Any:
        return self._parts[place]

    def write(self: Any, value: Any) -> None:
        self._parts = (*self._parts[:place], shaped(value), *self._parts[place + 1 :])

    return property(read, write, doc=about)


class _System:
    _parts: tuple[Any, ...]
    _dt: Any

    def _take(self, system: Any, dt: Any, read: Callable[..., Any], conversion: str) -> None:
        dt = None if dt is None else _interval(dt)
        if len(system) == 1 and isinstance(system[0], _System):
            other = getattr(system[0], conversion)()
            self._parts, self._dt = other._parts, other._dt
        else:
            self._parts, self._dt = read(*system), dt
        for form, continuous, discrete in _FORMS:
            if type(self) in (form, continuous, discrete):
                self.__class__ = continuous if self._dt is None else discrete

    def _copy(self) -> Any:
        parts = [each if np.isscalar(each) else fresh(np.asarray(each)) for each in self._parts]
        kind: Any = type(self)
        return kind(*parts, dt=self._dt)

    def _run(self, continuous: Any, discrete: Any, args: Any, kwargs: Any) -> Any:
        return (continuous if self._dt is None else discrete)(self, *args, **kwargs)

    @property
    def dt(self) -> Any:
        """The time between samples: True if it is unknown, and None for a continuous system."""
        return self._dt

    @dt.setter
    def dt(self, value: Any) -> None:
        if self._dt is None:
            raise AttributeError("a continuous system has no dt to set; use to_discrete")
        self._dt = _interval(value)

    @property
    def inputs(self) -> int:
        """How many it has."""
        return self._ports()[1]

    @property
    def outputs(self) -> int:
        """How many it has."""
        return self._ports()[0]

    def _ports(self) -> tuple[int, ...]:
        shape: tuple[int, ...] = self._parts[0].shape
        return shape if len(shape) == 2 else (1, 1)

    @property
    def zeros(self) -> Any:
        """Those of its transfer function."""
        return ZerosPolesGain(self).zeros

    @property
    def poles(self) -> Any:
        """Those of its transfer function."""
        return ZerosPolesGain(self).poles

    def impulse(self, *args: Any, **kwargs: Any) -> Any:
        """As `impulse` with X0, T and N, or `dimpulse` with x0, t and n."""
        return self._run(impulse, dimpulse, args, kwargs)

    def step(self, *args: Any, **kwargs: Any) -> Any:
        """As `step` with X0, T and N, or `dstep` with x0, t and n."""
        return self._run(step, dstep, args, kwargs)

    def output(self, *args: Any, **kwargs: Any) -> Any:
        """As `lsim` with U, T and X0, or `dlsim` with u, t and x0."""
        return self._run(lsim, dlsim, args, kwargs)

    def bode(self, *args: Any, **kwargs: Any) -> Any:
        """As `bode` or `dbode`, with w and n."""
        return self._run(bode, dbode, args, kwargs)

    def freqresp(self, *args: Any, **kwargs: Any) -> Any:
        """As `freqresp` with w and n, or `dfreqresp`, which takes `whole` too."""
        return self._run(freqresp, dfreqresp, args, kwargs)

    def to_discrete(self, dt: float, method: str = "zoh", alpha: float | None = None) -> Any:
        """A continuous system's discrete counterpart, in the same form."""
        return cont2discrete(self, dt, method, alpha)

    def __repr__(self) -> str:
        parts = "".join([f"{each!r},\n" for each in self._parts])
        return f"{type(self).__name__}(\n{parts}dt: {self._dt!r}\n)"


class TransferFunction(_System):
    """A linear system, from num and den or another system. With a dt it is discrete."""

    num = _part(0, np.atleast_1d, "The numerator, with the highest power first.")
    den = _part(1, np.atleast_1d, "The denominator, likewise.")

    def __init__(self, *system: Any, dt: Any = None) -> None:
        self._take(system, dt, normalize, "to_tf")

    def to_tf(self) -> Any:
        """A copy."""
        return self._copy()

    def to_zpk(self) -> Any:
        """It as a ZerosPolesGain."""
        return ZerosPolesGain(*tf2zpk(*self._parts), dt=self._dt)

    def to_ss(self) -> Any:
        """It as a StateSpace."""
        return StateSpace(*tf2ss(*self._parts), dt=self._dt)


def _roots_and_gain(*system: Any) -> Any:
    zeros, poles, gain = system
    return np.atleast_1d(zeros), np.atleast_1d(poles), gain


class ZerosPolesGain(_System):
    """A linear system, from those three or another system. With a dt it is discrete."""

    zeros = _part(0, np.atleast_1d, "The roots of the numerator.")
    poles = _part(1, np.atleast_1d, "The roots of the denominator.")
    gain = _part(2, lambda k: k, "The numerator's first coefficient.")

    def __init__(self, *system: Any, dt: Any = None) -> None:
        self._take(system, dt, _roots_and_gain, "to_zpk")

    def to_tf(self) -> Any:
        """It as a TransferFunction."""
        return TransferFunction(*zpk2tf(*self._parts), dt=self._dt)

    def to_zpk(self) -> Any:
        """A copy."""
        return self._copy()

    def to_ss(self) -> Any:
        """It as a StateSpace."""
        return StateSpace(*zpk2ss(*self._parts), dt=self._dt)


def _is_factor(value: Any) -> bool:
    return isinstance(value, (int, float, complex, np.number, np.ndarray))


class StateSpace(_System):
    """A linear system, from A, B, C and D or another system. With a dt it is discrete. A product
    joins systems in series, and a sum in parallel."""

    A = _part(0, np.atleast_2d, "How the state moves itself.")
    B = _part(1, np.atleast_2d, "How the inputs move the state.")
    C = _part(2, np.atleast_2d, "How the outputs show the state.")
    D = _part(3, np.atleast_2d, "How the outputs show the inputs.")

    def __init__(self, *system: Any, dt: Any = None) -> None:
        self._take(system, dt, abcd_normalize, "to_ss")

    def _ports(self) -> tuple[int, ...]:
        return len(self.C), self.B.shape[-1]

    def to_tf(self, *, input: int = 0) -> Any:
        """The TransferFunction from one input."""
        A, B, C, D = self._parts
        return TransferFunction(*ss2tf(A, B, C, D, input), dt=self._dt)

    def to_zpk(self, *, input: int = 0) -> Any:
        """The ZerosPolesGain from one input."""
        A, B, C, D = self._parts
        return ZerosPolesGain(*ss2zpk(A, B, C, D, input), dt=self._dt)

    def to_ss(self) -> Any:
        """A copy."""
        return self._copy()

    def _with(self, *matrices: Array) -> Any:
        dtype = np.result_type(*matrices)
        return StateSpace(*[each.astype(dtype) for each in matrices], dt=self._dt)

    def _matrices_of(self, other: Any) -> Any:
        if other._dt != self._dt:
            raise TypeError(f"systems with a dt of {self._dt} and of {other._dt} cannot be joined")
        return other._parts

    def __mul__(self, other: Any) -> Any:
        A, B, C, D = self._parts
        if _is_factor(other):
            return self._with(A, np.dot(B, other), C, np.dot(D, other))
        if not isinstance(other, StateSpace):
            return NotImplemented
        a, b, c, d = self._matrices_of(other)
        moved = np.block([[A, B @ c], [np.zeros((len(a), len(A))), a]])
        return self._with(moved, np.vstack([B @ d, b]), np.hstack([C, D @ c]), D @ d)

    def __rmul__(self, other: Any) -> Any:
        A, B, C, D = self._parts
        if not _is_factor(other):
            return NotImplemented
        return self._with(A, B, np.dot(other, C), np.dot(other, D))

    def __truediv__(self, other: Any) -> Any:
        if not _is_factor(other):
            return NotImplemented
        if np.ndim(other) > 0:
            raise ValueError("a system can be divided only by a number")
        return self * (1 / other)

    def __neg__(self) -> Any:
        return StateSpace(self.A, self.B, -self.C, -self.D, dt=self._dt)

    def __add__(self, other: Any) -> Any:
        A, B, C, D = self._parts
        if isinstance(other, StateSpace):
            a, b, c, d = self._matrices_of(other)
            A, B, C = block_diag(A, a), np.vstack([B, b]), np.hstack([C, c])
        elif _is_factor(other):
            d = np.atleast_2d(other)
        else:
            return NotImplemented
        if d.shape != D.shape:
            raise ValueError(f"a system whose D has shape {D.shape} cannot add one of {d.shape}")
        return self._with(A, B, C, D + d)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other


def _become(self: Any, system: tuple[Like, ...], dt: Any) -> None:
    self._dt = dt
    if type(self) not in (lti, dlti):
        return
    if len(system) not in (2, 3, 4):
        raise ValueError(f"a system has 2, 3 or 4 parts, not {len(system)}")
    self.__class__ = _FORMS[len(system) - 2][0]
    self.__init__(*system, dt=dt)


class lti(_System):
    """The continuous systems. From 2, 3 or 4 parts it makes one of the form that has so many."""

    def __init__(self, *system: Like) -> None:
        _become(self, system, None)


class dlti(_System):
    """The discrete ones, likewise."""

    def __init__(self, *system: Like, dt: Any = True) -> None:
        _become(self, system, _interval(dt))


class TransferFunctionContinuous(TransferFunction, lti):
    """What TransferFunction gives without a dt."""


class TransferFunctionDiscrete(TransferFunction, dlti):
    """What TransferFunction gives with a dt."""


class ZerosPolesGainContinuous(ZerosPolesGain, lti):
    """What ZerosPolesGain gives without a dt."""


class ZerosPolesGainDiscrete(ZerosPolesGain, dlti):
    """What ZerosPolesGain gives with a dt."""


class StateSpaceContinuous(StateSpace, lti):
    """What StateSpace gives without a dt."""


class StateSpaceDiscrete(StateSpace, dlti):
    """What StateSpace gives with a dt."""


_FORMS: list[Any] = [
    (TransferFunction, TransferFunctionContinuous, TransferFunctionDiscrete),
    (ZerosPolesGain, ZerosPolesGainContinuous, ZerosPolesGainDiscrete),
    (StateSpace, StateSpaceContinuous, StateSpaceDiscrete),
]
