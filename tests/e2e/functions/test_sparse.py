"""scipy.sparse beside SciPy. The values are small integers, so most results are exact; the others
are within 8 units of the last place."""

import math

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, numpy_run

SETUP = """s = scipy.sparse
def made(name):
    kind = getattr(s, name)
    if name.startswith('dia'): return kind((d[:3].copy(), [2, -1, 0]), shape=(4, 4))
    if name.startswith('coo'): return kind((v.copy(), (i.copy(), j.copy())), shape=(4, 4))
    return kind((v, j, searchsorted(i, arange(5)).astype('i4')), shape=(4, 4), copy=True)
R, V = s.csr_array(d), s.csr_array(d[0])
def do(A, name, *args): getattr(A, name)(*args); return A
def put(A, key, value): A[key] = value; return A
def leaves(r):
    if isinstance(r, tuple): return [leaf for item in r for leaf in leaves(item)]
    if not s.issparse(r): return [asarray(r)]
    return [r.toarray(), array([ord(c) for c in r.format] + [s.isspmatrix(r)])]
"""
EVERY_FORMAT = """
A.tocsr(); A.tocsc(); A.tocoo(); A.todia(); A.T; A.copy(); A.real; A.imag; A.conj(); A.astype('D')
A + A; A - A.T.T; A + d; d - A; A + 0; -A; A * 2; 2j * A; A / 2; A / (abs(d) + 1); A.real.tocsr() / R.real
A.multiply(d); A.multiply(d[0]); A.multiply(d[:, :1]); A.multiply(A); A.multiply(R[[1]]).toarray()
A @ A; A @ R; A @ d; A @ d[1]; d @ A; d[1] @ A; A @ d[:, :0]; A * d; A * A; A ** 2; A.dot(d[0])
A.power(2); abs(A); A.sign(); A.sin(); A.maximum(R); A.minimum(0); A.maximum(1); A.minimum(d)
A > 0; A == 0; A != R; A <= R; A == d; A.sum(); A.sum(0); A.sum(-1); A.mean(); A.mean(1)
A.count_nonzero(); A.diagonal(); A.diagonal(-1); A.diagonal(7); A.trace(1); A.nnz; A.shape
A.reshape(2, 8); A.reshape((8, -1), order='F'); A.toarray('F'); do(A, 'resize', 3, 2)
do(A, 'setdiag', 5); do(A, 'setdiag', d[0, :2], -1); do(A, '__imul__', 2); s.find(A)
s.hstack([A, A]); s.vstack([A, R]); s.bmat([[A, None], [R, A]], 'csc'); s.block_diag([A, d[:1]])
s.kron(A, d[:2], 'csr'); s.kronsum(A, R); s.tril(A, -1); s.triu(A, 1, 'csr'); s.swapaxes(A, 0, 1)
array([ord(c) for c in repr(A)]); s.issparse(A); s.isspmatrix_csr(A); s.isspmatrix_csc(A)
s.isspmatrix_coo(A); s.isspmatrix_dia(A); isinstance(A, s.sparray); isinstance(A, s.spmatrix)
"""
WITH_ENTRIES = """
A.max(); A.min(0); A.max(1); A.nanmax(0); A.max(0, explicit=True); A.argmax(0); A.argmin(1)
A.argmax(); A.nonzero(); do(A, 'sum_duplicates').data; do(A, 'eliminate_zeros').data
A.count_nonzero(1).astype(int); s.safely_cast_index_arrays(A, int64)
"""
COMPRESSED = """
A[1]; A[-1, 2]; A[:, 1]; A[::-1, 1::2]; A[[2, 2, 0]]; A[1:, [3, 0, 0]]; A[:0]; A[..., [1]]
A[[0, 1, 3], [1, 1, -1]]; A[[[0], [2]], [1, 3]]; A[d != 0]; A[R != 0]; A[d[:, 0] != 0]; A[[0, 3], 1]
put(A, (0, 1), 7); put(A, 2, d[0]); put(A, s_[:, 1], 3); put(A, s_[:2, 1:], R[:2, :3])
put(A, s_[[0, 2], :], 0); put(A, ([0, 0, 1], [1, 1, 2]), [1, 2, 3]); put(A, d != 0, 9)
put(A, ([[0], [3]], [1, 2]), [4, 5]); put(A, s_[::-1, [2, 0]], R[:, :2]); tuple(A)
A.has_sorted_indices; A.has_canonical_format; A.sorted_indices().indices; A.tocoo().row
"""
OTHERS = """
s.eye(3, 4, 1); s.eye_array(3, k=-1, format='csr'); s.identity(2, 'f4'); s.eye(2, 2, 2)
s.diags([1., -2, 1], [-1, 0, 1], (4, 5)); s.diags_array(d[0], offsets=2); s.spdiags(d, [0, 1, -2, 5], 4, 3)
s.diags([[1, 2], [3]], [0, 1], dtype=None); s.block_array([[d, None], [None, R]]); s.csr_array((2, 3))
s.coo_matrix(([1, 2], ([0, 0], [1, 1]))); s.csc_matrix(R, dtype='F'); s.csr_matrix(d[0]); s.dia_matrix(d)
s.csr_array((0, 3)) @ ones(3); s.csc_array((3, 0)) @ s.csr_array((0, 2)); s.csr_array((2, 2)).max(0)
V[1]; V[::-1]; V[[0, 2]]; V + V; V @ V; V @ d; R @ V; V.sum(); V.argmax(); V.reshape(2, 2); s.vstack([V, V])
put(V.copy(), 1, 4); getattr(s, 'matrix_transpose', lambda A: A.T)(R); s.permute_dims(R); s.csr_matrix(d).getrow(1); s.csc_matrix(d).getcol(1)
s.csr_matrix(d).getnnz(0).astype(int); s.csr_array(d * [1, inf, 1, 1]).multiply(R.T)
scipy.interpolate.BSpline.design_matrix(v, arange(-8, 9), 2); scipy.interpolate.BSpline.design_matrix(v, arange(6), 1, 'periodic')
scipy.spatial.KDTree(d).sparse_distance_matrix(scipy.spatial.KDTree(d[:3]), 5, output_type='coo_matrix')
zeros(0, s.get_index_dtype(maxval=2**31)); zeros(0, s.get_index_dtype(arange(3), check_contents=True))
s.coo_array(([1], ([2**31], [5]))).row; s.csr_matrix(([1], [2**31], [0, 1]))[:, 2**31 - 1 :].toarray()
do(s.coo_array(([1, 2, 3], ([2**40, 5, 2**40], [2**41, 9, 2**41]))), 'sum_duplicates').data
issubclass(s.SparseEfficiencyWarning, s.SparseWarning); s.random(5, 6, 0.5, rng=1).nnz; s.rand(4, 4, 1).nnz
s.random_array((9,), density=1, format='csr', data_sampler=lambda size: ones(size))
"""
REFUSED = """
R + 1; R + R[:2]; R @ d[:3]; R @ 2; R[4]; R[[0, -5]]; R[0, 0, 0]; R['x']; R.sum(2); R.sum('x'); len(R)
bool(R); R.reshape(3, 3); R ** 0; s.csr_matrix(d) ** -1; s.csr_matrix(d[:2]) ** 2; R.setdiag(1, 4)
R.astype('f2'); s.csr_array((-1, 2)); s.csr_array(ones((2, 2, 2))); s.csr_array(d, shape=(5, 5))
s.coo_array((v, (i, j)), shape=(2, 2)); s.coo_array((v[1:], (i, j))); s.dia_array((d, [0, 1, 1, 2]), shape=(4, 4))
s.hstack([R, R[:2]]); s.diags([d[0], d[0, :2]], [0, 1]); s.kronsum(R[:2], R); s.random(2, 2, 1.5)
put(R, s_[:2], d); s.csr_array((0, 3)).max(0); R.asformat('odd'); R.toarray('X')
"""


