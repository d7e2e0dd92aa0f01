"""The things on a map as a scene: posed, laid on the ground, and cut open over the viewer."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from protocol.blueprints import AssetPart, ProceduralAssetDefinition
from protocol.components import PartState, Transform
from protocol.motion import posed_part
from protocol.values import WorldPosition
from world.designs.from_friendly import colour_from_hex
from world.designs.placement import PlacedPart, place
from world.designs.ribbons import ribbon_edges
from world.workshop.meshes import Floats, Mesh, strip
from world.workshop.rendering import Frame, rasterise
from world.workshop.scenes import AS_IT_IS, Parts, Scene, SceneBuilder, frames_of

GroundAt = Callable[[Floats, Floats], Floats]

DOWN, NORTH = (0.0, -1.0, 0.0), (0.0, 0.0, 1.0)
CUT_ABOVE_FEET_M = 1.8
"""Just over a person's head, so that any doorway they fit through shows as a gap."""
_DRAPE_STEP_M = 1.0
_MOST_STEPS_IN_A_RIBBON, _MOST_STEPS_IN_ALL = 128, 65_536


@frozen
class MapThing:
    visual: ProceduralAssetDefinition
    transform: Transform
    """Where it is at the map's moment."""
    scale: float
    parts: Mapping[str, PartState]
    label: str | None


@frozen(eq=False)
class Laid:
    """The arrays have a row for each part of `scene`."""

    scene: Scene
    things: NDArray[np.intp]
    """The index of the thing that it belongs to."""
    is_draped: NDArray[np.bool_]


def lay(things: Sequence[MapThing], ground_at: GroundAt, ticks: int) -> Laid:
    """There must be at least one thing."""
    builder, groups = SceneBuilder(), []
    is_draped: list[bool] = []
    ribbons = sum(part.draped for thing in things for part in thing.visual.parts)
    most_steps = min(_MOST_STEPS_IN_ALL // max(ribbons, 1), _MOST_STEPS_IN_A_RIBBON)
    frames = frames_of((thing.transform.position, thing.transform.rotation) for thing in things)
    for thing, frame in zip(things, frames, strict=True):
        frame[:, :3] *= thing.scale
        if thing.parts or thing.visual.follows_ground:
            placed = place(
                [_as_now(part, thing.parts.get(part.id), ticks) for part in thing.visual.parts]
            ).parts
            parts = builder.parts_of(placed, thing.visual).moved(frame)
            _drape(parts, placed, frame, ground_at, builder, most_steps)
            _hide(parts, placed, thing.parts)
            is_draped += [each.part.draped for each in placed]
        else:
            parts = builder.at_rest(thing.visual).moved(frame)
            is_draped += [False] * len(parts.frames)
        groups.append(parts)
    owners = np.repeat(np.arange(len(things)), [len(group.frames) for group in groups])
    return Laid(builder.scene_of(groups), owners, np.array(is_draped))


def parts_to_cut(laid: Laid, feet: WorldPosition) -> NDArray[np.bool_]:
    """Those of whatever is over the viewer, and of all that shares its plan. The rest keep their roofs."""
    low, high = laid.scene.boxes().transpose(1, 0, 2)
    head = (feet.x, feet.y + CUT_ABOVE_FEET_M, feet.z)
    may_cover = (low[:, ::2] <= head[::2]).all(axis=1) & (high >= head).all(axis=1) & ~laid.is_draped
    is_under = np.zeros(len(low), bool)
    for thing in np.unique(laid.things[may_cover]):
        is_own = laid.things == thing
        canvas, _ = rasterise(laid.scene, Frame(DOWN, NORTH, head, 0.01, (1, 1)), 1, shown=may_cover & is_own)
        if canvas.depths()[0, 0] < 0:
            is_under |= ((low <= high[is_own].max(axis=0)) & (high >= low[is_own].min(axis=0)))[:, ::2].all(
                axis=1
            )
    return np.isin(laid.things, laid.things[is_under & ~laid.is_draped]) & ~laid.is_draped


def _as_now(part: AssetPart, state: PartState | None, ticks: int) -> AssetPart:
    if state is None:
        return part
    return evolve(
        posed_part(part, state, ticks), colour=colour_from_hex(state.colour) if state.colour else part.colour
    )


def _hide(parts: Parts, placed: Sequence[PlacedPart], states: Mapping[str, PartState]) -> None:
    for index, each in enumerate(placed):
        if (state := states.get(each.part.id)) and state.visible is False:
            parts.colours[index, 3] = 0


def _drape(
    parts: Parts,
    placed: Sequence[PlacedPart],
    frame: Floats,
    ground_at: GroundAt,
    builder: SceneBuilder,
    most_steps: int,
) -> None:
    for index, each in enumerate(placed):
        own = parts.frames[index]
        if each.part.draped:
            flat = _in_short_steps(each.part, most_steps)
            vertices = flat.vertices @ own[:, :3].T + own[:, 3]
            vertices[:, 1] += ground_at(vertices[:, 0], vertices[:, 2]) - frame[1, 3]
            # About its pivot, since single precision is too coarse for a place in the world.
            draped = Mesh.of(vertices - own[:, 3], flat.normals @ own[:, :3].T, flat.triangles)
            parts.meshes[index], own[:, :3] = builder.number_of(draped), AS_IT_IS[:, :3]
        elif each.rides_at is not None:
            spot = frame @ (each.rides_at[0], 0, each.rides_at[1], 1)
            own[1, 3] += ground_at(spot[:1], spot[2:])[0] - frame[1, 3]


def _in_short_steps(ribbon: AssetPart, most_steps: int) -> Mesh:
    left, right = map(np.array, ribbon_edges(ribbon))
    along = np.concatenate([[0], np.linalg.norm(np.diff(left + right, axis=0) / 2, axis=1).cumsum()])
    count = min(int(along[-1] / _DRAPE_STEP_M) + 2, most_steps)
    corners = np.arange(len(left))
    stops = np.union1d(corners, np.interp(np.linspace(0, along[-1], count), along, corners))
    left, right = (
        np.column_stack([np.interp(stops, corners, axis) for axis in edge.T]) for edge in (left, right)
    )
    return strip(left, right, ribbon.scale.y)
