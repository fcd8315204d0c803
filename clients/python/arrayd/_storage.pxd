cimport cython

from . cimport _layout
from ._graph cimport Node


cdef class Array:
    cdef object __weakref__
    cdef public str _suffix
    cdef public tuple _shape, _strides
    cdef public object _cell, _base, _dtype, _offset
    cdef public bint _is_row_major, _writable


@cython.locals(kind=type)
cdef _allocate()
@cython.locals(array=Array)
cpdef Array wrap(Node node)
@cython.locals(seen=Array)
cpdef Array begin_view(Array array)
cpdef tuple strides_of(Array array)
@cython.locals(words=list, axis=Py_ssize_t)
cpdef lay_out(Array array, tuple shape, tuple strides, offset, dtype)
cpdef Node node_of(Array array)
cpdef is_same(Array first, Array second)
@cython.locals(seen=Array)
cpdef Array view(Array array, tuple shape, tuple strides, offset, dtype=*)
cpdef Array transpose(Array array, axes)
@cython.locals(array=Array)
cpdef Array arrange(Node node, axes)
cpdef size_of(Array array)
cpdef bint is_contiguous(Array array, str order=*)
@cython.locals(node=Node, source=Node)
cpdef read_known(Array array)
