cimport cython


@cython.locals(serial=cython.longlong)
cdef str _create_name()


cdef class Node:
    cdef object __weakref__
    cdef public str name, text
    cdef public tuple shape, inputs
    cdef public object place, dtype, nbytes, kind, id, host, site, parts, offset, reads
    cdef public object block, count, length
    cdef public bint is_large, has_run, has_failed
