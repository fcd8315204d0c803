"""NumPy's exceptions and warnings, and those that the client adds."""

from numpy.exceptions import (
    AxisError as AxisError,
    ComplexWarning as ComplexWarning,
    DTypePromotionError as DTypePromotionError,
    ModuleDeprecationWarning as ModuleDeprecationWarning,
    RankWarning as RankWarning,
    TooHardError as TooHardError,
    VisibleDeprecationWarning as VisibleDeprecationWarning,
)

from ._errors import (
    ArrayLostError as ArrayLostError,
    ConflictError as ConflictError,
    NoEquivalentError as NoEquivalentError,
    ServerError as ServerError,
    UnreachableError as UnreachableError,
)
