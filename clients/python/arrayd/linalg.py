"""numpy.linalg, from the server's table."""

from numpy.linalg import LinAlgError as LinAlgError

from ._functions import expose as _expose

__getattr__, __dir__ = _expose(__name__, "linalg.")
