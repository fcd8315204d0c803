"""The operators and elementwise functions of a sparse matrix."""

from typing import Any

import numpy as np

from library.core import pick
from library.scipy.sparse._arguments import is_dense, plane_of
from library.scipy.sparse._base import _Base, entries_of
from library.scipy.sparse._entries import Shape, combined, from_dense, kronecker
from library.scipy.sparse._reductions import _Reductions


def is_number(value: Any) -> bool:
    return is_dense(value) and np.ndim(value) == 0


def _of_entries(function: Any) -> Any:
    def method(self: Any) -> Any:
        """NumPy's function of this name, of each entry."""
        own = self._summed()
        is_half = function(np.zeros(0, self.dtype)).dtype == np.float16
        return own._with_data(function(own.data.astype(np.float32) if is_half else own.data))

    return method


def _difference(a: Any, b: Any) -> Any:
    return a != b if np.result_type(a, b) == np.bool else a - b


def _broadcast(first: Shape, second: Shape) -> Shape:
    """NumPy's own function refuses shapes that no dense array could have."""
    count = max(len(first), len(second))
    pairs = list(zip((1, *first)[-count:], (1, 1, *second)[-count:], strict=False))
    if count > 2 or any([a != b and 1 not in (a, b) for a, b in pairs]):
        raise ValueError(f"the shapes {first} and {second} do not broadcast to a matrix")
    return tuple([b if a == 1 else a for a, b in pairs])


def required(result: Any, other: Any) -> Any:
    if result is NotImplemented:
        raise TypeError(f"a sparse matrix cannot be combined with a {type(other).__name__}")
    return result


