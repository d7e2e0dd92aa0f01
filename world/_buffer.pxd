from libc.stdlib cimport realloc


cdef inline int reserve(void** items, int* capacity, int needed, size_t item_size) except -1:
    """Grows a C array to hold `needed` items. Pointers into it do not survive this."""
    if needed <= capacity[0]:
        return 0
    cdef int larger = max(needed, 2 * capacity[0], 4)
    cdef void* moved = realloc(items[0], larger * item_size)
    if moved == NULL:
        raise MemoryError()
    items[0] = moved
    capacity[0] = larger
    return 0
