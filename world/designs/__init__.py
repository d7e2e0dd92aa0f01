"""What can be worked out from a design alone, with no world: its faults, its parts' places and its solids."""
