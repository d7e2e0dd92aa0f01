"""Getting on and off rides and seats, and who may drive."""

from world.rules.boarding.drivers import driven_by, require_driver
from world.rules.boarding.places import riders_of

__all__ = ["driven_by", "require_driver", "riders_of"]
