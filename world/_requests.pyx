"""Reads the small actions that clients send many times a second, when they are spelled just as the manual has them."""

from cpython.object cimport PyObject_GenericSetAttr

from attrs import NOTHING, fields
from orjson import JSONDecodeError, loads

from protocol import actions, messages, values
from protocol.wire import wire_name

cdef enum Sort:
    IDENTITY, NUMBER, FLAG, POINT, UNUSUAL

cdef enum:
    LONGEST_TEXT = 1024
    MOST_OBJECTS = 8

cdef object ActionRequest = messages.ActionRequest, WorldPosition = values.WorldPosition, new = object.__new__
cdef dict SORTS = {values.EntityId: IDENTITY, float: NUMBER, bool: FLAG, WorldPosition: POINT, str | None: UNUSUAL}
cdef dict shapes = {
    kind.tag: (kind, [(field.name, wire_name(field.name), SORTS[field.type], field.default) for field in fields(kind)])
    for kind in (
        actions.MoveEntity,
        actions.NavigateEntity,
        actions.SteerEntity,
        actions.StopEntity,
        actions.TeleportEntity,
        actions.ThrowEntity,
        actions.UseEntity,
    )
}


def plain_request(str text not None):
    if len(text) > LONGEST_TEXT or not is_shallow(text):
        return None
    try:
        given = loads(text)
    except JSONDecodeError:
        return None
    if type(given) is not dict or len(<dict>given) != 3 or (<dict>given).get("type") != "action_request":
        return None
    request_id, action = read((<dict>given).get("RequestId"), IDENTITY), action_of((<dict>given).get("Action"))
    if request_id is None or action is None:
        return None
    request = new(ActionRequest)
    PyObject_GenericSetAttr(request, "request_id", request_id)
    PyObject_GenericSetAttr(request, "action", action)
    return request


cdef bint is_shallow(str text) noexcept:
    """Of a name that is given twice, the value that is dropped could be nested past the limit."""
    cdef int opened = 0
    for letter in text:
        opened += letter == "{" or letter == "["
    return opened <= MOST_OBJECTS


cdef object action_of(given):
    tag = (<dict>given).get("action") if type(given) is dict else None
    cdef tuple shape = shapes.get(tag) if type(tag) is str else None
    if shape is None:
        return None
    cdef Py_ssize_t known = 1
    action = new(shape[0])
    for name, key, sort, value in <list>shape[1]:
        if key in <dict>given:
            value = read((<dict>given)[key], sort)
            known += 1
            if value is None:
                return None
        elif value is NOTHING:
            return None
        PyObject_GenericSetAttr(action, name, value)
    return action if known == len(<dict>given) else None


cdef object read(value, Sort sort):
    """None if it is anything but usual. orjson gives no number that is not finite."""
    if sort == NUMBER:
        return value if type(value) is float else float(value) if type(value) is int else None
    if sort == IDENTITY:
        return value if type(value) is str and is_uuid(<str>value) else None
    if sort == FLAG:
        return value if type(value) is bool else None
    if sort == UNUSUAL or type(value) is not dict or len(<dict>value) != 3:
        return None
    point = new(WorldPosition)
    for name, key in (("x", "X"), ("y", "Y"), ("z", "Z")):
        number = read((<dict>value).get(key), NUMBER)
        if number is None:
            return None
        PyObject_GenericSetAttr(point, name, number)
    return point


cdef bint is_uuid(str text) noexcept:
    if len(text) != 36:
        return False
    cdef Py_ssize_t i
    cdef unsigned int letter
    cdef bint is_hex, is_right = True
    for i in range(36):
        letter = <Py_UCS4>text[i]
        # Without branches, which random digits would send the wrong way half the time.
        is_hex = (letter - <unsigned int>c"0" < 10) | (letter - <unsigned int>c"a" < 6)
        is_right &= letter == c"-" if i in (8, 13, 18, 23) else is_hex
    return is_right
