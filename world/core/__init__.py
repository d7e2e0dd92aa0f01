"""The state of a world, and the record of what changed."""
