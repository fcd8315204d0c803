# Written by tests/stubs.py from the server's table.
from typing import Any

def matrix_power(A: Any, power: Any) -> Any:
    """A square sparse matrix multiplied by itself."""

def norm(x: Any, ord: Any = None, axis: Any = None) -> Any:
    """A norm of a sparse matrix, or of each of its rows or columns."""

def spsolve_triangular(
    A: Any,
    b: Any,
    lower: Any = True,
    overwrite_A: Any = False,
    overwrite_b: Any = False,
    unit_diagonal: Any = False,
) -> Any:
    """Solves a system with the lower or upper triangle of a sparse matrix."""

def lobpcg(
    A: Any,
    X: Any,
    B: Any = None,
    M: Any = None,
    Y: Any = None,
    tol: Any = None,
    maxiter: Any = None,
    largest: Any = True,
    verbosityLevel: Any = 0,
    retLambdaHistory: Any = False,
    retResidualNormsHistory: Any = False,
    restartControl: Any = 20,
) -> Any:
    """The largest or least eigenvalues of A x = w B x and their vectors, from a guess at
    those in the columns of X. M is a preconditioner, and the vectors are
    B-orthogonal to those of Y."""

def eigsh(
    A: Any,
    k: Any = 6,
    M: Any = None,
    sigma: Any = None,
    which: Any = "LM",
    v0: Any = None,
    ncv: Any = None,
    maxiter: Any = None,
    tol: Any = 0,
    return_eigenvectors: Any = True,
    Minv: Any = None,
    OPinv: Any = None,
    mode: Any = "normal",
    rng: Any = None,
) -> Any:
    """k rising eigenvalues of a Hermitian matrix, and their vectors. M needs Minv, and
    sigma needs OPinv, the inverse of A - sigma M."""

def svds(
    A: Any,
    k: Any = 6,
    ncv: Any = None,
    tol: Any = 0,
    which: Any = "LM",
    v0: Any = None,
    maxiter: Any = None,
    return_singular_vectors: Any = True,
    solver: Any = "arpack",
    rng: Any = None,
    options: Any = None,
    *,
    random_state: Any = None,
) -> Any:
    """u, s and vh for the k largest or least singular values, which rise."""

def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-05,
    atol: Any = 0.0,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
) -> Any:
    """Solves a Hermitian positive definite system by conjugate gradients. It gives x, and
    0 or else the number of steps, or a negative number after a breakdown."""

def cgs(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-05,
    atol: Any = 0.0,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
) -> Any:
    """Solves a system by conjugate gradients squared. It gives what cg does."""

def bicgstab(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-05,
    atol: Any = 0.0,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
) -> Any:
    """Solves a system by stabilised biconjugate gradients. It gives what cg does."""

def lsqr(
    A: Any,
    b: Any,
    damp: Any = 0.0,
    atol: Any = 1e-06,
    btol: Any = 1e-06,
    conlim: Any = 100000000.0,
    iter_lim: Any = None,
    show: Any = False,
    calc_var: Any = False,
    x0: Any = None,
) -> Any:
    """Minimises |A x - b|² + damp² |x - x0|² by Paige and Saunders's method. It gives x,
    istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm and var."""

def lsmr(
    A: Any,
    b: Any,
    damp: Any = 0.0,
    atol: Any = 1e-06,
    btol: Any = 1e-06,
    conlim: Any = 100000000.0,
    maxiter: Any = None,
    show: Any = False,
    x0: Any = None,
) -> Any:
    """Minimises what lsqr does, by Fong and Saunders's method. It gives x, istop, itn,
    normr, normar, norma, conda and normx."""

def LinearOperator(*args: Any, **kwargs: Any) -> Any:
    """A matrix that is known by its products. It takes (shape, matvec, rmatvec=None,
    matmat=None, dtype=None, rmatmat=None). A subclass passes (dtype, shape), and
    defines _matvec or _matmat."""

def aslinearoperator(A: Any) -> Any:
    """An operator from a dense or sparse matrix, or from an object with shape and matvec."""

def gmres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-05,
    atol: Any = 0.0,
    restart: Any = None,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
    callback_type: Any = None,
) -> Any:
    """Solves a system by the generalised minimal residual method. It gives what cg does."""

def minres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: Any = 1e-05,
    shift: Any = 0.0,
    maxiter: Any = None,
    M: Any = None,
    callback: Any = None,
    show: Any = False,
    check: Any = False,
) -> Any:
    """Solves (A - shift I) x = b for a Hermitian A, which may be indefinite or singular.
    It gives what cg does."""
