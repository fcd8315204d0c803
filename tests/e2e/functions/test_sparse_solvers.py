"""scipy.sparse.linalg and csgraph, beside SciPy and beside dense solutions."""

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, numpy_run
from scipy.sparse import csgraph, csr_array

SETUP = """s = scipy.sparse; la = s.linalg
T = s.diags_array([-1., 2, -1], offsets=[-1, 0, 1], shape=(6, 6)); P = s.kronsum(T, T)
N = P + s.csr_array(k); H = N + s.csr_array(k).T.conj(); M = s.diags_array(1 + abs(b))
def operator(A): return la.LinearOperator(A.shape, lambda x: A @ x, lambda x: A.T.conj() @ x)
"""


def inputs(dtype="float64"):
    draw = np.random.default_rng(3)
    k = draw.normal(size=(36, 36, 2)) * (draw.random((36, 36, 1)) < 0.06) / 20
    return {"k": k @ [1, 1j] if dtype == "complex128" else k[..., 0], "b": draw.normal(size=36)}


def compare(server, program, tolerance, **given):
    found, wanted = server.run(SETUP + program, **given), numpy_run(SETUP + program, **given)
    for number, (ours, theirs) in enumerate(zip(found, wanted, strict=True)):
        assert_same(ours, theirs, 0, tolerance * np.max(np.abs(theirs)), f"{program}: {number}")


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_solvers_stop_at_scipys_iterate(server, dtype):
    """The next iterate differs by about 1e-4, the tolerance of the solvers."""
    for call in ("cg(H", "cgs(N", "bicgstab(N", "gmres(N"):
        program = f"""(*la.{call}, b, rtol=1e-4), *la.{call}.tocsc(), b, b / 3, rtol=1e-9, M=M, maxiter=1),
    *la.{call.replace("(", "(operator(")}), b[:, None], rtol=0, atol=1e-3), *la.{call}, b * 0))"""
        compare(server, program, 1e-8, **inputs(dtype))
    program = """A = N[:, :12]; x, b = ones(12, k.dtype), b.astype(k.dtype)
(*la.lsqr(A, b, atol=1e-3), *la.lsqr(operator(A), b, 0.5, iter_lim=5, x0=x)[:3],
    *la.lsmr(A, b, atol=1e-3)[:6], *la.lsmr(A, b, 0.5, maxiter=5, x0=x)[:6])"""
    compare(server, program, 1e-8, **inputs(dtype))


def test_a_callback_sees_each_iterate_and_no_more(server):
    program = """seen, norms = [], []
x, info = la.cg(H, b, callback=lambda x: seen.append(x.copy()))
la.gmres(N, b, callback=norms.append, callback_type='pr_norm', rtol=1e-3)
array(seen), x, array(norms)"""
    compare(server, program, 1e-9, **inputs())


def test_the_scale_of_a_system_does_not_matter(server):
    program = """A, v = H.astype('f4'), b.astype('f4')
stack([solve(A, v * scale)[0] / scale for solve in (la.cg, la.cgs, la.bicgstab, la.gmres, la.minres)
    for scale in (1e-30, 1e30)] + [la.minres(A * 1e25, v)[0] * 1e25]), linalg.solve(H.toarray(), b)"""
    found, exact = server.run(SETUP + program, **inputs())
    tiny = "la.svds(H.astype('f4') * 1e-25, 1)[1] * 1e25, linalg.eigvalsh(H.toarray())[-1:].astype('f4')"
    assert_same(*server.run(SETUP + tiny, **inputs()), 16)
    assert found.dtype == np.float32 and abs(found - exact).max() < 1e-3 * abs(exact).max()


