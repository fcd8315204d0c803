cimport cython

from ._graph cimport Node


@cython.locals(node=Node)
cpdef list list_lazy(list entries)
