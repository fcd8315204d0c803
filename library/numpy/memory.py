"""Memory."""

from typing import Any

import numpy as np

from library.core import Array, Like, row

_REQUIREMENTS = (
    "C C_CONTIGUOUS CONTIGUOUS F F_CONTIGUOUS FORTRAN A ALIGNED W WRITEABLE O OWNDATA E ENSUREARRAY"
)


def isfortran(a: Array) -> bool:
    """Whether it is column-major without gaps, and not row-major too."""
    return a.flags.fnc


@row(view=True)
def require(a: Like, dtype: Any = None, requirements: Any = None) -> Array:
    """As asarray, with a copy unless it has the flags, such as 'C', 'F', 'W' and 'O'."""
    letters = set()
    for given in requirements or ():
        if given.upper() not in _REQUIREMENTS.split():
            raise KeyError(given)
        letters.add(given[0].upper())
    if "C" in letters and "F" in letters:
        raise ValueError("an array cannot be required to have both orders")
    order: Any = "C" if "C" in letters else "F" if "F" in letters else "A"
    result = np.asarray(a, dtype, order)
    is_fit = all([result.flags[letter] for letter in letters if letter in "AWO"])
    return result if is_fit else result.copy(order)
