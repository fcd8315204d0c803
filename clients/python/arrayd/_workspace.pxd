cdef class Place:
    cdef public list log
    cdef public Py_ssize_t cut, length, limit
    cdef public bint has_unusual
    cdef public object workspace, index, name, capacity, counted, pool_limit, watched_bytes
    cdef public object written_bytes, arrived_bytes, held_bytes, collected_bytes
