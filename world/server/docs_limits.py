"""The server's bounds as tables, with every figure read from the constant that enforces it."""

from collections.abc import Iterator, Mapping
from types import ModuleType

import attrs
from attrs import frozen

from lua import limits as lua_limits
from protocol import limits as wire_limits
from protocol._reference.catalogue import MOST_ENTRIES, meaning_of
from protocol._reference.docstrings import docstring
from world.agents import employing, thoughts
from world.core.computing import LOG_LINES_KEPT
from world.core.world import Quotas
from world.designs import limits as design_limits
from world.machines import execution, failures, runtimes
from world.machines.api import timers
from world.rules import (
    access,
    bodies,
    files,
    messaging,
    offers,
    programs,
    prompts,
    reach,
    signals,
    using,
    visitors,
)
from world.server import framing, outbox, registrar, slow_bodies, vigil, websocket
from world.server.settings import Limits

# A constant that is not named here is listed all the same, under its docstring or else its name.
_CAPTIONS = {
    "PROTOCOL_VERSION": "The protocol's version",
    "TICKS_PER_SECOND": "Ticks in a simulated second",
    "SIMULATION_SPEEDS": "Speeds of the clock",
    "CHUNK_SIZE_M": "A chunk's side",
    "CHUNKS_PER_REGION": "Chunks along a region's side",
    "REGION_SIZE_M": "A region's side",
    "HEIGHTMAP_RESOLUTION": "Heights along a chunk's side",
    "HEIGHTMAP_SPACING_M": "From one height to the next",
    "SEA_LEVEL_M": "Sea level",
    "MAX_MESSAGE_BYTES": "One message",
    "MAX_JSON_DEPTH": "Nesting of JSON",
    "MAX_JSON_COLLECTIONS": "Objects and arrays in one message",
    "MAX_JSON_VALUES": "Values of any kind in one message",
    "MAX_WATCHED_CHUNKS": "Chunks that one connection watches",
    "MAX_NAME_CHARS": "A name",
    "MAX_CLAIMED_CHUNKS_AT_ONCE": "Chunks that one action claims or releases",
    "MAX_CHAT_CHARS": "A line of chat",
    "LOCAL_CHAT_M": "How far local chat carries",
    "WORLD_REACH_M": "X and Z, either side of the origin",
    "LOWEST_Y_M": "The lowest Y",
    "HIGHEST_Y_M": "The highest Y",
    "MAX_JOURNEY_M": "One journey",
    "MAX_THROW_M_PER_S": "A throw",
    "MAX_PARTS": "Parts in a design, with repeats expanded",
    "MAX_PATH_POINTS": "Points in one path",
    "MAX_PROBLEMS": "Problems that one refusal lists",
    "MAX_IDENTIFIER_CHARS": "An identifier",
    "MAX_TAG_CHARS": "A tag",
    "MAX_CHAIN_DEPTH": "Parts in a chain of parents, counting the root",
    "SIZE_M": "A part's size along each axis",
    "MAX_SIDEWAYS_M": "A design's extent to each side of its origin",
    "MAX_UP_M": "A design's extent above its origin",
    "MAX_DOWN_M": "A design's extent below its origin",
    "ROUNDING_M": "Rounding that is forgiven at a limit",
    "COORDINATE_M": "Any coordinate, as written",
    "REPEAT_COUNT": "Copies in a repeat",
    "MIN_STEP_M": "A repeat's step",
    "PRISM_POINTS": "Corners of a prism",
    "RIBBON_POINTS": "Points of a ribbon",
    "MIN_POINT_SPACING_M": "From one point of a path to the next",
    "IN_A_LINE_M": "A corner this near the line between its neighbours is no corner",
    "TOUCHING_M": "Edges of an outline this close are touching",
    "MIN_OUTLINE_AREA_M2": "The area of a prism's outline",
    "MAX_POINTS_IN_ALL": "Path points in a whole design",
    "MAX_DRAWINGS": "Drawings in a design",
    "MAX_DRAWING_BYTES": "One drawing",
    "MAX_DRAWING_DEPTH": "Nesting of a drawing's elements",
    "TILING_PER_M": "Repeats of a drawing",
    "MAX_SCRIPTS": "Scripts in a design",
    "MAX_SCRIPT_BYTES": "One script",
    "MAX_SCRIPT_PATH_CHARS": "A script's path",
    "MAX_INCLUDES": "Includes in a design",
    "MAX_INCLUDE_OFFSET_M": "An include's distance from the origin",
    "MAX_COMPOSITE_ENTITIES": "Entities in one composite",
    "MAX_COMPOSITE_PARTS": "Parts in one composite, counting a design each time it is included",
    "MAX_COMPOSITE_POINTS": "Path points in one composite, counted likewise",
    "MAX_COMPONENT_CHARS": "One component's JSON",
    "SPEED_M_PER_S": "Walking and swimming speeds in `movement`",
    "GRAVITY_M_PER_S2": "Gravity in `physics`",
    "FRACTION": "Restitution, friction and rolling resistance in `physics`",
    "SENSOR_RANGE_M": "The range of a `sensor`",
    "SENSOR_RESULTS": "Results from a `sensor`",
    "STORAGE_BYTES": "The storage of a `computer`",
    "INVENTORY_SLOTS": "Slots in an `inventory`",
    "MAX_NAMED_INVENTORIES": "Named inventories on one thing",
    "STACK_LIMIT": "An item's `StackLimit`",
    "STOCK_QUANTITY": "Goods that a design comes with, in a stack and in all",
    "CAPACITY_WH": "Capacity in `energy`",
    "DRAW_W": "Draw in `energy`, unless it is 0",
    "USE_RANGE_M": "The range of an `interactable`",
    "MAX_PART_CHANGES": "Entries in `WhenUsed`",
    "BACK_AFTER_S": "The wait in `AndBackAfterSeconds`",
    "TURN_DEG": "A part's turn",
    "TURN_RATE_DEG_PER_S": "How fast a part turns",
    "SLIDE_M": "A part's slide",
    "SLIDE_RATE_M_PER_S": "How fast a part slides",
    "MAX_READOUTS": "Readings above one thing",
    "MAX_READOUT_TEXT_CHARS": "A reading's `Text`",
    "READOUT_VALUE": "A reading's `Value` and `Limit`",
    "READOUT_MAXIMUM": "A reading's `Maximum`",
    "READOUT_ORDER": "A reading's `Order`",
    "MEMORY_BYTES": "The memory of one process",
    "SOURCE_BYTES": "One source file",
    "INSTRUCTIONS_PER_EVENT": "Instructions in one event",
    "LUA_TIME_S": "Processor time in Lua, in one event",
    "EVENT_TIME_S": "Processor time in one event, with the calls that it makes",
    "DATA_DEPTH": "Nesting of tables in `store`, or in one call",
    "DATA_VALUES": "Values in `store`, or in one call",
    "DATA_TEXT_BYTES": "Text in one call",
    "STORE_TIME_S": "Processor time to read `store`",
    "HANDLERS_PER_EVENT": "Handlers of one event",
    "WAITING": "Sleeps and unnamed timers in one process",
    "PATTERN_BYTES": "A pattern",
    "LOG_LINE_CHARACTERS": "Characters kept of a line in the log",
    "ERROR_CHARACTERS": "Characters kept of an error",
    "MESSAGES_PER_SECOND": "Messages a second on one connection",
    "BURST": "Those in one burst",
    "CHAT_LINES_PER_SECOND": "Lines of chat a second from one account",
    "CHAT_BURST": "Those in one burst",
    "CONNECTIONS": "Connections to this server",
    "CONNECTIONS_PER_ADDRESS": "Those from one address",
    "CHUNKS_PER_ADDRESS": "Different chunks that one address's connections watch",
    "REGISTRATIONS_PER_HOUR": "New accounts an hour from one address",
    "REQUESTS_PER_SECOND": "New connections and HTTP requests a second from one address",
    "REQUEST_BURST": "Those in one burst",
    "WORK_SHARE": "The share of one processor for one account's or address's requests, and again for its motions",
    "BUFFER_BYTES": "Bytes of unsent output and unread input, on all connections together",
    "QUOTA_FILE_BYTES": "Bytes in the files and `store`s of its machines",
    "QUOTA_THING_BYTES": "Bytes in its things' components, beyond 2 KiB each",
    "QUOTA_PART_BYTES": "Bytes of memory for its things' parts, beyond 24 KiB each",
    "QUOTA_DESIGN_BYTES": "Bytes in its designs",
    "QUOTA_AGENTS": "Agents, which share its other quotas",
    "QUOTA_PROCESSES": "Lua processes",
    "QUOTA_LUA_BYTES": "Bytes of memory for its scripts",
    "QUOTA_LUA_SHARE": "Its scripts' share of one processor",
}
# The first ending that fits gives the unit.
_UNITS = {
    "_M_PER_S2": "m/s²",
    "_M_PER_S": "m/s",
    "_DEG_PER_S": "degrees a second",
    "_PER_M": "a metre",
    "_M2": "m²",
    "_M": "m",
    "_S": "s",
    "_DEG": "degrees",
    "_WH": "Wh",
    "_W": "W",
    "_BYTES": "bytes",
    "_CHARS": "characters",
    "_TICKS": "ticks",
}
_SIDES = {"MAX": "at most", "MOST": "at most", "MIN": "at least"}


