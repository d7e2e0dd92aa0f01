"""What a client can ask the world to do, inside an `action_request`."""

from collections.abc import Mapping

from attrs import Factory, frozen

from protocol.blueprints import BlueprintPart, ProceduralAssetDefinition
from protocol.components import ReadoutChange
from protocol.features import FeatureChange
from protocol.routes import Route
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
from protocol.wire import Tagged, omitted_when_null


class Action(Tagged):
    """Something to do in the world. It happens whole or not at all."""

    __slots__ = ()
    tag_key = "action"


@frozen
class TakeBody(Action):
    """Gives the account a body, or returns the one it has."""

    tag = "take_body"
    blueprint: BlueprintId | None = None
    """The Settler, if left out. It needs `movement`, and must be no bigger than a body may be."""
    at: WorldPosition | None = None
    """Where to appear. Free ground near the spawn, if left out."""


@frozen
class MoveEntity(Action):
    """Walks straight toward `destination`, whose height is ignored."""

    tag = "move_entity"
    entity: EntityId
    """Needs Control, and a `movement` component."""
    destination: WorldPosition
    run: bool = False
    """Goes at a run."""


@frozen
class NavigateEntity(Action):
    """Finds a way round walls, through doorways and up stairs, and walks it as one journey."""

    tag = "navigate_entity"
    entity: EntityId
    """Needs Control, and a `movement` component."""
    destination: WorldPosition
    """Its height picks the storey."""
    run: bool = False
    """Goes at a run."""


@frozen
class GoToRoom(Action):
    """Finds a way to a room or through an exit, and walks it, opening the doors that the walker may use."""

    tag = "go_to_room"
    entity: EntityId
    """Needs Control, and a `movement` component."""
    room: str | None = None
    """A room's name or title, in any letter case, or `"outside"`."""
    exit: str | None = None
    """An exit's name, in place of `room`."""
    building: EntityId | None = None
    """By default, the one that the walker is in, and then those nearby, the nearest first."""
    run: bool = False
    """Goes at a run."""


@frozen
class DescribePlace(Action):
    """Says what room something is in, with its exits and who and what is there."""

    tag = "describe_place"
    entity: EntityId | None = None
    """Your body, if left out."""


@frozen
class StopEntity(Action):
    """Ends a journey where it has got to."""

    tag = "stop_entity"
    entity: EntityId
    """Needs Control."""


@frozen
class TeleportEntity(Action):
    """Puts a thing on the surface at `destination`, whose height picks the storey."""

    tag = "teleport_entity"
    entity: EntityId
    """Needs Control."""
    destination: WorldPosition
    """On claimed ground, needs Teleport."""


@frozen
class ThrowEntity(Action):
    """Gives a thing with weight a velocity, in metres a second, from wherever it is."""

    tag = "throw_entity"
    entity: EntityId
    """Needs Control, and a `physics` component."""
    velocity: WorldPosition


@frozen
class JumpEntity(Action):
    """Jumps, with the speed that it has. A vehicle hops, and so does one whose driver is named."""

    tag = "jump_entity"
    entity: EntityId
    """Needs Control."""
    toward: WorldPosition | None = None
    """A walker with no journey leaps this way at a walk, and then goes on there. Its height is ignored."""


@frozen
class SetRoute(Action):
    """Has a thing make its way to a route, and then follow it until it is sent anywhere else."""

    tag = "set_route"
    entity: EntityId
    """Needs Control."""
    route: Route | None = None
    """Its points are the world's own X and Z. If left out, the thing stops and has no route."""


@frozen
class ResumeRoute(Action):
    """Sends a thing back to the nearest place on the route that it has left."""

    tag = "resume_route"
    entity: EntityId
    """Needs Control."""


@frozen
class BoardEntity(Action):
    """Puts the asker's body aboard a `rideable`, or on one of a thing's `seats`."""

    tag = "board_entity"
    entity: EntityId
    """Must be within reach. Driving needs Control, and any other seat needs Use."""
    seat: str | None = None
    """One of its `seats`, by name. If left out: the seat of its `rideable`, or else the nearest that is free."""


