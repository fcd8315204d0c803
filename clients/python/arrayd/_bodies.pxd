cimport cython

from ._graph cimport Node


cpdef bytes write_request(str head, str members)
cpdef str write_words(list words)
@cython.locals(parts=list, step=Node, text=str)
cdef str write_text(list steps, str ending)
cpdef str write_input(Node node, workspace)
@cython.locals(members=list, name=str, described=str)
cpdef str write_work(list steps, str ending, dict inputs)
