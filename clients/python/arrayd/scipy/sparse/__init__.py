"""scipy.sparse, from the server's table."""

from typing import TYPE_CHECKING

from ..._functions import expose as _expose
from ..._sparse import issparse as issparse
from . import csgraph as csgraph, linalg as linalg
from ._files import load_npz as load_npz, save_npz as save_npz
from ._functions import (
    isspmatrix as isspmatrix,
    isspmatrix_coo as isspmatrix_coo,
    isspmatrix_csc as isspmatrix_csc,
    isspmatrix_csr as isspmatrix_csr,
    isspmatrix_dia as isspmatrix_dia,
    rand as rand,
    random as random,
    random_array as random_array,
)

if TYPE_CHECKING:
    from ..._stubs.scipy_sparse import *  # noqa: F403
else:
    __getattr__, __dir__ = _expose(__name__, "scipy.sparse.")
