"""What a client can ask the world to do, inside an `action_request`."""

from collections.abc import Mapping

from attrs import Factory, frozen

from protocol.blueprints import BlueprintPart, ProceduralAssetDefinition
from protocol.components import ReadoutChange
from protocol.values import (
    UNTURNED,
    AgentId,
    BlueprintId,
    ChunkId,
    EntityId,
    ItemId,
    JsonText,
    OwnerId,
    Permission,
    PromptId,
    WorldPosition,
    WorldRotation,
)
from protocol.wire import Tagged


class Action(Tagged):
    __slots__ = ()
    tag_key = "action"


@frozen
class TakeBody(Action):
    """Gives the account a body, or returns the one it has."""

    tag = "take_body"
    blueprint: BlueprintId | None = None
    at: WorldPosition | None = None


@frozen
class MoveEntity(Action):
    """Walks straight toward `destination`, whose height is ignored."""

    tag = "move_entity"
    entity: EntityId
    destination: WorldPosition


@frozen
class StopEntity(Action):
    """Ends a journey where it has got to."""

    tag = "stop_entity"
    entity: EntityId


@frozen
class TeleportEntity(Action):
    """Puts a thing on the surface at `destination`, whose height picks the storey."""

    tag = "teleport_entity"
    entity: EntityId
    destination: WorldPosition


@frozen
class ThrowEntity(Action):
    """Gives a thing with weight a velocity, in metres a second, from wherever it is."""

    tag = "throw_entity"
    entity: EntityId
    velocity: WorldPosition


@frozen
class InspectEntity(Action):
    """Describes one entity, and what the asker may do with it."""

    tag = "inspect_entity"
    entity: EntityId


@frozen
class SpawnBlueprint(Action):
    """Builds a design exactly at `position`."""

    tag = "spawn_blueprint"
    blueprint: BlueprintId
    position: WorldPosition
    rotation: WorldRotation = UNTURNED


@frozen
class DemolishEntity(Action):
    """Takes down something built."""

    tag = "demolish_entity"
    entity: EntityId
    with_contents: bool = False


@frozen
class RemoveNatural(Action):
    """Takes away a tree or a rock."""

    tag = "remove_natural"
    entity: EntityId


@frozen
class SaveBlueprint(Action):
    """Stores a new design, or with `revises` a new description of one of the asker's."""

    tag = "save_blueprint"
    name: str
    entity_type: str
    visual: ProceduralAssetDefinition
    components: Mapping[str, JsonText] = Factory(dict)
    scripts: Mapping[str, str] = Factory(dict)
    includes: tuple[BlueprintPart, ...] = ()
    revises: BlueprintId | None = None


@frozen
class DeleteBlueprint(Action):
    """Deletes a design of the asker's that nothing depends on."""

    tag = "delete_blueprint"
    blueprint: BlueprintId


@frozen
class ClaimLand(Action):
    """Claims all of these chunks, or none."""

    tag = "claim_land"
    chunks: tuple[ChunkId, ...]


@frozen
class ReleaseLand(Action):
    """Gives up claimed chunks."""

    tag = "release_land"
    chunks: tuple[ChunkId, ...]


@frozen
class InspectLand(Action):
    """Says who holds the ground at a point, and what the asker may do there."""

    tag = "inspect_land"
    at: WorldPosition


@frozen
class EvictEntity(Action):
    """Moves off the asker's claim, unharmed, a thing that arrived after the claim was made."""

    tag = "evict_entity"
    entity: EntityId


@frozen
class SetAccess(Action):
    """Grants or revokes permissions. `to` is an owner, a login name or `entity:<uuid>`."""

    tag = "set_access"
    to: str
    permissions: Permission
    granting: bool = True
    entity: EntityId | None = None
    at: WorldPosition | None = None


@frozen
class SetPublicAccess(Action):
    """Replaces what everybody may do with a thing or a claim."""

    tag = "set_public_access"
    permissions: Permission
    entity: EntityId | None = None
    at: WorldPosition | None = None


@frozen
class RequestAccess(Action):
    """Asks the owner of a thing or a claim for permissions."""

    tag = "request_access"
    permissions: Permission
    note: str | None = None
    entity: EntityId | None = None
    at: WorldPosition | None = None


@frozen
class UseEntity(Action):
    """Uses a thing. Its design decides what that means."""

    tag = "use_entity"
    entity: EntityId


@frozen
class TransferItems(Action):
    """Moves goods from one inventory to another, all or none. Needs Handle on both.

    `item` is a name, which draws on any stacks and tops up those it arrives at, or one stack's identity.
    """

    tag = "transfer_items"
    from_: EntityId
    to: EntityId
    item: str
    quantity: int
    issuer: OwnerId | None = None
    from_inventory: str | None = None
    to_inventory: str | None = None


@frozen
class ExchangeItems(Action):
    """Swaps goods between two inventories in one step."""

    tag = "exchange_items"
    a: EntityId
    b: EntityId
    give: str
    give_quantity: int
    take: str
    take_quantity: int
    give_issuer: OwnerId | None = None
    take_issuer: OwnerId | None = None


@frozen
class OfferItems(Action):
    """Asks the owner of `b` to accept a trade, or without `take` a gift. Needs Handle on `a` alone."""

    tag = "offer_items"
    a: EntityId
    b: EntityId
    give: str
    give_quantity: int
    take: str | None = None
    take_quantity: int | None = None
    give_issuer: OwnerId | None = None
    take_issuer: OwnerId | None = None


@frozen
class SplitItems(Action):
    """Makes a new stack, with a new identity, out of part of one. Needs Handle and a free slot."""

    tag = "split_items"
    entity: EntityId
    item: ItemId
    quantity: int


@frozen
class MergeItems(Action):
    """Empties the stack `item` into the stack `into`, which is the one that survives. Needs Handle."""

    tag = "merge_items"
    entity: EntityId
    item: ItemId
    into: ItemId


@frozen
class ProgramEntity(Action):
    """Names the script that a machine runs."""

    tag = "program_entity"
    entity: EntityId
    script_path: str


@frozen
class StartScript(Action):
    """Starts a process from a file on a machine."""

    tag = "start_script"
    entity: EntityId
    script_path: str


@frozen
class StopScript(Action):
    """Stops a process on a machine."""

    tag = "stop_script"
    entity: EntityId
    pid: int


@frozen
class AnswerPrompt(Action):
    """Chooses one of a prompt's options."""

    tag = "answer_prompt"
    prompt: PromptId
    option: str
    values: Mapping[str, str] = Factory(dict)


@frozen
class SetReadout(Action):
    """Changes a reading shown above a thing."""

    tag = "set_readout"
    entity: EntityId
    key: str
    readout: ReadoutChange


@frozen
class CreateAgent(Action):
    """Employs an agent."""

    tag = "create_agent"
    name: str
    brain: str
    goals: tuple[str, ...]
    at: WorldPosition | None = None
    script: str | None = None


@frozen
class DismissAgent(Action):
    """Dismisses an agent of the asker's."""

    tag = "dismiss_agent"
    agent: AgentId
