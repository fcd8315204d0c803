cimport cython

from ._graph cimport Node
from ._workspace cimport Place


@cython.locals(node=Node)
cpdef Node record(Place place, str text, tuple inputs, dtype, tuple shape)
@cython.locals(first=Node, node=Node)
cpdef gather(tuple inputs)
@cython.locals(node=Node)
cpdef Node derive(str text, tuple inputs, dtype, tuple shape, kind)
@cython.locals(old=Node, node=Node, place=Place)
cpdef Node write(cell, str before, str after, tuple inputs)
