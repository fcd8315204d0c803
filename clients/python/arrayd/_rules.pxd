cimport cython

from . cimport _layout, _recording, _storage
from ._graph cimport Node
from ._storage cimport Array

cdef object _FUSES, _REDUCES, _EXPENSIVE


@cython.locals(array=Array, node=Node, key=tuple, inputs=tuple, integers=tuple, words=str)
cpdef elementwise(row, args, dict kwargs)
@cython.locals(array=Array, node=Node, named=dict, shape=tuple, listed=tuple, words=str)
cpdef reduction(row, args, dict kwargs)
@cython.locals(stack=tuple)
cdef tuple _multiply_shapes(str name, tuple left, tuple right)
@cython.locals(first=Node, second=Node)
cpdef multiply(str name, Array left, Array right)
