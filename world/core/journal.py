"""The record of who did what, from which one actor's work can be undone."""

from datetime import timedelta

from attrs import frozen


@frozen
class Retention:
    keep: timedelta = timedelta(days=14)
    megabytes: int = 256
