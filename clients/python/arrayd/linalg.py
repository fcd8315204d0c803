"""numpy.linalg, from the server's table."""

from typing import TYPE_CHECKING

from numpy.linalg import LinAlgError as LinAlgError

from ._functions import expose as _expose

if TYPE_CHECKING:
    from ._stubs.linalg import *  # noqa: F403
else:
    __getattr__, __dir__ = _expose(__name__, "linalg.")
