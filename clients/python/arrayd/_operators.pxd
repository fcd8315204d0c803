cimport cython

from . cimport _layout, _recording, _storage, _writing
from ._graph cimport Node
from ._storage cimport Array


cdef class Form:
    cdef public str name, before, between, after
    cdef public dict known
    cdef public object general


cdef str _write_number(Array array, other)
@cython.locals(dtypes=dict, first=Node, second=Node)
cdef _combine(Form form, Array left, Array right)
@cython.locals(dtypes=dict, node=Node, word=str)
cdef _apply(Form form, Array array, other, bint is_reflected)
