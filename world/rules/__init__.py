"""One module per ability: its actions and its events."""
