"""Buildings in the friendly vocabulary, sound unless an argument spoils them. No part has a tag."""

from attrs import evolve

from protocol.geometry import from_degrees
from protocol.values import WorldPosition
from world.designs.from_friendly import read_design
from world.designs.shipped import shipped_designs
from world.designs.validation import check_design
from world.workshop.models import Model, ModelPiece
from world.workshop.review import review


def shape(name, kind, at, size, **others):
    figures = zip(("x", "y", "z", "width", "height", "depth"), (*at, *size), strict=True)
    return {"id": name, "shape": kind, **dict(figures), **others}


def block(name, xs, ys, zs, kind="Cube", **others):
    """Solid, and given by where it starts and ends along each axis."""
    spans = (xs, ys, zs)
    at, size = [sum(span) / 2 for span in spans], [span[1] - span[0] for span in spans]
    return shape(name, kind, at, size, **{"solid": True, **others})


def prism(name, outline, ys, **others):
    path = [{"x": x, "z": z} for x, z in outline]
    return shape(
        name, "Prism", (0, ys[0], 0), (1, ys[1] - ys[0], 1), **{"solid": True, "path": path, **others}
    )


def repeated(part, count, x=0, y=0, z=0):
    return {**part, "repeat": {"count": count, "step": {"x": x, "y": y, "z": z}}}


def changed(parts, name, **words):
    return [{**part, **words} if part["id"] == name else part for part in parts]


def turned(parts, yaw):
    """The whole design, hung from a peg in the ground."""
    peg = shape("peg", "Sphere", (0, 0, 0), (0.02, 0.02, 0.02), yaw=yaw)
    return [peg, *({"parent": "peg", **part} for part in parts)]


def piece(parts, at=(0, 0, 0), yaw=0, tag=None, **others):
    submission = read_design({"name": "Thing", "parts": parts, **others})
    assert not submission.problems
    draft = submission.draft
    return ModelPiece(draft.name, draft.visual, draft.components, WorldPosition(*at), from_degrees(yaw), tag)


def shipped_piece(name, at, **others):
    draft = check_design(next(each.draft for each in shipped_designs() if each.draft.name == name)).draft
    return evolve(ModelPiece(name, draft.visual, draft.components, WorldPosition(*at)), **others)


def reviewed(parts, *includes, **others):
    return review(Model((piece(parts, **others), *includes)))


def faults(result):
    return [(each.check, each.measurement_m) for each in result.findings if each.severity == "fault"]


def said(result):
    return [(each.check, str(each.severity), each.measurement_m) for each in result.findings]


def reach(result):
    return [(floor.height_m, floor.is_reachable) for floor in result.floors]


def shell(top=2.8, floor=0.2, door_width=1.0, door_height=2.1, door_x=0.0):
    """8 × 8 m, with a doorway in its +z wall."""
    left, right, up = door_x - door_width / 2, door_x + door_width / 2, (floor, top)
    return [
        *([block("slab", (-4, 4), (0, floor), (-4, 4), material="Stone")] if floor else []),
        block("back", (-4, 4), up, (-4, -3.8)),
        block("west", (-4, -3.8), up, (-3.8, 3.8)),
        block("east", (3.8, 4), up, (-3.8, 3.8)),
        block("front_a", (-4, left), up, (3.8, 4)),
        block("front_b", (right, 4), up, (3.8, 4)),
        block("head", (left, right), (floor + door_height, top), (3.8, 4)),
    ]


def lid(under, thickness=0.2):
    return block("lid", (-4.3, 4.3), (under, under + thickness), (-4.3, 4.3), material="Red")


def hut(**others):
    return [*shell(**others), lid(others.get("top", 2.8))]


def two_storeys(count=15, climb=3.0, run=0.28, depth=None, gap=0.0, well_from=-3.0, upper=3.2, width=1.0):
    """A flight along the west wall, from the slab at 0.2 m. Its top tread ends `gap` short of z = 2."""
    rise, depth, east = climb / count, depth or run, -3.8 + width
    start = 2 - gap - depth - (count - 1) * run
    first = block("t", (-3.8, east), (0.2, 0.2 + rise), (start, start + depth), material="Wood")
    deck = (upper - 0.2, upper)
    return [
        *shell(top=upper + 2.6),
        lid(upper + 2.6),
        repeated(first, count, y=rise, z=run),
        block("upper_main", (east, 3.8), deck, (-3.8, 3.8), material="Wood"),
        block("upper_north", (-3.8, east), deck, (2, 3.8), material="Wood"),
        block("upper_south", (-3.8, east), deck, (-3.8, well_from), material="Wood"),
    ]


