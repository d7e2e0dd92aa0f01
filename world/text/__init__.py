"""Files that people write by hand: their encodings, YAML, and the line that a problem is on."""
