cimport cython

from . cimport _layout, _storage
from ._storage cimport Array


@cython.locals(shape=tuple)
cpdef tuple complete_shape(given, size)
cpdef tuple find_strides(Array array, tuple shape)
