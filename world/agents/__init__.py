"""Agents: employing them, their brains' view of the world, and the account that is given of each."""
