cimport cython

from . cimport _layout, _recording, _storage
from ._graph cimport Node
from ._storage cimport Array

cdef object _ELEMENT


@cython.locals(waiting=list)
cdef bint _only_fuses(Node node, Node old)
@cython.locals(node=Node, old=Node, text=str)
cpdef put(Array target, Array source)
@cython.locals(array=Array)
cpdef assign(Array target, value)
cpdef put_result(name, Array out, Array result)
