# Written by tests/stubs.py from the server's table.
from typing import Any

from .._array import ndarray

def matmul(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
    order: Any = "K",
    subok: Any = True,
) -> ndarray:
    """The matrix product, as the operator @; leading axes broadcast."""

def vecdot(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
    order: Any = "K",
    subok: Any = True,
    axis: Any = -1,
) -> ndarray:
    """Dot products along an axis, with x1 conjugated."""

def tensordot(a: Any, b: Any, axes: Any = 2) -> ndarray:
    """Sums over the given pairs of axes, or the last few of a with the first of b."""

def solve(a: Any, b: Any) -> Any:
    """The x for which a @ x is b."""

def inv(a: Any) -> Any:
    """The inverse."""

def cholesky(a: Any, /, *, upper: Any = False) -> Any:
    """The triangular factor of a positive definite matrix."""

def qr(a: Any, mode: Any = "reduced") -> Any:
    """Q and R; the other modes are 'complete', 'r' and 'raw'."""

def svd(a: Any, full_matrices: Any = True, compute_uv: Any = True, hermitian: Any = False) -> Any:
    """The singular value decomposition: U, S and Vh."""

def svdvals(x: Any, /) -> Any:
    """The singular values, descending."""

def eigh(a: Any, UPLO: Any = "L") -> Any:
    """The eigenvalues, ascending, and eigenvectors of a Hermitian matrix."""

def eigvalsh(a: Any, UPLO: Any = "L") -> Any:
    """The eigenvalues of a Hermitian matrix, ascending."""

def eig(a: Any) -> Any:
    """The eigenvalues and right eigenvectors, always complex."""

def eigvals(a: Any) -> Any:
    """The eigenvalues, always complex."""

def outer(x1: Any, x2: Any, /) -> Any:
    """As outer, of vectors only."""

def cross(x1: Any, x2: Any, /, *, axis: Any = -1) -> Any:
    """As cross, of vectors of three elements."""

def trace(x: Any, /, *, offset: Any = 0, dtype: Any = None) -> Any:
    """The sum of a diagonal of the last two axes."""

def diagonal(x: Any, /, *, offset: Any = 0) -> Any:
    """A diagonal of the last two axes."""

def matrix_transpose(x: Any, /) -> Any:
    """The last two axes swapped."""

def multi_dot(arrays: Any, *, out: Any = None) -> ndarray:
    """A chain of matrices, multiplied in the cheapest order."""

def det(a: Any) -> Any:
    """The determinant."""

def slogdet(a: Any) -> Any:
    """The determinant as sign and logabsdet."""

def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    """The norm of vectors along one axis, or of matrices along two."""

def vector_norm(x: Any, /, *, axis: Any = None, keepdims: Any = False, ord: Any = 2) -> Any:
    """The norm of vectors along any axes."""

def matrix_norm(x: Any, /, *, keepdims: Any = False, ord: Any = "fro") -> Any:
    """The norm of the matrices in the last two axes."""

def cond(x: Any, p: Any = None) -> Any:
    """The condition number; infinite if singular."""

def tensorsolve(a: Any, b: Any, axes: Any = None) -> Any:
    """The x for which tensordot(a, x) is b."""

def tensorinv(a: Any, ind: Any = 2) -> Any:
    """The inverse for tensordot over ind axes."""

def matrix_power(a: Any, n: Any) -> Any:
    """An integer power, by repeated squaring."""

def pinv(a: Any, rcond: Any = None, hermitian: Any = False, *, rtol: Any = ...) -> Any:
    """The pseudo-inverse. The cut-off is 1e-15, or with rtol=None the Array API's."""

def matrix_rank(A: Any, tol: Any = None, hermitian: Any = False, *, rtol: Any = None) -> Any:
    """How many singular values lie above the tolerance."""

def lstsq(a: Any, b: Any, rcond: Any = None) -> Any:
    """The least-squares solution, its residuals, and a's rank and singular values."""
