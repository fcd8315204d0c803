"""scipy.spatial."""

from . import distance as distance
