"""Bones as the tags by which clients animate a figure.

A tagged part turns about an end of its own, so each bone gets a slim part of the right length, inside its flesh.
"""

import math

from attrs import astuple, evolve

from protocol.geometry import add, scaled
from protocol.values import ORIGIN, WorldPosition
from world.dream.frames import Frame, spanning
from world.dream.pieces import Assembly, Piece
from world.dream.shapes import Form

_TRUNK = {"root": "root", "spine": "torso", "head": "head"}
_LIMBS = {
    "shoulder": "upper_arm",
    "elbow": "lower_arm",
    "hip": "upper_leg",
    "knee": "lower_leg",
    "ankle": "foot",
}
_BONES = (*_TRUNK, *(f"{side}_{joint}" for side in ("left", "right") for joint in _LIMBS))
_SHARE_OF_GIRTH = 0.5


def bind_bones(assembly: Assembly) -> None:
    bones: dict[str, Piece] = {}
    for piece in assembly.pieces:
        if "bone" in piece.source:
            name = piece.source.word("bone", _BONES)
            if bones.setdefault(name, piece) is not piece:
                raise piece.source.mistake(
                    f"{name} is bound already, on line {bones[name].source.line}", "bone"
                )
            if piece.motion:
                raise piece.source.mistake("a bone is moved by walking, so it cannot have a motion", "motion")
    joints = {piece: piece.form.frame.at for piece in bones.values()}
    for name, bone in bones.items():
        flesh = [each.form for each in assembly.pieces if each.parent is bone and not each.is_pivot]
        if name in _TRUNK:
            bone.tag, bone.form = _TRUNK[name], _core(flesh) if flesh else bone.form
        else:
            following = next((joints[each] for each in bones.values() if each.parent is bone), None)
            bone.tag = f"{_LIMBS[name.partition('_')[2]]}_{_side(name, bones, joints)}"
            bone.form = _spindle(joints[bone], following, flesh)
    if "spine" in bones and "head" not in bones:
        _add_head(assembly, bones["spine"])


def _side(name: str, bones: dict[str, Piece], joints: dict[Piece, WorldPosition]) -> str:
    """By where the limb is, whatever it is called: clients spread a left limb toward -X."""
    side, _, joint = name.partition("_")
    top = "shoulder" if joint in ("shoulder", "elbow") else "hip"
    left, right = (joints[bones[key]].x if key in bones else 0 for key in (f"left_{top}", f"right_{top}"))
    return {"left": "right", "right": "left"}[side] if left > right else side


def _bulkiest(flesh: list[Form]) -> Form:
    return max(flesh, key=lambda form: math.prod(astuple(form.size)))


def _core(flesh: list[Form]) -> Form:
    form = _bulkiest(flesh).stood_up()
    return evolve(form, shape="sphere", size=scaled(form.size, 0.4 if form.shape == "cone" else 0.9))


def _spindle(joint: WorldPosition, following: WorldPosition | None, flesh: list[Form]) -> Form:
    lowest = min([joint.y, *(form.extent("y")[0] for form in flesh)])
    frame, length = spanning(following or add(joint, WorldPosition(0.0, lowest - joint.y, 0.0)), joint)
    girth = min(length, *astuple(_bulkiest(flesh).size)) * _SHARE_OF_GIRTH if flesh else 0.0
    return Form("sphere", frame, WorldPosition(girth, length, girth))


def _add_head(assembly: Assembly, spine: Piece) -> None:
    """Dream's heads are part of the spine, but a figure must have the tag. Nothing hangs from this one."""
    places = [each.form.frame.at for each in assembly.pieces if spine in (each, each.parent)]
    form = Form("cube", Frame(max(places, key=lambda at: at.y)), ORIGIN)
    assembly.pieces.append(
        Piece(assembly.names.fresh("head"), spine.source, form, spine, spine.fragment, tag="head")
    )
