"""Pure functions of a design: repeats, placement, validation, surfaces and the shipped designs."""
