"""Vehicles. A change of controls starts a leg, which is swept once and has one event pending."""

from world.rules.driving.controls import boost_entity, hop, is_in_flight, release_controls, steer_entity
from world.rules.driving.legs import DRIVE_RULE
from world.rules.driving.parking import berth, follow_changes, settle_vehicle

__all__ = [
    "DRIVE_RULE",
    "berth",
    "boost_entity",
    "follow_changes",
    "hop",
    "is_in_flight",
    "release_controls",
    "settle_vehicle",
    "steer_entity",
]
