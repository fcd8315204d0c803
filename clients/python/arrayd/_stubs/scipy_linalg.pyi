# Written by tests/stubs.py from the server's table.
from typing import Any

def toeplitz(c: Any, r: Any = None) -> Any:
    """Constant diagonals, from the first column and the first row, by default its
    conjugate."""

def hankel(c: Any, r: Any = None) -> Any:
    """Constant antidiagonals, from the first column and the last row, by default zeros."""

def circulant(c: Any) -> Any:
    """Each column is the one before, rolled down by one."""

def convolution_matrix(a: Any, n: Any, mode: Any = "full") -> Any:
    """The matrix whose product with a vector of n elements is its convolution with a."""

def companion(a: Any) -> Any:
    """The matrix whose eigenvalues are a polynomial's roots; a starts with the highest
    power."""

def fiedler_companion(a: Any) -> Any:
    """A companion matrix with five diagonals."""

def leslie(f: Any, s: Any) -> Any:
    """A population's step: fecundities in the first row, and survival below the diagonal."""

def fiedler(a: Any) -> Any:
    """The distance between each two elements."""

def block_diag(*arrs: Any) -> Any:
    """The matrices along a diagonal, among zeros."""

def khatri_rao(a: Any, b: Any) -> Any:
    """The Kronecker product of each column of a with that column of b."""

def diagsvd(s: Any, M: Any, N: Any) -> Any:
    """The M by N matrix with these singular values on its diagonal."""

def hadamard(n: Any, dtype: Any = ...) -> Any:
    """Sylvester's matrix of 1 and -1 with orthogonal rows; n is a power of 2."""

def hilbert(n: Any) -> Any:
    """1 / (i + j + 1)."""

def helmert(n: Any, full: Any = False) -> Any:
    """Orthonormal contrasts: each element against those before it. `full` adds the mean's
    row."""

def dft(n: Any, scale: Any = None) -> Any:
    """The matrix of the Fourier transform, divided by 'sqrtn' or 'n' if scale says so."""

def cholesky(a: Any, lower: Any = False, overwrite_a: Any = False, check_finite: Any = True) -> Any:
    """The triangular factor of a positive definite matrix; by default the upper one."""

def cho_factor(
    a: Any, lower: Any = False, overwrite_a: Any = False, check_finite: Any = True
) -> Any:
    """What cho_solve takes: the Cholesky factor, and `lower`."""

def qr(
    a: Any,
    overwrite_a: Any = False,
    lwork: Any = None,
    mode: Any = "full",
    pivoting: Any = False,
    check_finite: Any = True,
) -> Any:
    """Q, by default square, and R. The other modes are 'economic', 'r' and 'raw'."""

def svd(
    a: Any,
    full_matrices: Any = True,
    compute_uv: Any = True,
    overwrite_a: Any = False,
    check_finite: Any = True,
    lapack_driver: Any = "gesdd",
) -> Any:
    """The singular value decomposition: U, s and Vh."""

def svdvals(a: Any, overwrite_a: Any = False, check_finite: Any = True) -> Any:
    """The singular values, descending."""

def orth(A: Any, rcond: Any = None) -> Any:
    """An orthonormal basis of the columns' span."""

def null_space(
    A: Any,
    rcond: Any = None,
    *,
    overwrite_a: Any = False,
    check_finite: Any = True,
    lapack_driver: Any = "gesdd",
) -> Any:
    """An orthonormal basis of the vectors that A takes to zero."""

def polar(a: Any, side: Any = "right") -> Any:
    """A unitary u and a positive semidefinite p for which a is u @ p, or with side='left'
    p @ u."""

def eigh(
    a: Any,
    b: Any = None,
    *,
    lower: Any = True,
    eigvals_only: Any = False,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    type: Any = 1,
    check_finite: Any = True,
    subset_by_index: Any = None,
    subset_by_value: Any = None,
    driver: Any = None,
) -> Any:
    """The eigenvalues, ascending, and eigenvectors of a Hermitian matrix, or of a pair
    whose second is positive definite."""

def eigvalsh(
    a: Any,
    b: Any = None,
    *,
    lower: Any = True,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    type: Any = 1,
    check_finite: Any = True,
    subset_by_index: Any = None,
    subset_by_value: Any = None,
    driver: Any = None,
) -> Any:
    """eigh's eigenvalues alone."""