@frozen
class LeaveEntity(Action):
    """Gets off a ride or a seat, on to clear ground beside it."""

    tag = "leave_entity"
    entity: EntityId | None = None
    """The rider, which needs Control, or what the asker's body is aboard. The asker's body, if left out."""


@frozen
class SteerEntity(Action):
    """Sets all of a vehicle's controls, which stay so until they are next set. Each is from -1 to 1."""

    tag = "steer_entity"
    entity: EntityId
    """The vehicle. Only its driver may, or with no driver its owner."""
    throttle: float = 0.0
    """Below 0 it brakes, and then reverses. At 0 it coasts to a stop."""
    steer: float = 0.0
    """Above 0 it turns right."""
    climb: float = 0.0
    """Above 0 a plane climbs."""


@frozen
class BoostEntity(Action):
    """Gives a car a burst of speed, after which it must recharge."""

    tag = "boost_entity"
    entity: EntityId
    """The vehicle. Only its driver may, or with no driver its owner."""


@frozen
class BreakEntity(Action):
    """Breaks a `breakable` thing, or knocks over one that is only `knockable`."""

    tag = "break_entity"
    entity: EntityId
    """Needs Destroy."""
    zone: str | None = None
    """Left out, all that can break does."""
    velocity: WorldPosition | None = None
    """Of the blow, which carries the debris. At most 100 m/s."""


@frozen
class RepairEntity(Action):
    """Mends what is broken, or stands up what was knocked over."""

    tag = "repair_entity"
    entity: EntityId
    """Needs Handle, Modify or Destroy."""
    zone: str | None = None
    """Left out, all of it is mended."""


@frozen
class InspectEntity(Action):
    """Describes one entity, and what the asker may do with it."""

    tag = "inspect_entity"
    entity: EntityId
    """Needs Inspect."""
    feature: str | None = omitted_when_null()
    """One of its features, to be described too. The buttons are then that feature's."""


@frozen
class SpawnBlueprint(Action):
    """Builds a design exactly at `position`."""

    tag = "spawn_blueprint"
    blueprint: BlueprintId
    position: WorldPosition
    """Where its base goes. Each chunk under any of its parts must allow you Build."""
    rotation: WorldRotation = UNTURNED


@frozen
class DemolishEntity(Action):
    """Takes down something built."""

    tag = "demolish_entity"
    entity: EntityId
    """Needs Destroy."""
    with_contents: bool = False
    """Destroys its goods too. Without this, a thing that holds any is left standing."""


@frozen
class RemoveNatural(Action):
    """Takes away a tree or a rock."""

    tag = "remove_natural"
    entity: EntityId
    """Needs Destroy."""


@frozen
class SaveBlueprint(Action):
    """Stores a new design, or with `revises` a new description of one of the asker's."""

    tag = "save_blueprint"
    # What a fetched design has besides.
    ignored = ("is_composite",)
    assigned = ("id", "creator", "version", "created_at", "supersedes", "metadata")
    name: str
    entity_type: str
    """Any identifier, such as `house`. The server gives it no meaning."""
    visual: ProceduralAssetDefinition
    components: Mapping[str, JsonText] = Factory(dict)
    """What it can do: each component's fields, under the component's name."""
    scripts: Mapping[str, str] = Factory(dict)
    """Lua source by path. Needs a `computer` component."""
    includes: tuple[BlueprintPart, ...] = ()
    """Designs that are built along with it."""
    revises: BlueprintId | None = None
    """The asker's design that this one follows."""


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
    """Each must be free."""


@frozen
class ReleaseLand(Action):
    """Gives up claimed chunks."""

    tag = "release_land"
    chunks: tuple[ChunkId, ...]
    """The asker must hold each one."""


@frozen
class InspectLand(Action):
    """Says who holds the ground at a point, and what the asker may do there."""

    tag = "inspect_land"
    at: WorldPosition
    """Any point in the chunk."""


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
    """True adds `permissions`, and false takes them away."""
    entity: EntityId | None = None
    """The thing to share. Give this or `at`."""
    at: WorldPosition | None = None
    """Any point in the claim to share."""


