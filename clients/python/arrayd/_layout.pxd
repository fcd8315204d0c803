cpdef tuple broadcast(tuple first, tuple second)
