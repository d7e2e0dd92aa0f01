"""The slots of an attrs class, read and filled by their offsets. An object must be of the very class they are from."""

from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF

cdef extern from "<structmember.h>":
    ctypedef struct PyMemberDef:
        Py_ssize_t offset
    ctypedef struct PyMemberDescrObject:
        PyMemberDef* d_member
    PyTypeObject PyMemberDescr_Type
    object PyType_GenericAlloc(type kind, Py_ssize_t items)


cdef inline Py_ssize_t offset_of(type kind, str name) except -1:
    slot = getattr(kind, name)
    if Py_TYPE(slot) != &PyMemberDescr_Type:
        raise TypeError(f"{kind.__name__}.{name} is not a slot")
    return (<PyMemberDescrObject*>slot).d_member.offset


cdef inline object slot_at(owner, Py_ssize_t offset):
    cdef PyObject* value = (<PyObject**>(<char*><PyObject*>owner + offset))[0]
    if value == NULL:
        raise AttributeError(f"a {type(owner).__name__} has an empty slot")
    return <object>value


cdef inline object blank(type kind):
    return PyType_GenericAlloc(kind, 0)


cdef inline void fill(owner, Py_ssize_t offset, value) noexcept:
    """Only for a slot that is still empty."""
    Py_INCREF(value)
    (<PyObject**>(<char*><PyObject*>owner + offset))[0] = <PyObject*>value
