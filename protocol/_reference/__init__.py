"""The wire described from its own types, for pages and for a JSON Schema."""
