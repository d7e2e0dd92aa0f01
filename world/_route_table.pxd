from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

ctypedef unsigned long long Key

cdef struct Slot:
    Key key
    int value  # Never 0, which marks an empty slot.

# A hash table that only grows. Its owner frees `slots`.
cdef struct Table:
    Slot* slots
    int count, capacity


cdef inline Key mixed(Key key, double figure) noexcept:
    cdef Key bits
    memcpy(&bits, &figure, sizeof(Key))
    key = (key ^ bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 29)


cdef inline Key cell_key(int column, int row) noexcept:
    return (<Key><unsigned int>column << 32) | <unsigned int>row


cdef inline Slot* slot_among(Slot* slots, int capacity, Key key) noexcept:
    cdef int i = ((key * 0x9E3779B97F4A7C15ULL) >> 40) & (capacity - 1)
    while slots[i].value and slots[i].key != key:
        i = (i + 1) & (capacity - 1)
    return slots + i


cdef inline int value_of(const Table* table, Key key) noexcept:
    return slot_among(table.slots, table.capacity, key).value if table.capacity else 0


cdef inline Slot* slot_for(Table* table, Key key) except NULL:
    """The key's slot. If its value is 0 the key is new, and the caller gives it one."""
    cdef Slot* larger
    cdef int i, capacity
    if 2 * table.count >= table.capacity:
        capacity = max(2048, 2 * table.capacity)
        larger = <Slot*>calloc(capacity, sizeof(Slot))
        if larger == NULL:
            raise MemoryError()
        for i in range(table.capacity):
            if table.slots[i].value:
                slot_among(larger, capacity, table.slots[i].key)[0] = table.slots[i]
        free(table.slots)
        table.slots, table.capacity = larger, capacity
    cdef Slot* slot = slot_among(table.slots, table.capacity, key)
    if not slot.value:
        slot.key = key
        table.count += 1
    return slot
