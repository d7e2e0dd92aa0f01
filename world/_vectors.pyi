def use_vectors(wanted: bool) -> bool:
    """Turns the kernels' vector instructions on or off, and tells whether they are now on.

    They start on if the processor has AVX2. The answers are the same either way, to the last bit.
    """