def split(text):
    return [call for line in text.strip().splitlines() for call in line.split("; ")]


def inputs(dtype="float64"):
    """The entries are unsorted and repeated, and some are zero or cancel."""
    turn = 1 + 2j if np.dtype(dtype).kind == "c" else 1
    dense = np.array([[1, 0, 2, 0], [0, 0, 0, 0], [-3, 4, 0, 1], [2, -1, 5, 3]])
    return {
        "d": (dense * turn).astype(dtype),
        "v": (np.array([2, -1, 3, 0, 4, -4, 1, 1, -2, 5]) * turn).astype(dtype),
        "i": np.array([0, 0, 0, 2, 2, 2, 3, 3, 3, 3], "i4"),
        "j": np.array([3, 1, 3, 0, 2, 2, 3, 0, 2, 1], "i4"),
    }


def compare(server, calls, start="", **given):
    lines = [f"{start}out['{n}'] = leaves({call})" for n, call in enumerate(calls)]
    program = "\n".join([SETUP + "out = {}", *lines])
    program += "\n{f'{n}.{k}': leaf for n in out for k, leaf in enumerate(out[n])}"
    found, wanted = server.run(program, **given), numpy_run(program, **given)
    assert list(found) == list(wanted)
    for key, each in wanted.items():
        assert_same(found[key], each, 8, 0, calls[int(key.split(".")[0])])


@pytest.mark.parametrize(
    "name, dtype",
    [
        ("csr_array", "float64"),
        ("csr_matrix", "int32"),
        ("csc_matrix", "complex64"),
        ("coo_array", "complex128"),
        ("dia_array", "float32"),
    ],
)
def test_formats(server, name, dtype):
    calls = EVERY_FORMAT + WITH_ENTRIES[1:] * ("dia" not in name) + COMPRESSED[1:] * ("cs" in name)
    compare(server, split(calls), f"A = made('{name}'); ", **inputs(dtype))


