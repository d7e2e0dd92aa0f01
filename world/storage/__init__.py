"""A world in one SQLite file."""
