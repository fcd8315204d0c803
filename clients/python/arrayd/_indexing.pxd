cimport cython

from . cimport _layout, _recording, _storage, _writing
from ._graph cimport Node
from ._storage cimport Array

cdef set _BASIC
cdef object _ELEMENT


cdef long long _clip(bound, size, default) except? -1
@cython.locals(
    extents=tuple, steps=tuple, shape=tuple, strides=tuple, text=str, view=Array, cut=slice,
    axis=Py_ssize_t, count=Py_ssize_t, offset=cython.longlong, extent=cython.longlong,
    stride=cython.longlong, start=cython.longlong, stop=cython.longlong,
)
cpdef Array select(Array array, tuple key)
@cython.locals(items=tuple, view=Array, node=Node, element=Node)
cpdef read(Array array, key)
@cython.locals(items=tuple, view=Array)
cpdef write(Array array, key, value)
