cimport cython

from . cimport _bodies
from ._graph cimport Node


cdef class Place:
    cdef public Workspace workspace
    cdef public list log
    cdef public str terms
    cdef public Py_ssize_t cut, length, limit
    cdef public bint has_unusual
    cdef public object index, name, capacity, counted, pool_limit, watched_bytes
    cdef public object written_bytes, arrived_bytes, held_bytes, collected_bytes


cdef class Piece:
    cdef Workspace _workspace
    cdef list _sites
    cdef dict _refs
    cdef public str work
    cdef public bytes data
    cdef public list released, kept, ids
    cdef public long long number
    cdef public bint has_steps, is_queued

    @cython.locals(released=str)
    cdef write(self, str members)


cdef class Workspace:
    cdef public str name, lease_members, program_head, piece_head
    cdef public list places, dropped, lent, undone
    cdef public dict outlines, held, lost
    cdef public set inherited
    cdef public long long count
    cdef public object link, lease, terms, on_use, lock, stream

    @cython.locals(place=Place)
    cpdef adopt(self, Node node, str id)
    cpdef count_dropped_bytes(self)
    @cython.locals(claims=list, ids=list)
    cdef tuple _list_dropped(self)
    @cython.locals(place=Place)
    cdef _forget_dropped(self, list claims, list ids)
    @cython.locals(node=Node, members=str, names=list, prefix=str, id=str)
    cpdef enqueue(self, Piece piece)
