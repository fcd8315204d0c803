"""CuPy's and NumPy's interface to the arrays of an arrayd server.

    import arrayd as cp  # the server comes from ARRAYD_URL, or from cp.connect(url, token=...)
    cp.asnumpy(cp.random.randn(1000, 1000).mean(axis=0))

Every function that is not listed here comes from the server's table, when it is first asked for.
"""

from typing import TYPE_CHECKING

from . import (
    _exchange,
    _functions,
    _indexing,
    _protocols,
    _session,
    _version,
    cuda as cuda,
    cupyx as cupyx,
    exceptions as exceptions,
    fft as fft,
    lib as lib,
    linalg as linalg,
    polynomial as polynomial,
    random as random,
    scipy as scipy,
    testing as testing,
)
from ._array import ndarray as ndarray
from ._callbacks import (
    apply_along_axis as apply_along_axis,
    fromfunction as fromfunction,
    piecewise as piecewise,
)
from ._config import (
    clear_memo as clear_memo,
    fuse as fuse,
    memoize as memoize,
    show_config as show_config,
)
from ._dropin import install_as_cupy as install_as_cupy
from ._errors import (
    ArrayLostError as ArrayLostError,
    ConflictError as ConflictError,
    ServerError as ServerError,
    UnreachableError as UnreachableError,
)
from ._exchange import (
    array as array,
    asarray as asarray,
    ascontiguousarray as ascontiguousarray,
    asfortranarray as asfortranarray,
    asnumpy as asnumpy,
    astype as astype,
    evaluate as evaluate,
    format_float_positional as format_float_positional,
    format_float_scientific as format_float_scientific,
    from_dlpack as from_dlpack,
    frombuffer as frombuffer,
    fromfile as fromfile,
    fromiter as fromiter,
    fromstring as fromstring,
    genfromtxt as genfromtxt,
    load as load,
    loadtxt as loadtxt,
    require as require,
    save as save,
    savetxt as savetxt,
    savez as savez,
    savez_compressed as savez_compressed,
)
from ._former import (
    asfarray as asfarray,
    in1d as in1d,
    msort as msort,
    trapz as trapz,
    who as who,
)
from ._functions import ufunc as ufunc
from ._kernels import (
    ElementwiseKernel as ElementwiseKernel,
    RawKernel as RawKernel,
    RawModule as RawModule,
    ReductionKernel as ReductionKernel,
)
from ._named import attach as attach, forget as forget, store as store, stored as stored
from ._numpys import *  # noqa: F403
from ._queries import (
    broadcast as broadcast,
    can_cast as can_cast,
    common_type as common_type,
    errstate as errstate,
    finfo as finfo,
    get_array_module as get_array_module,
    iinfo as iinfo,
    may_share_memory as may_share_memory,
    ndim as ndim,
    result_type as result_type,
    shape as shape,
    shares_memory as shares_memory,
)
from ._remote import remote as remote
from ._session import Session as Session, connect as connect
from ._vectorize import vectorize as vectorize
from .cuda import is_available as is_available
from .cuda.memory import get_default_memory_pool as get_default_memory_pool
from .cuda.pinned_memory import get_default_pinned_memory_pool as get_default_pinned_memory_pool

asanyarray = _exchange.asarray
flatiter = _indexing.Flat
current_session = _session.current

__version__ = _version.VERSION
__array_api_version__ = "2025.12"
__array_namespace_info__ = _protocols.NamespaceInfo

if TYPE_CHECKING:
    from ._stubs.numpy import *  # noqa: F403
else:
    __getattr__, __dir__ = _functions.expose(__name__, "")