def eigvals(
    a: Any,
    b: Any = None,
    overwrite_a: Any = False,
    check_finite: Any = True,
    homogeneous_eigvals: Any = False,
) -> Any:
    """The eigenvalues, always complex."""

def eig(
    a: Any,
    b: Any = None,
    left: Any = False,
    right: Any = True,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    check_finite: Any = True,
    homogeneous_eigvals: Any = False,
) -> Any:
    """The eigenvalues, always complex, and the right eigenvectors, real where all of them
    are."""

def lu_factor(a: Any, overwrite_a: Any = False, check_finite: Any = True) -> Any:
    """L and U in one matrix, and the row that each row was exchanged with."""

def lu(
    a: Any,
    permute_l: Any = False,
    overwrite_a: Any = False,
    check_finite: Any = True,
    p_indices: Any = False,
) -> Any:
    """The permutation P and the triangles L and U for which P @ L @ U is a."""

def lu_solve(
    lu_and_piv: Any, b: Any, trans: Any = 0, overwrite_b: Any = False, check_finite: Any = True
) -> Any:
    """Solves with lu_factor's result. trans is 1 for the transpose and 2 for the adjoint."""

def expm(A: Any) -> Any:
    """The exponential."""

def cosm(A: Any) -> Any:
    """The cosine."""

def sinm(A: Any) -> Any:
    """The sine."""

def tanm(A: Any) -> Any:
    """The tangent."""

def coshm(A: Any) -> Any:
    """The hyperbolic cosine."""

def sinhm(A: Any) -> Any:
    """The hyperbolic sine."""

def tanhm(A: Any) -> Any:
    """The hyperbolic tangent."""

def norm(
    a: Any, ord: Any = None, axis: Any = None, keepdims: Any = False, check_finite: Any = True
) -> Any:
    """As linalg.norm, but by default it refuses NaN and infinity."""

def bandwidth(a: Any) -> Any:
    """How many diagonals below the main one, and how many above, reach to all that is not
    0."""

def issymmetric(a: Any, atol: Any = None, rtol: Any = None) -> Any:
    """Whether a matrix equals its transpose, exactly unless a tolerance is given."""

def ishermitian(a: Any, atol: Any = None, rtol: Any = None) -> Any:
    """Whether a matrix equals its adjoint, exactly unless a tolerance is given."""

def sqrtm(A: Any) -> Any:
    """The principal square root."""

def logm(A: Any) -> Any:
    """The principal logarithm, always in double precision."""

def signm(A: Any) -> Any:
    """The function that takes each eigenvalue to the sign of its real part."""

def fractional_matrix_power(A: Any, t: Any) -> Any:
    """The principal power for any real exponent."""

def solve(
    a: Any,
    b: Any,
    lower: Any = False,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    check_finite: Any = True,
    assume_a: Any = None,
    transposed: Any = False,
) -> Any:
    """The x for which a @ x is b."""

def inv(
    a: Any,
    overwrite_a: Any = False,
    check_finite: Any = True,
    *,
    assume_a: Any = None,
    lower: Any = False,
) -> Any:
    """The inverse."""

def det(a: Any, overwrite_a: Any = False, check_finite: Any = True) -> Any:
    """The determinant, always in double precision."""

def solve_triangular(
    a: Any,
    b: Any,
    trans: Any = 0,
    lower: Any = False,
    unit_diagonal: Any = False,
    overwrite_b: Any = False,
    check_finite: Any = True,
) -> Any:
    """Solves with a triangle of a; trans='T' takes its transpose, and 'C' its adjoint."""

def cho_solve(c_and_lower: Any, b: Any, overwrite_b: Any = False, check_finite: Any = True) -> Any:
    """Solves with cho_factor's result."""

def lstsq(
    a: Any,
    b: Any,
    cond: Any = None,
    overwrite_a: Any = False,
    overwrite_b: Any = False,
    check_finite: Any = True,
    lapack_driver: Any = None,
) -> Any:
    """The least-squares solution, its residuals, and a's rank and singular values."""

def pinv(
    a: Any,
    *,
    atol: Any = None,
    rtol: Any = None,
    return_rank: Any = False,
    check_finite: Any = True,
) -> Any:
    """The pseudo-inverse, without singular values up to atol + rtol times the largest."""

def pinvh(
    a: Any,
    atol: Any = None,
    rtol: Any = None,
    lower: Any = True,
    return_rank: Any = False,
    check_finite: Any = True,
) -> Any:
    """The pseudo-inverse of a Hermitian matrix."""
