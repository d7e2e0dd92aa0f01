"""The events that are waiting to happen, in order of time and then of sequence."""

cimport cython

from heapq import heappop, heappush


@cython.final
cdef class Schedule:
    cdef dict waiting
    # Replaced and cancelled events stay in it until they surface. Tuples compare many times faster than events do.
    cdef list heap
    cdef object changed, note, next_serial, make_event

    def __init__(self, stored, changed, next_serial, make_event):
        self.changed, self.note, self.next_serial, self.make_event = changed, changed.note, next_serial, make_event
        self.waiting = {(event.kind, event.entity): event for event in stored}
        self.put_in_order()

    def __len__(self):
        return len(self.waiting)

    def first(self):
        while self.heap:
            _, _, event, key = <tuple>self.heap[0]
            if self.waiting.get(key) is event:
                return event
            heappop(self.heap)
        return None

    def pending(self, kind, entity):
        return self.waiting.get((kind, entity))

    def ticks_of(self, kind, entity):
        event = self.waiting.get((kind, entity))
        return None if event is None else event.ticks

    def set_if_sooner(self, kind, entity, ticks):
        event = self.waiting.get((kind, entity))
        if event is None or ticks < event.ticks:
            self.set(kind, entity, ticks)

    def set(self, kind, entity, ticks, other=None):
        self.change((kind, entity), self.make_event(ticks, self.next_serial(), kind, entity, other))

    def cancel(self, kind, entity):
        self.change((kind, entity), None)

    def cancel_each(self, kinds, entity):
        for kind in kinds:
            self.change((kind, entity), None)

    def undo(self):
        for key, (old, _) in self.changed.items():
            self.install(key, old)

    cdef int change(self, tuple key, event) except -1:
        old = self.waiting.get(key)
        if old is not event:
            self.note(key, old, event)
            self.install(key, event)
        return 0

    cdef int install(self, tuple key, event) except -1:
        if event is None:
            self.waiting.pop(key, None)
            return 0
        self.waiting[key] = event
        heappush(self.heap, (event.ticks, event.sequence, event, key))
        if len(self.heap) > 2 * len(self.waiting) + 64:
            self.put_in_order()
        return 0

    cdef int put_in_order(self) except -1:
        self.heap = sorted([(event.ticks, event.sequence, event, key) for key, event in self.waiting.items()])
        return 0
