"""Sparse matrices. Few of these calls make an array, so the client has tests of its own."""

_FORMATS = """csr_array(r); csc_array(r); coo_array(r); dia_array(r); csr_matrix(r); csc_matrix(r)
coo_matrix(r); dia_matrix(r); sparray(); spmatrix(); SparseWarning(); SparseEfficiencyWarning()
issparse(r); isspmatrix(r); isspmatrix_csr(r); isspmatrix_csc(r); isspmatrix_coo(r)
isspmatrix_dia(r); eye(2); eye_array(2); identity(2); diags(v); diags_array(v); spdiags(r, i, 4, 4)
random(3, 3); rand(3, 3); random_array((3, 3)); block_array([[r]]); bmat([[r]]); hstack([r])
vstack([r]); block_diag([r]); kron(r, r); kronsum(r, r); tril(r); triu(r); find(r)
matrix_transpose(@); permute_dims(@); swapaxes(@, 0, 1); get_index_dtype(i)
safely_cast_index_arrays(@)"""
_SOLVERS = """linalg.LinearOperator((4, 4), p.dot); linalg.aslinearoperator(p); linalg.norm(@)
linalg.cg(p, v); linalg.cgs(p, v); linalg.bicgstab(p, v); linalg.gmres(p, v); linalg.minres(p, v)
linalg.lsqr(p, v); linalg.lsmr(p, v); linalg.eigsh(p, 1); linalg.svds(p, 1); linalg.lobpcg(p, r)
linalg.matrix_power(@, 2); linalg.spsolve_triangular(@, v); csgraph.connected_components(@)"""


def _qualified(text):
    calls = text.replace("@", "scipy.sparse.csr_array(p)").replace("\n", "; ").split("; ")
    return "\n".join(f"scipy.sparse.{call}" for call in calls)


ELSEWHERE = {
    "functions/test_sparse.py": _qualified(_FORMATS),
    "functions/test_sparse_solvers.py": _qualified(_SOLVERS),
}
