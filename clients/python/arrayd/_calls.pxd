cimport cython

from ._storage cimport Array


cdef dict _tidy(dict kwargs)
cpdef call_row(row, args, dict kwargs)
