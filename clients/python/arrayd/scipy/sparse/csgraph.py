"""scipy.sparse.csgraph, from the server's table."""

from typing import TYPE_CHECKING

from ..._functions import expose as _expose

if TYPE_CHECKING:
    from ..._stubs.scipy_sparse_csgraph import *  # noqa: F403
else:
    __getattr__, __dir__ = _expose(__name__, "scipy.sparse.csgraph.")
