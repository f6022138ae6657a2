"""A stand-in for the part of a desktop that tells nothing."""

from dataclasses import dataclass

from wherewasi.model.health_checks import Check


@dataclass
class Unavailable:
    status: Check

    def start(self, on_change):
        on_change(None)

    def seconds(self):
        return None