def ell(opening=1.2):
    """The walls are one prism, which goes round the L and back, leaving a doorway in the south side."""
    outline = [(0, 0), (10, 0), (10, 5), (6, 5), (6, 8), (0, 8)]
    inner = [(0.3, 0.3), (0.3, 7.7), (5.7, 7.7), (5.7, 4.7), (9.7, 4.7), (9.7, 0.3)]
    end = 2 + opening
    ring = [(end, 0), *outline[1:], (0, 0), (2, 0), (2, 0.3), *inner, (end, 0.3)]
    return [
        prism("slab", outline, (0, 0.3), material="Stone"),
        prism("ring", ring, (0.3, 3.1)),
        block("head", (2, end), (2.5, 3.1), (0, 0.3)),
        prism("lid", outline, (3.1, 3.3), material="Red"),
    ]


def tower(second_rise=0.2):
    """Two flights with a landing between them, to a gallery at 4.2 m."""
    return [
        *shell(top=7),
        lid(7),
        repeated(block("a", (-3.8, -2.8), (0.2, 0.4), (-0.1, 0.2)), 9, y=0.2, z=-0.3),
        block("turn", (-3.8, -2.8), (2, 2.2), (-3.8, -2.5)),
        repeated(block("b", (-2.8, -2.5), (2.2, 2.2 + second_rise), (-3.8, -2.8)), 10, y=second_rise, x=0.3),
        block("top", (0.2, 3.8), (4, 4.2), (-3.8, 3.8)),
    ]


def spiral(count=20):
    """Treads turned 22.5° apart round a newel, to a platform."""
    rise = 4 / count
    parts = [shape("newel", "Cylinder", (0, 2.5, 0), (0.3, 5, 0.3), solid=True)]
    for number in range(1, count + 1):
        yaw = (22.5 * (number - count)) % 360
        parts.append(shape(f"hub_{number}", "Sphere", (0, number * rise - 0.05, 0), (0.05,) * 3, yaw=yaw))
        parts.append(
            shape(f"s_{number}", "Cube", (0, 0, 0.8), (0.55, 0.1, 1.4), solid=True, parent=f"hub_{number}")
        )
    return [
        *parts,
        block("platform", (0.275, 3), (3.9, 4), (0.2, 3)),
        block("leg", (2.7, 2.9), (0, 3.9), (2.7, 2.9)),
    ]


def bridge(ramp_m=6.0, **ramp):
    """A span 2 m up, with a wedge at its -z end."""
    return [
        block("span", (-1.5, 1.5), (1.7, 2), (-5, 5)),
        repeated(block("leg", (-1, 1), (0, 1.7), (-4.5, -3.5)), 3, z=4),
        repeated(block("side", (-1.5, -1.4), (2, 3), (-5, 5)), 2, x=2.9),
        block("way", (-1.5, 1.5), (0, 2), (-5 - ramp_m, -5), **{"kind": "Wedge", **ramp}),
    ]


def gabled(eaves=2.8):
    """Two wedges that meet over x = 0 and rise 2 m in 4."""
    return [
        shape(name, "Wedge", (x, eaves + 1, 0), (8, 2, 4), yaw=yaw, material="Red", solid=True)
        for name, x, yaw in (("slope_w", -2, 90), ("slope_e", 2, 270))
    ]


def pitched(lift=0.0, **others):
    """Two slabs at 3 in 4, whose undersides pass through the outer top edges of 2.8 m walls."""
    return [
        shape(
            name,
            "Cube",
            (side * 2.26, 4.23 + lift, 0),
            (5.5, 0.2, 8.6),
            roll=-side * 36.869898,
            material="Red",
            **others,
        )
        for name, side in (("slope_w", -1), ("slope_e", 1))
    ]


def figure(arm_y=1.15, shin_y=-0.4, shin_parent="upper_leg"):
    """A torso from 0.9 to 1.5 m, with arms 0.6 m long, and thighs and shins of 0.4 m."""
    parts = [
        shape("root", "Cube", (0, 0.85, 0), (0.36, 0.1, 0.2), tag="root"),
        shape("torso", "Cube", (0, 1.2, 0), (0.4, 0.6, 0.22), tag="torso"),
        shape("head", "Sphere", (0, 1.62, 0), (0.24, 0.26, 0.24), tag="head"),
    ]
    for side, sign in (("left", -1), ("right", 1)):
        arm, thigh, shin = (f"{name}_{side}" for name in ("upper_arm", "upper_leg", "lower_leg"))
        hung = {"parent": thigh} if shin_parent else {}
        shin_at = (0, shin_y, 0) if shin_parent else (sign * 0.1, 0.6 + shin_y, 0)
        parts += [
            shape(arm, "Cylinder", (sign * 0.25, arm_y, 0), (0.1, 0.6, 0.1), tag=arm),
            shape(thigh, "Cylinder", (sign * 0.1, 0.6, 0), (0.14, 0.4, 0.14), tag=thigh),
            shape(shin, "Cylinder", shin_at, (0.12, 0.4, 0.12), tag=shin, **hung),
        ]
    return parts