@frozen
class SetPublicAccess(Action):
    """Replaces what everybody may do with a thing or a claim."""

    tag = "set_public_access"
    permissions: Permission
    entity: EntityId | None = None
    """The thing to open or close. Give this or `at`."""
    at: WorldPosition | None = None
    """Any point in the claim to open or close."""


@frozen
class RequestAccess(Action):
    """Asks the owner of a thing or a claim for permissions."""

    tag = "request_access"
    permissions: Permission
    note: str | None = None
    """Shown to the owner with the question."""
    entity: EntityId | None = None
    """The thing that is wanted. Give this or `at`."""
    at: WorldPosition | None = None
    """Any point in the claim that is wanted."""


@frozen
class UseEntity(Action):
    """Uses a thing. Its design decides what that means."""

    tag = "use_entity"
    entity: EntityId
    """Needs Use. Somebody else's must be within reach."""
    feature: str | None = omitted_when_null()
    """One of its features, to be used in place of the whole. Reach is measured to that."""


@frozen
class SetFeature(Action):
    """Overrides one feature of one thing. Others of its design are not changed."""

    tag = "set_feature"
    entity: EntityId
    """Needs Modify."""
    feature: str
    change: FeatureChange


@frozen
class TransferItems(Action):
    """Moves goods from one inventory to another, all or none. Needs Handle on both.

    `item` is a name, which draws on any stacks and tops up those it arrives at, or one stack's identity.
    """

    tag = "transfer_items"
    from_: EntityId
    """The thing that gives."""
    to: EntityId
    """The thing that receives."""
    item: str
    quantity: int
    issuer: OwnerId | None = None
    """Draws only on this issuer's stacks."""
    from_inventory: str | None = None
    """One of the giver's `Named` inventories, in place of its main one."""
    to_inventory: str | None = None
    """One of the receiver's `Named` inventories, in place of its main one."""


@frozen
class ExchangeItems(Action):
    """Swaps goods between two inventories in one step."""

    tag = "exchange_items"
    a: EntityId
    """The first party's thing. Needs Handle."""
    b: EntityId
    """The second party's thing. Needs Handle."""
    give: str
    """The goods that go from `a` to `b`."""
    give_quantity: int
    take: str
    """The goods that go from `b` to `a`."""
    take_quantity: int
    give_issuer: OwnerId | None = None
    """Insists on this issuer for `give`."""
    take_issuer: OwnerId | None = None
    """Insists on this issuer for `take`."""


@frozen
class OfferItems(Action):
    """Asks the owner of `b` to accept a trade, or without `take` a gift. Needs Handle on `a` alone."""

    tag = "offer_items"
    a: EntityId
    """The thing that makes the offer."""
    b: EntityId
    """The thing whose owner is asked."""
    give: str
    """The goods that would go from `a` to `b`."""
    give_quantity: int
    take: str | None = None
    """The goods that would go from `b` to `a`."""
    take_quantity: int | None = None
    give_issuer: OwnerId | None = None
    """Insists on this issuer for `give`."""
    take_issuer: OwnerId | None = None
    """Insists on this issuer for `take`."""


@frozen
class SplitItems(Action):
    """Makes a new stack, with a new identity, out of part of one. Needs Handle and a free slot."""

    tag = "split_items"
    entity: EntityId
    """The thing that holds the stack."""
    item: ItemId
    """The stack to divide."""
    quantity: int
    """How many go into the new stack."""


@frozen
class MergeItems(Action):
    """Empties the stack `item` into the stack `into`, which is the one that survives. Needs Handle."""

    tag = "merge_items"
    entity: EntityId
    """The thing that holds both stacks."""
    item: ItemId
    into: ItemId


@frozen
class PutDownItem(Action):
    """Lays a stack at a placement of the room that its holder is in. Needs Use on the building."""

    tag = "put_down_item"
    item: str
    """A stack's identity, or a name for the first stack that has it."""
    entity: EntityId | None = None
    """The building. If left out, the one that the holder is in."""
    room: str | None = None
    """With `entity`, lets the owner of both put it in any room, from anywhere."""
    placement: str | None = None
    """If left out, the nearest within reach."""
    quantity: int | None = None
    """If left out, the whole stack."""
    guarded: bool = False
    """Only those with Handle on the building can then pick it up. Needs Handle."""
    holder: EntityId | None = None
    """What has it, in its main inventory. Needs Handle. If left out, the asker's body."""


