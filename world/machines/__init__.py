"""Lua processes: running their errands, containing them, and the world as their scripts see it."""