def test_minres_takes_indefinite_and_singular_systems(server):
    program = """x, info = la.minres(H, b, b, shift=3, rtol=1e-12, M=M, check=True)
D = s.diags_array(arange(36.) % 4); y, other = la.minres(D, b, rtol=1e-10)
H @ x - 3 * x - b, D @ (D @ y - b), info, other <= 0, la.cg(D * 0, b)[1] + 10"""
    for each in server.run(SETUP + program, **inputs("complex128")):
        assert abs(each).max() < 1e-8


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_eigenvalues_and_singular_values(server, dtype):
    """Each result is an error. P has double eigenvalues, and D four that are ninefold."""
    program = """w, D, out = linalg.eigvalsh(H.toarray()), s.diags_array(arange(36.) % 4), []
for which, wanted in ('LM', w[-3:]), ('SA', w[:3]), ('BE', w[[0, -2, -1]]):
    values, X = la.eigsh(H, 3, which=which)
    out += [values - wanted, H @ X - X * values, X.T.conj() @ X - eye(3)]
out += [la.eigsh(P, 4, which='SA')[0] - linalg.eigvalsh(P.toarray())[:4], la.eigsh(D, 6)[0] - 3]
inverse = linalg.inv(H.toarray() - 3 * eye(36))
out += [la.eigsh(H, 2, sigma=3, OPinv=inverse)[0] - sort(w[argsort(abs(w - 3))[:2]])]
values, X = la.eigsh(H, 2, M, Minv=M.power(-1))
out += [H @ X - M @ X * values, (la.lobpcg(H, k[:, :2] + 1, M, tol=1e-7, maxiter=99)[0] - values[::-1])]
for A in N[:, :25], operator(N[:25]):
    u, values, vh = la.svds(A, 3)
    out += [values - linalg.svd(A @ eye(A.shape[1]))[1][2::-1], A @ vh.T.conj() - u * values]
first = la.eigsh(H, 1, which='SA')[1]
out += [la.lobpcg(H, b[:, None], Y=first, largest=False, tol=1e-7, maxiter=99)[0] - w[1]]
out += [la.lobpcg(H, eye(36, 9))[0] - w[:-10:-1], la.norm(N, 2) - linalg.norm(N.toarray(), 2)]
array([abs(each).max() for each in out])"""
    errors = server.run(SETUP + program, **inputs(dtype))
    assert errors.max() < 1e-11, errors


def test_success_means_that_the_true_residual_is_small(server):
    """SciPy claims success for the first three. Each row has info, and the true residual."""
    program = """L = s.diags_array([-1., 2, -1], offsets=[-1, 0, 1], shape=(36, 36)); L = L @ L
def tried(solve, A, b, **options):
    x, info = solve(A, b, **options)
    return info, linalg.norm(A.astype(float) @ x - b) / linalg.norm(b)
D = s.diags_array(arange(36) % 5 * (1 + abs(b)))
array([*[tried(f, L.astype('f4'), ones(36, 'f4')) for f in (la.cg, la.bicgstab, la.minres)],
    tried(la.minres, D.astype('f4'), b.astype('f4')), tried(la.minres, L, b), tried(la.minres, P, b, M=M * 1e12),
    tried(la.minres, s.diags_array([1, 1e-9]), ones(2)), tried(la.cg, P, b, x0=b * 1e14), tried(la.cg, P * 1e-300, b * 1e100)])"""
    info, residual = server.run(SETUP + program, **inputs()).T
    assert (info != 0).tolist() == [True] * 4 + [False] * 4 + [True]
    b = inputs()["b"]
    assert residual[:3].max() < 0.1 and residual[4:8].max() <= 1e-5
    assert residual[3] == pytest.approx(np.linalg.norm(b[::5]) / np.linalg.norm(b), 1e-3)


def test_least_squares_at_any_scale_and_from_any_start(server):
    program = """A = N[:, :6]; dense, x0 = A.toarray(), ones(6); exact = linalg.lstsq(dense, b)[0]
damped = linalg.solve(dense.T @ dense + eye(6), x0)
stack([f(A * p, b * q, atol=1e-12)[0] * p / q - exact for f in (la.lsqr, la.lsmr)
    for p, q in ((1, 1e-200), (1e200, 1), (1e-170, 1e-170))] + [f(A, b * 0, 1, 1e-12, 1e-12, x0=x0)[0] - damped for f in (la.lsqr, la.lsmr)])"""
    assert abs(server.run(SETUP + program, **inputs())).max() < 1e-9