@frozen
class PickUpItem(Action):
    """Takes a stack that lies in the holder's room. Needs Use on the building, or Handle if it is guarded."""

    tag = "pick_up_item"
    item: str
    """A stack's identity, or a name for the first stack that has it."""
    entity: EntityId | None = None
    """The building. If left out, the one that the holder is in. Named, it lets the owner of both take from anywhere."""
    quantity: int | None = None
    """If left out, the whole stack."""
    holder: EntityId | None = None
    """What gets it, in a slot of its own. Needs Handle. If left out, the asker's body."""


@frozen
class PlaceItem(Action):
    """Moves a stack that lies in a building, or is unplaced there, to any of its placements or to none."""

    tag = "place_item"
    entity: EntityId
    """The building. Needs Handle."""
    item: str
    """A stack's identity or its name."""
    room: str | None = None
    """If left out, it becomes unplaced."""
    placement: str | None = None
    """If left out, the room's first."""
    guarded: bool | None = None
    """If left out, it stays as it was."""


@frozen
class RecallItem(Action):
    """Brings a building's recallable item back to where its design starts it, from whoever has it."""

    tag = "recall_item"
    entity: EntityId
    """The building. Needs Handle."""
    item: str
    """Its identity, or a name for all that have it."""


@frozen
class ProgramEntity(Action):
    """Makes a file the machine's program, and runs it afresh in place of the one that it had."""

    tag = "program_entity"
    entity: EntityId
    """Needs Program."""
    script_path: str
    """One of the machine's files, such as `/main.lua`."""


@frozen
class StartScript(Action):
    """Starts a process from a file on a machine."""

    tag = "start_script"
    entity: EntityId
    """Needs Program."""
    script_path: str
    """One of the machine's files."""


@frozen
class StopScript(Action):
    """Stops a process on a machine."""

    tag = "stop_script"
    entity: EntityId
    """Needs Program."""
    pid: int
    """From the `Processes` of its `computer`."""


@frozen
class WriteFile(Action):
    """Makes or replaces a file on a machine. A process that is running goes on with the text it started from."""

    tag = "write_file"
    entity: EntityId
    """Needs Program."""
    path: str
    """Absolute, such as `/main.lua`."""
    text: str


@frozen
class ReadFile(Action):
    """Fetches one of a machine's files, as the `Text` of the result."""

    tag = "read_file"
    entity: EntityId
    """Needs Program."""
    path: str


@frozen
class DeleteFile(Action):
    """Deletes one of a machine's files."""

    tag = "delete_file"
    entity: EntityId
    """Needs Program."""
    path: str


@frozen
class InspectMachine(Action):
    """Fetches what a machine keeps private: its list of files, its log and its store."""

    tag = "inspect_machine"
    entity: EntityId
    """Needs Program."""


@frozen
class AnswerPrompt(Action):
    """Chooses one of a prompt's options."""

    tag = "answer_prompt"
    prompt: PromptId
    """Only whoever was asked may answer."""
    option: str
    """The `Name` of a `PromptChoice`."""
    values: Mapping[str, str] = Factory(dict)
    """An entry for each of the prompt's `Needs`, under its `Name`."""


@frozen
class SetReadout(Action):
    """Changes a reading shown above a thing."""

    tag = "set_readout"
    entity: EntityId
    """Needs Modify."""
    key: str
    """Names the reading, in lower-case letters, digits and underscores."""
    readout: ReadoutChange


@frozen
class CreateAgent(Action):
    """Employs an agent."""

    tag = "create_agent"
    name: str
    brain: str
    """One of the `Brains` in `world_bootstrap`."""
    goals: tuple[str, ...]
    """What it should work toward, in words: 1 to 16, of up to 120 characters each."""
    at: WorldPosition | None = None
    """Where it starts. The server chooses, if left out."""
    script: str | None = None
    """Lua source to think with, in place of `brain`."""


@frozen
class DismissAgent(Action):
    """Dismisses an agent of the asker's. What it built, designed and claimed stays, in the asker's charge."""

    tag = "dismiss_agent"
    agent: AgentId
