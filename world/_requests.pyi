from protocol.messages import ActionRequest

def plain_request(text: str) -> ActionRequest | None:
    """What the codec would give, or else None: it alone reads anything unusual, and words every refusal."""
