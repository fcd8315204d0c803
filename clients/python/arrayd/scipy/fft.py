"""scipy.fft, from the server's table. It is also a backend: scipy.fft.set_backend(this module)."""

from typing import TYPE_CHECKING, Any

from ..fft import config as config
from ._plans import expose_with_plans as _expose, get_fft_plan as get_fft_plan

__ua_domain__ = "numpy.scipy.fft"
_find, _list = _expose(__name__, "scipy.fft.")

if TYPE_CHECKING:
    from .._stubs.scipy_fft import *  # noqa: F403
else:
    __getattr__, __dir__ = _find, _list


def __ua_function__(method: Any, args: Any, kwargs: Any) -> Any:
    try:
        function = _find(method.__name__)
    except AttributeError:
        return NotImplemented
    return function(*args, **kwargs)
