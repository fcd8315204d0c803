"""Sparse solvers.

The server embeds the files of this folder, and the Python client runs them on its own arrays when a
solver is given one of Python's functions. So they import only each other and the few names of
library.core that the client has too.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, Like, integer

Function = Callable[[Any], Any]


def _is_sparse(value: Any) -> bool:
    return hasattr(value, "tocsr")


def _operand(value: Any) -> Any:
    return value if _is_sparse(value) else np.asarray(value)


def _is_number(value: Any) -> bool:
    return not isinstance(value, LinearOperator) and _operand(value).ndim == 0


class LinearOperator:
    """A matrix that is known by its products. It takes (shape, matvec, rmatvec=None, matmat=None,
    dtype=None, rmatmat=None). A subclass passes (dtype, shape), and defines _matvec or _matmat."""

    ndim = 2
    shape: tuple[int, ...]
    dtype: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        begin: Any = self._take_functions if type(self) is LinearOperator else self._describe
        begin(*args, **kwargs)

    def _describe(self, dtype: Any, shape: Any) -> None:
        self.shape = tuple([integer(each) for each in shape])
        self.dtype = None if dtype is None else np.dtype(dtype)
        if len(self.shape) != 2 or min(self.shape) < 0:
            raise ValueError(f"an operator's shape has two extents, unlike {self.shape}")

    def _take_functions(
        self,
        shape: Any,
        matvec: Any,
        rmatvec: Any = None,
        matmat: Any = None,
        dtype: Any = None,
        rmatmat: Any = None,
    ) -> None:
        self._describe(dtype, shape)
        given = {"_matvec": matvec, "_rmatvec": rmatvec, "_matmat": matmat, "_rmatmat": rmatmat}
        for name, function in given.items():
            if function is not None:
                setattr(self, name, function)
        self._init_dtype()

    def _init_dtype(self) -> None:
        if self.dtype is None:
            self.dtype = self.matvec(np.zeros(self.shape[1], np.int8)).dtype

    def _defines(self, name: str) -> bool:
        return name in vars(self) or getattr(type(self), name) is not getattr(LinearOperator, name)

    def _by_columns(self, function: Function, x: Any, count: int) -> Any:
        columns = [function(x[:, i : i + 1]) for i in range(x.shape[1])]
        return np.concatenate(columns, 1) if columns else np.zeros((count, 0), self.dtype)

    def _matvec(self, x: Array) -> Any:
        if not self._defines("_matmat"):
            raise NotImplementedError("the operator has neither matvec nor matmat")
        return self._matmat(x.reshape(x.size, 1))

    def _matmat(self, X: Array) -> Any:
        return self._by_columns(self.matvec, X, self.shape[0])

    def _rmatvec(self, x: Array) -> Any:
        if self._defines("_adjoint"):
            return self._adjoint().matvec(x)
        if not self._defines("_rmatmat"):
            raise NotImplementedError("the operator has neither rmatvec nor rmatmat")
        return self._rmatmat(x.reshape(x.size, 1))

    def _rmatmat(self, X: Array) -> Any:
        if self._defines("_adjoint"):
            return self._adjoint().matmat(X)
        return self._by_columns(self.rmatvec, X, self.shape[1])

    def _adjoint(self) -> Any:
        return _composed(self.shape[::-1], self.dtype, self._backward, self.dot)

    def _transpose(self) -> Any:
        def mirrored(function: Function) -> Function:
            return lambda x: function(x.conj()).conj()

        return _composed(self.shape[::-1], self.dtype, mirrored(self._backward), mirrored(self.dot))

    def _of_vector(self, function: Function, x: Like, shape: tuple[int, ...]) -> Any:
        x = np.asarray(x)
        if x.shape not in ((shape[1],), (shape[1], 1)):
            raise ValueError(
                f"an operator of shape {shape} cannot take a vector of shape {x.shape}"
            )
        return np.asarray(function(x)).reshape(shape[0], *x.shape[1:])

    def _of_matrix(self, function: Function, x: Like, shape: tuple[int, ...]) -> Any:
        x = _operand(x)
        if x.ndim != 2 or x.shape[0] != shape[1]:
            raise ValueError(
                f"an operator of shape {shape} cannot take a matrix of shape {x.shape}"
            )
        return _operand(function(x))

    def matvec(self, x: Like) -> Any:
        """The product with a vector or one column."""
        return self._of_vector(self._matvec, x, self.shape)

    def rmatvec(self, x: Like) -> Any:
        """The adjoint's product with a vector or one column."""
        return self._of_vector(self._rmatvec, x, self.shape[::-1])

    def matmat(self, X: Like) -> Any:
        """The product with a matrix."""
        return self._of_matrix(self._matmat, X, self.shape)

    def rmatmat(self, X: Like) -> Any:
        """The adjoint's product with a matrix."""
        return self._of_matrix(self._rmatmat, X, self.shape[::-1])

    def _backward(self, x: Any) -> Any:
        return self.rmatvec(x) if x.shape[1:] in ((), (1,)) else self.rmatmat(x)

    def adjoint(self) -> Any:
        """The conjugate transpose."""
        return self._adjoint()

    def transpose(self) -> Any:
        """The transpose."""
        return self._transpose()

    H: Any = property(adjoint)
    T: Any = property(transpose)

    def dot(self, x: Any) -> Any:
        """The product with an array, or as an operator that with a number or an operator."""
        if isinstance(x, LinearOperator):
            if self.shape[1] != x.shape[0]:
                raise ValueError(f"the shapes {self.shape} and {x.shape} do not match")
            return _composed(
                (self.shape[0], x.shape[1]),
                np.result_type(self.dtype, x.dtype),
                lambda v: self.dot(x.dot(v)),
                lambda v: x._backward(self._backward(v)),
            )
        if _is_number(x):
            return _composed(
                self.shape,
                np.result_type(self.dtype, x),
                lambda v: x * self.dot(v),
                lambda v: x.conjugate() * self._backward(v),
            )
        x = _operand(x)
        return self.matvec(x) if x.shape[1:] in ((), (1,)) else self.matmat(x)

    def __call__(self, x: Any) -> Any:
        return self @ x

    def __mul__(self, x: Any) -> Any:
        return self.dot(x)

    def __rmul__(self, x: Any) -> Any:
        return self.dot(x) if _is_number(x) else self.T.dot(_operand(x).T).T

    def __matmul__(self, x: Any) -> Any:
        return self.dot(_no_number(x))

    def __rmatmul__(self, x: Any) -> Any:
        return self.__rmul__(_no_number(x))

    def __truediv__(self, x: Any) -> Any:
        if not _is_number(x):
            raise ValueError("an operator can only be divided by a number")
        return self.dot(1 / x)

    def __neg__(self) -> Any:
        return self.dot(-1)

    def __add__(self, x: Any) -> Any:
        if not isinstance(x, LinearOperator):
            return NotImplemented
        if self.shape != x.shape:
            raise ValueError(f"the shapes {self.shape} and {x.shape} differ")
        return _composed(
            self.shape,
            np.result_type(self.dtype, x.dtype),
            lambda v: self.dot(v) + x.dot(v),
            lambda v: self._backward(v) + x._backward(v),
        )

    def __sub__(self, x: Any) -> Any:
        return self + -x if isinstance(x, LinearOperator) else NotImplemented

    def __pow__(self, power: Any) -> Any:
        if self.shape[0] != self.shape[1] or power != int(power) or power < 0:
            raise ValueError("a power needs a square operator, and an integer that is not negative")

        def repeated(function: Function) -> Function:
            def apply(x: Any) -> Any:
                x = x.copy()
                for _ in range(int(power)):
                    x = function(x)
                return x

            return apply

        return _composed(self.shape, self.dtype, repeated(self.dot), repeated(self._backward))

    def __repr__(self) -> str:
        return f"<{self.shape[0]}x{self.shape[1]} {type(self).__name__} with dtype={self.dtype}>"


def _no_number(x: Any) -> Any:
    if _is_number(x):
        raise ValueError("@ takes no numbers; use *")
    return x


def _composed(shape: Any, dtype: Any, forward: Function, backward: Function) -> Any:
    return LinearOperator(shape, forward, backward, forward, dtype, backward)


class _Matrix(LinearOperator):
    def __init__(self, A: Any) -> None:
        self.A = A
        self._describe(A.dtype, A.shape)

    def _matmat(self, X: Array) -> Any:
        return self.A @ X

    def _adjoint(self) -> Any:
        return _Matrix(self.A.T.conj() if self.dtype.kind == "c" else self.A.T)


def aslinearoperator(A: Any) -> Any:
    """An operator from a dense or sparse matrix, or from an object with shape and matvec."""
    if isinstance(A, LinearOperator):
        return A
    if hasattr(A, "matvec"):
        others = [getattr(A, name, None) for name in ("rmatvec", "matmat", "dtype", "rmatmat")]
        return LinearOperator(A.shape, A.matvec, *others)
    if not hasattr(A, "shape"):
        raise TypeError(f"a {type(A).__name__} is neither a matrix nor an operator")
    return _Matrix(A if _is_sparse(A) else np.atleast_2d(np.asarray(A)))
