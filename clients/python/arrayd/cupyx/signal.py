"""cupyx.signal, from the server's table."""

from .._functions import expose as _expose

__getattr__, __dir__ = _expose(__name__, "cupyx.signal.")
