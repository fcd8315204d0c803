"""scipy.signal, from the server's table."""

from typing import TYPE_CHECKING

from ..._functions import expose as _expose
from . import windows as windows

if TYPE_CHECKING:
    from ..._stubs.signal import *  # noqa: F403
else:
    __getattr__, __dir__ = _expose(__name__, "signal.")
