"""Figures whose limbs would swing about the wrong point. A segment turns about the middle of its top face."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from world.designs.placement import vertical_extent
from world.workshop.review.bodies import Body
from world.workshop.review.findings import Finding, finding
from world.workshop.review.plans import Floats
from world.workshop.review.scene import Scene
from world.workshop.review.wording import figure, listing, metres

_CHAINS = [
    [f"{segment}_{side}" for segment in chain]
    for chain in (("upper_arm", "lower_arm", "hand"), ("upper_leg", "lower_leg", "foot"))
    for side in ("left", "right")
]
_NEEDED = ("root", "torso", "head", *(chain[0] for chain in _CHAINS))
_RULE = "A limb swings about the middle of its top face"


def check_limbs(scene: Scene) -> Iterator[Finding]:
    tagged = {body.part.semantic_tag: body for body in reversed(scene.own) if body.part.semantic_tag}
    uppers = [tagged[chain[0]] for chain in _CHAINS if chain[0] in tagged]
    if not uppers:
        return
    if missing := [tag for tag in _NEEDED if tag not in tagged]:
        words = (
            f"It has limbs, but will not be animated as a figure until parts have the tag {listing(missing)}."
        )
        yield finding("figure_tags", False, uppers, None, words)
    parents = {body.part.id: body.part.parent for body in scene.own}
    for chain in _CHAINS:
        segments = [tagged[tag] for tag in chain if tag in tagged]
        if chain[0] not in tagged:
            continue
        yield from _at_the_trunk(segments[0], tagged, is_arm="arm" in chain[0])
        for upper, lower in pairwise(segments):
            yield from _at_a_joint(upper, lower, is_last=lower.part.semantic_tag == chain[-1])
            ancestor = lower.part.parent
            while ancestor and ancestor != upper.part.id:
                ancestor = parents[ancestor]
            if not ancestor:
                words = (
                    f"'{lower.name}' does not hang from '{upper.name}', so it stays behind when that swings. "
                    f"Make '{upper.name}' its parent, and give its x, y and z from there."
                )
                yield finding("limb_parent", True, [lower, upper], None, words)


def _ends(body: Body) -> tuple[Floats, Floats]:
    """The middles of its bottom and top faces."""
    under, over = vertical_extent(body.part)
    return body.pivot + under * body.axes[1], body.pivot + over * body.axes[1]


def _distance_m(point: Floats, body: Body) -> float:
    return float(np.linalg.norm(point - np.clip(point, body.low, body.high)))


def _at_the_trunk(limb: Body, tagged: Mapping[str, Body], *, is_arm: bool) -> Iterator[Finding]:
    trunk = [tagged[tag] for tag in ("torso", "root") if tag in tagged]
    if "torso" not in tagged:
        return
    (far, joint), length_m = _ends(limb), limb.part.scale.y
    holder = trunk[0] if is_arm else min(trunk, key=lambda body: _distance_m(joint, body))
    off_m = min(_distance_m(joint, body) for body in trunk)
    girth_m = min(limb.part.scale.x, limb.part.scale.z)
    if limb.part.scale.x > 1.5 * length_m or (
        limb.axes[1, 1] < 0.5 and _distance_m(far, holder) < off_m - girth_m
    ):
        words = (
            f"{_RULE}, and that of '{limb.name}' is not the end that meets '{holder.name}': it is {metres(off_m)} "
            "away. Make its height its length, and hang it straight down from the joint."
        )
        yield finding("limb_pivot", True, [limb, holder], off_m, words)
        return
    over_m = float(joint[1]) - (holder.top if is_arm else holder.bottom)
    is_centred = over_m > length_m / 4 if is_arm else over_m > length_m * 0.45 and joint[1] > holder.at.y
    if is_centred:
        edge = "top" if is_arm else "underside"
        words = (
            f"{_RULE}, and that of '{limb.name}' is {metres(over_m)} above the {edge} of '{holder.name}'. "
            f"Its y is its centre: put that {metres(length_m / 2)}, half its height, below the joint."
        )
        yield finding("limb_pivot", True, [limb, holder], over_m, words)
    elif off_m > girth_m + length_m / 4:
        words = f"{_RULE}, and that of '{limb.name}' is {metres(off_m)} from '{holder.name}'. Move it to the joint."
        yield finding("limb_pivot", False, [limb, holder], off_m, words)


def _at_a_joint(upper: Body, lower: Body, *, is_last: bool) -> Iterator[Finding]:
    shift = _ends(upper)[0] - _ends(lower)[1]
    off_m = float(np.linalg.norm(shift))
    # A hand or a foot is often set forward, and turns too little for that to show.
    slack_m = max(lower.part.scale.x, lower.part.scale.y, lower.part.scale.z) * (0.6 if is_last else 0.3)
    if off_m > max(slack_m, 0.02):
        x, y, z = (figure(each) for each in (upper.axes @ shift).tolist())
        words = (
            f"{_RULE}, and that of '{lower.name}' is {metres(off_m)} from the lower end of '{upper.name}'. "
            f"Add {x} to its x, {y} to its y and {z} to its z."
        )
        yield finding("limb_pivot", not is_last, [lower, upper], off_m, words)
