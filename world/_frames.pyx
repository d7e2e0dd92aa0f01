"""Reads the one kind of WebSocket frame (RFC 6455, section 5.2) that nearly every client's message comes in."""

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

cdef enum:
    FINAL_TEXT = 0x81
    MASKED = 0x80
    TWO_BYTE_LENGTH = 126
    MASK_BYTES = 4
    MOST_PAYLOAD_BYTES = 0xFFFF

# Only ever used with the GIL held.
cdef char unmasked[MOST_PAYLOAD_BYTES]


def text_frame_at(bytes data not None, Py_ssize_t at):
    cdef Py_ssize_t available = len(data) - at, header_bytes = 2 + MASK_BYTES, length
    if at < 0 or available < header_bytes:
        return None
    cdef const unsigned char *frame = <const unsigned char *>data + at
    if frame[0] != FINAL_TEXT or not frame[1] & MASKED:
        return None
    length = frame[1] - MASKED
    if length > TWO_BYTE_LENGTH:
        return None
    if length == TWO_BYTE_LENGTH:
        length = frame[2] << 8 | frame[3]
        header_bytes += 2
        if length < TWO_BYTE_LENGTH:
            return None
    if available < header_bytes + length:
        return None
    unmask(frame + header_bytes - MASK_BYTES, frame + header_bytes, length)
    try:
        return PyUnicode_DecodeUTF8(unmasked, length, NULL), at + header_bytes + length
    except UnicodeDecodeError:
        return None


cdef void unmask(const unsigned char *mask, const unsigned char *payload, Py_ssize_t length) noexcept:
    cdef uint32_t key, word
    cdef Py_ssize_t index, in_words = length - length % MASK_BYTES
    memcpy(&key, mask, MASK_BYTES)
    for index in range(0, in_words, 4):
        memcpy(&word, payload + index, MASK_BYTES)
        word ^= key
        memcpy(unmasked + index, &word, MASK_BYTES)
    for index in range(in_words, length):
        unmasked[index] = payload[index] ^ mask[index - in_words]
