cimport numpy as cnp


cdef inline cnp.ndarray as_doubles(given):
    """In C order. numpy's own conversion takes as long as a small query to find that it has nothing to do."""
    if (
        cnp.PyArray_Check(given)
        and cnp.PyArray_TYPE(<cnp.ndarray>given) == cnp.NPY_DOUBLE
        and cnp.PyArray_ISCARRAY_RO(<cnp.ndarray>given)
    ):
        return <cnp.ndarray>given
    return cnp.PyArray_FROMANY(given, cnp.NPY_DOUBLE, 0, 0, cnp.NPY_ARRAY_IN_ARRAY)
