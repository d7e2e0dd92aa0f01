"""From files to a `Disk`, or to everything that is wrong with them."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial
from pathlib import Path

from attrs import evolve

from protocol.problems import choices, quoted
from world.disks import limits
from world.disks.documents import Document, media_path
from world.disks.gathering import BUILDINGS, MANIFESTS, Gathered, gather, is_buildings, is_model
from world.disks.glb import BadModel, Tally, read_triangles
from world.disks.manifest import (
    MEDIA,
    Anchor,
    BadDisk,
    Building,
    BuildingsFile,
    Disk,
    Footprint,
    Item,
    Manifest,
    Place,
)
from world.disks.triangles import Triangles

__all__ = ["BadDisk", "disk_digest", "disk_from_files", "read_disk"]


def read_disk(path: Path) -> Disk:
    """Of a folder, its `disk.yaml`, or a zip. Raises `BadDisk`, or `OSError` if `path` cannot be read."""
    return _Reading(gather(path)).disk()


def disk_from_files(files: Mapping[str, bytes]) -> Disk:
    """Of files by their paths in the disk. Raises `BadDisk`."""
    gathered = Gathered()
    for name, data in files.items():
        gathered.take(name, len(data), partial(io.BytesIO, data))
    return _Reading(gathered).disk()


def disk_digest(files: Mapping[str, bytes]) -> str:
    """Worlds store it, so the way that it is worked out never changes."""
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name}\0{len(files[name])}\0".encode())
        digest.update(files[name])
    return digest.hexdigest()


class _Reading:
    def __init__(self, gathered: Gathered) -> None:
        self._files = dict(sorted(gathered.files.items()))
        self._refused = gathered.refused
        self._problems = gathered.problems
        self._warnings: list[str] = []
        self._left_out: list[str] = []
        self._models: dict[str, Triangles] = {}
        self._media_path = cache(media_path)

    def disk(self) -> Disk:
        model_problems = list(self._read_models())
        manifest = self._manifest()
        places = self._places(manifest) if manifest else ()
        if manifest:
            self._problems += manifest.problems
        buildings = tuple(self._buildings(manifest, {place.id: place.anchor for place in places}))
        if self._problems or model_problems:
            raise BadDisk(*self._problems, *model_problems)
        assert manifest and manifest.read
        return Disk(
            id=manifest.read.id,
            name=_on_one_line(manifest.read.name),
            astronomy=manifest.read.astronomy,
            places=places,
            buildings=buildings,
            files=self._files,
            models=self._models,
            digest=disk_digest(self._files),
            left_out=tuple(self._left_out),
            warnings=tuple(self._warnings),
        )

    def _read_models(self) -> Iterator[str]:
        tally = Tally()
        for name in filter(is_model, self._files):
            try:
                self._models[name.removeprefix(MEDIA)] = read_triangles(self._files[name], tally)
            except BadModel as bad:
                yield from (f"{name}: {problem}" for problem in bad.args)
            for count, most, what in (
                (tally.triangles, limits.MAX_DISK_TRIANGLES, "triangles"),
                (tally.collections, limits.MAX_DISK_COLLECTIONS, "objects and arrays in its models' JSON"),
            ):
                if count > most:
                    yield f"{name}: this takes the disk over its limit of {most:,} {what}"
                    return

    def _manifest(self) -> Document[Manifest] | None:
        names = [name for name in MANIFESTS if name in self._files]
        if len(names) > 1:
            self._problems.append(f"{names[1]}: the disk also has {names[0]}; keep one of them")
        if not names:
            if self._refused.isdisjoint(MANIFESTS):
                self._problems.append(f"{MANIFESTS[0]}: there is no such file, and every disk has one")
            return None
        manifest = Document(names[0], self._files[names[0]], Manifest, self._warnings.append)
        manifest.check_id("id", manifest.plain.get("id"))
        manifest.check_name("name", manifest.plain.get("name"))
        return manifest

    def _places(self, manifest: Document[Manifest]) -> tuple[Place, ...]:
        for path, place in manifest.entries("places"):
            manifest.check_id(f"{path}.id", place.get("id"))
            manifest.check_name(f"{path}.name", place.get("name"))
            if isinstance(structure := place.get("structure"), dict):
                manifest.check_model(f"{path}.structure.model", structure.get("model"))
                manifest.check_model(f"{path}.structure.collision", structure.get("collision"))
                if place.get("scenery") is not None:
                    manifest.complain(f"{path}.scenery cannot go with a structure; give each its own place")
        manifest.check_ids_differ("places")
        count = sum(place.get("scenery") is not None for _, place in manifest.entries("places"))
        if count > (most := limits.MAX_SCENERY_PLACES):
            manifest.complain(f"places has {count} with scenery, and the limit is {most}; split the disk")
        return tuple(self._place(place, manifest) for place in manifest.read.places) if manifest.read else ()

    def _place(self, place: Place, manifest: Document[Manifest]) -> Place:
        place = evolve(place, name=place.name and _on_one_line(place.name))
        if (structure := place.structure) is None:
            return place
        path = f"places[{quoted(place.id)}].structure"
        if not _is_in_world(place.anchor, structure.offset_m.x, structure.offset_m.z):
            manifest.complain(f"{path}.offset_m puts it beyond the edge of the world")
        structure = evolve(
            structure,
            model=media_path(structure.model),
            collision=structure.collision and media_path(structure.collision),
        )
        for word, model in (("model", structure.model), ("collision", structure.collision)):
            if model is None:
                continue
            if (shape := self._models.get(model)) is None:
                self._leave_out(manifest.located(f"{path}.{word}"), model, "the structure is")
                return evolve(place, structure=None)
            is_solid = not structure.at_sea and model == (structure.collision or structure.model)
            if excess := _excess(shape, structure.scale_m, is_solid):
                manifest.complain(f"{path}.{word} {excess}")
        return evolve(place, structure=structure)

    def _buildings(
        self, manifest: Document[Manifest] | None, anchors: dict[str, Anchor]
    ) -> Iterator[Building]:
        values, items, stems = manifest.values if manifest else 0, 0, set()
        for name in filter(is_buildings, self._files):
            document = Document(name, self._files[name], BuildingsFile, self._warnings.append)
            stem = name.removeprefix(BUILDINGS).rpartition(".")[0]
            if stem in stems:
                self._problems.append(f"{name}: another file's name differs only in its ending")
            stems.add(stem)
            _check_place(document, manifest)
            own = 0
            for path, item in document.entries("items"):
                document.check_model(f"{path}.model", item.get("model"))
                own += 1
            values, items = values + document.values, items + own
            if own <= limits.MAX_BUILDINGS < items:
                document.complain(
                    f"items takes the disk over its limit of {limits.MAX_BUILDINGS:,} buildings"
                )
            elif values > limits.MAX_YAML_VALUES:
                most = f"{limits.MAX_YAML_VALUES:,} values, counting each alias in full"
                self._problems.append(f"{name}: this takes the disk's YAML over its limit of {most}")
            elif document.read and document.read.place in anchors:
                yield from self._listed(document, document.read, stem, anchors[document.read.place])
            self._problems += document.problems
            if document.is_over_limit or items > limits.MAX_BUILDINGS or values > limits.MAX_YAML_VALUES:
                return

    def _listed(
        self, document: Document[BuildingsFile], listed: BuildingsFile, stem: str, anchor: Anchor
    ) -> Iterator[Building]:
        missing: Counter[str] = Counter()
        first: dict[str, int] = {}
        for index, item in enumerate(listed.items):
            if not _is_in_world(anchor, item.x, item.z):
                document.complain(f"items[{index}] is beyond the edge of the world")
            if (model := self._media_path(item.model)) not in self._models:
                missing[model] += 1
                first.setdefault(model, index)
                continue
            footprint = item.footprint or _footprint_of(item, self._models[model])
            if max(footprint.x, footprint.z) > limits.FOOTPRINT_M.most:
                size = f"{footprint.x:,.0f} by {footprint.z:,.0f} m"
                document.complain(f"items[{index}] is {size}, and a footprint must be {limits.FOOTPRINT_M}")
            yield Building(
                id=f"{stem}/{index}",
                place=listed.place,
                model=model,
                x=item.x,
                z=item.z,
                yaw_deg=item.yaw_deg,
                scale=item.scale,
                footprint=footprint,
            )
        for model, count in missing.items():
            what = "the building is" if count == 1 else f"{count:,} buildings are"
            self._leave_out(document.located(f"items[{first[model]}].model"), model, what)

    def _leave_out(self, field: str, model: str, what: str) -> None:
        twin = self._by_lower_case.get(model.lower())
        hint = f"; did you mean {twin}?" if twin else ""
        self._left_out.append(f"{field} is {model}, which is not in {MEDIA}, so {what} left out{hint}")

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        """Some systems hide from a disk's author that a name's case is wrong."""
        return {model.lower(): model for model in self._models}


def _check_place(document: Document[BuildingsFile], manifest: Document[Manifest] | None) -> None:
    place = document.plain.get("place")
    if isinstance(place, str) and manifest and manifest.plain:
        known = [each["id"] for _, each in manifest.entries("places") if isinstance(each.get("id"), str)]
        if place not in known:
            hint = choices(place, [each for each in known if each.isprintable()]) if known else ""
            hint = f"; {hint}" if hint.endswith("?") else ""
            document.complain(f"place is {quoted(place)}, which is an unknown place in {manifest.name}{hint}")


def _excess(shape: Triangles, scale: float, is_solid: bool) -> str | None:
    reach_m, most_m = scale * max(map(abs, shape.low + shape.high)), limits.STRUCTURE_REACH_M
    if reach_m > most_m:
        return f"reaches {reach_m:,.0f} m from its origin at this scale_m, and the limit is {most_m:,}"
    width_m, most_m = scale * max(shape.high[axis] - shape.low[axis] for axis in (0, 2)), limits.SOLID_WIDTH_M
    if is_solid and width_m > most_m:
        return f"is {width_m:,.0f} m across at this scale_m, and the limit is {most_m:,}; split it"
    return None


def _is_in_world(anchor: Anchor, east_m: float, south_m: float) -> bool:
    return anchor.x + east_m in limits.WORLD_M and anchor.z - south_m in limits.WORLD_M


def _footprint_of(item: Item, shape: Triangles) -> Footprint:
    across, _, along = (high - low for low, high in zip(shape.low, shape.high, strict=True))
    least = limits.FOOTPRINT_M.least
    return Footprint(x=max(across * item.scale.x, least), z=max(along * item.scale.z, least))


def _on_one_line(name: str) -> str:
    return " ".join(name.split())
