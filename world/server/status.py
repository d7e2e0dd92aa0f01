"""What only a running server knows of its status."""

import os

from world.operating.orders import Report
from world.operating.status import stored_status
from world.server.hall import Hall


def live_status(hall: Hall) -> Report:
    counters, directory = hall.world.counters, hall.settings.backups.directory
    return stored_status(hall.world) | {
        "process": os.getpid(),
        "uptime_s": round(hall.now_s - hall.opened_s),
        "registration": hall.settings.registration.value,
        "public_url": hall.settings.public_url,
        "backups_directory": directory and str(directory.absolute()),
        "connections": len(hall.sessions),
        "online": sorted({session.login_name for session in hall.present() if session.login_name}),
        "faults": counters.actions_failed + counters.events_failed,
    }
