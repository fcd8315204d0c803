"""SciPy's .npz files of sparse matrices, which are read and written here."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import _classes
from ..._sparse import PARTS, download, issparse
from ._functions import isspmatrix


def save_npz(file: Any, matrix: Any, compressed: bool = True) -> None:
    """Writes a sparse matrix in SciPy's format, to a path or a file on this machine."""
    if not issparse(matrix):
        raise TypeError(f"a sparse matrix of arrayd is needed, not a {type(matrix).__name__}")
    arrays = download(matrix)
    if matrix.format == "coo" and matrix.ndim == 2:
        arrays["row"], arrays["col"] = arrays.pop("coords")
    if not isspmatrix(matrix):
        arrays["_is_array"] = True
    save = np.savez_compressed if compressed else np.savez
    save(file, format=matrix.format.encode(), shape=matrix.shape, **arrays)


def load_npz(file: Any) -> Any:
    """Reads a sparse matrix in SciPy's format, and checks its indices. Nothing is unpickled."""
    archive = np.load(file)
    if isinstance(archive, np.ndarray):
        raise ValueError("the file holds a dense array, not a sparse matrix")
    with archive:
        arrays = dict(archive)
    if "row" in arrays and "col" in arrays:
        arrays["coords"] = arrays["row"], arrays["col"]
    try:
        format, shape = str(arrays["format"].astype(str)), arrays["shape"].tolist()
        if format not in PARTS:
            raise ValueError(f"the file's format is {format!r}, not one of {sorted(PARTS)}")
        parts = tuple([arrays[name] for name in PARTS[format]])
    except KeyError as missing:
        raise ValueError(f"the file holds no sparse matrix: it lacks {missing}") from None
    kind = "array" if arrays.get("_is_array") else "matrix"
    return _classes.find(f"scipy.sparse.{format}_{kind}")(parts, shape)
