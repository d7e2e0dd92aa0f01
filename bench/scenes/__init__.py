"""Named inputs, shared by benchmarks and tests."""
