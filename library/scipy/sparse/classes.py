"""Sparse matrices."""

from typing import Any

import numpy as np

from library.core import integer
from library.scipy.sparse._arithmetic import is_number
from library.scipy.sparse._base import _Base
from library.scipy.sparse._compressed import _Compressed
from library.scipy.sparse._coordinates import _Coordinates
from library.scipy.sparse._diagonals import _Diagonals
from library.scipy.sparse.linalg.matrices import matrix_power


class SparseWarning(Warning):
    """The base of the warnings about sparse matrices, which only the Python client gives."""


class SparseEfficiencyWarning(SparseWarning):
    """An operation fills a sparse matrix."""


class sparray:
    """The base of the sparse arrays, whose * and ** are elementwise."""

    _is_array = True

    def __mul__(self: Any, other: Any) -> Any:
        return self._times(other)

    __rmul__ = __mul__

    def __pow__(self: Any, other: Any) -> Any:
        return self.power(other)


class spmatrix:
    """The base of the sparse matrices, whose * and ** are matrix products."""

    _is_array = False

    def __mul__(self: Any, other: Any) -> Any:
        return self._times(other) if is_number(other) else self.__matmul__(other)

    def __rmul__(self: Any, other: Any) -> Any:
        return self._times(other) if is_number(other) else self.__rmatmul__(other)

    def __pow__(self: Any, other: Any) -> Any:
        return matrix_power(self, other)

    def get_shape(self: Any) -> Any:
        """The numbers of rows and columns."""
        return self._shape

    def set_shape(self: Any, shape: Any) -> None:
        """Reshapes it in place."""
        self._become(self.reshape(shape).asformat(self.format))

    shape: Any = property(get_shape, set_shape)

    def asfptype(self: Any) -> Any:
        """With the least floating dtype that holds the values."""
        return self.astype(np.promote_types(self.dtype, np.float32), copy=False)

    def getH(self: Any) -> Any:
        """The conjugate transpose."""
        return self.T.conj()

    def getformat(self: Any) -> Any:
        """The name of the format."""
        return self.format

    def getmaxprint(self: Any) -> Any:
        """The most entries that str shows."""
        return self.maxprint

    def getnnz(self: Any, axis: Any = None) -> Any:
        """The number of stored entries, in all or along an axis."""
        axis = self._axis(axis)
        return self.nnz if axis is None else self._count(self._entries(), axis)

    def getrow(self: Any, i: int) -> Any:
        """A row, as CSR."""
        return (self.tocoo() if self.format == "dia" else self)[integer(i), :].tocsr()

    def getcol(self: Any, j: int) -> Any:
        """A column, as CSC from CSC and else as CSR."""
        column = (self.tocoo() if self.format == "dia" else self)[:, integer(j)]
        return column.asformat(self._format_with())


class csr_array(sparray, _Compressed):
    """A sparse array with compressed rows. It takes a matrix, a shape, (data, (row, col)) or
    (data, indices, indptr), and then shape=None, dtype=None and copy=False."""

    format = "csr"


class csc_array(sparray, _Compressed):
    """A sparse array with compressed columns. It takes what csr_array does."""

    format = "csc"


class coo_array(sparray, _Coordinates):
    """A sparse array with the coordinates of each entry. It takes a matrix, a shape or
    (data, (row, col)), and then shape=None, dtype=None and copy=False."""


class dia_array(sparray, _Diagonals):
    """A sparse array of whole diagonals. It takes a matrix, a shape or (data, offsets), and then
    shape=None, dtype=None and copy=False."""


class csr_matrix(spmatrix, _Compressed):
    """As csr_array, with the operators of a matrix."""

    format = "csr"


class csc_matrix(spmatrix, _Compressed):
    """As csc_array, with the operators of a matrix."""

    format = "csc"


class coo_matrix(spmatrix, _Coordinates):
    """As coo_array, with the operators of a matrix."""


class dia_matrix(spmatrix, _Diagonals):
    """As dia_array, with the operators of a matrix."""


_CLASSES: dict[str, Any] = {
    "csr": (csr_matrix, csr_array),
    "csc": (csc_matrix, csc_array),
    "coo": (coo_matrix, coo_array),
    "dia": (dia_matrix, dia_array),
}


def issparse(x: Any) -> bool:
    """Whether it is a sparse array or matrix."""
    return isinstance(x, _Base)


def isspmatrix(x: Any) -> bool:
    """Whether it is a sparse matrix, which a sparse array is not."""
    return isinstance(x, spmatrix)


def isspmatrix_csr(x: Any) -> bool:
    """Whether it is a csr_matrix."""
    return isinstance(x, csr_matrix)


def isspmatrix_csc(x: Any) -> bool:
    """Whether it is a csc_matrix."""
    return isinstance(x, csc_matrix)


def isspmatrix_coo(x: Any) -> bool:
    """Whether it is a coo_matrix."""
    return isinstance(x, coo_matrix)


def isspmatrix_dia(x: Any) -> bool:
    """Whether it is a dia_matrix."""
    return isinstance(x, dia_matrix)