@frozen
class Limit:
    name: str
    caption: str
    figure: str


def limit_tables(quotas: Quotas | None, rates: Limits | None) -> Mapping[str, list[Limit]]:
    """Both are None on a server that has lifted them."""
    return {
        "The world and the wire": list(_constants(wire_limits)),
        "Rates and connections": list(_configured(Limits, rates)),
        "One connection": [
            _limit("MOST_ENTRIES", "Entries in an array or a map of a request", MOST_ENTRIES),
            _limit("MOST_FRAGMENTS", "Frames in one message", framing.MOST_FRAGMENTS),
            _limit("MOST_UNSENT_BYTES", "Output waiting to be read", outbox.MOST_UNSENT_BYTES),
            _limit("MOST_STALLED_S", "Time in which none of that is read", outbox.MOST_STALLED_S),
            _limit("MAX_HELLO_S", "Time until its `hello` is accepted", websocket.HELLO_S),
            _limit("MOST_WRONG_GUESSES", "Wrong tokens and invites", registrar.MOST_WRONG_GUESSES),
            _limit("PING_AFTER_S", "Silence before it is pinged", vigil.PING_AFTER_S),
            _limit("MOST_UNANSWERED_S", "Time to answer a ping", vigil.MOST_UNANSWERED_S),
            _limit("MOST_MESSAGE_S", "Time that one message takes to arrive", vigil.MOST_MESSAGE_S),
            _limit("MOST_BODY_S", "Time that a request's body takes to arrive", slow_bodies.MOST_BODY_S),
        ],
        "One account": [
            *_configured(Quotas, quotas, "QUOTA_"),
            _limit("MAX_BODY_HEIGHT_M", "Its body's height", bodies.TALLEST_BODY_M),
            _limit("MAX_BODY_REACH_M", "Its body's reach", bodies.LONGEST_REACH_M),
            _limit("MOST_ASKED_BY_ONE", "Its questions that await an answer", prompts.MOST_ASKED_BY_ONE),
            _limit("MOST_ASKED_OF_ONE", "Those put to any one person", prompts.MOST_ASKED_OF_ONE_BY_ONE),
        ],
        "Sharing": [
            _limit("ARMS_LENGTH_M", "How far goods can be passed", reach.ARMS_LENGTH_M),
            _limit("MOST_GRANTS", "Grants on one thing or claim", access.MOST_GRANTS),
            _limit("MAX_NOTE_CHARS", "The `Note` of a request for access", access.LONGEST_NOTE_CHARS),
            _limit("MAX_VALUE_CHARS", "One value in an answer", prompts.LONGEST_VALUE_CHARS),
            _limit("REQUEST_LASTS_S", "How long a request for access waits", access.REQUEST_LASTS_S),
            _limit("OFFER_LASTS_S", "How long an offer waits", offers.OFFER_LASTS_S),
        ],
        "One agent": [
            _limit("MOST_GOALS", "Goals", employing.MOST_GOALS),
            _limit("MAX_GOAL_CHARS", "One goal", employing.LONGEST_GOAL_CHARS),
            _limit("MOST_MEMORIES", "Entries in `Memory`", thoughts.MOST_MEMORIES),
            _limit("MOST_ACTIONS_LISTED", "Entries in `LastActions`", thoughts.MOST_ACTIONS_LISTED),
            _limit(
                "MOST_TURNS_UNSPOKEN_TO",
                "A language model's turns since a player spoke to it",
                thoughts.MOST_TURNS_UNSPOKEN_TO,
            ),
        ],
        "Designs": list(_constants(design_limits)),
        "Scripts": [*_constants(lua_limits), *_machines()],
    }


