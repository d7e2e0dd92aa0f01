"""The tools through which a language model sees the world and acts in it."""
