cimport cython

from . cimport _recording, _storage
from ._graph cimport Node
from ._storage cimport Array


@cython.locals(node=Node, old=Node)
cpdef put(Array target, Array source)
cpdef assign(Array target, value)
cpdef put_result(name, Array out, Array result)
