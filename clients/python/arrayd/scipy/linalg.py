"""Those functions of scipy.linalg that the server's table has and NumPy lacks."""

from .._functions import expose as _expose

__getattr__, __dir__ = _expose(__name__, "linalg.")
