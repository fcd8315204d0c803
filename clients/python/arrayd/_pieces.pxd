cimport cython

from ._graph cimport Node


@cython.locals(node=Node)
cpdef list list_lazy(list entries)
@cython.locals(step=Node, source=Node, texts=list, sites=list, sources=set, steps=list)
cpdef tuple _write_steps(place, count, Node forced, bint is_frugal)
@cython.locals(node=Node)
cpdef _commit(place, piece, list computed)
@cython.locals(node=Node, source=Node, chains=dict, lazy=set, before=tuple)
cpdef set _choose_fusing(place, list nodes, set overwritten)
@cython.locals(node=Node, found=set)
cpdef set _find_readers(list nodes, set sources)
@cython.locals(node=Node, needed=set, steps=list)
cpdef list _add_needed(place, list nodes, set lazy)
