"""scipy.fftpack, from the server's table."""

from typing import TYPE_CHECKING

from ._plans import expose_with_plans as _expose, get_fft_plan as get_fft_plan

if TYPE_CHECKING:
    from .._stubs.scipy_fftpack import *  # noqa: F403
else:
    __getattr__, __dir__ = _expose(__name__, "scipy.fftpack.")
