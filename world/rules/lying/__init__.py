"""Items that lie in a building: at a placement in one of its rooms, or unplaced."""
