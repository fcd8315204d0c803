"""Polynomials."""

from typing import Any

import numpy as np

from library.core import Array, Like, flag, integer


def _coefficients(value: Any) -> Array:
    return value.coeffs if isinstance(value, poly1d) else np.atleast_1d(value)


def _term(coefficient: Any) -> str:
    real, imag = f"{coefficient.real:.4g}", f"{coefficient.imag:.4g}"
    return real if coefficient.imag == 0 else f"{imag}j" if real == "0" else f"({real} + {imag}j)"


class poly1d:
    """A polynomial, from its coefficients with the highest power first, or else its roots."""

    def __init__(self, c_or_r: Like, r: bool = False, variable: str | None = None) -> None:
        self._variable: str = variable or getattr(c_or_r, "variable", "x")
        given = _coefficients(np.poly(c_or_r) if flag(r) else c_or_r)
        if given.ndim != 1:
            raise ValueError("a polynomial's coefficients must be a vector")
        trimmed = np.trim_zeros(given, "f")
        self._coeffs = trimmed if trimmed.size else np.zeros(1, given.dtype)

    @property
    def coeffs(self) -> Array:
        """The coefficients."""
        return self._coeffs

    @property
    def variable(self) -> str:
        """Its name in print."""
        return self._variable

    @property
    def order(self) -> int:
        """The degree."""
        return len(self._coeffs) - 1

    @property
    def roots(self) -> Any:
        """Where it is 0."""
        return np.roots(self._coeffs)

    c = coef = coefficients = coeffs
    r, o = roots, order

    def __call__(self, val: Any) -> Any:
        if not isinstance(val, poly1d):
            return np.polyval(self._coeffs, val)
        total = poly1d(self._coeffs[:1])
        for each in self._coeffs[1:]:
            total = total * val + each
        return total

    def deriv(self, m: int = 1) -> Any:
        """The m-th derivative."""
        return poly1d(np.polyder(self._coeffs, m))

    def integ(self, m: int = 1, k: Like = 0) -> Any:
        """The m-th integral, with the constants k."""
        return poly1d(np.polyint(self._coeffs, m, k))

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Any:
        return iter(self._coeffs)

    def __getitem__(self, power: int) -> Any:
        is_there = 0 <= power <= self.order
        return self._coeffs[self.order - power] if is_there else np.zeros((), self._coeffs.dtype)

    def __setitem__(self, power: int, value: Like) -> None:
        if power < 0:
            raise ValueError("a power cannot be negative")
        if power > self.order:
            self._coeffs = np.pad(self._coeffs, (power - self.order, 0))
        self._coeffs[self.order - power] = value

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, poly1d):
            return NotImplemented
        return np.array_equal(self._coeffs, other._coeffs)

    def __pos__(self) -> Any:
        return self

    def __neg__(self) -> Any:
        return poly1d(-self._coeffs)

    def __add__(self, other: Any) -> Any:
        return poly1d(np.polyadd(self._coeffs, _coefficients(other)))

    def __sub__(self, other: Any) -> Any:
        return poly1d(np.polysub(self._coeffs, _coefficients(other)))

    def __rsub__(self, other: Any) -> Any:
        return poly1d(np.polysub(_coefficients(other), self._coeffs))

    def __mul__(self, other: Any) -> Any:
        if np.isscalar(other):
            return poly1d(self._coeffs * other)
        return poly1d(np.polymul(self._coeffs, _coefficients(other)))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        if np.isscalar(other):
            return poly1d(self._coeffs / other)
        quotient, remainder = np.polydiv(self._coeffs, _coefficients(other))
        return poly1d(quotient), poly1d(remainder)

    def __rtruediv__(self, other: Any) -> Any:
        return poly1d(other / self._coeffs) if np.isscalar(other) else poly1d(other) / self

    def __pow__(self, power: Any) -> Any:
        if not np.isscalar(power) or not 0 <= power == int(power):  # type: ignore[operator,arg-type]
            raise ValueError("a polynomial's power is a whole number that is not negative")
        product = np.ones(1, np.int64)
        for _ in range(integer(int(power))):  # type: ignore[arg-type]
            product = np.polymul(self._coeffs, product)
        return poly1d(product)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._coeffs, dtype, copy=copy)

    def __str__(self) -> str:
        powers = line = ""
        for place, coefficient in enumerate(self._coeffs.tolist()):
            term, power = _term(coefficient), self.order - place
            if term == "0" and (line or power):
                continue
            if line:
                line += " - " if term[0] == "-" else " + "
            line += (term.lstrip("-") if line else term) + f" {self._variable}" * (power > 0)
            if power > 1:
                powers, line = powers.ljust(len(line)) + str(power), line + " " * len(str(power))
                line = line[:-1] if place < self.order else line
        return f"{powers or ' '}\n{line}"

    def __repr__(self) -> str:
        return f"poly1d({repr(self._coeffs)[len('array(') : -1]})"
