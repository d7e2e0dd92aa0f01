"""What is done once for each client who is told something, which for a delta may be hundreds of times."""

from cpython.bytes cimport PyBytes_AS_STRING
from libc.string cimport memset
from posix.uio cimport iovec

cdef extern from "<sys/socket.h>" nogil:
    struct msghdr:
        iovec *msg_iov
        size_t msg_iovlen
    ssize_t sendmsg(int socket, const msghdr *message, int flags)

cdef enum:
    MOST_PIECES = 512


cdef class Mailbox:
    cdef readonly Py_ssize_t told_bytes
    cdef list _owed
    cdef object _note_as_owed

    def __cinit__(self):
        self._owed = []

    def __init__(self, note_as_owed):
        self._note_as_owed = note_as_owed

    def tell_framed(self, bytes frame not None):
        hold(self, frame)

    def take_owed(self):
        frames, self._owed = self._owed, []
        return frames


def tell_each(mailboxes, bytes frame not None):
    for mailbox in mailboxes:
        if mailbox is None:
            raise TypeError("None is not a Mailbox")
        hold(mailbox, frame)


cdef inline int hold(Mailbox mailbox, bytes frame) except -1:
    if not mailbox._owed:
        mailbox._note_as_owed(mailbox)
    mailbox._owed.append(frame)
    mailbox.told_bytes += len(frame)
    return 0


def send_at_once(int descriptor, pieces):
    cdef iovec vectors[MOST_PIECES]
    cdef msghdr message
    cdef Py_ssize_t unsent = 0, sent
    cdef bytes piece
    # The pointers are good only while something holds the pieces.
    cdef list held = pieces if type(pieces) is list else list(pieces)
    memset(&message, 0, sizeof(message))
    message.msg_iov = vectors
    for piece in held:
        unsent += len(piece)
        if message.msg_iovlen < MOST_PIECES:
            vectors[message.msg_iovlen].iov_base = PyBytes_AS_STRING(piece)
            vectors[message.msg_iovlen].iov_len = len(piece)
            message.msg_iovlen += 1
    sent = sendmsg(descriptor, &message, 0)
    return unsent - max(sent, 0)
