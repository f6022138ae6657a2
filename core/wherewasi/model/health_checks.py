"""Whether one part works, as `doctor` and the tray report it."""

from msgspec import Struct


class Check(Struct, frozen=True):
    name: str
    ok: bool
    detail: str
