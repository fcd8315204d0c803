# Written by tests/stubs.py from the server's table.
from typing import Any

def eye_array(m: Any, n: Any = None, *, k: Any = 0, dtype: Any = float, format: Any = None) -> Any:
    """A sparse array with ones on a diagonal."""

def eye(m: Any, n: Any = None, k: Any = 0, dtype: Any = ..., format: Any = None) -> Any:
    """A sparse matrix with ones on a diagonal."""

def identity(n: Any, dtype: Any = "d", format: Any = None) -> Any:
    """The sparse identity matrix."""

def diags_array(
    diagonals: Any, /, *, offsets: Any = 0, shape: Any = None, format: Any = None, dtype: Any = ...
) -> Any:
    """A sparse array with these diagonals. Integers become floats unless dtype is given."""

def diags(
    diagonals: Any, offsets: Any = 0, shape: Any = None, format: Any = None, dtype: Any = ...
) -> Any:
    """As diags_array, for a sparse matrix."""

def spdiags(data: Any, diags: Any, m: Any = None, n: Any = None, format: Any = None) -> Any:
    """A sparse matrix whose diagonals are the rows of data, with each value in its own
    column."""

def SparseWarning(*args: Any) -> Any:
    """The base of the warnings about sparse matrices, which only the Python client gives."""

def SparseEfficiencyWarning(*args: Any) -> Any:
    """An operation fills a sparse matrix."""

def sparray(*args: Any) -> Any:
    """The base of the sparse arrays, whose * and ** are elementwise."""

def spmatrix(*args: Any) -> Any:
    """The base of the sparse matrices, whose * and ** are matrix products."""

def csr_array(*args: Any) -> Any:
    """A sparse array with compressed rows. It takes a matrix, a shape, (data, (row, col))
    or (data, indices, indptr), and then shape=None, dtype=None and copy=False."""

def csc_array(*args: Any) -> Any:
    """A sparse array with compressed columns. It takes what csr_array does."""

def coo_array(*args: Any) -> Any:
    """A sparse array with the coordinates of each entry. It takes a matrix, a shape or
    (data, (row, col)), and then shape=None, dtype=None and copy=False."""

def dia_array(*args: Any) -> Any:
    """A sparse array of whole diagonals. It takes a matrix, a shape or (data, offsets),
    and then shape=None, dtype=None and copy=False."""

def csr_matrix(*args: Any) -> Any:
    """As csr_array, with the operators of a matrix."""

def csc_matrix(*args: Any) -> Any:
    """As csc_array, with the operators of a matrix."""

def coo_matrix(*args: Any) -> Any:
    """As coo_array, with the operators of a matrix."""

def dia_matrix(*args: Any) -> Any:
    """As dia_array, with the operators of a matrix."""

def block_array(blocks: Any, *, format: Any = None, dtype: Any = None) -> Any:
    """A sparse array from a list of rows of blocks. None stands for zeros."""

def bmat(blocks: Any, format: Any = None, dtype: Any = None) -> Any:
    """As block_array, but a sparse matrix unless a block is a sparse array."""

def hstack(blocks: Any, format: Any = None, dtype: Any = None) -> Any:
    """Sparse matrices side by side."""

def vstack(blocks: Any, format: Any = None, dtype: Any = None) -> Any:
    """Sparse matrices one above another."""

def block_diag(mats: Any, format: Any = None, dtype: Any = None) -> Any:
    """Matrices along the diagonal of a sparse one."""

def kron(A: Any, B: Any, format: Any = None) -> Any:
    """The sparse Kronecker product."""

def kronsum(A: Any, B: Any, format: Any = None) -> Any:
    """kron(I, A) + kron(B, I), of square matrices."""

def tril(A: Any, k: Any = 0, format: Any = None) -> Any:
    """The entries on and below a diagonal."""

def triu(A: Any, k: Any = 0, format: Any = None) -> Any:
    """The entries on and above a diagonal."""

def find(A: Any) -> Any:
    """The rows, columns and values of the elements that are not zero."""

def matrix_transpose(A: Any) -> Any:
    """The transpose of a sparse matrix with two axes."""

def permute_dims(A: Any, axes: Any = None, copy: Any = False) -> Any:
    """A sparse matrix with its axes in this order, or reversed."""

def swapaxes(A: Any, axis1: Any, axis2: Any) -> Any:
    """A copy of a sparse matrix with two axes exchanged."""

def get_index_dtype(arrays: Any = (), maxval: Any = None, check_contents: Any = False) -> Any:
    """int32 if that holds maxval and the arrays' dtypes, or their contents; else int64."""

def safely_cast_index_arrays(A: Any, idx_dtype: Any = "int32", msg: Any = "") -> Any:
    """The index arrays of a sparse matrix in another dtype, or a ValueError if they do not
    fit."""
