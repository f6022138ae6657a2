"""Whether one part works, as `doctor` and the tray report it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
