"""Lets batches read a structure without the GIL, while whoever holds the GIL may want to change it.

A batch takes the lock while it has the GIL, and gives it up before it asks for the GIL again. So a writer need only
wait until the lock is free: no batch can start until it runs Python code, and no batch is waiting for it.
"""

cdef extern from "<pthread.h>" nogil:
    ctypedef struct Readers "pthread_rwlock_t":
        pass
    int pthread_rwlock_init(Readers* lock, void* attributes)
    int pthread_rwlock_destroy(Readers* lock)
    int start_reading "pthread_rwlock_rdlock"(Readers* lock)
    int stop_reading "pthread_rwlock_unlock"(Readers* lock)
    int pthread_rwlock_wrlock(Readers* lock)
    int pthread_rwlock_unlock(Readers* lock)


cdef inline void wait_for(Readers* readers) noexcept:
    """Call it after any Python code, and before the change."""
    pthread_rwlock_wrlock(readers)
    pthread_rwlock_unlock(readers)
