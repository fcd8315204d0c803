cimport cython

cdef list _names, _ENDINGS
cdef str _PACKAGE
cdef object _FUSES, _get_frame, _count_references


@cython.locals(start=str, ending=str)
cdef str _create_name()


cdef class Node:
    cdef object __weakref__
    cdef public str name, text
    cdef public tuple shape, inputs
    cdef public object place, dtype, nbytes, kind, id, host, site, parts, offset, reads
    cdef public object block, count, length
    cdef public bint is_large, has_run, has_failed

    cdef begin(self, place, dtype, tuple shape)


@cython.locals(node=Node)
cpdef Node create_node(place, dtype, tuple shape)
@cython.locals(file=str)
cpdef tuple locate(int depth)
@cython.locals(node=Node, counts=list, held=list, position=Py_ssize_t)
cpdef list find_held(list nodes)
@cython.locals(node=Node, source=Node)
cdef dict _count_uses(list nodes)