def test_no_eigenvalue_is_missed(server):
    """The largest is fourfold, or the start has no part of it, or all are tiny."""
    program = """w = concatenate([linspace(0, 1, 60), [1.2] * 4]); D, start = s.diags_array(w), 1.0 * (w < 1.1)
concatenate([la.eigsh(D, 5)[0] - w[-5:], la.eigsh(D, 1, v0=start)[0] - 1.2, la.svds(D, 2, v0=start)[1] - 1.2,
    la.lobpcg(D * 1e-12, cos(arange(64.))[:, None], restartControl=0)[0] * 1e12 - 1.2])"""
    assert abs(server.run(SETUP + program, **inputs())).max() < 1e-9


def test_norms_of_lines_count_zeros_and_have_their_own_scale(server):
    a = np.array([[3e-200, 4e-200], [3e200, 4e200], [0, 2], [np.inf, 2]])
    found = server.run(
        "stack([scipy.sparse.linalg.norm(scipy.sparse.csr_array(a), p, 1) for p in (2, -2)])", a=a
    )
    assert_same(found, np.array([[5e-200, 5e200, 2, np.inf], [2.4e-200, 2.4e200, 0, 2]]), 8)


def test_operators_norms_and_triangles(server):
    program = """class Twice(la.LinearOperator):
    def __init__(self): super().__init__(float, (36, 36))
    def _matvec(self, x): return 2 * x
A, B, X = operator(N), la.aslinearoperator(H), k[:, :2]
L = s.kron(s.eye_array(9), N) + s.eye_array(324, k=-200) + s.eye_array(324, k=150); c = tile(X, (9, 1))
(A.H @ b, A.T @ X, (A + 2j * B).H @ X, (A @ B - A ** 2 / 3).rmatvec(b), b @ A, Twice() @ X,
    *[la.norm(N, order) for order in (None, 1, -1, inf, -inf)], la.matrix_power(N, 3).toarray(),
    *[la.norm(N, order, axis) for order in (None, 1, 3, inf) for axis in (0, 1)],
    la.spsolve_triangular(s.tril(L, format='csr'), c),
    la.spsolve_triangular(s.triu(L, format='csr') / 8, c[:, 0], False, unit_diagonal=True))"""
    compare(server, program, 1e-13, **inputs("complex128"))


def test_components(server):
    draw = np.random.default_rng(1)
    for density, kind in ((0, "strong"), (0.008, "weak"), (0.012, "strong"), (0.02, "strong")):
        graph = draw.random((120, 120)) < density
        program = f"scipy.sparse.csgraph.connected_components(g, connection='{kind}')"
        count, labels = server.run(program, g=graph)
        wanted, theirs = csgraph.connected_components(csr_array(graph), connection=kind)
        firsts = np.unique(theirs, return_index=True)[1]
        assert count == wanted
        assert_same(labels, np.argsort(np.argsort(firsts))[theirs].astype("int32"))


def test_refusals(server):
    for call, error in {
        "cg(N[:5], b)": "ValueError.*square",
        "gmres(N, b[1:])": "ValueError.*shape",
        "minres(N, b, check=True)": "ValueError.*not symmetric",
        "eigsh(H, 36)": "ValueError.*k must",
        "eigsh(H, sigma=1)": "NotImplementedError.*OPinv",
        "eigsh(H, 3, ncv=5, maxiter=1)": "RuntimeError.*no convergence",
        "lobpcg(H, ones((36, 2)))": "ValueError.*dependent",
        "spsolve_triangular(s.tril(N, -1), b)": "LinAlgError.*singular",
        "spsolve(N, b)": "AttributeError",
    }.items():
        with pytest.raises(ApiError, match=error):
            server.run(f"{SETUP}la.{call}", **inputs())
