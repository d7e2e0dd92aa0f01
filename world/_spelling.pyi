from protocol.components import Component

def spell_directly(*kinds: type) -> None:
    """Has these attrs classes written without the codec, which must have no rule for them but their names."""

def entry_of(key: str, part: Component) -> bytes:
    """As it stands in a JSON object: the key, a colon and the component."""
