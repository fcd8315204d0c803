cimport cython

from . cimport _graph, _pieces
from ._graph cimport Node
from ._workspace cimport Place

cdef object ref, _WRITE, LARGE_BYTES


@cython.locals(node=Node)
cpdef find_place(inputs, index=*)
@cython.locals(node=Node)
cpdef Place admit(inputs, Place place=*)
@cython.locals(place=Place)
cdef watch(Node node)
@cython.locals(node=Node)
cpdef Node record(Place place, str text, tuple inputs, dtype, tuple shape)
@cython.locals(first=Node, node=Node)
cpdef gather(tuple inputs)
@cython.locals(node=Node)
cpdef Node derive(str text, tuple inputs, dtype, tuple shape, kind)
@cython.locals(old=Node, node=Node, place=Place, read=tuple)
cpdef Node write(cell, str before, str after, tuple inputs)
