"""Rooms: what is in them, going to them, and crossing their thresholds."""