def _machines() -> list[Limit]:
    return [
        _limit("MOST_STORE_BYTES", "`store`, as JSON", execution.MOST_STORE_BYTES),
        _limit("MOST_LUA_BYTES", "The memory of all the world's scripts", runtimes.MEMORY_FOR_ALL_BYTES),
        _limit("MOST_PROCESSES", "Processes on one machine", programs.MOST_PROCESSES_LISTED),
        _limit("MOST_FILES", "Files on one machine", files.MOST_FILES),
        _limit("LOG_LINES_KEPT", "Lines kept in a machine's log", LOG_LINES_KEPT),
        _limit("MOST_TIMERS", "Named timers in one process", timers.MOST_TIMERS),
        _limit("MOST_WAITING", "Events from others that wait for one process", signals.MOST_WAITING),
        _limit("MOST_WAITING_FROM_ONE", "Those from any one sender", signals.MOST_WAITING_FROM_ONE),
        _limit("MOST_SENT_BYTES", "A message between machines, as JSON", messaging.MOST_MESSAGE_BYTES),
        _limit("MESSAGE_RANGE_M", "How far one carries to another owner's", messaging.MESSAGE_RANGE_M),
        _limit("LATELY_S", "How long after a use a machine may prompt the user", visitors.LATELY_S),
        _limit("MOST_OPTIONS", "Options in a script's question", using.MOST_OPTIONS),
        _limit("MOST_FIELDS", "Fields in a script's question", using.MOST_FIELDS),
        _limit("MOST_ATTEMPTS", "Attempts at an event that fails", failures.MOST_ATTEMPTS),
        _limit("MOST_FAILED_STARTS", "Failed starts in a row", failures.MOST_FAILED_STARTS),
        _limit("MAX_BACK_OFF_S", "The wait after a failure", failures.LONGEST_BACK_OFF_S),
    ]


