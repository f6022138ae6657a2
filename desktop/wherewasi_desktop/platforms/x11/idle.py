"""Idleness on X11."""

from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms.x11.connection import Connection


class X11Idle:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        works = bool(connection.display.has_extension("MIT-SCREEN-SAVER"))
        missing = "The X server lacks its screen saver extension, so idleness goes unnoticed."
        self.status = Check("idle", works, "From the X server." if works else missing)

    def seconds(self) -> float | None:
        if not self.status.ok:
            return None
        self._connection.drain_soon()
        return float(self._connection.root.screensaver_query_info().idle / 1000)
