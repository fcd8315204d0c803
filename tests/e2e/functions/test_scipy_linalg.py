"""scipy.linalg, against SciPy."""

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, numpy_run, random_array
from refusals import assert_refused_alike

SETUP = """from scipy import linalg as la
v = x[0]; p = x @ x.conj().T + 5 * eye(5, dtype=x.dtype); a = x + 4 * eye(5, dtype=x.dtype)
s = stack([a, p, a.T])
"""
DTYPES = ["float32", "float64", "complex128"]


def compare(server, calls, dtype="float64", roundings=200):
    """Each result lies within so many roundings of its largest element."""
    calls = [call.strip() for call in calls.strip().replace("\n", ";").split(";")]
    inputs = {"x": random_array((5, 5), dtype), "t": random_array((70, 6), dtype, 1)}
    program = SETUP + "".join(f"r{i} = [{call}]\n" for i, call in enumerate(calls))
    named = ", ".join(f"{call!r}: r{i}" for i, call in enumerate(calls))
    program += f"{{f'{{k}} {{i}}': y for k, r in {{{named}}}.items() for i, y in enumerate(r)}}"
    results, wanted = server.run(program, **inputs), numpy_run(program, **inputs)
    assert list(results) == list(wanted)
    eps = np.finfo(np.result_type(dtype, "f4")).eps
    for name, result in results.items():
        size = np.max(np.abs(wanted[name]), initial=1)
        assert_same(result, wanted[name], 0, roundings * float(eps * size), name)


@pytest.mark.parametrize("dtype", DTYPES)
def test_systems(server, dtype):
    calls = """
    la.solve(a, v); la.solve(s, x[:, :2]); la.solve(a[:1, :1], v); la.inv(s); la.det(s)
    la.solve(a.real, v.real, transposed=True); la.solve(a[:0, :0], v[:0])
    *[la.solve(a, x, lower, assume_a=kind) for kind in ('sym', 'diagonal') for lower in (0, 1)]
    *[la.solve(a, v, assume_a=kind) for kind in ('tridiagonal', 'upper triangular', 'banded')]
    la.solve(triu(p), v, assume_a='pos'); la.inv(tril(p), assume_a='her', lower=True)
    *[la.solve_triangular(a, x, k, i & 1, i > 1) for k in (0, 'T', 2) for i in range(4)]
    la.solve_triangular(s, v); la.cho_solve(la.cho_factor(p), v)
    la.cho_solve(la.cho_factor(p, True), s); la.cholesky(triu(p)); la.cholesky(tril(p), True)
    triu(la.cho_factor(p)[0]); *la.lstsq(t.T, x[0, :1] * t[:6], 0.9)
    *[y.real if i == 1 else y for i, y in enumerate(la.lstsq(t, t[:, 0] ** 2))]
    *la.pinv(t, return_rank=True); la.pinv(s, rtol=0.5); la.pinvh(p - 20, atol=7)
    float(la.norm(v)); float(la.norm(x, 1)); la.norm(s, axis=1, keepdims=True)"""
    compare(server, calls, dtype)


@pytest.mark.parametrize("dtype", DTYPES)
def test_elimination(server, dtype):
    calls = """
    *la.lu(x); *la.lu(t, p_indices=True); *la.lu(t.T, True); *la.lu(t[:9]); *la.lu(stack([x, p]))
    *la.lu(stack([t, t[::-1]]), True); *la.lu_factor(t * array([1, 0, 1, 1, 1, 1], 'f4'))
    *la.lu_factor(x); *la.lu_factor(x[:1]); *la.lu_factor(x[:0, :0])
    *[la.lu_solve(la.lu_factor(a[::-1]), b, trans) for b in (v, s) for trans in (0, 1, 2)]"""
    compare(server, calls, dtype)


@pytest.mark.parametrize("dtype", DTYPES)
def test_decompositions(server, dtype):
    """Signs and phases of vectors are open."""
    calls = """
    *map(abs, la.qr(t, mode='economic')); abs(la.qr(t)[1]); la.qr(t)[0].shape
    *map(abs, la.qr(t, mode='r')); abs(la.qr(t, mode='raw')[1]); *map(abs, la.svd(x)); la.svdvals(t)
    *la.polar(t); *la.polar(a, 'left'); abs(la.orth(t[:, [0, 1, 0]])); abs(la.null_space(x[:4]))
    *map(abs, la.eigh(tril(p))); la.eigvalsh(triu(p), lower=False, subset_by_index=[1, 2])
    *[abs(y) for k in (1, 2, 3) for y in la.eigh(x + x.conj().T, p, type=k)]
    *map(abs, la.eigh(p, subset_by_value=(6, 12))); sort(abs(la.eigvals(x)))
    sort(abs(la.eig(x)[1]), None); la.eig(triu(a))[1].dtype == x.dtype"""
    compare(server, calls, dtype, 1000)


