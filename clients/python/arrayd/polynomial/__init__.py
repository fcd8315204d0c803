"""numpy.polynomial."""

from . import polynomial as polynomial, polyutils as polyutils
