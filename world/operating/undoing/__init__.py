"""How each kind of entry in the journal is undone."""
