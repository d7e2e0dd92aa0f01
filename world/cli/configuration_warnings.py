"""What a starting server says about its configuration."""

import logging
from collections.abc import Iterator
from ipaddress import ip_address

from world.cli.configuration import Configuration
from world.cli.configuration_files import files_passed_over
from world.server.settings import Settings

log = logging.getLogger(__name__)


def log_configuration(configuration: Configuration) -> None:
    if configuration.file:
        log.info("read the configuration", extra={"file": configuration.file.absolute()})
    for file in files_passed_over(configuration.data, configuration.file):
        log.warning("a configuration file is not in force for this world", extra={"file": file})
    for warning in _risks(configuration.settings):
        log.warning(warning)


def _risks(settings: Settings) -> Iterator[str]:
    if settings.public_url and not settings.trusted_proxies:
        yield "public_url is set but trusted_proxies is not, so everybody behind a proxy shares one address's limits"
    if any(network.prefixlen == 0 for network in settings.trusted_proxies):
        yield "trusted_proxies takes in every address, so anybody can claim to be anywhere"
    is_reachable = settings.public_url or settings.trusted_proxies or not _is_loopback(settings.host)
    if is_reachable and not settings.rate_limits:
        yield "rate_limits is off on a server that other machines can reach, so one client can stall it"


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
