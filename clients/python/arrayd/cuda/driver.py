"""cupy.cuda.driver. Only the server calls the driver, so its errors are the runtime's."""

from .._errors import CUDARuntimeError

CUDADriverError = CUDARuntimeError
