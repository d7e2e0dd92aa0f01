"""What is done once for each client who is told something, which for a delta may be hundreds of times."""

from cpython.bytes cimport PyBytes_AS_STRING
from libc.math cimport INFINITY
from libc.string cimport memset
from posix.uio cimport iovec

cdef extern from "<sys/socket.h>" nogil:
    struct msghdr:
        iovec *msg_iov
        size_t msg_iovlen
    ssize_t sendmsg(int socket, const msghdr *message, int flags)

cdef enum:
    MOST_PIECES = 512


cdef class Outlet:
    cdef public int clear_descriptor

    def __cinit__(self):
        self.clear_descriptor = -1

    def send_if_clear(self, pieces):
        if self.clear_descriptor < 0:
            return False
        send(self, pieces if type(pieces) is list else list(pieces))
        return True


cdef class Mailbox:
    cdef public Outlet outlet
    cdef readonly Py_ssize_t told_bytes
    cdef list _owed
    cdef object _note_as_owed
    cdef double _held_since_s

    def __cinit__(self):
        self._owed = []

    def __init__(self, note_as_owed):
        self._note_as_owed = note_as_owed

    def tell_framed(self, bytes frame not None):
        hold(self, frame)
        self._held_since_s = -INFINITY


def tell_each(mailboxes, bytes frame not None):
    for mailbox in mailboxes:
        hold(<Mailbox?>mailbox, frame)


def release_each(list mailboxes not None, double now_s=0, double holding_s=0):
    cdef Mailbox mailbox
    cdef list held = []
    for each in mailboxes:
        mailbox = <Mailbox?>each
        mailbox._held_since_s = min(mailbox._held_since_s, now_s)
        if now_s - mailbox._held_since_s < holding_s:
            held.append(each)
            continue
        frames, mailbox._owed = mailbox._owed, []
        if mailbox.outlet is not None and mailbox.outlet.clear_descriptor >= 0:
            send(mailbox.outlet, frames)
        else:
            each.link.send(frames)
    return held


cdef inline int hold(Mailbox mailbox, bytes frame) except -1:
    if not mailbox._owed:
        mailbox._note_as_owed(mailbox)
        mailbox._held_since_s = INFINITY
    mailbox._owed.append(frame)
    mailbox.told_bytes += len(frame)
    return 0


cdef int send(Outlet outlet, list pieces) except -1:
    cdef iovec vectors[MOST_PIECES]
    cdef msghdr message
    cdef Py_ssize_t unsent = 0, sent
    cdef bytes piece
    memset(&message, 0, sizeof(message))
    message.msg_iov = vectors
    for piece in pieces:
        unsent += len(piece)
        if message.msg_iovlen < MOST_PIECES:
            vectors[message.msg_iovlen].iov_base = PyBytes_AS_STRING(piece)
            vectors[message.msg_iovlen].iov_len = len(piece)
            message.msg_iovlen += 1
    sent = sendmsg(outlet.clear_descriptor, &message, 0)
    if sent < unsent:
        outlet.clear_descriptor = -1
        outlet.keep_unsent(pieces, max(sent, 0))
    return 0
