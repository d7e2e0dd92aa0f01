"""The nursery, connections, chunk streaming and HTTP routes."""
