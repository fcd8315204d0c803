cimport cython

from ._graph cimport Node


@cython.locals(node=Node)
cpdef list list_lazy(list entries)
@cython.locals(step=Node, source=Node, texts=list, sites=list, sources=set, steps=list)
cpdef tuple _write_steps(place, count, Node forced, bint is_frugal)
@cython.locals(node=Node)
cpdef _commit(place, piece, list computed)
