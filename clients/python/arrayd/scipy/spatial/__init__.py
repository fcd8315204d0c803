"""scipy.spatial, from the server's table."""

from ..._functions import expose as _expose
from . import distance as distance

__getattr__, __dir__ = _expose(__name__, "spatial.")
