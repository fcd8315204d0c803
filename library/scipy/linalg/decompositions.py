"""SciPy's decompositions."""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, flag, fresh, integer, integers, number
from library.numpy._steps import adjoint, scaled, with_axes, zero_padded
from library.scipy.linalg._steps import from_triangle, operand, square, substituted


def cholesky(
    a: Like, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    """The triangular factor of a positive definite matrix; by default the upper one."""
    a = square(operand(np.atleast_2d(a), check_finite, overwrite_a))
    return np.linalg.cholesky(a, upper=not flag(lower))


def cho_factor(
    a: Like, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    """What cho_solve takes: the Cholesky factor, and `lower`."""
    return cholesky(a, lower, overwrite_a, check_finite), flag(lower)


def qr(
    a: Like,
    overwrite_a: bool = False,
    lwork: int | None = None,
    mode: str = "full",
    pivoting: bool = False,
    check_finite: bool = True,
) -> Any:
    """Q, by default square, and R. The other modes are 'economic', 'r' and 'raw'."""
    a = with_axes(operand(a, check_finite, overwrite_a), 2)
    mode = choice(mode, "mode", "full qr economic r raw")
    integer(lwork or 0)
    if flag(pivoting):
        raise NotImplementedError("pivoting=True is not supported")
    if mode == "raw":
        columns, scales = np.linalg.qr(a, "raw")
        return fresh((columns.mT, scales)), fresh(np.triu(columns.mT[..., : min(a.shape[-2:]), :]))
    if mode == "r":
        return (
            zero_padded(np.asarray(np.linalg.qr(a, "r")), -2, 0, max(a.shape[-2] - a.shape[-1], 0)),
        )
    return tuple(np.linalg.qr(a, "reduced" if mode == "economic" else "complete"))


def svd(
    a: Like,
    full_matrices: bool = True,
    compute_uv: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    """The singular value decomposition: U, s and Vh."""
    choice(lapack_driver, "lapack_driver", "gesdd gesvd")
    a = with_axes(operand(a, check_finite, overwrite_a), 2)
    full_matrices = flag(full_matrices)
    return tuple(np.linalg.svd(a, full_matrices)) if flag(compute_uv) else np.linalg.svdvals(a)


def svdvals(a: Like, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    """The singular values, descending."""
    return svd(a, False, False, overwrite_a, check_finite)


def _rank(a: Array, values: Array, rcond: Any) -> int:
    if a.ndim != 2:
        raise ValueError(f"one matrix is needed, not shape {a.shape}")
    cutoff = max(a.shape) * float(np.finfo(values.dtype).eps) if rcond is None else number(rcond)
    return int(np.sum(values > cutoff * np.max(values, initial=0)))


def orth(A: Like, rcond: float | None = None) -> Any:
    """An orthonormal basis of the columns' span."""
    u, values, _ = svd(A, False)
    return fresh(u[:, : _rank(np.asarray(A), values, rcond)])


def null_space(
    A: Like,
    rcond: float | None = None,
    *,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    """An orthonormal basis of the vectors that A takes to zero."""
    a = with_axes(A, 2)
    _, values, vh = svd(
        a, a.shape[-2] < a.shape[-1], True, overwrite_a, check_finite, lapack_driver
    )
    return fresh(adjoint(vh[_rank(a, values, rcond) :]))


def polar(a: Like, side: str = "right") -> Any:
    """A unitary u and a positive semidefinite p for which a is u @ p, or with side='left' p @ u."""
    u, values, vh = svd(a, False)
    basis = u if choice(side, "side", "right left") == "left" else adjoint(vh)
    return u @ vh, scaled(basis, values[..., None, :]) @ adjoint(basis)


def _subset(values: Array, by_index: Any, by_value: Any) -> slice:
    n = values.shape[-1]
    if by_index is not None and by_value is not None:
        raise ValueError("give subset_by_index or subset_by_value, not both")
    if by_index is not None:
        low, high = integers(by_index)
        if not 0 <= low <= high < n:
            raise ValueError(f"subset_by_index must ascend from 0 to at most {n - 1}")
        return slice(low, high + 1)
    if by_value is None:
        return slice(0, n)
    least, most = [number(each) for each in by_value]
    if not least < most or values.ndim > 1:
        raise ValueError("subset_by_value must ascend, and is for one matrix")
    return slice(int(np.sum(values <= least)), int(np.sum(values <= most)))


def eigh(
    a: Like,
    b: Like = None,
    *,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Any = None,
    subset_by_value: Any = None,
    driver: str | None = None,
) -> Any:
    """The eigenvalues, ascending, and eigenvectors of a Hermitian matrix, or of a pair whose second
    is positive definite."""
    a = from_triangle(square(operand(a, check_finite, overwrite_a)), lower)
    flag(overwrite_b)
    if driver is not None:
        choice(driver, "driver", "ev evd evr evx" if b is None else "gv gvd gvx")
    if integer(type) not in (1, 2, 3):
        raise ValueError(f"type must be 1, 2 or 3, not {type}")
    if b is not None:
        b = square(operand(b, check_finite))
        if b.shape[-1] != a.shape[-1]:
            raise ValueError(f"a has shape {a.shape}, and b has {b.shape}")
        a, b = [np.asarray(each, np.result_type(a, b)) for each in np.broadcast_arrays(a, b)]
        factor = np.linalg.cholesky(from_triangle(b, lower))
        if type == 1:
            a = substituted(factor, adjoint(substituted(factor, a, True)), True)
        else:
            a = adjoint(factor) @ a @ factor
    if flag(eigvals_only):
        values = np.linalg.eigvalsh(a)
        return fresh(values[..., _subset(values, subset_by_index, subset_by_value)])
    values, vectors = np.linalg.eigh(a)
    wanted = _subset(values, subset_by_index, subset_by_value)
    vectors = vectors[..., wanted]
    if b is not None:
        vectors = factor @ vectors if type == 3 else substituted(adjoint(factor), vectors, False)
    return fresh((values[..., wanted], vectors))


def eigvalsh(
    a: Like,
    b: Like = None,
    *,
    lower: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Any = None,
    subset_by_value: Any = None,
    driver: str | None = None,
) -> Any:
    """eigh's eigenvalues alone."""
    return eigh(
        a,
        b,
        lower=lower,
        eigvals_only=True,
        overwrite_a=overwrite_a,
        overwrite_b=overwrite_b,
        type=type,
        check_finite=check_finite,
        subset_by_index=subset_by_index,
        subset_by_value=subset_by_value,
        driver=driver,
    )


def _ordinary(a: Array, b: Like, homogeneous_eigvals: bool) -> Array:
    if b is not None or flag(homogeneous_eigvals):
        raise NotImplementedError("b and homogeneous_eigvals are not supported; eigh takes a b")
    return square(a)


def eigvals(
    a: Like,
    b: Like = None,
    overwrite_a: bool = False,
    check_finite: bool = True,
    homogeneous_eigvals: bool = False,
) -> Any:
    """The eigenvalues, always complex."""
    return np.linalg.eigvals(
        _ordinary(operand(a, check_finite, overwrite_a), b, homogeneous_eigvals)
    )


def eig(
    a: Like,
    b: Like = None,
    left: bool = False,
    right: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    homogeneous_eigvals: bool = False,
) -> Any:
    """The eigenvalues, always complex, and the right eigenvectors, real where all of them are."""
    a = _ordinary(operand(a, check_finite, overwrite_a), b, homogeneous_eigvals)
    flag(overwrite_b)
    if flag(left):
        raise NotImplementedError("left=True is not supported")
    if not flag(right):
        return np.linalg.eigvals(a)
    values, vectors = np.linalg.eig(a)
    is_real = a.dtype.kind == "f" and np.all(values.imag == 0)
    return values, fresh(vectors.real) if is_real else vectors