def _constants(module: ModuleType) -> Iterator[Limit]:
    for name, value in vars(module).items():
        is_listed_already = module is not wire_limits and name in vars(wire_limits)
        if name.isupper() and not name.startswith("_") and not is_listed_already:
            yield _limit(name, docstring(module.__name__, name) or _CAPTIONS.get(name) or _words(name), value)


def _configured(kind: type, chosen: object | None, prefix: str = "") -> Iterator[Limit]:
    for name in attrs.fields_dict(kind):
        figure = f"at most {_figure(getattr(chosen, name))}" if chosen else "lifted on this server"
        anchor = "BURST" if name == "message_burst" else prefix + name.upper()
        yield Limit(anchor, _CAPTIONS.get(anchor) or meaning_of(kind, name) or _words(name), figure)


def _limit(name: str, caption: str, value: object) -> Limit:
    side = _SIDES.get(name.partition("_")[0])
    unit = next((unit for ending, unit in _UNITS.items() if name.endswith(ending)), None)
    return Limit(name, caption, " ".join(filter(None, (side, _figure(value), unit))))


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _figure(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_figure, value))
    if isinstance(value, float):
        return f"{value:,.12f}".rstrip("0").rstrip(".")
    return f"{value:,}" if isinstance(value, int) else str(value)
