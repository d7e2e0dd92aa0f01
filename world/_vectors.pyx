"""Whether the kernels use vector instructions."""

vectors_are_on = has_avx2()


def use_vectors(bint wanted):
    global vectors_are_on
    vectors_are_on = wanted and has_avx2()
    return vectors_are_on
