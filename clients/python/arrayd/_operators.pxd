cimport cython

from . cimport _layout, _recording, _rules, _storage, _writing
from ._graph cimport Node
from ._storage cimport Array

cdef object _DOUBLE, FLOAT64, INT64, write_float


cdef class Form:
    cdef public str name, before, between, after
    cdef public dict known
    cdef public object general


@cython.locals(value=cython.double)
cdef str _write_number(Array array, other)
@cython.locals(dtypes=dict, first=Node, second=Node)
cdef _combine(Form form, Array left, Array right)
@cython.locals(dtypes=dict, node=Node, word=str)
cdef _apply(Form form, Array array, other, bint is_reflected)
