"""The shipped brains, a folder to each. They have no powers that a `Script` lacks."""
