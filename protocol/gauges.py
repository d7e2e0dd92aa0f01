"""Numbers that change with time, worked out from a component and the clock alone."""

from protocol.components import Energy, Growth, Readout
from protocol.limits import TICKS_PER_SECOND


def charge_wh(energy: Energy, ticks: int) -> float:
    hours = max(0, ticks - (energy.as_of_ticks or 0)) / TICKS_PER_SECOND / 3600
    charge = energy.capacity_wh if energy.charge_wh is None else energy.charge_wh
    return max(0.0, charge - energy.draw_w * hours)


def grown_share(growth: Growth, ticks: int) -> float:
    """From 0 as it sprouts to 1 when it is mature."""
    share = (ticks - growth.start_time_ticks) / (growth.mature_time_ticks - growth.start_time_ticks)
    return min(1.0, max(0.0, share))


def given_value(readout: Readout, ticks: int) -> float | None:
    """A reading's own number. It stops at `limit`, and stands still if it is already past it."""
    if readout.value is None or not readout.rate_per_second:
        return readout.value
    seconds = max(0, ticks - (readout.as_of_ticks or 0)) / TICKS_PER_SECOND
    value = readout.value + readout.rate_per_second * seconds
    if readout.limit is None:
        return value
    if readout.rate_per_second > 0:
        return min(value, max(readout.limit, readout.value))
    return max(value, min(readout.limit, readout.value))
