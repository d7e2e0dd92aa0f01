"""The servers that ours is measured beside. Each listens on loopback, prints its port, and ends with its input."""