class _Arithmetic(_Reductions):
    arcsin = _of_entries(np.arcsin)
    arcsinh = _of_entries(np.arcsinh)
    arctan = _of_entries(np.arctan)
    arctanh = _of_entries(np.arctanh)
    ceil = _of_entries(np.ceil)
    deg2rad = _of_entries(np.deg2rad)
    expm1 = _of_entries(np.expm1)
    floor = _of_entries(np.floor)
    log1p = _of_entries(np.log1p)
    rad2deg = _of_entries(np.rad2deg)
    rint = _of_entries(np.rint)
    sign = _of_entries(np.sign)
    sin = _of_entries(np.sin)
    sinh = _of_entries(np.sinh)
    sqrt = _of_entries(np.sqrt)
    tan = _of_entries(np.tan)
    tanh = _of_entries(np.tanh)
    trunc = _of_entries(np.trunc)
    __abs__ = _of_entries(np.abs)

    def __round__(self, ndigits: int = 0) -> Any:
        own = self._summed()
        return own._with_data(np.round(own.data, ndigits))

    def __neg__(self) -> Any:
        if self.dtype == np.bool:
            raise NotImplementedError("a sparse matrix of bools cannot be negated")
        return self._with_data(-self.data)

    @property
    def real(self) -> Any:
        """The real parts."""
        return self._with_data(self.data.real)

    @property
    def imag(self) -> Any:
        """The imaginary parts."""
        return self._with_data(self.data.imag)

    def conjugate(self, copy: bool = True) -> Any:
        """The complex conjugate."""
        if self.dtype.kind == "c":
            return self._with_data(self.data.conj())
        return self.asformat(None, copy)

    conj = conjugate

    def power(self, n: Any, dtype: Any = None) -> Any:
        """Each entry to the power of a number."""
        if not is_number(n) or n == 0:
            raise NotImplementedError("the exponent must be one number other than 0")
        own = self._summed()
        return own._with_data(np.power(np.asarray(own.data, dtype), n))

    def _format_with(self, other: Any = None) -> str:
        """That of a result whose entries are new."""
        keeps = self.format == "csc" or self.format == "dia" == getattr(other, "format", None)
        return self.format if keeps else "csr"

    def _combined(self, function: Any, other: Any, format: str, shape: Shape) -> Any:
        a, b = [each._entries().broadcast(plane_of(shape)) for each in (self, other)]
        if format != "csc":
            return self._like(combined(function, a, b), format, shape)
        columns = combined(function, a.transposed(), b.transposed())
        return self._like(columns.transposed(), format, shape)

    def _added(self, function: Any, other: Any) -> Any:
        if isinstance(other, _Base):
            if other.shape != self._shape:
                raise ValueError(f"the shapes {self._shape} and {other.shape} differ")
            return self._combined(function, other, self._format_with(other), self._shape)
        if not is_dense(other):
            return NotImplemented
        if np.ndim(other) > 0:
            result = function(self.toarray(), np.broadcast_to(other, self._shape))
            is_by_columns = self.format == "csc" and function is np.add
            return np.asarray(result, order="F" if is_by_columns else "C")
        if other != 0:
            raise NotImplementedError("adding a number other than 0 would fill a sparse matrix")
        return self._with_data(function(self.data, np.zeros((), self.dtype)))

    def __add__(self, other: Any) -> Any:
        return self._added(np.add, other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self._added(_difference, other)

    def __rsub__(self, other: Any) -> Any:
        return self._added(lambda a, b: _difference(b, a), other)

    def _with_dense(self, function: Any, other: Any) -> Any:
        """A function that is linear in the entries, of each and the element at its place."""
        dense = np.asarray(other)
        shape = _broadcast(self._shape, dense.shape)
        own = entries_of(self).broadcast(plane_of(shape))
        rows, columns = (1, 1, *dense.shape)[-2:]
        places = own.row * (columns if rows > 1 else 0) + own.col * int(columns > 1)
        format = "dia" if self.format == "dia" and shape == self._shape else "coo"
        return self._like(own.holding(function(own.data, pick(dense, places))), format, shape)

    def _times(self, other: Any) -> Any:
        if is_number(other):
            own = self._linear()
            return own._with_data(own.data * other)
        if not isinstance(other, _Base):
            return self._with_dense(np.multiply, other) if is_dense(other) else NotImplemented
        if other.shape == self._shape:
            return self._combined(np.multiply, other, self._format_with(other), self._shape)
        # Neither is broadcast, which could fill memory for a result that is small.
        shape, a, b = _broadcast(self._shape, other.shape), entries_of(self), entries_of(other)
        a, b = (b, a) if b.shape == plane_of(shape) else (a, b)
        if a.shape == plane_of(shape):
            values, found = b.values_at(a.row * int(b.shape[0] > 1), a.col * int(b.shape[1] > 1))
            result = a.holding(a.data * values).where(found)
        else:
            result = kronecker(a, b)
        return self._like(result.without_zeros(), self._format_with(), shape)

    def multiply(self, other: Any) -> Any:
        """The elementwise product with a number or a matrix, which is broadcast."""
        return required(self._times(other), other)

    def __truediv__(self, other: Any) -> Any:
        dtype = self.dtype if self.dtype.kind == "c" else np.float64
        if is_number(other):
            own = self._linear()
            return own._with_data(own.data.astype(dtype) / other)
        if is_dense(other):
            return self._summed()._with_dense(np.divide, other)
        if not isinstance(other, _Base):
            return NotImplemented
        if other.shape != self._shape:
            raise ValueError(f"the shapes {self._shape} and {other.shape} differ")
        return self.toarray("C").astype(dtype) / other.toarray("C")

    def __imul__(self, other: Any) -> Any:
        if not is_number(other):
            return NotImplemented
        self.data *= other
        return self

    def __itruediv__(self, other: Any) -> Any:
        if not is_number(other):
            return NotImplemented
        self.data /= other
        return self

    def _elementwise(self, function: Any, other: Any) -> Any:
        """Where two zeros give something else, the result is as large as a dense one."""
        is_sparse, zero = isinstance(other, _Base), np.zeros((), self.dtype)
        if not is_sparse and not is_number(other):
            return function(self.toarray("C"), other) if is_dense(other) else NotImplemented
        shape = _broadcast(self._shape, other.shape if is_sparse else ())
        format = self._format_with()
        if function(zero, zero if is_sparse else other):
            dense = function(self.toarray(), other.toarray() if is_sparse else other)
            format = format if is_sparse or dense.dtype == np.bool else self.format
            return self._like(from_dense(np.atleast_2d(dense), self._is_wide()), format, shape)
        if is_sparse:
            return self._combined(function, other, format, shape)
        own = self._entries().canonical()
        return self._like(own.holding(function(own.data, other)).without_zeros(), format)

    def maximum(self, other: Any) -> Any:
        """The larger of each pair of elements."""
        return required(self._elementwise(np.maximum, other), other)

    def minimum(self, other: Any) -> Any:
        """The lesser of each pair of elements."""
        return required(self._elementwise(np.minimum, other), other)

    def __eq__(self, other: Any) -> Any:
        return self._elementwise(np.equal, other)

    def __ne__(self, other: Any) -> Any:
        return self._elementwise(np.not_equal, other)

    def __lt__(self, other: Any) -> Any:
        return self._elementwise(np.less, other)

    def __le__(self, other: Any) -> Any:
        return self._elementwise(np.less_equal, other)

    def __gt__(self, other: Any) -> Any:
        return self._elementwise(np.greater, other)

    def __ge__(self, other: Any) -> Any:
        return self._elementwise(np.greater_equal, other)