@pytest.mark.parametrize("dtype", DTYPES)
def test_functions_of_matrices(server, dtype):
    calls = """
    la.expm(x); la.expm(stack([x / 100, 9 * x, -p])); la.expm(2.5); la.expm(x[:0, :0])
    la.cosm(x); la.sinm(x); la.tanm(x / 4); la.coshm(x); la.sinhm(x); la.tanhm(x / 4)
    la.sqrtm(p); la.sqrtm(x); la.sqrtm(s); la.logm(p); la.logm(x) + 0j; la.signm(x)
    la.fractional_matrix_power(a, -0.3); la.fractional_matrix_power(a, 2)"""
    compare(server, calls, dtype, 1000)


def test_awkward_matrices(server):
    """Those without enough eigenvectors, singular ones, and those of very different scales."""
    calls = """
    *[f(eye(3) * k + eye(3, k=1)) for f in (la.sqrtm, la.logm, la.signm) for k in (2, -3, 1j + 1)]
    la.fractional_matrix_power([[1, 1], [0, 1]], 0.25); la.sqrtm(diag([4, 0]))
    la.expm([[1, 1e9], [0, -1]]) / [[1, 1e9], [1, 1]]; la.expm([[-1e9, 1], [0, 1]])
    la.norm(v * 1e300) / 1e300; la.norm(v * 1e-300) * 1e300; isnan(la.expm(x * nan))"""
    compare(server, calls, roundings=1000)


@pytest.mark.parametrize("dtype", ["int16", "complex64"])
def test_special_matrices(server, dtype):
    calls = """
    la.toeplitz(v); la.toeplitz(x, t[0]); la.toeplitz([]); la.hankel(v); la.hankel(v, t[0] / 2)
    la.circulant(x); la.circulant(2); la.companion(x + 200); la.leslie(x, v[1:]); la.fiedler(x)
    *[la.fiedler_companion(t[:n, 0]) for n in (2, 3, 6, 7)]; la.fiedler([3])
    *[la.convolution_matrix(x[:2, :4], n, m) for n in (1, 2, 7) for m in ('full', 'same', 'valid')]
    la.block_diag(); la.block_diag(x, [], 2, s); la.khatri_rao(x, x[:2]); la.diagsvd(v, 5, 7)
    la.hadamard(8); la.hadamard(1, 'f4'); la.hilbert(4); la.helmert(4); la.helmert(3, True)
    la.dft(6); la.dft(5, 'sqrtn'); la.dft(0); *la.bandwidth(triu(x, -1)[:4]); *la.bandwidth(s)
    *la.bandwidth(x[:0]); la.issymmetric(x + x.T); la.ishermitian(x)
    la.ishermitian(p, rtol=1e-3)"""
    compare(server, calls, dtype, 4)


def test_small_integers_take_scipys_dtypes(server):
    compare(server, "la.inv(a); la.solve(a, v); la.det(a); la.lu(a)[1]; la.expm(a // 50)", "int16")


def test_bad_arguments(server):
    calls = """la.solve(x, t); la.solve(t, t); la.solve(x * 0, v); la.solve(x * nan, v); la.inv(v)
    la.solve(x, v, assume_a='x'); la.solve(-p, v, assume_a='pos'); la.inv(x * 0); la.det(t)
    la.solve_triangular(x * 0, v); la.solve_triangular(x, v * inf); la.cholesky(-p); la.lu(v)
    la.cho_solve((p, True), t); la.lu_solve(la.lu_factor(x), t); la.qr(x, mode='reduced')
    la.svd(v); la.eigh(p, subset_by_index=[0, 5]); la.eigh(p, -p); la.eigh(p, p, type=4)
    la.expm(t); la.sqrtm(t); la.logm(t); la.norm(v * nan); la.pinv(x, atol=-1); la.lstsq(x, t)
    la.companion([0, 1]); la.companion([1]); la.leslie(v, v); la.hadamard(6); la.dft(2, 'x')
    la.khatri_rao(x, t); la.convolution_matrix(v, 0); la.bandwidth(v); la.diagsvd(v, 2, 2)"""
    inputs = {"x": random_array((5, 5), "f8"), "t": np.ones((7, 6))}
    assert_refused_alike(server, SETUP, calls, **inputs)
    for call, text in [
        ("lu_solve((eye(2), array([0, 2])), ones(2))", "position"),
        ("sqrtm(eye(2, k=1))", "LinAlgError.*eigenvectors"),
        ("qr(eye(2), pivoting=True)", "pivoting"),
        ("eig(eye(2), eye(2))", "not supported"),
    ]:
        with pytest.raises(ApiError, match=text):
            server.run(f"scipy.linalg.{call}")
