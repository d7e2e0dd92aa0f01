"""What a disk says. These classes are its reader, its checks and its published schema."""

import enum
from collections.abc import Mapping

from attrs import field, frozen

from protocol.limits import MAX_NAME_CHARS
from world.designs.words import SnakeCased, word
from world.disks import limits
from world.disks.triangles import Triangles

MEDIA = "media/"
"""A model's media path, such as `models/gate.glb`, is its file's path below this folder."""

ID_PATTERN = "[a-z0-9][a-z0-9_-]*"
_ID = "Lower-case letters, digits, _ and -."
_MODEL = "A glTF binary below media/models/, such as models/gate.glb."


class Scenery(enum.StrEnum):
    TOWN = "town"
    GRAVEYARD = "graveyard"


@frozen
class Anchor:
    x: float = word("Metres east of the world's origin.", bounds=limits.WORLD_M)
    z: float = word("Metres north of it.", bounds=limits.WORLD_M)


@frozen
class Offset:
    x: float = word("Metres east of the anchor.", 0.0, limits.OFFSET_M)
    y: float = word("Metres up from where it would stand.", 0.0, limits.OFFSET_M)
    z: float = word("Metres south of the anchor.", 0.0, limits.OFFSET_M)


@frozen
class ModelPoint:
    x: float = word("Along the model's X, before it is scaled.", 0.0, limits.OFFSET_M)
    y: float = word("Along its Y, which is up.", 0.0, limits.OFFSET_M)
    z: float = word("Along its Z, which is its front.", 0.0, limits.OFFSET_M)


@frozen
class Scale:
    x: float = word("Along the model's X.", 1.0, limits.SCALE)
    y: float = word("Along its Y, which is up.", 1.0, limits.SCALE)
    z: float = word("Along its Z, which is its front.", 1.0, limits.SCALE)


@frozen
class Footprint:
    x: float = word("Metres across the front.", bounds=limits.FOOTPRINT_M)
    z: float = word("Metres from front to back.", bounds=limits.FOOTPRINT_M)


@frozen
class Structure(SnakeCased):
    model: str = word(_MODEL, most=limits.MAX_PATH_CHARS)
    collision: str | None = word(
        "A simpler model, to be walked on in its stead.", None, most=limits.MAX_PATH_CHARS
    )
    scale_m: float = word("Metres for each unit of the model.", 1.0, limits.SCALE)
    yaw_deg: float = word(
        "Degrees clockwise, seen from above. At 0 the model's +X is east and its +Z is south.",
        0.0,
        limits.TURN_DEG,
    )
    offset_m: Offset = word("From the anchor to the model's origin.", Offset())
    ground_m: ModelPoint = word(
        "Where in the model the ground's height is taken: its doorstep, for instance.", ModelPoint()
    )
    visible_m: float = word("How far away it is announced, in metres.", 1_000.0, limits.VISIBLE_M)
    at_sea: bool = word("It stands at sea level, and blocks nothing.", False)


@frozen
class Place:
    id: str = word(f"Unique on the disk. {_ID}", most=limits.MAX_ID_CHARS)
    name: str | None = word("What people call it.", None, most=MAX_NAME_CHARS)
    anchor: Anchor = word("Where it is in the world.")
    structure: Structure | None = word("A model that stands here. Not with scenery.", None)
    scenery: Scenery | None = word("What is generated here. Not with a structure.", None)


@frozen
class Astronomy(SnakeCased):
    year: int | None = word(
        "The astronomical year, which sets the tilt and the stars: 2700 BCE is -2699.", None, limits.YEAR
    )
    obliquity_deg: float | None = word("The axial tilt, instead of the year's.", None, limits.OBLIQUITY_DEG)
    sidereal_day_seconds: float | None = word(
        "How long the planet takes to turn once against the stars.", None, limits.SIDEREAL_DAY_S
    )


@frozen
class Manifest:
    """`disk.yaml`."""

    id: str = word(f"Unique in a world. {_ID}", most=limits.MAX_ID_CHARS)
    name: str = word("What people call it.", most=MAX_NAME_CHARS)
    astronomy: Astronomy | None = word("The sky of another age or planet.", None)
    places: tuple[Place, ...] = word("Where the disk puts things.", (), most=limits.MAX_PLACES)


@frozen
class Item(SnakeCased):
    model: str = word(
        f"{_MODEL} Its origin is the middle of its floor, and its front is +Z.", most=limits.MAX_PATH_CHARS
    )
    x: float = word("Metres east of the anchor.", bounds=limits.OFFSET_M)
    z: float = word("Metres south of it.", bounds=limits.OFFSET_M)
    yaw_deg: float = word("The compass bearing that its front faces.", 180.0, limits.BEARING_DEG)
    scale: Scale = word("How the model is stretched to fit its plot.", Scale())
    footprint: Footprint | None = word("Its plot. By default, that of the scaled model.", None)


@frozen
class BuildingsFile:
    """`buildings/<name>.yaml`."""

    place: str = word("The id of the place that they stand around.", most=limits.MAX_ID_CHARS)
    items: tuple[Item, ...] = word("The buildings.", most=limits.MAX_BUILDINGS)


@frozen(kw_only=True)
class Building:
    """An `Item` whose model the disk ships."""

    id: str
    """Unique on the disk: the stem of its file and its index there, as in `old_town/17`."""
    place: str
    model: str
    x: float
    z: float
    yaw_deg: float
    scale: Scale
    footprint: Footprint


@frozen(kw_only=True)
class Disk:
    """A sound disk. Every `model` and `collision` in it is a media path, and a key of `models`."""

    id: str
    name: str
    astronomy: Astronomy | None
    places: tuple[Place, ...]
    buildings: tuple[Building, ...]
    files: Mapping[str, bytes] = field(repr=False)
    """By their paths in the disk, such as `media/models/gate.glb`."""
    models: Mapping[str, Triangles] = field(repr=False, eq=False)
    digest: str
    """SHA-256 of the files' paths and contents, in hexadecimal."""
    left_out: tuple[str, ...]
    """A line for each model that a file names and the disk lacks. Such a place stays, with no structure."""
    warnings: tuple[str, ...] = ()


class BadDisk(Exception):
    """Every problem with a disk, each a line that begins with the file that it is in."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)
