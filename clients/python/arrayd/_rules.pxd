cimport cython

from . cimport _layout, _recording, _storage
from ._graph cimport Node
from ._storage cimport Array


@cython.locals(array=Array, node=Node, key=tuple, inputs=tuple, integers=tuple, words=str)
cpdef elementwise(row, args, dict kwargs)
@cython.locals(first=Node, second=Node)
cpdef _multiply(row, Array left, Array right)
