cimport cython


@cython.locals(extents=list)
cpdef tuple read_extents(given)
cpdef bint is_shape(tuple extents)
cpdef count_elements(tuple shape)
@cython.locals(axis=Py_ssize_t)
cpdef bint is_contiguous(tuple shape, tuple strides, itemsize)
@cython.locals(axis=Py_ssize_t)
cpdef bint is_row_major(tuple shape, tuple strides)
@cython.locals(place=Py_ssize_t)
cpdef bint is_in_order(axes)
cpdef tuple pick(items, axes)
@cython.locals(longer=tuple, shorter=tuple, shape=list)
cpdef tuple broadcast(tuple first, tuple second)
