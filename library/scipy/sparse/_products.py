"""The matrix products of a sparse matrix."""

from typing import Any

import numpy as np

from library.core import fresh
from library.scipy.sparse._arguments import is_dense
from library.scipy.sparse._arithmetic import _Arithmetic, is_number, required
from library.scipy.sparse._base import _Base
from library.scipy.sparse._entries import Shape, multiplied
from library.scipy.sparse._spans import product


def _product_shape(left: Shape, right: Shape) -> Shape:
    if not left or not right:
        raise ValueError("@ takes no numbers; use *")
    if len(left) > 2 or len(right) > 2 or left[-1] != right[0]:
        raise ValueError(f"the shapes {left} and {right} do not match for a matrix product")
    return (*left[:-1], *right[1:])


class _Products(_Arithmetic):
    def _multiplier(self) -> Any:
        """A function for many products, which checks and arranges the entries once."""
        rows = self._rows()
        return lambda x: product(rows, x)

    def __matmul__(self, other: Any) -> Any:
        if is_dense(other):
            dense = np.asarray(other)
            shape = _product_shape(self._shape, dense.shape)
            return fresh(product(self._rows(), dense).reshape(shape))
        if not isinstance(other, _Base):
            return NotImplemented
        shape, right = _product_shape(self._shape, other.shape), other._entries()
        if other.ndim == 1 and not self._is_array:
            raise ValueError("a sparse matrix cannot multiply a sparse vector; use a sparse array")
        result = multiplied(self._entries(), right if other.ndim == 2 else right.transposed())
        if not shape:
            return fresh(result.dense()[0, 0])
        format = self._format_with(other) if len(shape) == 2 else "coo"
        return self._like(result if other.ndim == 2 else result.transposed(), format, shape)

    def __rmatmul__(self, other: Any) -> Any:
        if not is_dense(other):
            return NotImplemented
        dense = np.asarray(other)
        _product_shape(dense.shape, self._shape)
        return (self.T @ dense.T).T

    def dot(self, other: Any) -> Any:
        """The matrix product, or that with a number."""
        return self._times(other) if is_number(other) else required(self.__matmul__(other), other)
