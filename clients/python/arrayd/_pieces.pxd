cimport cython

from . cimport _bodies
from ._graph cimport Node
from ._workspace cimport Piece, Place, Workspace

cdef object ref, _FUSES, _WRITE
cdef Py_ssize_t FIRST_PIECE, _LONGEST_PIECE, _LONGEST_FRUGAL, _LONGEST_CHAIN, _LONGEST_BROADCAST


cpdef add_load(Place place, written=*, arrived=*)
cpdef relieve(Place place)
cpdef flush(Place place, bint everything=*, Node forced=*)
@cython.locals(node=Node, nodes=list)
cpdef list list_lazy(list entries)
@cython.locals(node=Node, source=Node, chains=dict, lazy=set, before=tuple)
cdef set _choose_fusing(Place place, list nodes, set overwritten)
@cython.locals(node=Node, found=set)
cdef set _find_readers(list nodes, set sources)
@cython.locals(node=Node, idle=set)
cdef set _choose_idle(list nodes, set wanted)
@cython.locals(node=Node, overwritten=set, failed=set, lazy=set)
cdef set _choose_lazy(Place place, list nodes, bint is_frugal)
@cython.locals(node=Node, needed=set, steps=list)
cdef list _add_needed(Place place, list nodes, set lazy)
@cython.locals(node=Node, step=Node, source=Node, sites=list, inputs=dict, refs=dict, steps=list)
cdef tuple _write_steps(Place place, Py_ssize_t count, Node forced, bint is_frugal)
@cython.locals(node=Node)
cdef _commit(Place place, Piece piece, list computed)
@cython.locals(node=Node, piece=Piece, left=list)
cdef _queue(Place place, Py_ssize_t count, Node forced=*, bint is_frugal=*)
