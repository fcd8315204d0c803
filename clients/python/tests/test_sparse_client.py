"""Sparse matrices and their solvers."""

import os
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
import scipy.sparse as theirs
import scipy.sparse.linalg
from compare import run_examples

import arrayd as cp
from arrayd.scipy import sparse as ours
from arrayd.scipy.sparse import linalg

LINE = theirs.diags_array([-1.0, 2.5, -1], offsets=[-1, 0, 1], shape=(30, 30)).tocsr()
B = np.cos(np.arange(30))


def close(found, wanted, tolerance=1e-12):
    np.testing.assert_allclose(cp.asnumpy(found), wanted, 0, tolerance)


def test_matrices_come_from_scipy_and_go_back():
    for name in ("csr_array", "csc_matrix", "coo_array", "dia_matrix"):
        host = getattr(theirs, name)(LINE[:7])
        made = getattr(ours, name)(host)
        assert isinstance(made.data, cp.ndarray) and ours.issparse(made) and not ours.issparse(host)
        assert ours.isspmatrix(made) == ("matrix" in name) and cp.get_array_module(made) is cp
        for back in (made.get(), pickle.loads(pickle.dumps(made)).get()):
            assert type(back) is type(host) and (back != host).nnz == 0
    close(ours.csc_array(theirs.lil_matrix(LINE)).toarray(), LINE.toarray())
    close(ours.coo_array(LINE).row, LINE.tocoo().row)


def test_changes_show_and_broken_indices_are_refused():
    A = same = ours.csr_array((LINE.data, LINE.indices, LINE.indptr))
    A *= 2
    A[0, 5], A.data[0] = 7, 1
    assert (
        A is same and A.tocsr() is A and next(iter(A)).toarray()[:6].tolist() == [1, -2, 0, 0, 0, 7]
    )
    A.indices[4] = 30
    for use in (A.get, lambda: (A @ B).get(), lambda: ours.csr_array((B[:1], [9], [0, 1]), (1, 2))):
        with pytest.raises(ValueError, match="indices must be"):
            use()
    with pytest.raises(TypeError, match="cannot be stored"):
        cp.store("sparse", ours.eye(3))


def test_products_wait_for_nothing_and_a_solve_is_one_request(session):
    def count():
        return session.counts["programs"] + session.counts["dry_runs"]

    A, x = ours.csr_array(LINE), cp.asarray(B)
    cp.evaluate(A @ x, A.T @ x)
    before = count()
    y = A.T @ (A @ x)
    assert count() == before
    found, info = linalg.cg(A, y, rtol=1e-13)
    assert count() == before + 1 and info == 0
    operator, before = linalg.aslinearoperator(A), session.counts["programs"]
    found, info = linalg.cg(operator, found, rtol=1e-13)
    assert session.counts["programs"] == before + 1
    close(found, B, 1e-10)


def test_pythons_functions_run_here():
    A, seen = ours.csr_array(LINE), []

    class Operator(linalg.LinearOperator):
        def _matvec(self, x):
            return A @ x

        _rmatvec = _matvec

    for name in ("cg", "cgs", "bicgstab", "gmres", "minres", "lsqr", "lsmr"):
        options = {"iter_lim" if name == "lsqr" else "maxiter": 2}
        options |= {"restart": 2} if name == "gmres" else {}
        solve = getattr(linalg, name)
        close(solve(Operator(float, A.shape), B, **options)[0], solve(A, B, **options)[0].get())
    x, _ = linalg.cg(A, B, rtol=0.01, callback=seen.append)
    close(seen[-1], scipy.sparse.linalg.cg(LINE, B, rtol=0.01)[0])
    close(x, seen[-1].get())
    close(B @ linalg.aslinearoperator(A), B @ LINE)
    small = LINE[:6, :6].toarray()
    operator = linalg.LinearOperator((6, 6), cp.asarray(small).dot, cp.asarray(small).dot)
    largest = np.linalg.eigvalsh(small)[-1:]
    close(linalg.eigsh(operator, 1)[0], largest)
    close(linalg.svds(operator, 1)[1], largest)
    close(
        linalg.eigsh(linalg.LinearOperator(A.shape, A.dot), 2, ncv=29, tol=1e-3)[0],
        np.linalg.eigvalsh(LINE.toarray())[-2:],
        1e-4,
    )
    close(linalg.lobpcg(operator, B[:6, None], tol=1e-7, maxiter=50)[0], largest)


def test_lobpcg_warns_when_it_misses_its_tolerance():
    A = ours.csr_array(LINE)
    for each in A, lambda x: A @ x:
        with pytest.warns(UserWarning, match="not converged: after 1 steps") as caught:
            linalg.lobpcg(each, B[:, None], maxiter=1)
        assert [warning.filename for warning in caught] == [__file__]


def test_files_are_scipys(tmp_path):
    path, names = tmp_path / "A.npz", ("csr_array", "csc_matrix", "coo_matrix", "dia_array")
    for host in *[getattr(theirs, name)(LINE[:7]) for name in names], theirs.coo_array(B):
        theirs.save_npz(path, host)
        made = ours.load_npz(path)
        made.data *= 2
        ours.save_npz(path, made, compressed=host.format == "csr")
        back = theirs.load_npz(path)
        assert type(back) is type(host)
        close(back.toarray(), 2 * host.toarray(), 0)
    whole = {"format": "csr", "shape": (1, 2), "data": [1.0], "indices": [1], "indptr": [0, 1]}
    for arrays, error in [
        (whole | {"indices": [2]}, "indices must be"),
        (whole | {"indptr": [0, 2]}, "indptr must"),
        (whole | {"format": "bsr"}, "format is 'bsr'"),
        (whole | {"data": [None]}, "pickle"),
        ({"x": B}, "no sparse matrix"),
    ]:
        np.savez(path, **arrays)
        with pytest.raises(ValueError, match=error):
            ours.load_npz(path)


def test_random_matrices_repeat_with_their_seed():
    first, second = [ours.random(9, 9, 0.3, rng=cp.random.default_rng(4)) for _ in range(2)]
    assert (first != second).nnz == 0 and (ours.rand(9, 9, 0.3) != ours.rand(9, 9, 0.3)).nnz > 0
    assert ours.random(4, 5, 0.5, "csr", data_rvs=np.ones).sum() == 10


def test_the_librarys_exceptions_are_pythons():
    assert issubclass(ours.SparseEfficiencyWarning, ours.SparseWarning)
    assert issubclass(cp.scipy.signal.BadCoefficients, UserWarning)
    with pytest.warns(ours.SparseEfficiencyWarning):
        assert (ours.eye(2) == 0).nnz == 2
    with warnings.catch_warnings(action="error"):
        assert (ours.eye(2) != 0).nnz == 2


def test_the_manuals_example():
    run_examples("docs/sparse.md")


def test_nothing_is_imported_unasked():
    program = """import sys, arrayd
assert "arrayd.scipy.sparse" not in sys.modules
arrayd.scipy.sparse.linalg.LinearOperator
assert "scipy" not in sys.modules"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", program], check=True, env=environment)
