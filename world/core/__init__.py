"""A world's state, and the one way in which it changes."""
