from libc.math cimport fabs

# Polynomials of degree four at most, as coefficients from the constant up.


cdef inline double value_at(const double* terms, int degree, double t) noexcept nogil:
    cdef double value = terms[degree]
    cdef int i
    for i in range(degree - 1, -1, -1):
        value = value * t + terms[i]
    return value


cdef inline void add_square(double* quartic, double weight, double a, double b, double c) noexcept nogil:
    """Adds weight * (a + b t + c t²)²."""
    quartic[0] += weight * a * a
    quartic[1] += weight * 2 * a * b
    quartic[2] += weight * (b * b + 2 * a * c)
    quartic[3] += weight * 2 * b * c
    quartic[4] += weight * c * c


cdef inline double root_between(const double* terms, int degree, double low, double high) noexcept nogil:
    """The root of a polynomial that is monotonic, and changes sign, between two times."""
    cdef bint rises = value_at(terms, degree, low) < value_at(terms, degree, high)
    cdef double t = (low + high) / 2, value, slope, following
    cdef int i
    for _ in range(100):
        value, slope = terms[degree], 0
        for i in range(degree - 1, -1, -1):
            slope, value = slope * t + value, value * t + terms[i]
        if value == 0:
            break
        if (value < 0) == rises:
            low = t
        else:
            high = t
        following = t - value / slope if slope != 0 else low
        if not low < following < high:
            following = (low + high) / 2
        if fabs(following - t) <= 1e-15 * fabs(t):
            return following
        t = following
    return t


cdef inline int turning_points(const double* terms, int degree, double low, double high, double* found) noexcept nogil:
    cdef double slope[4]
    cdef int i
    for i in range(degree):
        slope[i] = (i + 1) * terms[i + 1]
    return roots(slope, degree - 1, low, high, found)


cdef inline int roots(const double* terms, int degree, double low, double high, double* found) noexcept nogil:
    """Where a polynomial changes sign between two times, in order. Its turning points keep them apart."""
    if degree < 1:
        return 0
    cdef double ends[4]
    cdef int pieces = turning_points(terms, degree, low, high, ends) + 1, count = 0, i
    ends[pieces - 1] = high
    for i in range(pieces):
        if (value_at(terms, degree, low) < 0) != (value_at(terms, degree, ends[i]) < 0):
            found[count] = root_between(terms, degree, low, ends[i])
            count += 1
        low = ends[i]
    return count


cdef inline double first_descent(const double* quartic, double low, double high) noexcept nogil:
    """The first time at which a quartic is at most zero and falling, or 1e300."""
    cdef double ends[4]
    cdef int pieces = turning_points(quartic, 4, low, high, ends) + 1, i
    cdef double before, after
    ends[pieces - 1] = high
    for i in range(pieces):
        before, after = value_at(quartic, 4, low), value_at(quartic, 4, ends[i])
        if after < min(before, 0.0):
            return low if before <= 0 else root_between(quartic, 4, low, ends[i])
        low = ends[i]
    return 1e300
