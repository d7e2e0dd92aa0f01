"""A disk on its way from a command to a world: a folder in the data directory, which is quick to read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson
from attrs import asdict
from cattrs import structure

from world.core.disks import DiskLabel, SceneryPlace
from world.core.outcome import Refusal
from world.disks.manifest import Disk
from world.disks.props import Placing, Prop, digest_of
from world.storage.schema import MIGRATIONS

_LABEL, _PLACINGS = "label.json", "placings.tsv"


def prepare_disk(folder: Path, disk: Disk) -> None:
    # A server never prepares one, and does without the imaging library.
    from world.disks.placing import placings_of

    files = {path: digest_of(data) for path, data in disk.files.items()}
    for path, digest in files.items():
        (folder / digest).write_bytes(disk.files[path])
    with (folder / _PLACINGS).open("wb") as lines:
        for placing in placings_of(disk):
            lines.write(
                "\t".join(placing.prop.to_json()).encode() + b"\t%b\n" % orjson.dumps(placing.footing)
            )
    label = DiskLabel(
        id=disk.id,
        name=disk.name,
        digest=disk.digest,
        astronomy=disk.astronomy,
        structures=sum(place.structure is not None for place in disk.places),
        scenery=tuple(
            SceneryPlace(place.id, place.scenery, place.anchor.x, place.anchor.z)
            for place in disk.places
            if place.scenery
        ),
        files=files,
        left_out=disk.left_out,
    )
    (folder / _LABEL).write_bytes(orjson.dumps([len(MIGRATIONS), asdict(label)]))


class FiledDisk:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @property
    def is_withdrawn(self) -> bool:
        return not (self._folder / _LABEL).exists()

    def label(self) -> DiskLabel:
        with self._reading():
            version, label = orjson.loads((self._folder / _LABEL).read_bytes())
            if version != len(MIGRATIONS):
                raise Refusal("the disk was prepared by another version of Stillworld; restart the server")
            return structure(label, DiskLabel)

    def placings(self) -> Iterator[Placing]:
        with self._reading(), (self._folder / _PLACINGS).open("rb") as lines:
            for line in lines:
                snapshot, shape, footing = line.split(b"\t")
                yield Placing(Prop.from_json(snapshot, shape), orjson.loads(footing))

    def file(self, digest: str) -> bytes:
        with self._reading():
            return (self._folder / digest).read_bytes()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise Refusal(f"the prepared disk in {self._folder} cannot be read: {error}") from error
