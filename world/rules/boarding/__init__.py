"""Getting on and off rides and seats, and who may drive."""

from world.rules.boarding.drivers import driven_by, require_driver

__all__ = ["driven_by", "require_driver"]
