"""What can be done in a world, with a module for each ability."""
