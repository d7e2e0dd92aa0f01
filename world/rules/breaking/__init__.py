"""Things that break or are knocked over. The rules of motion report each hit, and debris is left to clients."""

from world.rules.breaking.asking import break_entity, may_repair, open_to_anybody, repair_entity
from world.rules.breaking.damage import MENDING_EVENT, MENDING_RULE
from world.rules.breaking.hits import Hit, answering_for, is_fragile, push, strike, would_knock_over

__all__ = [
    "MENDING_EVENT",
    "MENDING_RULE",
    "Hit",
    "answering_for",
    "break_entity",
    "is_fragile",
    "may_repair",
    "open_to_anybody",
    "push",
    "repair_entity",
    "strike",
    "would_knock_over",
]
