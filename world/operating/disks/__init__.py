"""Adding datadisks to a world, and removing them."""
