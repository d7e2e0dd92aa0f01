"""What clients are told of the sky as disks come and go."""

from tests.support.disks import disk_files
from tests.support.halls import Venue
from tests.support.installing import add_disk, remove_disk


def test_everybody_is_told_the_sky_of_the_first_disk_that_has_one():
    venue = Venue()
    watcher = venue.join()

    def tilts_told():
        venue.wait(0)
        told = [message["Solar"] for message in watcher.heard() if message["type"] == "solar_state"]
        return [round(solar["ObliquityDegrees"], 1) for solar in told]

    add_disk(venue.world, disk_files(id="plain"))
    assert tilts_told() == []
    add_disk(venue.world, disk_files(id="uruk", astronomy={"year": -2699}))
    assert tilts_told() == [24.0]
    add_disk(venue.world, disk_files(id="babylon", astronomy={"year": -699}))
    assert tilts_told() == []
    assert round(venue.join().bootstrap["Solar"]["PrecessionDegrees"]) == 65
    remove_disk(venue.world, "uruk")
    assert tilts_told() == [23.8]
    remove_disk(venue.world, "babylon")
    assert tilts_told() == [23.4]
