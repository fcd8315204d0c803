"""scipy.spatial, from the server's table."""

from typing import TYPE_CHECKING

from ..._functions import expose as _expose
from . import distance as distance

if TYPE_CHECKING:
    from ..._stubs.spatial import *  # noqa: F403
else:
    __getattr__, __dir__ = _expose(__name__, "spatial.")