def test_builders_vectors_and_large_shapes(server):
    compare(server, split(OTHERS), **inputs())


def test_bad_arguments_raise_what_scipy_does(server):
    kinds = "ValueError, TypeError, IndexError, NotImplementedError"
    program = f"""{SETUP}def kind(call):
    try: call()
    except Exception as error: return [isinstance(error, each) for each in ({kinds})].index(True)
{{{", ".join(f"{call!r}: kind(lambda: {call})" for call in split(REFUSED))}}}"""
    assert_same(server.run(program, **inputs()), numpy_run(program, **inputs()))


def test_indices_are_checked_after_they_were_written(server):
    writes = {
        "csr_array": "A.indices[3] = 4; A.indices[3] = -1; A.indptr[3] = 1; A.indptr[4] = 99",
        "csc_array": "A.indptr[0] = -1; A.indices = A.indices[1:]; A.indptr = [0]; A.data = d",
        "coo_array": "A.row[0] = 4; A.col = A.col - 1; A.coords = A.coords[:1]",
        "dia_array": "A.offsets[0] = 0; A.offsets = A.offsets * 0.5; A.data = A.data[1:]",
    }
    uses = "A @ d[0]; d @ A; A.toarray(); A + R; R @ A; A.sum(); A.max(0); s.hstack([A, A])"
    for name, text in writes.items():
        for write in text.split("; "):
            program = f"{SETUP}errors = []\n"
            for use in uses.split("; ") + ["A[:, :]"] * ("dia" not in name):
                program += f"""A = made('{name}'); {write}
try: leaves({use}); errors.append(False)
except ValueError as error: errors.append('must' in str(error) or 'needs' in str(error))
"""
            assert server.run(program + "errors", **inputs()).all(), write


def test_writes_show_through_the_shared_arrays(server):
    program = """A = s.csr_array(d); B, data = A.T, A.data; A.indices[1] = 3; A[0, 0] = 8; A *= 2
C = A.copy(); C.data[:] = 0
B.toarray(), data, A @ d[3]"""
    assert_same(server.run(SETUP + program, **inputs()), numpy_run(SETUP + program, **inputs()))


def test_rows_of_very_different_lengths_are_summed_accurately(server):
    draw = np.random.default_rng(0)
    ends = np.cumsum([0, 3000, *(draw.random(400) ** 6 * 70).astype(int)])
    values = draw.normal(size=ends[-1]) * 10.0 ** draw.integers(-9, 9, ends[-1])
    values[0] = 1e200  # a running sum would lose every later row
    program = """A = scipy.sparse.csr_array((v, arange(v.size) % 5000, p), shape=(p.size - 1, 5000))
A @ ones(5000), (A.tocsc() @ ones((5000, 2)))[:, 1], A.tocoo().sum(1), A.max(1).toarray()"""
    *sums, largest = server.run(program, v=values, p=ends)
    rows = np.split(values, ends[1:-1])
    for each in sums:
        assert_same(each, [math.fsum(row) for row in rows], 2)
    assert_same(largest, [row.max(initial=0) for row in rows])


def test_a_huge_matrix_never_becomes_dense(server):
    program = """s, n, g = scipy.sparse, 200_000, random.default_rng(0)
A = s.csr_array((ones(5000), (g.integers(0, n, 5000), g.integers(0, n, 5000))), (n, n))
B = (A + A.T) @ s.eye_array(n); B[:, : n // 2] = 0; B = B.multiply(ones(n))[:, n // 2 :]
A = A.tocoo()
B.sum() == (A.col >= n // 2).sum() + (A.row >= n // 2).sum()"""
    assert server.run(program)


def test_a_sparse_matrix_is_not_taken_for_an_array(server):
    for use in ("A", "A, 1", "{'a': A}", "asarray(A)", "exp(A)"):
        with pytest.raises(ApiError, match="TypeError.*cannot be stored"):
            server.run(f"A = scipy.sparse.eye(3)\n{use}")
    with pytest.raises(ApiError, match="cannot be stored"):
        server.post("scipy.sparse.eye(3)", store="sparse")


def test_true_twice_at_one_place_is_one_true(server):
    program = """s = scipy.sparse; A, two = s.coo_array(([True, True], ([0, 0], [0, 0])), (1, 2)), s.csr_array([[2.0]])
[B.toarray()[0, 0] for B in (A * 2.0, A / 0.5, A * [2.0], A * two, s.kron(A, two), s.hstack([A, two]) * 2)]"""
    assert [float(each) for each in server.run(program)] == [2] * 6
