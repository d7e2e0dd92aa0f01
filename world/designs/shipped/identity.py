"""The identities of shipped designs, which are the same in every world and every release."""

import uuid

from protocol.values import BlueprintId

_NAMESPACE = uuid.UUID("6f1c0b52-9d3e-4a47-8b65-2e7a51c4d9f0")


def shipped_id(name: str) -> BlueprintId:
    return BlueprintId(str(uuid.uuid5(_NAMESPACE, name)))
