cimport cython

from . cimport _bodies, _graph, _pieces
from ._graph cimport Node
from ._workspace cimport Place, Workspace

cdef object _EXPENSIVE, _REDUCES, _SCALAR_BYTES, LARGE_BYTES, SMALL_BYTES, Request
cdef Py_ssize_t _LONGEST


cpdef allocate(Place place, request)


cdef class Program:
    cdef public Place place
    cdef public list steps
    cdef list _sources
    cdef dict _inputs
    cdef set _named

    @cython.locals(node=Node, source=Node, waiting=list, count=Py_ssize_t)
    cdef add(self, roots)
    @cython.locals(node=Node, kept=list, wanted=set, costly=set, again=bint)
    cpdef list add_extras(self, list roots)
    cpdef write(self, str result, str members)
    @cython.locals(node=Node)
    cpdef run(self, str result, str members)
    @cython.locals(node=Node, result=list, stores=list, members=str, position=Py_ssize_t)
    cdef deliver(self, list nodes, Node fetched)


@cython.locals(place=Place)
cpdef settle(Node node, dict part)
@cython.locals(program=Program)
cpdef Program prepare(Place place, roots)
@cython.locals(node=Node, program=Program)
cpdef compute_at(Place place, list roots, Node fetched)
cpdef read_small(Node node)
@cython.locals(node=Node)
cpdef list list_held(Place place)
@cython.locals(node=Node)
cpdef synchronize(Place place)
